"""The same user with release e6cbe17 on the path: groups, then sheets, then Review or the grid.

It reads the album as JSON from standard input, and prints the fewest actions of any route.
"""

import json
import shutil
import sys
import tempfile
from itertools import product
from pathlib import Path

from user import STRANGER, User

from tagger.library import analysis, decisions, face_models, people
from tagger.library.core import Library
from tagger.library.decisions import Target
from tagger.library.faces import answers, sheets
from tagger.library.importing import import_folders
from tagger.library.photos import photo_at
from tagger.library.suggestions import Suggestions
from tagger.media.facts import Box

TILES_A_SCREEN = 35
ROUTES = list(product((2, 3), (0, 1, 2), (False, True)))


def totals(library, album, smallest, passes, reviews):
    ids = {path: photo_at(library, Path(path)) for path in album["photos"]}
    user = User(list(ids.values()), [(ids[path], name) for path, name in album["tags"]])
    labelled, suggestions = {}, Suggestions(library)
    for path, box, name in album["faces"]:
        labelled.setdefault(ids[path], []).append((Box(*box), name))

    def truth(photo, box):
        return next((name for known, name in labelled.get(photo, ()) if known.overlap(box) > 0.3), STRANGER)

    def answer(faces, name):
        user.look_through(len(faces), TILES_A_SCREEN)
        kept, struck = user.strike(faces, [truth(face.photo, face.box) for face in faces], name)
        answers.name_faces(library, kept, name, struck)
        for face in kept:
            user.tag(face.photo, name)

    for group in sheets.unnamed_groups(suggestions, 500, smallest):
        if user.is_done:
            break
        if (name := user.recognise([truth(face.photo, face.box) for face in group.faces])) == STRANGER:
            user.act()
        else:
            guess = answers.names_for(suggestions, group)[1]
            user.give(name, [guess.name] if guess else [])
            answer(group.faces, name)
        user.consider_the_grid()
    for _ in range(passes):
        suggestions.refresh()
        for person in list(people.everyone(library).values()):
            if not user.is_done and (offers := sheets.offers_for(suggestions, person.id)):
                user.act(2)  # open their sheet, and confirm it
                answer([offer.face for offer in offers], person.name)
                user.consider_the_grid()
    suggestions.refresh()
    for photo in suggestions.review_queue().tolist() * reviews:
        ranked = suggestions.for_photos([photo])[photo]
        questions = [
            (
                Target(photo, box),
                truth(photo, box),
                [(each.person.name, each.probability) for each in candidates],
            )
            for box, candidates in ranked.faces.items()
        ]
        if questions and not user.is_done:  # as if the photos that are all named cost nothing
            user.review(
                photo,
                questions,
                lambda target, name: decisions.confirm(library, [target], name),
            )
            user.consider_the_grid()
    return user.totals


def main():
    album, found = json.load(sys.stdin), []
    with tempfile.TemporaryDirectory() as scratch:
        with Library(Path(scratch, "analysed")) as library:
            import_folders(library, [Path(album["folder"])])
            analysis.analyze(library, face_models.available(library))
        for number, route in enumerate(ROUTES):
            with Library(
                Path(shutil.copytree(Path(scratch, "analysed"), Path(scratch, str(number))))
            ) as library:
                found.append(totals(library, album, *route))
    print(json.dumps([min(column) for column in zip(*found, strict=True)]))


if __name__ == "__main__":
    main()
