"""The default filter, kept up to date.

Its model is a function of the documents and the lessons alone. All that the router holds is therefore a cache, and an
undo, a restart or another order of calls gives the same model to the last bit.
"""

from collections.abc import Mapping
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.routing.calibration import Constants, cautious, read_constants, response
from tdt_app.engine.routing.contract import Collection, State
from tdt_app.engine.routing.labels import Lesson
from tdt_app.engine.routing.material import Material
from tdt_app.engine.routing.model import AutoModel, Block
from tdt_app.engine.routing.profile import Profile
from tdt_app.engine.routing.rivalry import Members, rivalry
from tdt_app.engine.routing.saved import Fitted, pack, unpack
from tdt_app.engine.routing.shortlist import Shortlist
from tdt_app.engine.routing.space import Space
from tdt_app.engine.routing.study import Study, study
from tdt_app.engine.routing.vectors import Floats, Rows
from tdt_app.engine.routing.workbench import Workbench, horizon_of, needs_components

_MOST_BLOCKS = 12
_SURE_FROM = 10  # examples, and as many counter-examples


class _Plan(NamedTuple):
    """What a model is to be made from."""

    lessons: dict[int, Lesson]  # of the topics that have an example or keywords
    horizon: int
    reduce: bool
    ground: str
    version: str


class AutoRouter:
    def __init__(self, constants: Constants | None = None) -> None:
        self._constants = constants or read_constants()
        self._edition = _digest(*(array.tobytes() for array in self._constants.values()))
        self._members: dict[int, Members] = {}
        self._shortlist = -1, Shortlist()
        self._fitted: Fitted | None = None
        self._bench: Workbench | None = None
        self._model: AutoModel | None = None
        self._made_from = ""  # the version of the model's plan
        self._laid_out: dict[int, Profile] = {}  # the profiles in its blocks

    def fit(self, collection: Collection, lessons: Mapping[int, Lesson]) -> AutoModel:
        plan = self._plan(collection, lessons)
        if self._model is None or self._made_from != plan.version:
            if not plan.lessons:
                self.restore({})
            self._model = self._assemble(plan, self._learn(collection, plan)) if plan.lessons else _no_model(collection)
            self._made_from = plan.version
        self._last = collection, lessons, plan
        return self._model

    def is_current(self, collection: Collection, lessons: Mapping[int, Lesson]) -> bool:
        return self._model is not None and self._made_from == self._plan(collection, lessons).version

    def ranking(self, collection: Collection, lessons: Mapping[int, Lesson], topic: int) -> Floats:
        model = self.fit(collection, lessons)
        if topic not in model.topics:
            return np.zeros(len(collection), np.float32)
        _, found = self._study(topic)
        profile = Profile.of(found, "", self._constants, for_review=True)

        def score(rows: Rows) -> Floats:
            bags = collection.bags(rows)
            scores = profile.scores(model.space.vectors(bags), np.arange(len(rows)))
            return np.where(np.diff(bags.indptr) > 0, scores, -1e6)

        if self._shortlist[0] != topic:
            self._shortlist = topic, Shortlist()
        return self._shortlist[1].ranking(len(collection), lessons[topic].rows, score)

    def doubts(self, topic: int) -> Floats:
        """Of a lesson too large to be used whole, the verdicts that were left out are taken at their word."""
        _, lessons, plan = self._last
        probabilities = lessons[topic].relevant.astype(np.float32)
        if topic in plan.lessons:
            material, found = self._study(topic)
            probabilities[material.used] = 1 / (1 + np.exp(-found.held_out.clip(-30, 30)))
        return probabilities

    def state(self) -> State:
        return {} if self._fitted is None else pack(self._fitted)

    def restore(self, state: State) -> None:
        self._fitted = unpack(state)
        self._bench, self._model, self._made_from, self._laid_out = None, None, "", {}

    def _plan(self, collection: Collection, lessons: Mapping[int, Lesson]) -> _Plan:
        known = self._members
        self._members = {
            topic: known[topic] if topic in known and known[topic].digest == lesson.digest else Members.of(lesson)
            for topic, lesson in lessons.items()
        }
        taught = {t: lessons[t] for t in sorted(lessons) if lessons[t].seed or len(self._members[t].rows)}
        horizon = horizon_of(len(collection))
        reduce = needs_components(horizon, taught.values())
        ground = f"{self._edition} {horizon} {reduce}"
        said = " ".join(f"{topic} {lesson.digest}" for topic, lesson in taught.items())
        return _Plan(taught, horizon, reduce, ground, _digest(f"{ground} {said}".encode()) if taught else "")

    def _workbench(self, collection: Collection, plan: _Plan) -> Workbench:
        if self._bench is None:
            self._bench = Workbench(collection, plan.horizon, plan.reduce, self._fitted.space if self._fitted else None)
        return self._bench

    def _study(self, topic: int) -> tuple[Material, Study]:
        """A topic of the last fit, studied again."""
        collection, lessons, plan = self._last
        bench = self._workbench(collection, plan)
        bench.make_room()
        material = Material.gather(bench, collection, lessons[topic])
        return material, study(bench, material)

    def _learn(self, collection: Collection, plan: _Plan) -> Fitted:
        """Bring the profiles up to date, leaving alone those whose lesson is unchanged."""
        if self._fitted is None or self._fitted.ground != plan.ground:
            self.restore({})
            self._fitted = Fitted(plan.ground, self._workbench(collection, plan).space, {})
        fitted = self._fitted
        fitted.profiles = {
            topic: profile
            for topic, profile in fitted.profiles.items()
            if topic in plan.lessons and profile.digest == plan.lessons[topic].digest
        }
        due = [topic for topic in plan.lessons if topic not in fitted.profiles]
        while due:
            done = self._profiles(self._workbench(collection, plan), collection, [plan.lessons[t] for t in due])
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
            provisional=np.minimum(examples, verdicts - examples) < _SURE_FROM,
            version=_digest(plan.version.encode(), fitted.space.embedding_centre.tobytes()),
            space=fitted.space,
            blocks=self._blocks(profiles),
            dense_weights=np.stack([profile.dense_weights for profile in profiles.values()], 1),
            intercepts=np.array([profile.intercept for profile in profiles.values()], np.float32),
            shape=shape,
            exclusive=rivals.exclusive,
            separate=rivals.separate,
        )

    def _blocks(self, profiles: dict[int, Profile]) -> tuple[Block, ...]:
        """The last model's blocks and one more for the topics that have changed; or, now and then, one for all."""
        before, self._laid_out = self._laid_out, profiles
        blocks = self._model.blocks if self._model else ()
        ordered = list(profiles.values())
        changed = [column for column, topic in enumerate(profiles) if profiles[topic] is not before.get(topic)]
        if list(before) != list(profiles) or len(changed) > _MOST_BLOCKS:
            blocks, changed = (), list(range(len(ordered)))
        blocks = tuple(block for block in blocks if not set(block.topics.tolist()) <= set(changed))
        if changed:
            blocks += (Block.of(changed, [ordered[column].weights for column in changed]),)
        return blocks if len(blocks) <= _MOST_BLOCKS else (Block.merged(blocks),)


def _no_model(collection: Collection) -> AutoModel:
    none, table = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
    space = Space.of(collection.encode([]), False)
    return AutoModel(none.astype(np.int64), none, none.astype(bool), "", space, (), table, none, table, table, table)


def _digest(*parts: bytes) -> str:
    return blake2b(b"".join(parts), digest_size=12).hexdigest()
