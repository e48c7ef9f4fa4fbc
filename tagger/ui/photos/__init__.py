"""Browsing photos: the grid by date, and the full-screen viewer."""

from tagger.ui.photos.browser import PhotoBrowser

__all__ = ["PhotoBrowser"]
