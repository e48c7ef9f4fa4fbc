"""Choosing an event's class from the ontology's tree, or adding one of the user's own."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItem, QWidget

from tagger.library.changes import Change
from tagger.library.core import Library
from tagger.library.events import EventCard, reclassify_event
from tagger.library.ontology import ClassNode, add_class, class_tree
from tagger.library.text import folded, tidy
from tagger.ui.events.prompt import EditDialog
from tagger.ui.icons import icon
from tagger.ui.session import Session
from tagger.ui.widgets import button, literal

_NAME = Qt.ItemDataRole.UserRole


class ClassPicker(EditDialog):
    def __init__(self, session: Session, parent: QWidget, cards: list[EventCard]) -> None:
        explanation = "Type to find a class, or to add one of your own under the one that you select."
        super().__init__(session, parent, "What kind of event is this?", explanation, "Set class")
        self._events, self._kind = [card.id for card in cards], cards[0].kind
        self._items: list[QTreeWidgetItem] = []
        self.field = self.add_field("Class", "Find or add a class")
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName("Classes")
        self.tree.setMinimumHeight(330)
        self.add_button = button("", self._add, "link", "plus")
        self.add_button.hide()
        for widget in (self.tree, self.add_button):
            self.body.addWidget(widget)
        if any(card.kind_is_users for card in cards):
            self.offer_instead("Let Tagger suggest", _classify, self._events, None)
        self.field.textChanged.connect(self._narrow)
        self.field.installEventFilter(self)
        self.tree.currentItemChanged.connect(self._word_the_offer)
        self.tree.itemDoubleClicked.connect(self.submit)
        session.reader(self, self._show, self.refuse).request(class_tree, session.library)

    def submit(self) -> None:
        if self._typed and not any(map(self._matches, self._items)):
            self._add()
        elif item := self.tree.currentItem():
            self.perform(_classify, self._events, item.data(0, _NAME))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return QApplication.sendEvent(self.tree, event)
        return False

    @property
    def _typed(self) -> str:
        return tidy(self.field.text())

    def _matches(self, item: QTreeWidgetItem) -> bool:
        return f" {folded(self._typed)}" in f" {folded(item.text(0))}"

    def _show(self, roots: tuple[ClassNode, ...]) -> None:
        def grow(parent: QTreeWidgetItem, node: ClassNode) -> None:
            item = QTreeWidgetItem(parent, [node.label])
            item.setData(0, _NAME, node.name)
            if node.own:
                item.setIcon(0, icon("account-edit-outline"))
            self._items.append(item)
            for child in node.children:
                grow(item, child)

        for root in roots:
            grow(self.tree.invisibleRootItem(), root)
        self.tree.expandAll()
        current = next((item for item in self._items if item.data(0, _NAME) == self._kind), self._items[0])
        self.tree.setCurrentItem(current)
        self.tree.scrollToItem(current, QTreeWidget.ScrollHint.PositionAtCenter)
        self._narrow()

    def _narrow(self) -> None:
        """With no match, the whole tree stays, to choose the new class's parent from."""
        matches = [item for item in self._items if self._matches(item)]
        for item in self._items:
            item.setHidden(bool(matches))
        for match in matches:
            shown: QTreeWidgetItem | None = match
            while shown:
                shown.setHidden(False)
                shown = shown.parent()
        if self._typed and self._items:
            self.tree.setCurrentItem(min(matches, key=lambda item: len(item.text(0)), default=self._items[0]))
        self._word_the_offer()

    def _word_the_offer(self) -> None:
        parent = self.tree.currentItem()
        is_new = all(folded(item.text(0)) != folded(self._typed) for item in self._items)
        self.add_button.setVisible(bool(self._typed and parent and is_new))
        if parent:
            self.add_button.setText(literal(f"Add “{self._typed[:30]}” as a kind of {parent.text(0)}"))

    def _add(self) -> None:
        if parent := self.tree.currentItem():
            events, label, above = self._events, self._typed, parent.data(0, _NAME)
            self.perform(lambda library: _classify(library, events, add_class(library, label, above)))


def _classify(library: Library, events: list[int], kind: str | None) -> Change:
    with library.action("Set the class") as action:
        for event in events:
            reclassify_event(library, event, kind)
    return action.change
