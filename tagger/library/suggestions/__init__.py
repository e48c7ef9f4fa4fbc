"""Ranked people for photos and their faces, always in step with the user's decisions."""

from tagger.library.suggestions.results import Candidate, PhotoSuggestions
from tagger.library.suggestions.service import Suggestions

__all__ = ["Candidate", "PhotoSuggestions", "Suggestions"]
