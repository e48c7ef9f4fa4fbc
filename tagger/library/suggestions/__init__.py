"""Ranked people for photos and their faces, always in step with the user's decisions."""

from tagger.library.suggestions.service import Candidate, PhotoSuggestions, Suggestions

__all__ = ["Candidate", "PhotoSuggestions", "Suggestions"]
