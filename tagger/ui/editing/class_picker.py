"""Choosing an event's class from the ontology's tree, or adding one of the user's own."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItem, QWidget

from tagger.library.events import EventCard, give_new_class, reclassify_events
from tagger.library.events.ontology import ClassNode, class_tree
from tagger.library.text.words import folded, tidy
from tagger.ui.editing.prompt import EditDialog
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
        self._picked: QTreeWidgetItem | None = None  # by the user, and not by what they type
        self.field = self.add_field("Class", "Find or add a class")
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName("Classes")
        self.add_button = button("", self._add, "link", "plus")
        self.add_button.hide()
        self.add_list(self.tree)
        self.body.addWidget(self.add_button)
        if any(card.kind_is_users for card in cards):
            self.offer_instead("Let Tagger suggest", reclassify_events, self._events, None)
        self.field.textChanged.connect(self._narrow)
        self.field.installEventFilter(self)
        self.tree.currentItemChanged.connect(self._word_the_offer)
        self.tree.itemPressed.connect(self._note_pick)
        self.tree.itemDoubleClicked.connect(self.submit)
        session.reader(self, self._show, self.refuse).request(class_tree, session.library)

    def submit(self) -> None:
        if self._typed and not any(map(self._matches, self._items)):
            self._add()
        elif item := self.tree.currentItem():
            self.perform(reclassify_events, self._events, item.data(0, _NAME))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.tree, event)
            self._note_pick()
            return True
        return False

    def _note_pick(self) -> None:
        self._picked = self.tree.currentItem()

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
            parent = self._picked or self._items[0]
            self.tree.setCurrentItem(min(matches, key=lambda item: len(item.text(0)), default=parent))
        self._word_the_offer()

    def _word_the_offer(self) -> None:
        parent = self.tree.currentItem()
        is_new = all(folded(item.text(0)) != folded(self._typed) for item in self._items)
        self.add_button.setVisible(bool(self._typed and parent and is_new))
        if parent:
            self.add_button.setText(literal(f"Add “{self._typed[:30]}” as a kind of {parent.text(0)}"))

    def _add(self) -> None:
        if parent := self.tree.currentItem():
            self.perform(give_new_class, self._events, self._typed, parent.data(0, _NAME))
