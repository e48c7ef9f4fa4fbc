"""Whether the timeline is behind the photos. Every command asks, so this loads nothing."""

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library

GROUPED_SETTING = "grouped_revision"


def needs_regrouping(library: Library) -> bool:
    return (library.setting(GROUPED_SETTING, 0),) != library.revision(Topic.GROUPING)
