"""What is known of a filter's quality, ready to be shown."""

import os
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from math import isnan
from typing import NamedTuple

import orjson

from tdt_app.engine.evaluation.curves import CalibrationBins
from tdt_app.engine.quality.estimates import Curve, Figure, Figures
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.files import output

Range = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """How right a topic's list is now, your own verdicts included. Near-duplicates count once.

    A figure is None where it is undefined, as precision is for an empty list. Ranges are 95% credible intervals.
    """

    figures: Figures
    verdicts: int  # documents judged, counted for each topic
    audits: int  # of those, the ones drawn at random
    skipped: int  # draws that were not answered
    is_exact: bool  # every document has been judged

    @property
    def precision(self) -> float | None:
        return _value(self.figures.precision)

    @property
    def recall(self) -> float | None:
        return _value(self.figures.recall)

    @property
    def f1(self) -> float | None:
        return _value(self.figures.f)

    @property
    def precision_range(self) -> Range | None:
        return _range(self.figures.precision)

    @property
    def recall_range(self) -> Range | None:
        return _range(self.figures.recall)

    @property
    def f1_range(self) -> Range | None:
        return _range(self.figures.f)


class Point(NamedTuple):
    """The last estimate that was made with so many verdicts."""

    time: datetime
    verdicts: int
    figures: Figures


@dataclass(frozen=True)
class QualityHistory:
    estimate: Estimate
    points: list[Point]  # the last is `estimate`

    @property
    def stamp(self) -> str:
        """It differs whenever a chart of the points would."""
        return repr((len(self.points), self.points[:-1][-1:], self.estimate))


class Confusion(NamedTuple):
    """None stands for no topic, as far as the verdicts say."""

    true: str | None
    given: str | None
    documents: int


@dataclass(frozen=True)
class QualityReport:
    history: QualityHistory
    topics: dict[str, Estimate]
    curve: Curve | None
    calibration: CalibrationBins | None  # None with too few audit answers
    confusions: list[Confusion]  # those between two topics first, then by number

    @property
    def estimate(self) -> Estimate:
        return self.history.estimate

    def save_table(self, chart: str, path: str | os.PathLike[str]) -> None:
        """The figures behind "history", "curve", "calibration" or "confusions", as CSV."""
        if chart not in (tables := self._tables()):
            raise InputError(tr("The charts are {charts}.", charts=", ".join(tables)))
        header, *rows = tables[chart]
        records = (dict(zip(header, map(_cell, row), strict=True)) for row in rows or [[None] * len(header)])
        output.write((orjson.dumps(record) + b"\n" for record in records), path)

    def _tables(self) -> dict[str, list]:
        measures = [f"{name}{end}" for name in ("precision", "recall", "f1") for end in ("", "_low", "_high")]
        points = (
            [time.isoformat(timespec="seconds"), verdicts, *chain(*figures)]
            for time, verdicts, figures in self.history.points
        )
        return {
            "history": [["time", "verdicts", *measures], *points],
            "curve": [Curve._fields, *zip(*(self.curve or ()), strict=True)],
            "calibration": [
                ("probability", "share_on_topic", "documents"),
                *zip(*(self.calibration or ()), strict=True),
            ],
            "confusions": [Confusion._fields, *self.confusions],
        }


def _cell(value: object) -> object:
    return round(float(value), 4) if isinstance(value, float) else value


def _value(figure: Figure) -> float | None:
    return None if isnan(figure.value) else figure.value


def _range(figure: Figure) -> Range | None:
    return None if isnan(figure.value) else (figure.low, figure.high)
