"""Whether the timeline is behind the photos. Every command asks, so this loads nothing."""

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library

GROUPED_SETTING = "grouped_revision"


def needs_regrouping(library: Library) -> bool:
    return (library.setting(GROUPED_SETTING, 0),) != library.revision(Topic.GROUPING) or has_edits_due(
        library
    )


def has_edits_due(library: Library) -> bool:
    """Such as the photos that an undone title has let go of."""
    return bool(library.rows("SELECT 1 FROM regrouping_due WHERE photo_id > 0 LIMIT 1"))
