"""The histogram with its zoom buttons, tied to the filter."""

from dataclasses import replace

from tagger.library.browsing.histogram import Histogram, histogram
from tagger.library.catalogue.changes import Topic
from tagger.library.search import Filter, Span
from tagger.ui.session import Session
from tagger.ui.timeline.chart import Chart
from tagger.ui.view import View
from tagger.ui.widgets import column, row, tool_button


class TimelineStrip(View):
    topics = (Topic.TIMELINE,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart = Chart()
        self.zoom_in = tool_button("magnify-plus-outline", "Zoom in (+)", lambda: self.chart.zoom(3))
        self.zoom_out = tool_button("magnify-minus-outline", "Zoom out (−)", lambda: self.chart.zoom(1 / 3))
        buttons = column(None, self.zoom_in, self.zoom_out, spacing=0)
        self.setLayout(row(self.chart, buttons, margins=(16, 4, 10, 2)))
        self.setFixedHeight(84)
        self._reader = session.reader(self, self._show, lambda _: None)  # the session tells of errors
        self.chart.chosen.connect(self._choose)
        self.chart.zoomed.connect(self._enable_buttons)
        session.filter_changed.connect(lambda: self.chart.mark(self._filter.span))
        self.chart.mark(self._filter.span)

    @property
    def _filter(self) -> Filter:
        return self.session.filter or Filter()

    def refresh(self) -> None:
        self._reader.request(histogram, self.session.library, self._filter)

    def _show(self, counted: Histogram) -> None:
        self.chart.show_histogram(counted)
        self.setFixedHeight(84 if len(counted.times) else 1)  # a hidden view would no longer be refreshed
        for child in (self.chart, self.zoom_in, self.zoom_out):
            child.setVisible(bool(len(counted.times)))

    def _choose(self, span: Span | None) -> None:
        if span != self._filter.span:
            self.session.set_filter(replace(self._filter, span=span))

    def _enable_buttons(self) -> None:
        self.zoom_out.setEnabled(self.chart.is_zoomed)
