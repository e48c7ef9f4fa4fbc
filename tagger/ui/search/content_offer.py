"""The offer of search by content, made when a search has words that a picture might show."""

from tagger.library.search.seeing import download_offer
from tagger.ui.session import Session
from tagger.ui.widgets.banner import Banner

_DECLINED = "content_model_declined"


class ContentOffer(Banner):
    def __init__(self, session: Session) -> None:
        super().__init__("", {"Download": self._accept}, self._decline)
        self._session = session
        self._reader = session.reader(self, self._show, lambda _: None)  # the session tells of errors

    def refresh(self) -> None:
        session = self._session
        if session.filter and not session.settings.contains(_DECLINED):
            self._reader.request(download_offer, session.library, session.filter.query)
        else:
            self._reader.cancel()
            self.hide()

    def _show(self, offer: str) -> None:
        self.set_text(offer)
        self.setVisible(bool(offer) and not self._session.background.is_downloading_content_model)

    def _accept(self) -> None:
        self.hide()
        self._session.background.download_content_model()

    def _decline(self) -> None:
        self._session.settings.setValue(_DECLINED, True)
