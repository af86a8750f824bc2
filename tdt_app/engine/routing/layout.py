"""Keeping the topics' term weights laid out for scoring, so that a correction copies no other topic's."""

from concurrent.futures import Future

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine import parallel
from tdt_app.engine.routing.model import Block

_MOST_BLOCKS = 8  # each is one more pass over every document


class Layout:
    """One large block, and one more for each change or new topic since. No score depends on how they are divided."""

    def __init__(self) -> None:
        self._weights: dict[int, NDArray[np.float16]] = {}
        self._blocks: tuple[Block, ...] = ()
        self._merging: tuple[Future[Block], tuple[Block, ...]] | None = None  # and the blocks that it stands for

    def blocks(self, weights: dict[int, NDArray[np.float16]]) -> tuple[Block, ...]:
        before, self._weights = self._weights, weights
        ordered = list(weights.values())
        changed = [column for column, topic in enumerate(weights) if weights[topic] is not before.get(topic)]
        if list(before) != list(weights)[: len(before)] or len(changed) > _MOST_BLOCKS:
            self._blocks, self._merging, changed = (), None, list(range(len(ordered)))
        if changed:
            kept = (block for block in self._blocks if not set(block.topics.tolist()) <= set(changed))
            self._blocks = (*kept, Block.of(changed, [ordered[column] for column in changed]))
        self._merge()
        return self._blocks

    def _merge(self) -> None:
        """On another core, since a hundred topics take as long as several corrections. A later call adopts it."""
        if self._merging and self._merging[0].done():
            (merged, parts), self._merging = self._merging, None
            self._blocks = (merged.result(), *(b for b in self._blocks if not any(b is part for part in parts)))
        if not self._merging and len(self._blocks) > _MOST_BLOCKS:
            parts = self._blocks
            self._merging = parallel.start(lambda: Block.merged(parts)), parts
