"""The histogram above the Photos grid."""

from tagger.ui.timeline.strip import TimelineStrip

__all__ = ["TimelineStrip"]
