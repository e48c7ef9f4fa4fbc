"""The present timeline."""

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.arranging import arrange
from tagger.library.events.cards import kind_numbers
from tagger.library.photos.timeline import SNAPSHOT_SETTING, Timeline, read_snapshot, save_snapshot


def load_timeline(library: Library) -> Timeline:
    """The timeline as of the last regrouping. The same object comes back until that changes."""
    return library.memo(_load, Topic.TIMELINE)


def _load(library: Library) -> Timeline:
    revision = library.setting(SNAPSHOT_SETTING, "")
    if (columns := read_snapshot(library, revision)) is None:
        columns = arrange(library).snapshot
        revision = save_snapshot(library, columns)
    for column in columns.values():
        column.flags.writeable = False
    return Timeline(**columns, revision=revision, kinds=lambda: kind_numbers(library))
