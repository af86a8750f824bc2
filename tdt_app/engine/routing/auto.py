"""The default filter, kept up to date.

Its model is a function of the documents and the lessons alone. All that the router holds is therefore a cache, and an
undo, a restart or another order of calls gives the same model to the last bit.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.routing.calibration import Constants, cautious, is_provisional, read_constants, response
from tdt_app.engine.routing.contract import Collection, State
from tdt_app.engine.routing.labels import Lesson, digest_of, teaching
from tdt_app.engine.routing.layout import Layout
from tdt_app.engine.routing.material import Material
from tdt_app.engine.routing.model import AutoModel
from tdt_app.engine.routing.profile import Profile
from tdt_app.engine.routing.rivalry import Members, rivalry
from tdt_app.engine.routing.saved import Fitted, pack, unpack
from tdt_app.engine.routing.space import Space
from tdt_app.engine.routing.study import Study, study
from tdt_app.engine.routing.vectors import Floats
from tdt_app.engine.routing.workbench import Workbench, horizon_of, is_sampled, needs_components
from tdt_app.engine.terms import Bags


class _Plan(NamedTuple):
    """What a model is to be made from."""

    collection: Collection
    lessons: dict[int, Lesson]  # of the topics that have an example or keywords
    horizon: int
    reduce: bool
    ground: str  # names all that the model depends on, apart from the lessons
    version: str


class AutoRouter:
    def __init__(self, constants: Constants | None = None) -> None:
        self._constants = constants or read_constants()
        self._edition = digest_of(*(array.tobytes() for array in self._constants.values()))
        self._members: dict[int, Members] = {}
        self._fitted: Fitted | None = None
        self._bench: Workbench | None = None
        self._model: AutoModel | None = None
        self._made_from = ""  # the version of the model's plan
        self._last: _Plan  # of the last fit
        self._layout = Layout()

    def fit(self, collection: Collection, lessons: Mapping[int, Lesson]) -> AutoModel:
        plan = self._plan(collection, lessons)
        if self._model is None or self._made_from != plan.version:
            if not plan.lessons:
                self.restore({})
            self._model = self._assemble(plan, self._learn(plan)) if plan.lessons else _no_model(collection)
            self._made_from = plan.version
        self._last = plan
        return self._model

    def is_current(self, collection: Collection, lessons: Mapping[int, Lesson]) -> bool:
        plan, fitted = self._plan(collection, lessons), self._fitted
        if fitted is None:
            return not plan.lessons
        learned = {topic: profile.digest for topic, profile in fitted.profiles.items()}
        return fitted.ground == plan.ground and learned == {t: lesson.digest for t, lesson in plan.lessons.items()}

    def prepare(self) -> None:
        """Studying the largest lesson fills the workbench, and loads every compiled loop."""
        self._study(max(self._last.lessons.values(), key=lambda lesson: len(lesson.rows)))

    def scorer(self, topic: int) -> Callable[[Bags], Floats]:
        _, found = self._study(self._last.lessons[topic])
        profile, space = Profile.of(found, "", self._constants, for_review=True), self._workbench(self._last).space

        def score(bags: Bags) -> Floats:
            return np.where(np.diff(bags.indptr) > 0, profile.scores(space.vectors(bags), np.arange(len(bags))), -1e6)

        return score

    def doubts(self, topic: int) -> Floats:
        """Of a lesson too large to be used whole, the verdicts that were left out are taken at their word."""
        lesson = self._last.lessons[topic]
        material, found = self._study(lesson)
        probabilities = lesson.relevant.astype(np.float32)
        probabilities[material.used] = 1 / (1 + np.exp(-found.held_out.clip(-30, 30)))
        return probabilities

    def state(self) -> State:
        return {} if self._fitted is None else pack(self._fitted)

    def restore(self, state: State) -> None:
        self._fitted = unpack(state)
        self._bench, self._model, self._made_from, self._layout = None, None, "", Layout()

    def _plan(self, collection: Collection, lessons: Mapping[int, Lesson]) -> _Plan:
        known = self._members
        self._members = {
            topic: known[topic] if topic in known and known[topic].digest == lesson.digest else Members.of(lesson)
            for topic, lesson in lessons.items()
        }
        taught, horizon = teaching(lessons), horizon_of(len(collection))
        reduce = needs_components(horizon, taught.values())
        ground = f"{self._edition} {horizon} {reduce} {np.count_nonzero(is_sampled(collection.revised, horizon))}"
        said = " ".join(f"{topic} {lesson.digest}" for topic, lesson in taught.items())
        return _Plan(collection, taught, horizon, reduce, ground, digest_of(ground, said) if taught else "")

    def _workbench(self, plan: _Plan) -> Workbench:
        if self._bench is None:
            space = self._fitted.space if self._fitted else None
            self._bench = Workbench(plan.collection, plan.horizon, plan.reduce, space)
        return self._bench

    def _study(self, lesson: Lesson) -> tuple[Material, Study]:
        """A lesson of the last fit, studied again."""
        bench = self._workbench(self._last)
        bench.make_room()
        material = Material.gather(bench, self._last.collection, lesson)
        return material, study(bench, material)

    def _learn(self, plan: _Plan) -> Fitted:
        """Bring the profiles up to date, leaving alone those whose lesson is unchanged."""
        if self._fitted is None or self._fitted.ground != plan.ground:
            self.restore({})
            self._fitted = Fitted(plan.ground, self._workbench(plan).space, {})
        fitted = self._fitted
        fitted.profiles = {
            topic: profile
            for topic, profile in fitted.profiles.items()
            if topic in plan.lessons and profile.digest == plan.lessons[topic].digest
        }
        due = [topic for topic in plan.lessons if topic not in fitted.profiles]
        while due:
            done = self._profiles(self._workbench(plan), plan.collection, [plan.lessons[t] for t in due])
            fitted.profiles.update(zip(due, done, strict=False))
            due = due[len(done) :]
        return fitted

    def _profiles(self, bench: Workbench, collection: Collection, lessons: list[Lesson]) -> list[Profile]:
        """For the first of these lessons, as many as the workbench has room for at once."""
        bench.make_room()
        materials: list[Material] = []
        for lesson in lessons:
            materials.append(Material.gather(bench, collection, lesson))
            if bench.is_full:
                break
        return parallel_map(lambda m: Profile.of(study(bench, m), m.lesson.digest, self._constants), materials)

    def _assemble(self, plan: _Plan, fitted: Fitted) -> AutoModel:
        profiles = {topic: fitted.profiles[topic] for topic in plan.lessons}
        members = [self._members[topic] for topic in profiles]
        rivals = rivalry(members)
        shape = response(self._constants, np.stack([profile.traits for profile in profiles.values()]), rivals.setting)
        shape = cautious(shape, *np.stack([profile.caution for profile in profiles.values()], 1))
        examples = np.array([len(topic.rows) for topic in members])
        verdicts = np.array([len(lesson.rows) for lesson in plan.lessons.values()])
        return AutoModel(
            topics=np.array(list(profiles), np.int64),
            thresholds=shape[-1],
            provisional=is_provisional(examples, verdicts),
            version=digest_of(plan.version, fitted.space.embedding_centre.tobytes()),
            space=fitted.space,
            blocks=self._layout.blocks(profiles),
            dense_weights=np.stack([profile.dense_weights for profile in profiles.values()], 1),
            intercepts=np.array([profile.intercept for profile in profiles.values()], np.float32),
            shape=shape,
            exclusive=rivals.exclusive,
            separate=rivals.separate,
        )


def _no_model(collection: Collection) -> AutoModel:
    none, table = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
    space = Space.of(collection.encode([]), False)
    return AutoModel(none.astype(np.int64), none, none.astype(bool), "", space, (), table, none, table, table, table)
