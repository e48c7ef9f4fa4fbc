"""Review: one photo at a time, with the people who may be in it."""

from tagger.ui.review.view import ReviewView

__all__ = ["ReviewView"]
