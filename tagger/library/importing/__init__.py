"""Bringing folders into the catalogue, and keeping it true to them."""

from tagger.library.importing.importer import ImportReport, checked_folders, import_folders, rescan

__all__ = ["ImportReport", "checked_folders", "import_folders", "rescan"]
