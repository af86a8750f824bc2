"""Fit the story detector's networks from nothing, and measure them.

    python -m research.stories.fit CORPORA              # writes resources/stories/networks.npz
    python -m research.stories.fit CORPORA --folds 5    # measures each corpus after a fit without it; writes nothing

The detector runs over the streams with its networks so far, and the next ones learn from the choices that it met,
those that its own mistakes led to included (DAgger: Ross, Gordon and Bagnell, 2011).
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from research.stories.examples import choices, links
from research.stories.measure import measure, print_figures
from research.stories.streams import EVENT_CORPORA, EVENTLESS_CORPORA, Corpus, read_corpus, variations, without_events
from research.stories.training import Examples, fit_network, threshold_networks
from tdt_app.engine.stories import StoryDetector
from tdt_app.engine.stories.network import DECIDE, MERGE, NETWORKS_FILE, save_networks

ROUNDS, EPOCHS = 3, 30
# Made-up translations differ from real ones in these, so the networks that compare across languages must not see them.
HIDDEN_ACROSS = ("unseen", "resemblance", "shared_terms", "familiar_unmet", "candidates")


def fit(
    corpora: Sequence[Corpus], eventless: Sequence[Corpus], seed: int, rounds: int = ROUNDS, epochs: int = EPOCHS
) -> NDArray:
    random, networks = np.random.default_rng(seed), threshold_networks()
    met: dict[tuple[int, int], list[Examples]] = defaultdict(list)
    for round_ in range(1, rounds + 1):
        for stream in chain(variations(corpora, random), without_events(eventless, random)):
            # A bolder or a shyer detector meets other choices: giant stories, or fragments.
            varied = networks.copy()
            varied["last"][[DECIDE, MERGE], :, -1, 0] += random.normal(0, [[1.5], [1]])
            detector = StoryDetector(varied)
            found = choices(detector, stream, random) | (links(detector, stream, random) if round_ == rounds else {})
            for kind, examples in found.items():
                met[kind].append(examples._replace(weights=examples.weights / np.sqrt(len(stream.events) + 100)))
        for kind, parts in met.items():
            length = epochs if round_ == rounds else epochs // 3
            networks[kind] = fit_network(parts, length, random, HIDDEN_ACROSS if kind[1] else ())
    return networks


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds NAME.jsonl.xz for each corpus")
    parser.add_argument("--corpora", nargs="+", default=EVENT_CORPORA, metavar="NAME")
    parser.add_argument("--eventless", nargs="*", default=EVENTLESS_CORPORA, metavar="NAME", help="no event labels")
    parser.add_argument("--folds", type=int, help="deal the corpora into so many groups, and leave out each in turn")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--output", type=Path, default=NETWORKS_FILE)
    options = parser.parse_args(arguments)
    corpora = {name: read_corpus(options.folder, name) for name in options.corpora}
    eventless = [read_corpus(options.folder, name) for name in options.eventless]
    figures = {}
    for left_out in [options.corpora[fold :: options.folds] for fold in range(options.folds or 0)] or [[]]:
        kept = [corpus for name, corpus in corpora.items() if name not in left_out]
        networks = fit(kept, eventless, options.seed, options.rounds, options.epochs)
        if not left_out:
            save_networks(options.output, networks, [*options.corpora, *options.eventless], options.seed)
        figures |= {name: measure(corpora[name], networks) for name in left_out or corpora}
    print_figures({name: figures[name] for name in corpora})


if __name__ == "__main__":
    main()
