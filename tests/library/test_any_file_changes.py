"""Whatever happens to the files, in whatever order, each picture has just the names that the user gave it."""

import itertools
import shutil
import tempfile
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PIL import Image

from tagger.library import export
from tagger.library.analysis import running
from tagger.library.importing import import_folders, rescan
from tagger.library.opening import open_library
from tagger.library.photos.lookup import photo_at
from tagger.library.runtime.workers import Workers
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tests.library.importing.test_importing import shown
from tests.media import samples
from tests.sample_photos import write_photo
from tests.scenes import COLOURS, boxes_at, is_on, scene, where

PLACES = [f"{folder}/{number}.jpg" for folder in "ab" for number in range(3)]
EDITS = {
    "darken": lambda picture: picture.point(lambda value: value * 0.93),
    "resize": lambda picture: picture.resize((picture.width * 9 // 10, picture.height * 9 // 10)),
    "turn": lambda picture: picture.transpose(Image.Transpose.ROTATE_90),
    "mirror": lambda picture: picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    "crop": lambda picture: picture.crop((picture.width * 0.28, 0, picture.width, picture.height * 0.9)),
}
numbers, places, names = st.integers(0, 11), st.sampled_from(PLACES), st.sampled_from(list(COLOURS))


@dataclass(frozen=True)
class File:
    photo: int  # of the model: files with one number have the same tags
    scene: int
    picture: Image.Image
    taken: datetime | None
    crops: int = 0


class Disk(RuleBasedStateMachine):
    """The model: which picture lies at each path, and a history of who is tagged in each."""

    workers = None  # shared, since starting processes would take most of the time

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.root, self.numbers = self.folder / "photos", itertools.count()
        self.files, self.bin, self.history, self.now = {}, [], [frozenset()], 0
        self.library = open_library(self.folder / "library")
        self.library.workers = self.workers
        for place, time in zip(PLACES[::2], (0, 1, 2), strict=True):
            self.write(place, self.new_file(time))
        import_folders(self.library, [self.root])

    def teardown(self):
        self.library.workers = Workers()
        self.library.close()
        shutil.rmtree(self.folder)

    def new_file(self, time):
        """Undated, with a date or a time that others share, or with its own."""
        number = next(self.numbers)
        start = datetime(1985, 1, 1)
        taken = [None, start, start + timedelta(hours=12), start + timedelta(minutes=number + 1)][time]
        return File(number, number, scene(number), taken)

    def write(self, place, file):
        write_photo(self.root / place, file.taken, picture=file.picture)
        self.files[place] = file

    def pick(self, number):
        return sorted(self.files)[number % len(self.files)]

    def is_free_for(self, file, place):
        """Saving a picture over another version of itself is what `edit` does."""
        there = self.files.get(place)
        return self.is_single(file) and self.is_single(there) and not (there and there.scene == file.scene)

    def is_single(self, file):
        """Two versions of a scene stay put: each may rightly be taken for the other, or use its sidecar."""
        return not file or all(
            each.photo == file.photo for each in self.files.values() if each.scene == file.scene
        )

    def throw_away(self, place):
        if file := self.files.pop(place, None):
            if all(other.photo != file.photo for other in self.files.values()):
                self.bin.append((file, (self.root / place).read_bytes()))
            (self.root / place).unlink()

    def decided(self, tags):
        self.history, self.now = [*self.history[: self.now + 1], frozenset(tags)], self.now + 1

    def names_of(self, file):
        return {name for photo, name in self.history[self.now] if photo == file.photo}

    # The user

    @rule(number=numbers, name=names, boxed=st.booleans())
    def tag_or_untag(self, number, name, boxed):
        place = self.pick(number)
        file, photo = self.files[place], photo_at(self.library, self.root / place)
        if name in self.names_of(file):
            decisions.untag(self.library, [Target(photo)], name)
        else:
            decisions.confirm(
                self.library, [Target(photo, where(file.picture, name) if boxed else None)], name
            )
        self.decided(self.history[self.now] ^ {(file.photo, name)})

    @precondition(lambda self: self.now)
    @rule()
    def undo(self):
        assert self.library.undo()
        self.now -= 1

    @precondition(lambda self: self.now + 1 < len(self.history))
    @rule()
    def redo(self):
        assert self.library.redo()
        self.now += 1

    @rule()
    def analyse(self):
        running.analyze(self.library)

    @rule()
    def export(self):
        assert export.export_sidecars(self.library).problems == []
        for place, file in self.files.items():
            self.check(file, {tag.name: tag.box for tag in samples.facts(self.root / place).people})

    # Other programs

    @rule(place=places, time=st.integers(0, 3))
    def save_another_picture(self, place, time):
        if self.is_single(self.files.get(place)):
            self.throw_away(place)
            self.write(place, self.new_file(time))
            rescan(self.library)

    @rule(number=numbers, to=places, with_sidecar=st.booleans())
    def move(self, number, to, with_sidecar):
        if self.is_free_for(self.files[place := self.pick(number)], to):
            self.throw_away(to)
            (self.root / to).parent.mkdir(exist_ok=True)
            (self.root / place).replace(self.root / to)
            if with_sidecar and (sidecar := self.root / f"{place}.xmp").exists():
                sidecar.replace(self.root / f"{to}.xmp")
            self.files[to] = self.files.pop(place)
            rescan(self.library)

    @precondition(lambda self: all(map(self.is_single, self.files.values())))
    @rule()
    def renumber(self):
        old = sorted(self.files)
        contents = [(self.root / place).read_bytes() for place in old]
        files = [self.files[place] for place in old]
        for place, file, content in zip([*old[1:], old[0]], files, contents, strict=True):
            (self.root / place).write_bytes(content)
            self.files[place] = file
        rescan(self.library)

    @rule(number=numbers, to=places)
    def copy(self, number, to):
        if self.is_free_for(self.files[place := self.pick(number)], to):
            self.throw_away(to)
            (self.root / to).parent.mkdir(exist_ok=True)
            shutil.copy(self.root / place, self.root / to)
            self.files[to] = self.files[place]
            rescan(self.library)

    @rule(number=numbers, edit=st.sampled_from(list(EDITS)), renamed_over=st.booleans())
    def edit(self, number, edit, renamed_over):
        file = self.files[place := self.pick(number)]
        if edit == "crop" and file.crops > 1:
            return
        # One more pixel each time, so that no two edits make the very same file.
        picture = EDITS[edit](file.picture)
        picture = picture.resize((picture.width + next(self.numbers) % 7 + 1, picture.height))
        edited = replace(file, picture=picture, crops=file.crops + (edit == "crop"))
        if sum(other.photo == file.photo for other in self.files.values()) > 1:  # it parts from its copies
            edited = replace(edited, photo=next(self.numbers))
            self.history = [
                tags | {(edited.photo, name) for photo, name in tags if photo == file.photo}
                for tags in self.history
            ]
        if renamed_over:
            draft = write_photo(self.root / "draft.jpg", file.taken, picture=picture)
            rescan(self.library)
            draft.replace(self.root / place)
            self.files[place] = edited
        else:
            self.write(place, edited)
        rescan(self.library)

    @rule(number=numbers, share=st.sampled_from([0.01, 0.5]))
    def copy_slowly_over_itself(self, number, share):
        place = self.pick(number)
        if sum(other.photo == self.files[place].photo for other in self.files.values()) == 1:
            whole = (self.root / place).read_bytes()
            for content in (whole[: int(share * len(whole))], whole):
                (self.root / place).write_bytes(content)
                rescan(self.library)

    @precondition(lambda self: len(self.files) > 1)
    @rule(number=numbers)
    def delete(self, number):
        if self.is_single(self.files[place := self.pick(number)]):
            self.throw_away(place)
            rescan(self.library)

    @precondition(lambda self: self.bin)
    @rule(place=places)
    def bring_one_back(self, place):
        if not self.is_free_for(self.bin[0][0], place):
            return
        file, content = self.bin.pop(0)
        self.throw_away(place)
        (self.root / place).parent.mkdir(exist_ok=True)
        (self.root / place).write_bytes(content)
        self.files[place] = file
        rescan(self.library)

    @rule()
    def unplug_and_plug_in(self):
        away = self.root.rename(self.folder / "away")
        rescan(self.library)
        away.rename(self.root)
        rescan(self.library)

    # What must hold

    def check(self, file, boxes):
        assert set(boxes) == self.names_of(file)
        assert all(is_on(file.picture, box, name) for name, box in boxes.items() if box)

    @invariant()
    def every_picture_has_its_own_names_on_the_right_faces(self):
        for place, file in self.files.items():
            self.check(file, boxes_at(self.library, self.root / place))

    @invariant()
    def no_tagged_picture_has_an_offline_twin(self):
        offline = [photo.id for photo in shown(self.library) if not photo.file.is_online]
        tagged = {photo for (photo,) in self.library.rows("SELECT photo_id FROM tags")}
        assert len(tagged.intersection(offline)) == sum(bool(self.names_of(file)) for file, _ in self.bin)


def test_any_order_of_changes_to_tags_and_files():
    Disk.workers = Workers()
    limits = {"max_examples": 12, "stateful_step_count": 40, "deadline": None, "database": None}
    try:
        run_state_machine_as_test(
            Disk, settings=settings(derandomize=True, suppress_health_check=list(HealthCheck), **limits)
        )
    finally:
        Disk.workers.close()
