"""The project's filter: choosing it, keeping it fitted, and saving it so that reopening refits nothing."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tdt_app.engine.pairs import AUTO, Pair
from tdt_app.engine.passages import PassageRouter
from tdt_app.engine.routers import router_for
from tdt_app.engine.routing.contract import Model
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.project.state import saved_state
from tdt_app.project.state.decider import Decider
from tdt_app.project.state.teaching import Teaching
from tdt_app.project.state.term_cache import TermCache
from tdt_app.store import Database, caches, documents, settings

DEFAULT_METHOD = ("none", AUTO)
# Below both, the default filter is fitted again in half a second at most, and saving it would double the file.
_FEW_DOCUMENTS, _FEW_CHARACTERS = 1500, 1_500_000


class LiveFilter:
    def __init__(self, db: Database, terms: TermCache, teaching: Teaching) -> None:
        self._db, self._terms, self._teaching = db, terms, teaching
        self._lock = threading.RLock()  # never taken inside a transaction: a label must not wait for a fit
        self._router: PassageRouter | None = None
        self._model: Model | None = None
        self._decider = Decider(None, ())
        self._unsaved = False

    @property
    def method(self) -> tuple[str, str]:
        """The reduction and the filter."""
        reducer, filter_ = settings.get(self._db, "method", DEFAULT_METHOD)
        return reducer, filter_

    def current(self) -> Decider:
        """A decider that reflects every label so far, after a refit if one is due."""
        with self._lock:
            self._fit()
            return self.last()

    def prepare(self) -> None:
        """Load the filter, and all that the first correction would otherwise wait for."""
        with self._lock:
            if self.current().model:
                self._loaded().prepare()

    def last(self) -> Decider:
        """The model fitted last, if any, with the topics as they are now. It never waits."""
        model, topics, decider = self._model, self._teaching.topics(), self._decider
        if decider.model is not model or decider.topics is not topics:
            self._decider = decider = Decider(model, topics)
        return decider

    def in_force(self) -> Decider:
        """Like `last`, but in a project just opened it loads the model first."""
        return self.last() if self._router else self.current()

    def is_current(self) -> bool:
        if not self._lock.acquire(blocking=False):
            return False
        try:
            by_topic = self._teaching.labels()
            if not _teaches(by_topic):
                return self._model is None
            return bool(self._model and self._router and self._router.is_current(self._terms, by_topic))
        finally:
            self._lock.release()

    @contextmanager
    def fitted_router(self) -> Iterator[tuple[PassageRouter, dict[int, TopicLabels]]]:
        """The router, locked for the block, and the labels that it has just been fitted to."""
        with self._lock:
            by_topic = self._fit()
            yield self._loaded(), by_topic

    @contextmanager
    def held(self) -> Iterator[None]:
        """No fit runs meanwhile."""
        with self._lock:
            yield

    def save(self) -> None:
        with self._lock:
            if self._router and self._unsaved and self._is_worth_saving():
                saved_state.save(self._db, self._cache_name(), self._router)
                self._unsaved = False

    def reset(self) -> None:
        """Drop what has been fitted since the last save."""
        with self._lock:
            self._router = None

    def choose(self, reducer: str, filter_: str) -> None:
        with self._lock, self._db.write(durable=True):
            self.reset()
            caches.discard(self._db, self._cache_name())
            settings.put(self._db, "method", (reducer, filter_))

    def _fit(self) -> dict[int, TopicLabels]:
        by_topic = self._teaching.labels()
        if not _teaches(by_topic):
            self._model = None
            return by_topic
        router = self._loaded()
        self._unsaved |= not router.is_current(self._terms, by_topic)
        try:
            self._model = router.fit(self._terms, by_topic)
        except BaseException:
            self._router = None  # it may have been left half changed
            raise
        return by_topic

    def _is_worth_saving(self) -> bool:
        is_small = documents.count(self._db) < _FEW_DOCUMENTS and documents.characters(self._db) < _FEW_CHARACTERS
        return not is_small or self.method != DEFAULT_METHOD

    def _loaded(self) -> PassageRouter:
        if self._router is None:
            make = partial(PassageRouter, partial(router_for, Pair(*self.method)))
            self._router = saved_state.load(self._db, self._cache_name(), make)
        return self._router

    def _cache_name(self) -> str:
        return "filter " + " ".join(self.method)


def _teaches(by_topic: dict[int, TopicLabels]) -> bool:
    return any(labels.teaches for labels in by_topic.values())
