"""Decisions about who is in a photo, and keeping them true as files change."""
