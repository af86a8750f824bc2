"""A fitted filter as plain arrays. With them, reopening a project refits nothing."""

from dataclasses import dataclass, fields

import numpy as np

from tdt_app.engine.routing.contract import State
from tdt_app.engine.routing.topic_model import LinearScore, TopicModel
from tdt_app.engine.routing.vectoriser import Vectoriser
from tdt_app.engine.terms import LANGUAGES

_SMALL_PARTS = [field.name for field in fields(LinearScore) if field.name != "weights"]


@dataclass
class Fitted:
    ground: str  # names all that the vectorisers and the topics' models depend on, apart from the labels
    vectorisers: list[Vectoriser]  # by language
    topics: dict[int, TopicModel]


def pack(fitted: Fitted) -> State:
    if not fitted.topics:
        return {}
    state = {
        "ground": np.frombuffer(fitted.ground.encode(), np.uint8),
        "topics": np.array(list(fitted.topics)),
        "digests": np.array([(own.digest, own.origin) for own in fitted.topics.values()], np.bytes_).view(np.uint8),
        "verdicts": np.array([model.verdicts for model in fitted.topics.values()]),
    }
    for language, vectoriser in enumerate(fitted.vectorisers):
        scores = [model.languages[language] for model in fitted.topics.values()]
        weights = np.stack([score.weights for score in scores])
        own = {field.name: getattr(vectoriser, field.name) for field in fields(Vectoriser)}
        own |= {name: np.array([getattr(score, name) for score in scores]) for name in _SMALL_PARTS}
        own |= {"weighted": np.packbits(weights != 0), "weights": weights[weights != 0]}
        state |= {f"{language}.{name}": array for name, array in own.items()}
    return state


def unpack(state: State) -> Fitted | None:
    if "ground" not in state:
        return None
    vectorisers, scores = [], []
    for language in LANGUAGES:
        vectorisers.append(Vectoriser(*(state[f"{language}.{field.name}"] for field in fields(Vectoriser))))
        weights = np.zeros((len(state["topics"]), vectorisers[-1].width), np.float16)
        is_weighted = np.unpackbits(state[f"{language}.weighted"], count=weights.size).view(bool)
        weights.ravel()[is_weighted] = state[f"{language}.weights"]
        scores.append(map(LinearScore, weights, *(state[f"{language}.{name}"] for name in _SMALL_PARTS)))
    digests = ([row.tobytes().decode() for row in half] for half in np.hsplit(state["digests"], 2))
    models = map(TopicModel, *digests, state["verdicts"].tolist(), zip(*scores, strict=True))
    return Fitted(
        state["ground"].tobytes().decode(), vectorisers, dict(zip(state["topics"].tolist(), models, strict=True))
    )
