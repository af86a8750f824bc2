"""The calls of `project.names`. Names are found when asked for, so the project stores none but the analyst's own."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain

import numpy as np

from tdt_app.document import well_formed
from tdt_app.engine.rules import Rules
from tdt_app.engine.trends import DAY
from tdt_app.errors import InputError
from tdt_app.language import current_language, tr
from tdt_app.project.documents.library import Library
from tdt_app.project.labels.naming import checked_name, namesake, new_topics
from tdt_app.project.names import finding
from tdt_app.project.names.finding import Mention, is_chinese
from tdt_app.project.names.gazetteer import KINDS, PERSON, gazetteer, key
from tdt_app.project.names.joining import Choices, Identities
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents, labels, settings, stories
from tdt_app.store.browse import Query
from tdt_app.store.database import as_json

MOST_DOCUMENTS = 5000  # the latest of those asked about
_REMEMBERED = 50_000  # documents whose mentions stay in memory
_LEAST_RECENT, _LEAST_RATIO, _LEAST_SURPRISE = 3, 2.0, 3.0  # of a rising name; the surprise is a log likelihood ratio
_SETTING = "names"


@dataclass(frozen=True)
class Name:
    name: str  # its usual spelling, in the reader's language if it has one
    kind: str  # person, organisation, place, or "" if that is unclear
    spellings: tuple[str, ...]  # in both languages, those in the documents first
    rows: tuple[int, ...]  # the documents that name it, latest first
    recent: int  # of those, in the recent period
    expected: float  # how many that would be at the earlier rate
    rise: float  # 0 unless it is rising; larger is more surprising

    @property
    def documents(self) -> int:
        return len(self.rows)

    @property
    def search(self) -> str:
        """A search for it in any spelling that a search, which ignores letter case, cannot mistake for a word."""
        return " OR ".join(f'"{spelling}"' for spelling in _unmistakable(self.spellings))


class Names:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.db
        self._found: dict[tuple[int, int], list[Mention]] = {}  # by row and digest

    def ranked(
        self, query: Query | str = "", *, kind: str | None = None, rising: bool = False, after_row: int | None = None
    ) -> list[Name]:
        """The names in the latest `MOST_DOCUMENTS` that match, most mentioned first; or only the `rising` ones.

        A name rises if it is far commoner than before among the documents after `after_row`, or in the latest day.
        """
        if kind is not None and kind not in KINDS:
            raise InputError(tr("The kinds of name are {kinds}.", kinds=", ".join(KINDS)))
        query = replace(Query(query) if isinstance(query, str) else query, sort="arrival", descending=True, fold=None)
        rows = Library(self._workspace).find(query, MOST_DOCUMENTS)
        names = [name for name in self._among(rows, self._recent(rows, after_row)) if kind in (None, name.kind)]
        if rising:
            return sorted((name for name in names if name.rise), key=lambda name: -name.rise)
        return sorted(names, key=lambda name: -name.documents)

    def other_spellings(self, spelling: str) -> list[str]:
        """How the other language spells a name, as far as the gazetteer and the analyst know."""
        known, choices = gazetteer(), self._choices()
        identities = Identities((), choices)
        name = identities.of(spelling)
        own = [each for each in chain(*choices.joined) if identities.of(each) == name]
        chiefs = dict.fromkeys(known.chief.get(key(each), "") for each in (spelling, *own))
        listed = [each for chief in chiefs for each in known.spellings.get(chief, ()) if identities.of(each) == name]
        return [each for each in _unmistakable([*own, *listed]) if is_chinese(each) != is_chinese(spelling)]

    def join(self, spellings: Iterable[str]) -> None:
        """These spellings, and all that are already joined to any of them, are one name."""
        given, choices = _checked(spellings), self._choices()
        if len(given) < 2:
            raise InputError(tr("Choose at least two names to join."))
        self._keep(tr("Join names"), replace(choices, joined=[*choices.joined, given]))

    def part(self, spellings: Iterable[str]) -> None:
        """These spellings are together a name of their own, whatever they were joined to."""
        given, choices = _checked(spellings), self._choices()
        keys = set(map(key, given))
        joined = [[each for each in group if key(each) not in keys] for group in choices.joined]
        groups = [group for group in (*joined, given) if len(group) > 1]
        self._keep(tr("Part a name"), Choices(groups, [*choices.parted, *given], choices.hidden))

    def hide(self, spellings: Iterable[str]) -> None:
        """These are no names, and are not to be listed."""
        choices = self._choices()
        self._keep(tr("Hide a name"), replace(choices, hidden=[*choices.hidden, *_checked(spellings)]))

    def track(self, name: Name) -> str:
        """Make a topic of the documents that spell this name in any way, now and later. Returns the topic's name."""
        workspace, title, spellings = self._workspace, checked_name(name.name), tuple(_unmistakable(name.spellings))
        with workspace.edit(tr("Track “{name}” as a topic", name=title)) as edit:
            if namesake(workspace, title):
                raise InputError(tr("“{name}” is already a topic.", name=title))
            (topic,) = new_topics(workspace, [title])
            topic = replace(topic, keywords=", ".join(spellings), rules=Rules(always=spellings, require=spellings))
            edit.put(labels.TOPICS, [topic.as_row()])
        return title

    def _among(self, rows: list[int], recent: set[int]) -> list[Name]:
        found = self._mentions(rows)
        identities, known = Identities(chain(*found), self._choices()), gazetteer()
        times = Counter(chain(*found))
        name_of = {mention: identities.of(mention.spelling, mention.meaning) for mention in times}
        mentions: dict[str, list[Mention]] = defaultdict(list)
        for mention, _ in times.most_common():
            mentions[name_of[mention]].append(mention)
        naming: dict[str, list[int]] = defaultdict(list)
        for row, of_row in zip(rows, found, strict=True):
            for name in dict.fromkeys(map(name_of.__getitem__, of_row)):
                naming[name].append(row)
        names = []
        for name in (name for name in naming if name not in identities.hidden):
            kinds = Counter[str]()
            for mention in mentions[name]:
                kinds[mention.kind] += times[mention] if mention.kind else 0
            written = list({each.spelling.casefold(): each.spelling for each in reversed(mentions[name])}.values())
            written.sort(key=[each.spelling for each in mentions[name]].index)
            listed = [each for each in known.spellings.get(name, ()) if identities.of(each) == name]
            if known.kinds.get(name) == PERSON:  # 法拉第 is Faraday, but need not be Michael Faraday
                listed.sort(key=lambda each: each not in written and " " in each)
            usual = [[each for each in listed if is_chinese(each) == side][:1] for side in (False, True)]
            missing = [each for each in chain(*usual) if each not in written]
            count = len(recent.intersection(naming[name]))
            expected, rise = _rise(count, len(naming[name]) - count, len(recent), len(rows) - len(recent))
            kind, spellings = known.kinds.get(name) or max(kinds, key=kinds.__getitem__), (*written, *missing)
            names.append(Name(_usual(written, listed), kind, spellings, tuple(naming[name]), count, expected, rise))
        return names

    def _mentions(self, rows: list[int]) -> list[list[Mention]]:
        found = self._found = self._found if len(self._found) < _REMEMBERED else {}
        keys = [(fields.row, fields.digest) for fields in documents.fields(self._db, rows)]
        missing = [each for each in keys if each not in found]
        leads = stories.leads(self._db, [row for row, _ in missing], finding.CHARACTERS)
        found.update((each, finding.mentions(*lead)) for each, lead in zip(missing, leads, strict=True))
        return [found[each] for each in keys]

    def _recent(self, rows: list[int], after_row: int | None) -> set[int]:
        """Those after the row, unless that is all or none of them; or else those of the latest day."""
        later = set() if after_row is None else {row for row in rows if row > after_row}
        if 0 < len(later) < len(rows) or not rows:
            return later
        reports = stories.reports(self._db, rows)
        times = np.array(reports.time)
        return set(np.array(reports.row)[times > times.max() - DAY].tolist())

    def _choices(self) -> Choices:
        return Choices(**settings.get(self._db, _SETTING, {}))

    def _keep(self, step: str, choices: Choices) -> None:
        with self._workspace.edit(step) as edit:
            edit.put(settings.SETTINGS, [(_SETTING, as_json(asdict(choices)))])


def _rise(recent: int, earlier: int, recent_documents: int, earlier_documents: int) -> tuple[float, float]:
    """The recent count that the earlier rate leads one to expect, and Poisson's log likelihood ratio of a real rise."""
    expected = (earlier + 0.5) * recent_documents / max(earlier_documents, 1)
    if recent < max(_LEAST_RECENT, _LEAST_RATIO * expected):
        return expected, 0.0
    surprise = recent * math.log(recent / expected) - recent + expected
    return expected, surprise if surprise >= _LEAST_SURPRISE else 0.0


def _usual(written: Sequence[str], listed: Sequence[str]) -> str:
    """In the reader's language: the gazetteer's first spelling if it is in use, or else the commonest full name."""
    wants_chinese = current_language().startswith("zh")
    own, known = ([each for each in side if is_chinese(each) == wants_chinese] for side in (written, listed))
    full = (each for each in (own or written)[:3] if " " in each and not wants_chinese)
    return next(chain((each for each in known[:1] if each in own or not own), full, own, written))


def _unmistakable(spellings: Iterable[str]) -> list[str]:
    """Less "US", "WHO" and a person's first name, where there are others; and less what a shorter one covers."""
    every, words = list(dict.fromkeys(spellings)), gazetteer().words
    firsts = {each.split()[0] for each in every if " " in each}
    chief = every[:1] if every and not every[0].isupper() else []
    safe = [each for each in every if each in chief or not (each.lower() in words or each in firsts)] or every
    covers = {each: each if is_chinese(each) else f" {each} " for each in safe}
    return [each for each in safe if not any(other != each and covers[other] in covers[each] for other in safe)]


def _checked(spellings: Iterable[str]) -> list[str]:
    given = [spellings] if isinstance(spellings, str) else list(spellings)
    if not given or not all(isinstance(each, str) and 0 < len(each.strip()) <= 200 for each in given):
        raise InputError(tr("A spelling must be text of at most 200 characters."))
    return list(dict.fromkeys(" ".join(well_formed(each).split()) for each in given))
