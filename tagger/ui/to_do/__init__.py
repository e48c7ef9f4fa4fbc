"""Where the app opens while there is work: how far the library is, and what to do next."""

from tagger.ui.to_do.view import ToDoView

__all__ = ["ToDoView"]
