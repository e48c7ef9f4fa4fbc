"""Ways out of the library: XMP sidecars, tables, and copies of photos."""

from tagger.library.export.copies import CopyOptions, copy_photos
from tagger.library.export.keeper import (
    SidecarKeeper,
    catch_up,
    decline_switch,
    keeps_in_step,
    set_keep_in_step,
    should_offer_switch,
)
from tagger.library.export.report import Report
from tagger.library.export.sidecars import (
    export_sidecars,
    mark_all_behind,
    names_for_lightroom,
    set_names_for_lightroom,
)
from tagger.library.export.tables import TableKind, save_table, write_table

__all__ = [
    "CopyOptions",
    "Report",
    "SidecarKeeper",
    "TableKind",
    "catch_up",
    "copy_photos",
    "decline_switch",
    "export_sidecars",
    "keeps_in_step",
    "mark_all_behind",
    "names_for_lightroom",
    "save_table",
    "set_keep_in_step",
    "set_names_for_lightroom",
    "should_offer_switch",
    "write_table",
]
