"""The Review view."""

from tagger.ui.session import Session
from tagger.ui.view import View
from tagger.ui.widgets import EmptyState, column


class ReviewView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.empty = EmptyState()
        self.setLayout(column(self.empty))

    def refresh(self) -> None:
        self.empty.say_no_photos(self.session)
