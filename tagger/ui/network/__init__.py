"""The drawing of an event's context network."""

from tagger.ui.network.dialog import show_network

__all__ = ["show_network"]
