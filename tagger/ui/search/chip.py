"""One part of the filter, which a click takes away."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from tagger.library.search.facets import Facet
from tagger.library.search.vocabulary import NameKind
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.widgets import tooltip
from tagger.ui.widgets.painting import paint_box, paint_line, text_width

ICONS = {
    NameKind.PERSON: "account-outline",
    NameKind.CIRCLE: "account-group-outline",
    NameKind.CITY: "map-marker-outline",
    NameKind.REGION: "map-outline",
    NameKind.COUNTRY: "earth",
    NameKind.CLASS: "shape-outline",
    NameKind.DATE: "calendar-range-outline",
    NameKind.UNTAGGED: "account-question-outline",
    NameKind.ALBUM: "folder-outline",
    NameKind.EVENT: "calendar-star",
    NameKind.TRAIT: "filter-variant",
    NameKind.KEYWORD: "tag-outline",
    NameKind.CAMERA: "camera-outline",
    NameKind.CAPTION: "text-box-outline",
    NameKind.FILE: "file-outline",
    NameKind.CONTENT: "image-search-outline",
    None: "alert-circle-outline",
}
HEIGHT, WIDEST = 26, 280
_BEFORE, _AFTER = 28, 26  # room for the icon and the cross


class FilterChip(QAbstractButton):
    def __init__(self, facet: Facet) -> None:
        super().__init__()
        self.facet = facet
        self.setAccessibleName(f"Remove {facet.label} from the search")
        self.setToolTip(tooltip(facet.remark or self.accessibleName()))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        return QSize(min(_BEFORE + text_width(self.facet.label) + _AFTER, WIDEST), HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(_BEFORE + _AFTER, HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = "accent" if self.facet.kind else "warning"
        with QPainter(self) as painter:
            fill = theme.colour(ink, 0.24 if self.underMouse() else 0.14)
            paint_box(painter, self.rect(), HEIGHT / 2, fill, theme.colour(ink) if self.hasFocus() else None)
            paint_icon(painter, QRect(8, 5, 16, 16), ICONS[self.facet.kind], ink)
            paint_icon(painter, QRect(self.width() - 21, 6, 14, 14), "close", ink)
            paint_line(painter, self.rect().adjusted(_BEFORE, 0, -_AFTER, 0), self.facet.label, ink)
