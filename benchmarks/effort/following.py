"""The user takes the first step that To do offers, again and again, through the library's own operations."""

from benchmarks.effort.user import STRANGER
from tagger.library.review import answers, reviewing, sheets
from tagger.library.review.cast import RowAnswer, cast_of, confirm_cast
from tagger.library.review.to_do import StepKind, to_do
from tagger.library.suggestions import Suggestions
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target

TILES_A_LINE, LINES_A_SCREEN = 7, 7  # in a window of 1,360 by 860
GROUP_TILES_A_SCREEN = 35


class Following:
    def __init__(self, library, user, truth):
        """`truth` is by detection."""
        self.library, self.user, self.suggestions = library, user, Suggestions(library)
        self.truths = lambda regions: [truth.get(region.detection, STRANGER) for region in regions]

    def run(self):
        taken = set()
        while not self.user.is_done:
            self.suggestions.refresh()
            steps = [s for s in to_do(self.library, self.suggestions).steps if (s.kind, s.title) not in taken]
            if not steps:
                break
            self.user.act()
            step = steps[0]
            if step.kind is StepKind.GROUP:
                self.groups()
            elif step.kind is StepKind.REVIEW:
                self.review(step.photos.tolist())
            else:
                self.cast(step.photos)
            self.user.act(not self.user.is_done)  # back to To do
            taken.add((step.kind, step.title))

    def cast(self, photos):
        """Page after page while that names someone, and then Review."""
        user, passed, before = self.user, set(), -1
        while len(user.tags) > before and not user.is_done:
            before, cast = len(user.tags), cast_of(self.suggestions, photos, passed)
            self.suggestions.refresh()  # as the background would, while the user looks
            rows = [row for row in cast.rows if row.person or not row.is_among(passed)]
            self.has_cursor = not (rows and rows[0].person)
            given = [self.answer(row) for row in rows]
            user.look_through(sum(-(-len(row.members) // TILES_A_LINE) for row in rows), LINES_A_SCREEN)
            user.act()
            for row, answer in zip(rows, given, strict=True):
                passed.update(member.region.detection for member in row.members if not answer)
            confirm_cast(self.library, list(filter(None, given)))
            user.consider_the_grid()
        self.review(cast.to_review)

    def answer(self, row):
        """None for a row of strangers, which can be left alone."""
        user, regions = self.user, [member.region for member in row.members]
        truths = self.truths(regions)
        if row.person:
            name = row.person.name
        elif (name := user.recognise(truths)) == STRANGER:
            self.has_cursor = False
            return None
        else:
            user.act(not self.has_cursor)  # it goes by itself to the next unnamed row
            user.give(name, [person.name for person in row.guesses])
            self.has_cursor = True
        kept, struck = user.strike(regions, truths, name)
        for region in kept:
            user.tag(region.photo, name)
        unsure = [Target(region.photo, region.box) for region in regions if region not in kept + struck]
        decisions.set_stranger(self.library, unsure)  # out of the way, and nothing true is learned from them
        return RowAnswer(row.person.id if row.person else name, kept, struck)

    def groups(self):
        user = self.user
        for group in sheets.unnamed_groups(self.suggestions, smallest=3):
            if user.is_done:
                break
            truths = self.truths(group.faces)
            user.look_through(len(truths), GROUP_TILES_A_SCREEN)
            if (name := user.recognise(truths)) == STRANGER:
                user.act()
                continue
            guess = answers.names_for(self.suggestions, group).suggested
            user.give(name, [guess.name] if guess else [])
            kept, struck = user.strike(group.faces, truths, name)
            answers.name_faces(self.library, kept, name, struck)
            for face in kept:
                user.tag(face.photo, name)
            user.consider_the_grid()

    def review(self, photos):
        def confirm(target, name):
            decisions.confirm(self.library, [target], name)

        for photo in photos:
            if self.user.is_done:
                break
            sheet = reviewing.sheet(self.library, self.suggestions, photo)
            ranked, decided = sheet.suggestions.regions, sheet.suggestions.decided
            regions = [decided.region_at(box) for box in sheet.asking_order if box in ranked]
            questions = [
                (
                    Target(photo, region.box),
                    truth,
                    [(c.person.name, c.probability) for c in ranked[region.box]],
                )
                for region, truth in zip(regions, self.truths(regions), strict=True)
            ]
            self.user.review(photo, questions, confirm)
            decisions.set_complete(self.library, [photo])
            self.user.consider_the_grid()
