"""Which corpora and which peer each job is measured with."""

from typing import NamedTuple


class Job(NamedTuple):
    description: str
    figure: str  # the headline one, among those that the task returns
    measure: str
    peer: str
    corpora: tuple[str, ...]


_SUBJECTS = ("reuters", "newsgroups", "fudan-zh", "ohsumed", "sib200-xl")
_WEEKS = ("desk-xl", "groups-fudan-xl", "reuters")
_EVENTS = ("dtels-zh", "current-events", "giveme5w", "ecbplus", "uci-news")
_REVIEWS = ("review-ace", "review-nudging", "review-kitchenham", "cohen-adhd", "cohen-estrogens", "cohen-triptans")

# By the name of the function in `tasks.py`.
JOBS = {
    "desk": Job("A first week: names, suggestions, corrections", "macro_f1", "macro F1", "cold-svm", _WEEKS),
    "named": Job("Start from a topic's name", "macro_f1", "macro F1", "named-encoder", (*_SUBJECTS, "tnews-zh")),
    "crosslingual": Job(
        "Teach in one language, catch the other", "macro_f1", "macro F1", "encoder", ("sib200-xl", "groups-fudan-xl")
    ),
    "coldstart": Job("Learn from five examples a topic", "macro_f1", "macro F1", "cold-svm", _SUBJECTS),
    "adaptive": Job(
        "Learn from verdicts on what is delivered", "t11su", "scaled utility", "svm", ("reuters", "newsgroups")
    ),
    "classify": Job(
        "Learn from a labelled archive", "micro_f1", "micro F1", "svm", (*_SUBJECTS, "spamassassin", "sms", "tnews-zh")
    ),
    "openset": Job("Learn some subjects and refuse the others", "macro_f1", "macro F1", "svm", _SUBJECTS),
    "track": Job("Follow an event from two reports", "macro_f1", "macro F1", "rocchio", _EVENTS),
    "stories": Job(
        "Group a stream into stories",
        "bcubed_f1",
        "B-cubed F1",
        "single-pass",
        (*_EVENTS, "incidents", "headlines", "allsides", "ecob-zh"),
    ),
    "bilingual": Job("Join reports across the languages", "bcubed_f1", "B-cubed F1", "encoder", ("ntrex-xl",)),
    "screen": Job("Screen a systematic review", "work_saved", "work saved at 95% recall", "elas-u4", _REVIEWS),
}
