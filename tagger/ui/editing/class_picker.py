"""The tree of event classes: choosing one for events, and adding, renaming, moving and deleting them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.events import EventCard, classes, give_new_class, reclassify_events
from tagger.library.events.ontology import ClassNode, class_tree
from tagger.library.text.words import folded, tidy
from tagger.ui.editing.prompt import EditDialog, Prompt
from tagger.ui.icons import icon
from tagger.ui.session import Session
from tagger.ui.widgets import bind, button, literal, row

_NAME = Qt.ItemDataRole.UserRole


class _ClassDialog(EditDialog):
    """A tree that typing narrows. With no match it goes back to the class that was highlighted before."""

    def __init__(
        self, session: Session, parent: QWidget, words: tuple[str, str, str], start: str | None
    ) -> None:
        super().__init__(session, parent, *words)
        self._items: list[QTreeWidgetItem] = []
        self._picked = start  # by the user, and not by what they type
        self._is_narrowing = False
        self._roots: tuple[ClassNode, ...] = ()
        self.field = self.add_field("Class", "Find a class")
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName("Classes")
        self.add_list(self.tree)
        self.field.textChanged.connect(self._narrow)
        self.field.installEventFilter(self)
        self.tree.currentItemChanged.connect(self._note_pick)
        self.tree.itemPressed.connect(self._note_pick)
        self.tree.itemDoubleClicked.connect(self.submit)
        self._reader = session.reader(self, self._show, self.refuse)
        self._reader.request(class_tree, session.library)
        session.changed.connect(self._notice)

    @property
    def current(self) -> str | None:
        return item.data(0, _NAME) if (item := self.tree.currentItem()) else None

    @property
    def typed(self) -> str:
        return tidy(self.field.text())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.tree, event)
            return True
        return False

    def highlight_changed(self) -> None:
        """For subclasses; also after each letter."""

    def _note_pick(self) -> None:
        if not self._is_narrowing:
            self._picked = self.current
            self.highlight_changed()

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.EVENTS):
            self._reader.again()

    def _matches(self) -> list[QTreeWidgetItem]:
        return [item for item in self._items if f" {folded(self.typed)}" in f" {folded(item.text(0))}"]

    def _show(self, roots: tuple[ClassNode, ...]) -> None:
        def grow(parent: QTreeWidgetItem, node: ClassNode) -> None:
            item = QTreeWidgetItem(parent, [node.label])
            item.setData(0, _NAME, node.name)
            if node.own:
                item.setIcon(0, icon("account-edit-outline"))
            self._items.append(item)
            for child in node.children:
                grow(item, child)

        if roots == self._roots:
            return
        self._roots, self._items, self._is_narrowing = roots, [], True
        self.tree.clear()
        for root in roots:
            grow(self.tree.invisibleRootItem(), root)
        self.tree.expandAll()
        self._narrow()
        self.tree.scrollTo(self.tree.currentIndex(), QTreeWidget.ScrollHint.PositionAtCenter)

    def _narrow(self) -> None:
        """With no match, the whole tree stays, to choose a new class's parent from."""
        matches, self._is_narrowing = self._matches(), True
        for item in self._items:
            item.setHidden(bool(matches))
        for match in matches:
            shown: QTreeWidgetItem | None = match
            while shown:
                shown.setHidden(False)
                shown = shown.parent()
        picked = [item for item in self._items if item.data(0, _NAME) == self._picked] or self._items[:1]
        for item in (self.typed and sorted(matches, key=lambda item: len(item.text(0)))[:1]) or picked[:1]:
            self.tree.setCurrentItem(item)
        self._is_narrowing = False
        self.highlight_changed()


class ClassPicker(_ClassDialog):
    def __init__(self, session: Session, parent: QWidget, cards: list[EventCard]) -> None:
        """With no events, it only edits the classes."""
        title, verb = ("What kind of event is this?", "Set class") if cards else ("Event classes", "Done")
        explanation = "Type to find a class, or to add one of your own under the highlighted one."
        super().__init__(session, parent, (title, explanation, verb), cards[0].kind if cards else None)
        self._events = [card.id for card in cards]
        self.cancel.setVisible(bool(cards))  # changes to the classes are made at once
        self.field.setPlaceholderText("Find or add a class")
        self.add_button = button("", self._add, "link", "plus")
        self.add_button.hide()
        self.rename = button("Rename…", self._rename, "flat", "pencil-outline")
        self.move_under = button("Move…", self._move, "flat", "file-tree-outline")
        self.delete = button("Delete", self._delete, "flat", "delete-outline")
        self.body.addWidget(self.add_button)
        self.body.addLayout(row(self.rename, self.move_under, self.delete, None, spacing=2))
        if any(card.kind_is_users for card in cards):
            self.offer_instead("Let Tagger suggest", reclassify_events, self._events, None)
        bind(self, "F2", self._rename)
        bind(self.tree, "Del", self._delete)
        bind(self.tree, "Ctrl+Z", session.undo)

    def submit(self) -> None:
        if self.typed and not self._matches():
            self._add()
        elif not self._events:
            self.accept()
        elif self.current:
            self.perform(reclassify_events, self._events, self.current)

    def highlight_changed(self) -> None:
        parent = self.tree.currentItem()
        is_new = all(folded(item.text(0)) != folded(self.typed) for item in self._items)
        self.add_button.setVisible(bool(self.typed and parent and is_new))
        if parent:
            self.add_button.setText(literal(f"Add “{self.typed[:30]}” as a kind of {parent.text(0)}"))

    def _add(self) -> None:
        if self._events and self.current:
            self.perform(give_new_class, self._events, self.typed, self.current)
        elif self.current:
            self._change(classes.add_class, self.typed, self.current, then=self._show_added)

    def _show_added(self, name: str) -> None:
        self._picked = name
        self.field.clear()

    def _rename(self) -> None:
        if item := self.tree.currentItem():
            name = self._picked = item.data(0, _NAME)
            explanation = "Events of this class, and their suggested titles, take the new name."
            prompt = Prompt(
                self.session,
                self,
                "Rename the class",
                explanation,
                lambda library, label: classes.rename_class(library, name, label),
            )
            prompt.field.setText(item.text(0))
            prompt.field.selectAll()
            prompt.accepted.connect(self.field.clear)
            prompt.open()

    def _move(self) -> None:
        if item := self.tree.currentItem():
            ParentPicker(self.session, self, item).open()

    def _delete(self) -> None:
        if item := self.tree.currentItem():
            parent = item.parent()
            self._change(classes.delete_class, self.current, then=lambda _: self.field.clear())
            self._picked = parent.data(0, _NAME) if parent else None

    def _change(
        self, operation: Callable[..., object], *arguments: object, then: Callable[..., object]
    ) -> None:
        """The dialog stays open."""
        self.error.hide()
        self.session.perform(
            operation, *arguments, then=lambda outcome: isValid(self) and then(outcome), failed=self.refuse
        )


class ParentPicker(_ClassDialog):
    def __init__(self, session: Session, parent: QWidget, moved: QTreeWidgetItem) -> None:
        words = f"{moved.text(0)} is a kind of…", "Its own kinds move with it.", "Move"
        above = moved.parent()
        super().__init__(session, parent, words, above.data(0, _NAME) if above else None)
        self._name = moved.data(0, _NAME)

    def submit(self) -> None:
        if self.current and self._matches():
            self.perform(classes.move_class, self._name, self.current)
