"""What is known of a filter's quality, ready to be shown."""

import os
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
import orjson

from tdt_app.engine.evaluation.curves import CalibrationBins
from tdt_app.engine.quality.estimates import Advice, Figures
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.files import output

FEWEST_CHECKS = 20


@dataclass(frozen=True)
class Standing:
    """The audit's estimate if `is_audited`. If not, the plain count of the checked documents, with no interval."""

    figures: Figures
    is_audited: bool
    is_exact: bool  # every document has been judged, which is an audit of all
    checked: int  # verdicts that tested the filter
    audits: int  # answers behind the estimate
    skipped: int
    topics: int
    topics_audited: int
    advice: Advice

    @property
    def is_thin(self) -> bool:
        """Too few labels for even the plain count to mean much."""
        return not self.is_audited and self.checked < FEWEST_CHECKS


class Point(NamedTuple):
    time: datetime
    checked: int
    figures: Figures


@dataclass(frozen=True)
class QualityHistory:
    standing: Standing
    plain: list[Point]
    audited: list[Point]  # from when the audit could speak
    stamp: int  # equal for equal evidence


class Curve(NamedTuple):
    precision: np.ndarray
    recall: np.ndarray
    threshold: np.ndarray
    break_even: float


class Confusion(NamedTuple):
    """None stands for no topic, as far as the verdicts say."""

    true: str | None
    given: str | None
    documents: float


@dataclass(frozen=True)
class QualityReport:
    history: QualityHistory
    topics: dict[str, Standing]
    curve: Curve | None  # None, like the calibration, with too few labels
    calibration: CalibrationBins | None
    confusions: list[Confusion]  # those between two topics first, then by number

    @property
    def standing(self) -> Standing:
        return self.history.standing

    def save_table(self, chart: str, path: str | os.PathLike[str]) -> None:
        """The figures behind "history", "curve", "calibration" or "confusions", as CSV."""
        if chart not in (tables := self._tables()):
            raise InputError(tr("The charts are {charts}.", charts=", ".join(tables)))
        header, *rows = tables[chart]
        records = (dict(zip(header, map(_cell, row), strict=True)) for row in rows or [[None] * len(header)])
        output.write((orjson.dumps(record) + b"\n" for record in records), path)

    def _tables(self) -> dict[str, list]:
        measures = [f"{name}{end}" for name in ("precision", "recall", "f1") for end in ("", "_low", "_high")]
        history: list = [["basis", "time", "verdicts", *measures]]
        for basis, points in (("checked", self.history.plain), ("audit", self.history.audited)):
            for time, checked, figures in points:
                cells = (c for f in figures for c in (f if basis == "audit" else (f.value, None, None)))
                history.append([basis, time.isoformat(timespec="seconds"), checked, *cells])
        return {
            "history": history,
            "curve": [Curve._fields[:3], *zip(*(self.curve or ())[:3], strict=True)],
            "calibration": [
                ("probability", "share_on_topic", "documents"),
                *zip(*(self.calibration or ()), strict=True),
            ],
            "confusions": [Confusion._fields, *self.confusions],
        }


def _cell(value: object) -> object:
    return round(float(value), 4) if isinstance(value, float) else value
