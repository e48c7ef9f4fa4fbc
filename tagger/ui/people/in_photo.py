"""A face in its photo: its surroundings often settle what the face alone cannot."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy

from tagger.library.tagging.decisions import Target
from tagger.ui import theme
from tagger.ui.session import Session
from tagger.ui.widgets import keymap
from tagger.ui.widgets.canvas import Canvas

HEIGHT, RADIUS = 210, 10
LEAST_WIDTH, MOST_ZOOM = 0.1, 3  # a face in a crowd is brought closer, but keeps its neighbours


class FaceInPhoto(Canvas):
    clicked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.face: Target | None = None
        self.setAccessibleName("The face in its photo")
        self.setToolTip(f"Open the photo ({keymap.shown(keymap.FULL_SCREEN)})")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(HEIGHT // 3)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def show_face(self, face: Target | None) -> None:
        self.face = face
        self.show_photo(face.photo if face else None)
        if face and (box := face.box):
            self.zoom = min(MOST_ZOOM, max(1, LEAST_WIDTH / box.width))
            self._centre = QPointF(box.left + box.width / 2, box.top + box.height / 2)

    def sizeHint(self) -> QSize:
        return QSize(HEIGHT, HEIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            corners = _rounded(self.rect().toRectF(), RADIUS)
            corners.addRect(self.rect())
            painter.fillPath(corners, theme.colour("panel"))

    def paint_over(self, painter: QPainter) -> None:
        if self.face and self.face.box:
            frame, outline = self.frame, _rounded(self.rect_of(self.face.box).adjusted(-3, -3, 3, 3), 5)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(_rounded(frame, 0) - outline, theme.colour("black", 0.22))
            painter.strokePath(outline, QPen(theme.colour("white"), 2))


def _rounded(rect: QRectF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(rect, radius, radius)
    return path
