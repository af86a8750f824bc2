"""What counting a reply's quotations for little gains, and what it costs on posts that live by their quotations.

python -m research.replies FOLDER       FOLDER holds newsgroups.jsonl.xz; only its training part is read
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from research.corpora import corpus
from tdt_app import Document, Project
from tdt_app.engine.terms import bags
from tdt_app.quotes import quoted_spans

SAMPLE = 1500


def made_replies(posts: list[dict]) -> list[tuple[Document, str, str]]:
    """The opening of one post above the whole of another, from a far-off group; with the two groups."""
    plain = [post for post in posts if len(post["text"]) > 500 and not quoted_spans("", post["text"])]
    made = []
    for own, old in zip(plain, reversed(plain), strict=True):
        if own["labels"][0].split(".")[0] != old["labels"][0].split(".")[0]:
            text = f"{own['text'][:400]}\n\nOn Monday, Ines wrote:\n> " + old["text"][:3000].replace("\n", "\n> ")
            made.append((Document(text, title="Re: Monday"), own["labels"][0], old["labels"][0]))
    return made


def measure(taught: list[dict], later: list[dict]) -> str:
    replies = made_replies(later)
    with TemporaryDirectory() as folder, Project.open(Path(folder, "a.tdt")) as project:
        project.add([Document(post["text"], post["id"], post["title"]) for post in taught])
        project.label({post["id"]: post["labels"] for post in taught}, representative=True)
        chances = [
            each.probabilities for each in project.classify(Document(p["text"], title=p["title"]) for p in later)
        ]
        right = sum(
            max(each, key=each.__getitem__) in post["labels"] for each, post in zip(chances, later, strict=True)
        )
        decided = zip(project.classify(reply for reply, _, _ in replies), replies, strict=True)
        own = sum(each.probabilities[group] > each.probabilities[quoted] for each, (_, group, quoted) in decided)
    return (
        f"likeliest group is right {right / len(later):.3f}; own words win {own / len(replies):.2f} of {len(replies)}"
    )


def main(folder: Path) -> None:
    posts = [post for post in corpus(folder, "newsgroups") if post["split"] == "train"]
    chance, cut = random.Random(0), len(posts) * 6 // 10
    taught, later = chance.sample(posts[:cut], SAMPLE), chance.sample(posts[cut:], SAMPLE)
    print("with the rule:", measure(taught, later))
    with mock.patch.object(bags, "weighted", lambda _, texts: texts):
        print("without it:   ", measure(taught, later))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
