"""The search field, with its completions and a chip for each part of the filter."""

from tagger.ui.search.bar import SearchBar

__all__ = ["SearchBar"]
