"""The large photo with its face boxes, which can be picked, drawn, moved and resized."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from tagger.library.tagging.records import Box, Region
from tagger.ui import theme
from tagger.ui.session import Session
from tagger.ui.widgets.canvas import Canvas
from tagger.ui.widgets.name_tags import NameTags

GRIP = 8  # how near a corner the pointer takes hold of it
SMALLEST = 10
NUDGE = 6
NEW_BOX_SHARE = 0.2
LIT = theme.DARK.accent  # over a photo, colours do not follow the theme


@dataclass
class _Edit:
    box: Box | None  # as it was; None while a new one is drawn
    rect: QRectF
    pivot: QPointF  # the corner that stays, or where a moving box is held
    is_moving: bool = False
    has_changed: bool = False


class Stage(Canvas):
    picked = Signal(object)  # a Box, or None for the photo as a whole
    drawn = Signal(object)
    moved = Signal(object, object)  # from and to
    opened = Signal()

    margin = 12
    panning_buttons = Qt.MouseButton.MiddleButton

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Photo under review")
        self.setMouseTracking(True)
        self.faces: Sequence[Region] = ()
        self.current: Box | None = None
        self._names: Mapping[Box, str] = {}
        self.proposed: Mapping[Box, str] = {}
        self._edit: _Edit | None = None

    def show_photo(self, photo: int | None, neighbours: Sequence[int] = ()) -> None:
        if photo != self.photo:
            self._edit = None
        super().show_photo(photo, neighbours)

    def set_faces(
        self,
        faces: Sequence[Region],
        names: Mapping[Box, str],
        proposed: Mapping[Box, str],
        current: Box | None,
    ) -> None:
        self.faces, self._names, self.proposed, self.current = faces, names, proposed, current
        self.update()

    def box_at(self, point: QPointF) -> Box | None:
        """The smallest."""
        under = [face.box for face in self.faces if self.rect_of(face.box).contains(point)]
        return min(under, key=lambda box: box.width, default=None)

    def toggle_zoom(self) -> None:
        if self.zoom > 1 or self.frame.isEmpty():
            self.fit()
            return
        face = self.rect_of(self.current) if self.current else None
        focus = self.fraction_at(face.center()) if face else QPointF(0.5, 0.5)
        self.zoom_by(max(2, self.height() / face.height() / 3) if face else 2)
        self.bring(focus, self.rect().toRectF().center())

    def middle_box(self) -> Box | None:
        """Where a box made by keyboard starts."""
        if self.frame.isEmpty():
            return None
        side = min(self.frame.width(), self.frame.height()) * NEW_BOX_SHARE / self.zoom
        rect = QRectF(0, 0, side, side)
        rect.moveCenter(self.rect().toRectF().center())
        return self._box_of(rect)

    def nudge(self, across: int, down: int, resize: bool) -> None:
        """A run of nudges is one change, made when Control is let go."""
        if self.current and not self.frame.isEmpty():
            edit = self._edit = self._edit or _Edit(self.current, self.rect_of(self.current), QPointF())
            step = QPointF(across, down) * NUDGE
            if not resize:
                edit.rect = self._inside(edit.rect.translated(step))
            elif min(edit.rect.width() + step.x(), edit.rect.height() + step.y()) >= SMALLEST:
                edit.rect = edit.rect.adjusted(0, 0, step.x(), step.y()) & self.frame
            edit.has_changed = True
            self.update()

    def finish_edit(self) -> None:
        edit, self._edit = self._edit, None
        if edit and edit.has_changed and min(edit.rect.width(), edit.rect.height()) >= SMALLEST:
            if edit.box:
                self.moved.emit(edit.box, self._box_of(edit.rect))
            else:
                self.drawn.emit(self._box_of(edit.rect))
        elif edit and not edit.box:
            self.picked.emit(None)
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Control:
            self.finish_edit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.finish_edit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() is Qt.MouseButton.LeftButton and not self.frame.isEmpty():
            edit = self._edit_from(event.position())
            if edit.box:
                self.picked.emit(edit.box)
            self._edit = edit

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point, edit = event.position(), self._edit
        if edit and event.buttons() & Qt.MouseButton.LeftButton:
            moved = QRectF(point - edit.pivot, edit.rect.size())
            rect = (
                self._inside(moved) if edit.is_moving else QRectF(edit.pivot, point).normalized() & self.frame
            )
            # The tremble of a click moves nothing.
            if (
                edit.has_changed
                or not edit.is_moving
                or (rect.center() - edit.rect.center()).manhattanLength() > 4
            ):
                edit.rect, edit.has_changed = rect, True
                self.update()
        elif not self.frame.isEmpty():
            self.setCursor(_cursor(self._edit_from(point), point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.finish_edit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def paint_over(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        edit, tags = self._edit, NameTags(painter, self.height())
        for face in sorted(self.faces, key=lambda face: face.box == self.current):
            rect = edit.rect if edit and edit.box == face.box else self.rect_of(face.box)
            is_current = face.box == self.current
            painter.setOpacity(0.5 if face.is_stranger and not is_current else 1)
            _paint_box(painter, rect, is_current, is_dashed=face.is_stranger)
            if name := self._names.get(face.box):
                tags.paint(rect, name, is_lit=is_current)
            elif face.wants_name and (name := self.proposed.get(face.box, "Who" * is_current)):
                tags.paint(rect, name, is_lit=is_current, is_proposed=True)
        painter.setOpacity(1)
        if edit and not edit.box and edit.has_changed:
            _paint_box(painter, edit.rect, is_current=True, is_dashed=False)

    def _edit_from(self, point: QPointF) -> _Edit:
        """What a drag from here would do: resize the current box, move the smallest one here, or draw."""
        if self.current:
            rect = self.rect_of(self.current)
            for corner in _corners(rect):
                if (corner - point).manhattanLength() <= min(1.5 * GRIP, rect.width() / 2):
                    return _Edit(self.current, rect, rect.center() * 2 - corner)
        if box := self.box_at(point):
            return _Edit(box, self.rect_of(box), point - self.rect_of(box).topLeft(), is_moving=True)
        return _Edit(None, QRectF(), point)

    def _inside(self, rect: QRectF) -> QRectF:
        frame = self.frame
        left = max(frame.left(), min(rect.left(), frame.right() - rect.width()))
        return QRectF(
            QPointF(left, max(frame.top(), min(rect.top(), frame.bottom() - rect.height()))), rect.size()
        )

    def _box_of(self, rect: QRectF) -> Box:
        share = QRectF(self.fraction_at(rect.topLeft()), self.fraction_at(rect.bottomRight()))
        return Box(share.left(), share.top(), share.width(), share.height())


def _corners(rect: QRectF) -> list[QPointF]:
    return [rect.topLeft(), rect.topRight(), rect.bottomLeft(), rect.bottomRight()]


def _cursor(edit: _Edit, point: QPointF) -> Qt.CursorShape:
    if not edit.box:
        return Qt.CursorShape.CrossCursor
    if edit.is_moving:
        return Qt.CursorShape.SizeAllCursor
    diagonal = point - edit.pivot
    return (
        Qt.CursorShape.SizeFDiagCursor if diagonal.x() * diagonal.y() > 0 else Qt.CursorShape.SizeBDiagCursor
    )


def _paint_box(painter: QPainter, rect: QRectF, is_current: bool, is_dashed: bool) -> None:
    width, style = 3 if is_current else 1.5, Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (
        QPen(theme.colour("#59000000"), width + 2),
        QPen(theme.colour(LIT if is_current else "#ffffff"), width, style),
    ):
        painter.setPen(pen)
        painter.drawRoundedRect(rect, 4, 4)
    if is_current and rect.width() > 4 * GRIP:
        painter.setPen(QPen(theme.colour(LIT), 1.5))
        painter.setBrush(Qt.GlobalColor.white)
        for corner in _corners(rect):
            painter.drawEllipse(corner, GRIP / 2, GRIP / 2)
