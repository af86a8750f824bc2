"""Made-up documents on a few subjects, which share a stock of filler words."""

import numpy as np

WORDS = {
    "oil": "crude barrel refinery pipeline drilling tanker petroleum diesel offshore wellhead",
    "grain": "wheat harvest maize bushel barley silo drought sowing tonnage farmer",
    "chess": "gambit bishop knight checkmate grandmaster endgame rook tournament pawn castling",
    "opera": "soprano aria libretto tenor overture conductor baritone chorus encore premiere",
}
FILLER = [first + vowel + last for first in "bdfgklmnprtvz" for vowel in "aou" for last in "bkmpxz"]


def texts(subject, count, seed=0):
    """A subject of "oil grain" is both."""
    random = np.random.default_rng([seed, *subject.encode()])
    return [
        " ".join(
            [word for part in subject.split() for word in random.choice(WORDS[part].split(), 6, replace=False)]
            + list(random.choice(FILLER, 6))
        )
        for _ in range(count)
    ]
