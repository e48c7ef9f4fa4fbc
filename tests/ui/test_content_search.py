from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tagger.library.analysis import model_files
from tagger.ui.shell.pages import Page


def test_one_click_that_states_the_download_answers_the_search(
    toy_content, painted, window, settle, monkeypatch
):
    downloads = []

    def download(models, folder, progress):
        downloads.extend(models)
        toy_content()

    monkeypatch.setattr("tagger.media.downloading.download", download)
    view, bar = window.show_page(Page.PHOTOS), window.search_bar
    for text in ("2019", "dog"):
        assert not view.offer.isVisible()
        bar.setFocus()
        QTest.keyClicks(bar.field, text)
        QTest.keyClick(bar.field, Qt.Key.Key_Return)
        settle()
    assert (view.offer.isVisible(), downloads) == (True, [])
    assert model_files.CONTENT_SIZE in view.offer.accessibleName()

    view.offer.buttons["Download"].click()
    settle()
    assert [chip.facet.kind for chip in bar.chips] == ["date", "content"]
    bar.chips[0].click()
    settle()
    listing = view.browser.grid.listing
    assert [painted[photo] for photo in listing.ids] == ["dog", "faint_dog", "dog_on_beach", "small_dog"]
    assert (listing.heading(0), view.offer.isVisible()) == ("Best matches first", False)
