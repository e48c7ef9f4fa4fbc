"""Take the screenshots in docs/images from the sample library: `python -m scripts.screenshots`."""

import os
import tempfile
from pathlib import Path

from PIL import ImageQt
from PySide6.QtWidgets import QDialog

from benchmarks.driving import drive
from tagger.library import events
from tagger.library.demo.building import build_demo
from tagger.library.events.loading import load_timeline
from tagger.library.runtime.jobs import Progress
from tagger.ui.shell.pages import Page

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PHOTO = 80  # in time order: one with no tags, between two that have some


def script(driver):

    window, session = driver.window, driver.session

    def settle():
        for _ in range(3):
            driver.pause(0.3)
            driver.wait(lambda: session.is_settled)

    def take(name, widget=window):
        settle()
        ImageQt.fromqpixmap(widget.grab()).convert("RGB").save(IMAGES / f"{name}.webp", quality=88)

    window.resize(1280, 760)
    driver.wait(lambda: window.search_bar)
    settle()
    timeline = load_timeline(session.library)
    photo = int(timeline.ids[PHOTO])
    review = window.show_page(Page.REVIEW)
    review.reviewer.go_to(photo)
    settle()
    review.models_offer.hide()
    take("review")
    window.show_page(Page.TO_DO).overview.models_offer.dismiss.click()
    for page, theme in (
        (Page.TO_DO, "light"),
        (Page.PHOTOS, "dark"),
        (Page.MAP, "dark"),
        (Page.EVENTS, "light"),
        (Page.PEOPLE, "light"),
    ):
        window.set_theme(theme)
        window.show_page(page)
        take(page.name.lower())
    session.go.to_network.emit(events.event_at(session.library, photo), None)
    settle()
    take("network", window.findChild(QDialog))
    return {}


if __name__ == "__main__":
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TAGGER_MODEL_DIR"] = scratch
        drive(build_demo(Path(scratch), Progress()), script)
