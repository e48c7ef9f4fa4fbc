"""Naming everyone in an event, a new import or a search on one page."""
