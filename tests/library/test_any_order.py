"""Whatever a user does, in whatever order, decisions change only when they ask, and undo is exact."""

import shutil
import tempfile
from contextlib import suppress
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

from tagger.errors import TaggerError
from tagger.library import events, export
from tagger.library.events.loading import load_timeline
from tagger.library.importing import import_folders, rescan
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.runtime.workers import Workers
from tagger.library.suggestions import Suggestions
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.merging import delete_person, merge_people
from tagger.library.tagging.records import Box, Verdict, decisions_of
from tests.sample_photos import write_photo

START = datetime(2020, 1, 4, 10)
BOXES = [Box(0.1, 0.1, 0.2, 0.2), Box(0.6, 0.1, 0.2, 0.2)]
photos = st.sampled_from([1, 2, 7])
names = st.sampled_from(["Ana", "ana", "Ben", "Cy"])
targets = st.lists(st.builds(Target, photos, st.sampled_from([None, *BOXES])), min_size=1, max_size=3)


class User(RuleBasedStateMachine):
    workers = None  # shared, since starting processes would take most of the time

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        for number in range(12):
            taken = START + timedelta(days=30 * (number // 6), minutes=number)
            write_photo(self.folder / "photos" / "album" / f"{number}.jpg", taken, 48.9, 2.4, seed=number)
        self.album, self.count = self.folder / "photos" / "album", 12
        self.open()
        import_folders(self.library, [self.album.parent])
        self.past, self.present, self.future = [], self.decided(), []

    def open(self):
        self.library = open_library(self.folder / "library")
        self.library.workers = self.workers
        self.suggestions = Suggestions(self.library)

    def close(self):
        self.library.workers = Workers()
        self.library.close()

    def teardown(self):
        self.close()
        shutil.rmtree(self.folder)

    def decided(self):
        tables = self.library.rows("SELECT table_name FROM undoable")
        return {table: set(self.library.rows(f"SELECT * FROM {table}")) for (table,) in tables}

    def act(self, action, *arguments):
        with suppress(TaggerError):
            if action(self.library, *arguments):
                self.past, self.present, self.future = [*self.past, self.present], self.decided(), []

    def event_of(self, photo):
        timeline = load_timeline(self.library)
        return int(timeline.event[timeline.row(photo)])

    @rule(
        action=st.sampled_from([decisions.confirm, decisions.confirm, decisions.reject, decisions.untag]),
        where=targets,
        name=names,
    )
    def decide(self, action, where, name):
        self.act(action, where, name)

    @rule(action=st.sampled_from([decisions.remove_face, decisions.set_stranger]), where=targets)
    def dismiss_faces(self, action, where):
        self.act(action, where)

    @rule(action=st.sampled_from([merge_people, people.rename]), name=names, other=names)
    def edit_people(self, action, name, other):
        self.act(action, name, other)

    @rule(name=names)
    def delete_person(self, name):
        self.act(delete_person, name)

    @rule(photo=photos, title=names)
    def rename_event(self, photo, title):
        self.act(events.rename_event, self.event_of(photo), title)

    @rule(photo=photos, other=photos)
    def merge_events(self, photo, other):
        self.act(events.merge_events, [self.event_of(photo), self.event_of(other)])

    @rule(photo=photos)
    def split_event(self, photo):
        self.act(events.split_event, self.event_of(photo), photo)

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        assert self.library.undo()
        self.present, self.future = self.past.pop(), [*self.future, self.present]

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        assert self.library.redo()
        self.present, self.past = self.future.pop(), [*self.past, self.present]

    @rule(hours=st.integers(-30, 750))
    def import_a_late_photo(self, hours):
        self.count += 1
        write_photo(self.album / f"{self.count}.jpg", START + timedelta(hours=hours), seed=self.count)
        assert rescan(self.library).new_photos == 1

    @rule()
    def export_move_and_rescan(self):
        assert not export.export_sidecars(self.library).problems
        self.album = self.album.rename(self.album.with_name(self.album.name + "x"))
        assert rescan(self.library).new_photos == 0

    @rule()
    def restart(self):
        self.close()
        self.open()

    @invariant()
    def nothing_changes_by_itself(self):
        assert self.decided() == self.present

    @invariant()
    def nobody_is_in_two_states_or_offered_against_a_decision(self):
        ranked = self.suggestions.for_photos([1, 2, 7])
        for photo, decided in decisions_of(self.library, [1, 2, 7]).items():
            tags = [(tag.person, tag.box) for tag in decided.tags]
            refused = [(decision.person, decision.box) for decision in decided.having(Verdict.REJECTED)]
            boxes = [box for _, box in tags if box]
            assert len(set(tags + refused)) == len(tags + refused)
            assert len(set(boxes)) == len(boxes)
            settled = {person for person, _ in tags} | {person for person, box in refused if not box}
            assert not settled & {candidate.person.id for candidate in ranked[photo].whole}


def test_any_order_of_actions():
    User.workers = Workers()
    limits = {"max_examples": 15, "stateful_step_count": 40, "deadline": None, "database": None}
    try:
        run_state_machine_as_test(
            User, settings=settings(derandomize=True, suppress_health_check=list(HealthCheck), **limits)
        )
    finally:
        User.workers.close()
