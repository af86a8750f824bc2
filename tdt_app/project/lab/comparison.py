"""Running a comparison, and what comes of it."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
import orjson

from tdt_app.engine.evaluation.results import Result
from tdt_app.engine.pairs import Pair, choose_pair
from tdt_app.engine.policy import UNJUDGED
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.files.output import whole_file
from tdt_app.project.lab.corpus import Corpus, read_corpus
from tdt_app.project.lab.methods import SHORTLIST
from tdt_app.sources import Columns, Problem

_FEW_DOCUMENTS = 100


@dataclass(frozen=True)
class Plan:
    """What to compare, and how. A method is a (reduction, filter) pair of names."""

    methods: Sequence[tuple[str, str]] = SHORTLIST
    stream: bool = False  # replay in time order, rather than hold documents out
    folds: int = 5
    beta: float = 1.0
    estimates: Literal["best", "all", "none"] = "best"  # who gets the error estimates that need further fits
    budget: float = 15.0  # seconds that those may take, for each method

    def __post_init__(self) -> None:
        if not self.pairs:
            raise InputError(tr("Choose at least one method."))
        if self.folds < 2 or not 0 < self.beta < math.inf or self.estimates not in ("best", "all", "none"):
            raise InputError(tr("Folds must be 2 or more, beta above 0, and estimates best, all or none."))
        if not self.budget >= 0:
            raise InputError(tr("The time budget must be 0 seconds or more."))

    @property
    def pairs(self) -> list[Pair]:
        return list(dict.fromkeys(choose_pair(*method) for method in self.methods))


@dataclass
class Comparison:
    results: list[Result]  # best first, by micro F-beta
    topics: list[str]
    documents: int  # labelled ones
    protocol: Literal["split", "k-fold", "stream"]
    exclusive: bool
    plan: Plan
    notes: list[str]
    sources: Sequence[Path]  # what was read, and so must not be written over
    problems: list[Problem] = field(default_factory=list)

    @property
    def best(self) -> Result:
        return self.results[0]

    def describe(self) -> str:
        counts = tr(
            "{documents:,} labelled documents, {topics} topics", documents=self.documents, topics=len(self.topics)
        )
        how = {
            "split": tr("tested on the corpus's own split"),
            "k-fold": tr("{folds}-fold cross-validation", folds=min(self.plan.folds, self.documents)),
            "stream": tr("replayed in time order"),
        }
        rule = tr("one topic a document") if self.exclusive else tr("each topic decided on its own")
        return " · ".join((counts, how[self.protocol], rule))

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON. The winner's headline figures are at the top, and every method's are under "results"."""

        def headline(result: Result) -> dict[str, Any]:
            return {**result.pair._asdict(), **result.measures, "error_estimates": result.errors}

        def in_full(result: Result) -> dict[str, Any]:
            figures = result.by_topic.items()
            by_topic = {name: {key: values[i] for key, values in figures} for i, name in enumerate(self.topics)}
            details = {"by_topic": by_topic, "confusion": result.confusion.round(2).tolist(), "curves": result.curves}
            return {**headline(result), "notes": result.notes, **details}

        return {
            **headline(self.best),
            "protocol": self.protocol,
            "exclusive": self.exclusive,
            "beta": self.plan.beta,
            "documents": self.documents,
            "topics": self.topics,
            "notes": self.notes + self.best.notes,
            "results": list(map(in_full, self.results)),
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JSON."""
        with whole_file(Path(path).expanduser(), self.sources) as scratch:
            scratch.write_bytes(orjson.dumps(self.as_dict(), option=orjson.OPT_APPEND_NEWLINE))


# Given the comparison as soon as its methods are ranked, while the slow error estimates are still to come.
OnRanked = Callable[[Comparison], object] | None


def evaluate(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    plan: Plan | None = None,
    columns: Columns | None = None,
    *,
    progress: Progress = silent,
    on_problem: Callable[[Problem], None] | None = None,
    on_ranked: OnRanked = None,
) -> Comparison:
    """Compare methods on labelled files, folders and archives. It needs no project."""
    sources = [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    problems: list[Problem] = []

    def note(problem: Problem) -> None:
        problems.append(problem)
        if on_problem:
            on_problem(problem)

    comparison = compare(read_corpus(sources, columns, progress, note), plan or Plan(), progress, on_ranked)
    comparison.problems = problems
    return comparison


def compare(corpus: Corpus, plan: Plan, progress: Progress, on_ranked: OnRanked = None) -> Comparison:
    from tdt_app.engine.evaluation import protocols
    from tdt_app.engine.evaluation.trials import Sample

    notes, split = list(corpus.notes), None if plan.stream else corpus.own_split()
    rows = corpus.time_order() if plan.stream else np.concatenate(split) if split else np.arange(len(corpus.labels))
    exclusive = corpus.exclusive and not plan.stream
    sample = Sample(corpus.bags.take(rows), corpus.labels[rows], exclusive, corpus.representative, corpus.truth[rows])
    training = sample.truth[: len(split[0]) if split else None]
    if (
        (training == 1).any(axis=1).sum() < 2
        or not (training == 0).any()
        or (training != UNJUDGED).any(axis=1).sum() < 4
    ):
        raise InputError(
            tr(
                "There are too few labels to compare methods. Give a topic some examples, and some documents outside "
                "it."
            )
        )
    if len(rows) < len(corpus.labels):
        notes.append(
            tr("Left out, as neither training nor test documents: {count}.", count=len(corpus.labels) - len(rows))
        )
    if any(corpus.splits) and not split and not plan.stream:
        notes.append(tr("The split field does not name both train and test documents, so it was not used."))
    if plan.stream and all(date is None for date in corpus.dates):
        notes.append(tr("The documents have no dates, so they were replayed in the order read."))
    if len(sample.judged) < _FEW_DOCUMENTS:
        notes.append(tr("With so few labels, differences of several points can be chance."))
    protocol: Any = "stream" if plan.stream else "split" if split else "k-fold"
    comparison = Comparison([], corpus.topics, len(sample.judged), protocol, exclusive, plan, notes, corpus.sources)

    def ranked(results: list[Result]) -> None:
        comparison.results = results
        if on_ranked:
            on_ranked(comparison)

    if plan.stream:
        ranked(protocols.replay(sample, plan.pairs, beta=plan.beta, progress=progress))
    else:
        test = np.arange(len(split[0]), len(rows)) if split else None
        protocols.compare(
            sample,
            plan.pairs,
            test=test,
            folds=plan.folds,
            beta=plan.beta,
            estimates=plan.estimates,
            budget=plan.budget,
            progress=progress,
            on_ranked=ranked,
        )
    return comparison
