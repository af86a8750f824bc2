"""The Quality view."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Chart, Choice, Session, Table, TopicPicker, View, choose_save_path, dot, formats
from tdt_app.ui.kit.files import picture_kinds
from tdt_app.ui.kit.widgets import (
    ElidedLabel,
    EmptyState,
    button,
    card,
    column,
    frame,
    header,
    icon_button,
    label,
    pages,
    row,
)
from tdt_app.ui.quality import drawings, wording

if TYPE_CHECKING:
    from tdt_app.project.quality import QualityReport


class QualityView(View):
    watches = Change.LABELS | Change.TOPICS | Change.DOCUMENTS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.report: QualityReport | None = None
        self.picker = TopicPicker(session, tr("All topics"))
        self.picker.picked.connect(self.invalidate)
        self.audit = button(tr("Spot-check now"), self._audit, icon="dice-multiple-outline", role="primary")
        self.advice = label(role="muted", wrap=True)
        self.values = [label(role="figure") for _ in range(3)]
        self.intervals = [label(role="caption") for _ in range(3)]
        self.by_date = Choice(tr("Horizontal axis"), {False: tr("By verdict"), True: tr("By date")})
        self.by_date.currentIndexChanged.connect(self._plot)
        self.table = Table(
            tr("Topics"), [tr("Topic"), *wording.measure_names(), tr("Spot checks")], numeric=(1, 2, 3, 4)
        )
        self.table.opened.connect(self.picker.pick)
        self.charts: dict[str, Chart] = {}
        self.captions = {
            name: ElidedLabel(role="caption") for name in ("history", "curve", "calibration", "confusions")
        }
        self.captions["curve"].setText(tr("estimated for a stricter or a looser filter"))
        self.captions["calibration"].setText(tr("on the spot checks"))
        self.captions["confusions"].setText(tr("true topic → where it went, on the documents you checked"))

        meanings = (
            tr("Of the documents in the list, the share that belong."),
            tr("Of the documents that belong, the share in the list."),
            tr("Precision and recall in one figure."),
        )
        tiles = []
        for name, meaning, value, interval in zip(
            wording.measure_names(), meanings, self.values, self.intervals, strict=True
        ):
            tiles.append(tile := frame(column(label(name, "muted"), row(value, interval, None), spacing=0)))
            tile.setToolTip(meaning)
            tile.setMinimumWidth(150)
        upper = row(
            (self._card("history", tr("Over time"), self.by_date), 1),
            (card(tr("Topics"), self.table), 1),
            spacing=12,
        )
        lower = row(
            (self._card("curve", tr("Precision against recall")), 1),
            (self._card("calibration", tr("Calibration")), 1),
            (self._card("confusions", tr("Confused topics")), 1),
            spacing=12,
        )
        self.details = frame(lower)
        self.details.hide()
        self.more = button(tr("More detail"), self._toggle_details, role="link")
        self.charts["curve"].setToolTip(
            tr("What a stricter or a looser filter would give. Up and to the right is better.")
        )
        self.charts["calibration"].setToolTip(tr("On the dashed line, 70% means that 70 of 100 such documents belong."))
        summary = frame(row(*tiles, (self.advice, 1), margins=(14, 8, 14, 8)), "card")
        self.empty = EmptyState(
            "chart-line",
            tr("Nothing to measure yet"),
            tr("Create a topic and give it an example. Then this page shows how often the filter is right."),
        )
        self.pages = pages(
            frame(column(summary, (upper, 1), (self.details, 1), row(self.more, None), margins=14, spacing=12)),
            self.empty,
        )
        self.setLayout(column(header(tr("Quality"), self.picker, None, self.audit), self.pages, spacing=0))

    def reveal(self, topic: str | None = None) -> None:
        self.picker.pick(topic)

    def refresh(self) -> None:
        project, topic = self.session.project, self.picker.topic  # which may just have been deleted
        self.fetch(lambda: project.quality.report(topic if topic in project.topics else None), self._show)

    def _toggle_details(self) -> None:
        self.details.setVisible(self.details.isHidden())
        self.more.setText(tr("More detail") if self.details.isHidden() else tr("Less detail"))

    def _card(self, name: str, title: str, *controls: Choice) -> QFrame:
        self.charts[name] = chart = Chart(self.session, title)
        save = icon_button("tray-arrow-down", tr("Save as PNG, SVG or CSV"), partial(self._save, name))
        titles = column(label(title, "heading"), self.captions[name], spacing=0)
        return frame(column(row((titles, 1), *controls, save), (chart, 1), margins=(14, 10, 10, 6), spacing=2), "card")

    def _show(self, report: "QualityReport") -> None:
        is_same = self.report is not None and report.history.stamp == self.report.history.stamp
        self.report, estimate = report, report.estimate
        self.pages.setCurrentIndex(0 if report.topics else 1)
        self.audit.setEnabled(bool(report.topics))
        self.advice.setText(wording.advice(estimate))
        for figure, value, interval in zip(estimate.figures, self.values, self.intervals, strict=True):
            value.setText(formats.percent(figure.value))
            interval.setText(wording.interval(figure))
        self.captions["history"].setText(wording.basis(estimate))
        rows = [
            [name, *map(wording.brief, each.figures), formats.count(each.audits)]
            for name, each in report.topics.items()
        ]
        for name, item in zip(report.topics, self.table.set_rows(rows, list(report.topics)), strict=True):
            item.setIcon(0, dot(self.session.colour(name)))
        if not is_same:
            self._plot()

    def _plot(self) -> None:
        if (report := self.report) is not None:
            self.charts["history"].plot(partial(drawings.over_time, report.history, by_date=self.by_date.value))
            self.charts["curve"].plot(partial(drawings.trade_off, report))
            self.charts["calibration"].plot(partial(drawings.calibration, report))
            self.charts["confusions"].plot(partial(drawings.confusions, report))

    def _save(self, name: str) -> None:
        chart, report = self.charts[name], self.report
        kinds = picture_kinds() | {".csv": tr("CSV table")}
        if report is None or not (path := choose_save_path(self, tr("Save chart"), chart.accessibleName(), kinds)):
            return
        if path.suffix.lower() == ".csv":
            self.session.read(self, lambda: report.save_table(name, path), lambda _: self.session.say_saved(path))
        else:
            chart.save(path)

    def _audit(self) -> None:
        self.session.show_view("review", topic=self.picker.topic, aim="audit")
