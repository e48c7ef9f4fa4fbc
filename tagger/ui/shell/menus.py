"""The menu bar, and with it the keys that work in every view."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from tagger.library import export
from tagger.library.analysis import model_files
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.runtime import launcher
from tagger.library.text.words import displayed
from tagger.ui import exporting, importing, theme
from tagger.ui.session import Session
from tagger.ui.shell import upkeep
from tagger.ui.shell.doubts import show_doubts
from tagger.ui.shell.pages import Page
from tagger.ui.shell.shortcuts import ShortcutSheet
from tagger.ui.widgets import literal, open_outside
from tagger.ui.widgets.binding import bind_position
from tagger.ui.widgets.face_models import choose_model_folder


class Menus(QObject):
    wants_search = Signal()
    wants_page = Signal(Page)
    wants_theme = Signal(str)

    def __init__(self, session: Session, window: QMainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_library(bar.addMenu("&Library"))
        self._fill_help(bar.addMenu("&Help"))
        self._reader = self._session.reader(window, self._show_state)
        self._reader.request(_state, self._session.library)
        self._session.changed.connect(self._notice)

    def _fill_file(self, menu: QMenu) -> None:
        session, window = self._session, self._window
        _add(menu, "&Add a folder…", session.go.to_import.emit, "Ctrl+O")
        _add(menu, "Import &calendars…", partial(importing.choose_calendars, session, window))
        _add(menu, "&GPS tracks", self._show_tracks)
        menu.addSeparator()
        _add(menu, "&Export sidecars", partial(exporting.export_sidecars, session), "Ctrl+Shift+E")
        self._in_step = _add(menu, "&Keep sidecars in step", self._switch_sidecars)
        self._in_step.setCheckable(True)
        self._for_lightroom = _add(menu, "Name RAW sidecars for &Lightroom", self._switch_naming)
        self._for_lightroom.setCheckable(True)
        tables = menu.addMenu("Save a &table of")
        for table in export.TableKind:
            _add(tables, f"{table.capitalize()}…", partial(exporting.save_table, session, window, table))
        _add(menu, "Copy the &search to a folder or zip…", partial(exporting.copy_search, session, window))
        menu.addSeparator()
        _add(menu, "&Quit", window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        self._undo = _add(menu, "Undo", self._session.undo, "Ctrl+Z")
        self._redo = _add(menu, "Redo", self._session.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        _add(menu, "&Search", self.wants_search.emit, "Ctrl+F")

    def _fill_view(self, menu: QMenu) -> None:
        for number, page in enumerate(Page):
            action = _add(menu, page.title, partial(self.wants_page.emit, page), f"Ctrl+{number}")
            bind_position(self._window, f"Ctrl+{number}", action.trigger)
        menu.addSeparator()
        _add(menu, "&Slideshow", self._start_slideshow, "F9")
        themes = menu.addMenu("&Theme")
        group = QActionGroup(themes)
        for choice in theme.CHOICES:
            action = group.addAction(
                _add(themes, f"&{choice.capitalize()}", partial(self.wants_theme.emit, choice))
            )
            action.setCheckable(True)
            action.setChecked(choice == self._session.settings.value("theme", "system"))

    def _fill_library(self, menu: QMenu) -> None:
        session, window = self._session, self._window
        _add(menu, "&Albums", partial(upkeep.show_albums, session, window), "Ctrl+L")
        _add(menu, "&Event classes", self._edit_classes)
        _add(menu, "Usual &places", self._show_usual_places)
        _add(menu, "&Rescan folders", session.background.rescan, "F5")
        _add(menu, "&Unreadable files", partial(upkeep.show_problems, session, window))
        _add(menu, "&Doubts", partial(show_doubts, session, window))
        _add(menu, "Remove &missing photos", partial(upkeep.remove_missing, session))
        _add(menu, "Remo&ved photos and albums", partial(upkeep.show_removed, session, window))
        _add(menu, "S&top background work", session.cancel)
        models = menu.addMenu("Models that &find people")
        _add(models, "&Download", session.background.download_models)
        _add(models, "&Use models from a folder…", partial(choose_model_folder, session, window))
        content = f"Download search by &content ({model_files.CONTENT_SIZE})"
        _add(menu, content, session.background.download_content_model)
        menu.addSeparator()
        _add(menu, "&Back up and restore", partial(upkeep.show_backups, session, window))

    def _fill_help(self, menu: QMenu) -> None:
        _add(menu, "&Keyboard shortcuts", lambda: ShortcutSheet(self._window).show(), "F1", "Ctrl+/")
        _add(menu, "Open error &log", self._open_log)
        if sys.platform.startswith("linux"):
            _add(menu, "Add to the applications &menu", self._add_launcher)
        _add(menu, "&About Tagger", self._about)

    def _notice(self, change: Change) -> None:
        if change.label or change.touches(Topic.SETTINGS, Topic.DECISIONS, Topic.PEOPLE, Topic.EVENTS):
            self._reader.again()

    def _show_state(self, state: tuple[str | None, str | None, bool, bool]) -> None:
        # They stay enabled: Undo may be pressed before the step that it means has reached the disk.
        for action, verb, step in ((self._undo, "Undo", state[0]), (self._redo, "Redo", state[1])):
            action.setText(f"{verb}: {literal(step)}" if step else verb)
        self._in_step.setChecked(state[2])
        self._for_lightroom.setChecked(state[3])

    def _show_tracks(self) -> None:
        from tagger.ui.map.tracks import TracksDialog

        TracksDialog(self._session, self._window)

    def _start_slideshow(self) -> None:
        from tagger.ui.slideshow import start_slideshow

        start_slideshow(self._session, self._window, self._session.photo_ids)

    def _edit_classes(self) -> None:
        from tagger.ui.editing.class_picker import ClassPicker

        ClassPicker(self._session, self._window, []).open()

    def _show_usual_places(self) -> None:
        from tagger.ui.editing.usual_places import UsualPlaces

        UsualPlaces(self._session, self._window)

    def _switch_sidecars(self) -> None:
        self._session.perform(export.set_keep_in_step, self._in_step.isChecked())

    def _switch_naming(self) -> None:
        self._session.perform(export.set_names_for_lightroom, self._for_lightroom.isChecked())

    def _open_log(self) -> None:
        if self._session.log_file.exists():
            open_outside(self._session, self._session.log_file)
        else:
            self._session.notify("No error has been logged.")

    def _add_launcher(self) -> None:
        done = "Tagger is now in your applications menu."
        self._session.perform(lambda _: launcher.install(), then=lambda _: self._session.notify(done))

    def _about(self) -> None:
        import importlib.metadata  # a launch can spare it

        box = QMessageBox(self._window, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("About Tagger")
        box.setIconPixmap(self._window.windowIcon().pixmap(64))
        box.setText(
            f"Tagger {importlib.metadata.version('tagger')}\n\n"
            "Name the people in your photos, from the face and the occasion.\n\n"
            f"This library is kept in {displayed(self._session.library.folder)}."
        )
        box.open()


def _add(menu: QMenu, text: str, action: Callable[[], object], *keys: str) -> QAction:
    made = menu.addAction(text)
    made.setShortcuts([QKeySequence(key) for key in keys])
    made.triggered.connect(lambda: action())
    return made


def _state(library: Library) -> tuple[str | None, str | None, bool, bool]:
    return *library.undo_and_redo_labels(), export.keeps_in_step(library), export.names_for_lightroom(library)
