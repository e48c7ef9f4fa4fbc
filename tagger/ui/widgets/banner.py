"""A line across the top of a view that offers something and can be sent away."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from tagger.ui.widgets.basics import ElidedLabel, button, row, tool_button


class Banner(QFrame):
    def __init__(
        self,
        text: str,
        actions: dict[str, Callable[[], object]] | None = None,
        dismissed: Callable[[], object] | None = None,
    ) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._words = ElidedLabel(text)
        self.setAccessibleName(text)
        self.setFixedHeight(36)
        self.buttons = {name: button(name, action, "link") for name, action in (actions or {}).items()}
        layout = row(self._words, None, *self.buttons.values(), spacing=2, margins=(16, 0, 8, 0))
        if dismissed:
            self.dismiss = tool_button("close", "No, thanks", dismissed)
            self.dismiss.clicked.connect(self.hide)
            layout.addWidget(self.dismiss)
        self.setLayout(layout)
        self.hide()

    def set_text(self, text: str) -> None:
        self._words.setText(text)
        self.setAccessibleName(text)
