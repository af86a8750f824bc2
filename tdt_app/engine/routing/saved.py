"""A fitted filter as plain arrays. With them, reopening a project refits nothing."""

from dataclasses import dataclass, fields

import numpy as np

from tdt_app.engine.routing.contract import State
from tdt_app.engine.routing.profile import Profile
from tdt_app.engine.routing.space import Space


@dataclass
class Fitted:
    ground: str  # names all that the space and the profiles depend on, apart from the lessons
    space: Space
    profiles: dict[int, Profile]


def pack(fitted: Fitted) -> State:
    profiles = list(fitted.profiles.values())
    if not profiles:
        return {}
    weights = np.stack([profile.weights for profile in profiles])
    return {f"space.{field.name}": getattr(fitted.space, field.name) for field in fields(Space)} | {
        "ground": np.frombuffer(fitted.ground.encode(), np.uint8),
        "topics": np.array(list(fitted.profiles)),
        "digests": np.frombuffer(" ".join(profile.digest for profile in profiles).encode(), np.uint8),
        "weighted": np.packbits(weights != 0),
        "weights": weights[weights != 0],
        "dense_weights": np.stack([profile.dense_weights for profile in profiles]),
        "intercepts": np.array([profile.intercept for profile in profiles]),
        "cautions": np.stack([profile.caution for profile in profiles]),
        "traits": np.stack([profile.traits for profile in profiles]),
    }


def unpack(state: State) -> Fitted | None:
    if "ground" not in state:
        return None
    space = Space(*(state[f"space.{field.name}"] for field in fields(Space)))
    weights = np.zeros((len(state["topics"]), space.width), np.float16)
    weights.ravel()[np.unpackbits(state["weighted"], count=weights.size).view(bool)] = state["weights"]
    digests = state["digests"].tobytes().decode().split()
    rest = state["dense_weights"], state["intercepts"].tolist(), state["traits"], state["cautions"]
    profiles = map(Profile, digests, weights, *rest)
    by_topic = dict(zip(state["topics"].tolist(), profiles, strict=True))
    return Fitted(state["ground"].tobytes().decode(), space, by_topic)
