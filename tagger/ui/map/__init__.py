"""The Map view."""

from tagger.ui.map.view import MapView

__all__ = ["MapView"]
