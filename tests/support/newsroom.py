"""A small invented stream whose true topics are known, and an analyst who answers from them."""

import random
from datetime import datetime, timedelta

from tdt_app import Document

WORDS = {
    "oil": "crude barrel refinery pipeline drilling petroleum tanker opec diesel wells offshore fuel",
    "grain": "wheat harvest maize bushel farmers barley silo crop sowing drought acreage flour",
    "sport": "match goal league striker coach stadium referee season trophy keeper penalty fans",
    "film": "cinema actor director premiere studio script festival screen sequel camera critic cast",
    "law": "court judge trial jury verdict appeal lawyer witness sentence bail statute plea",
}
FILLER = [a + b + c for a in "bdfgklmnprstvz" for b in ("an", "ol") for c in ("ta", "ko")]


def stream(count=300, seed=0):
    """Documents whose id begins with their true topic. Some borrow so many words of another that filters err."""
    rng, made = random.Random(seed), []
    for number in range(count):
        topic, other = list(WORDS)[number % 5], rng.choice(list(WORDS))
        words = rng.sample(WORDS[topic].split(), rng.randint(3, 8)) + rng.sample(
            WORDS[other].split(), rng.randint(0, 4)
        )
        words += rng.sample(FILLER, 8)
        rng.shuffle(words)
        date = datetime(2026, 3, 1, 12) + timedelta(days=number * 10 // count)
        url = f"https://news.example/{number}"
        made.append(Document(" ".join(words), f"{topic}-{seed}-{number}", " ".join(words[:4]), date, "The Wire", url))
    return made


def belongs(id_, topic):
    return id_.startswith(f"{topic}-")


def start(project, count=300):
    documents = stream(count)
    project.add(documents)
    project.label({d.id: [t for t in ("oil", "grain") if belongs(d.id, t)] for d in documents[:30]})
    return documents


def work(project, topic, aim, count, batch=10):
    asked = []
    while len(asked) < count and (questions := project.review.queue(topic, aim, min(batch, count - len(asked)))):
        for question in questions:
            project.review.answer(question, belongs(question.id, question.topic))
        asked += questions
    return asked
