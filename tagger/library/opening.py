"""Opening a library, with all that must follow its changes."""

from pathlib import Path

from tagger.library import forgetting
from tagger.library.analysis import results, signing
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Follower, Hooks, Library
from tagger.library.photos.staleness import has_edits_due, needs_regrouping
from tagger.library.places.gps.following import follow_tracks
from tagger.library.tagging import contradictions, settling

_UNDOABLE = (Topic.DECISIONS, Topic.PEOPLE, Topic.GROUPING, Topic.EVENTS)


def open_library(folder: Path) -> Library:
    followers = {
        "settle": Follower((Topic.GROUPING,), lambda library, _: settling.settle_pending(library)),
        "gps": Follower((Topic.GROUPING,), follow_tracks),
        "regroup": Follower((Topic.GROUPING, Topic.EVENTS), _regroup),
        "sign": Follower((Topic.DECISIONS, Topic.GROUPING), signing.sign_changed),
        "purge": Follower(_UNDOABLE, lambda library, _: forgetting.purge_if_due(library)),
    }
    return Library(folder, Hooks(results.prepare_cache, contradictions.make_room, followers))


def _regroup(library: Library, change: Change) -> None:
    if needs_regrouping(library) if change.touches(Topic.GROUPING) else has_edits_due(library):
        from tagger.library.events import regroup  # most commands can spare numpy

        regroup(library)
