"""Fitting one of the meta-model's networks with Optax."""

from collections.abc import Callable, Mapping, Sequence

import jax
import jax.numpy as jnp
import numpy as np
import optax

from tdt_app.engine.routing.meta_model import Network

_SETTLED = 0.7  # fully labelled topics are measured more exactly, and get this much less noise
_LEARNED = ("inner", "inner_bias", "outer", "direct", "bias")


def untrained(inputs: Sequence[str], features: np.ndarray, outputs: int, hidden: int, seed: int) -> Network:
    """A network that answers zero, with its inputs scaled to these features (rows × inputs)."""
    random, squeezed = np.random.default_rng(seed), np.arcsinh(features)
    lowest, highest = np.quantile(squeezed, [0.001, 0.999], 0)
    squeezed = squeezed.clip(lowest, highest)
    weights = {
        "lowest": lowest,
        "highest": highest,
        "mean": squeezed.mean(0),
        "scale": 1 / (squeezed.std(0) + 1e-2),
        "inner": random.normal(0, 0.6 / np.sqrt(len(inputs)), (len(inputs), hidden)),
        "inner_bias": random.normal(0, 0.4, hidden),
        "outer": np.zeros((hidden, outputs)),
        "direct": np.zeros((len(inputs), outputs)),
        "bias": np.zeros(outputs),
    }
    return Network(tuple(inputs), {name: value.astype(np.float32) for name, value in weights.items()})


def without(network: Network, names: Sequence[str]) -> Network:
    """The same network, blind to these inputs."""
    return network._replace(
        weights={**network.weights, "scale": network.weights["scale"] * ~np.isin(network.inputs, names)}
    )


class Trainer:
    """AdamW on `loss(network, batch)`, with noise added to the inputs for regularisation."""

    def __init__(self, inputs: Sequence[str], loss: Callable[[Network, dict], jax.Array]) -> None:
        self._optimiser = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam(b2=0.99))

        def step(learned: dict, state: tuple, fixed: dict, batch: dict, rate: float, decay: float) -> tuple:
            slopes = jax.grad(lambda own: loss(Network(tuple(inputs), own | fixed), batch))(learned)
            moves, state = self._optimiser.update(slopes, state)
            pace = {"direct": 0.25}
            moves = {
                name: -rate * (pace.get(name, 1) * move + decay * (move.ndim > 1) * learned[name])
                for name, move in moves.items()
            }
            return optax.apply_updates(learned, moves), state

        self._step = jax.jit(step)

    def fit(
        self,
        network: Network,
        batch: Callable[[], Mapping],
        steps: int,
        rate: float,
        decay: float,
        noise: float,
        seed: int,
    ) -> Network:
        """`noise` is that added to each measured input, in its own deviations. Counts of labels get a third of it."""
        learned = {name: jnp.array(network.weights[name]) for name in _LEARNED}
        fixed = {name: value for name, value in network.weights.items() if name not in _LEARNED}
        state, random = self._optimiser.init(learned), np.random.default_rng(seed)
        is_count = np.array([name.startswith(("labels.", "topics.")) for name in network.inputs])
        spread = (noise * np.where(is_count, 0.3, 1) / np.maximum(fixed["scale"], 0.01)).astype(np.float32)
        for step in range(steps):
            drawn = batch()
            shifts = spread * random.standard_normal(drawn["features"].shape, np.float32)
            shifts *= 1 - _SETTLED * drawn["features"][..., [network.inputs.index("labels.complete")]]
            pace = rate * min((step + 1) / 30, 1) * (1 - step / steps)
            learned, state = self._step(learned, state, fixed, {**drawn, "shifts": shifts}, pace, decay)
        return Network(network.inputs, {name: np.asarray(value) for name, value in (learned | fixed).items()})


def noisy(network: Network, shifts: jax.Array) -> Network:
    """The network with its inputs shifted, while whatever reads the features directly still sees them as they are."""
    return network._replace(weights={**network.weights, "mean": network.weights["mean"] + shifts})
