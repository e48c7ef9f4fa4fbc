"""Bringing folders into the catalogue, and keeping it true to them."""

from tagger.library.importing.importer import (
    ImportReport,
    checked_folders,
    import_folders,
    photo_now_at,
    rescan,
)

__all__ = ["ImportReport", "checked_folders", "import_folders", "photo_now_at", "rescan"]
