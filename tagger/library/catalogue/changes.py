"""The notice that follows every write to a library."""

from dataclasses import dataclass
from enum import StrEnum


class Topic(StrEnum):
    DECISIONS = "decisions"  # tags, rejections, boxes, attendance
    PEOPLE = "people"  # names, birth dates, circles
    FILES = "files"  # where files are, and what could not be read
    GROUPING = "grouping"  # what events are made from: photos, albums, corrections, merges and splits
    TIMELINE = "timeline"  # which photos there are, in which order and events
    EVENTS = "events"  # titles, classes, place names, calendars
    PLACES = "places"  # place names alone, which are too many to read again after each title
    THUMBNAILS = "thumbnails"
    FIGURES = "figures"
    FACES = "faces"
    CONTENT = "content"  # what the pictures show
    SUGGESTIONS = "suggestions"
    SETTINGS = "settings"
    OUTDATED = "outdated"  # a file was found to hold another picture than at the last scan


@dataclass(frozen=True)
class Change:
    """What changed. It is false when nothing did."""

    topics: frozenset[Topic] = frozenset()
    photos: frozenset[int] | None = None  # None: any photo may be affected
    label: str = ""  # of a user's action, such as "Tag Ana"

    def __bool__(self) -> bool:
        return bool(self.topics)

    def touches(self, *topics: Topic) -> bool:
        return not self.topics.isdisjoint(topics)
