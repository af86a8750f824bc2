"""A document's one title and one outlet name, which every list, page and briefing shows."""

import re
from collections.abc import Sequence

from tdt_app.store import Database, sources, stories

OPENING = 200  # characters of the text that a title can depend on
_LONGEST = 140
_SENTENCE = re.compile(r""".{12,}?(?:[。！？][”」]?|[a-z0-9)]{3}[.!?]["”]?(?= ["“]?[A-Z]))""")
_SITE = re.compile(r"https?://(?:[^/@]*@)?(?:www\.)?([^/:?#]+)", re.IGNORECASE)
_DOMAIN = re.compile(r"(?<![^.])[^.]+\.(?:(?:ac|com?|edu|gov?|net?|org?)\.[a-z]{2}|[^.\d][^.]+)$")
_PATH = re.compile(r"[\\/]|[A-Za-z]:[\\/]")


def headline(title: str | None, text: str) -> str:
    """The title; or else the text's first line, and of a long line the first sentence."""
    if title and not title.isspace():
        return " ".join(title.split())
    line = " ".join(text[:OPENING].strip().partition("\n")[0].split())
    if len(line.encode(errors="replace")) <= _LONGEST:
        return line
    if sentence := _SENTENCE.match(line):
        return sentence.group()
    return line if len(line) <= _LONGEST else re.sub(r" \S{0,20}$", "", line[:_LONGEST]) + "…"


def headlines(db: Database, rows: Sequence[int]) -> list[str]:
    return [headline(*lead) for lead in stories.leads(db, rows, OPENING)]


class Outlets:
    """Names for where documents came from. They are passed on, so they hold no path and no feed's address."""

    def __init__(self, db: Database) -> None:
        listed = sources.listed(db)
        self._feeds = {row.location: row.name for row in listed if row.kind == "feed"}
        self._sites = {row.location: row.scope.replace("feed:", "https://") for row in listed if row.kind == "feed"}
        folders = [(row.location.rstrip("/\\"), row.name) for row in listed if row.kind == "folder"]
        self._folders = sorted(folders, reverse=True)  # one inside another comes first

    def name(self, url: str | None, source: str | None, stated: object = None) -> str:
        """The outlet that the record has `stated`, or its feed; else the link's site; else the folder or file."""
        source = self._feeds.get(source or "", source or "")
        if written := _written(source, stated):
            return written
        if site := _SITE.match(url or "") or _SITE.match(source):
            return site[1].lower()
        for folder, name in self._folders:
            if source.startswith((f"{folder}/", f"{folder}\\")):
                return name
        return re.split(r"[\\/]", source.rstrip("/\\"))[-1]

    def identity(self, url: str | None, source: str | None, stated: object = None) -> str:
        """The same for documents that are not known to be independent: one publisher's feeds, one folder's files."""
        source = self._sites.get(source or "", source or "")
        if written := _written(source, stated):
            return written.casefold()
        publisher = _domain(url)
        if _SITE.match(source):
            # Feeds served from this network say nothing of who owns them, so each is an outlet.
            return (publisher or feed) if (feed := _domain(source)) else f"{source} {publisher}"
        if publisher:
            return publisher
        watched = (folder for folder, _ in self._folders if source.startswith((f"{folder}/", f"{folder}\\")))
        return next(watched, None) or source[: max(source.rfind("/"), source.rfind("\\"), 0)]


def _written(source: str, stated: object) -> str:
    """An outlet that is given by its name, or nothing."""
    if isinstance(stated, str) and stated.strip():
        return " ".join(stated.split())
    return "" if _PATH.match(source) or _SITE.match(source) else source


def _domain(address: str | None) -> str:
    """`bbc.co.uk` for any page of `news.bbc.co.uk`, and nothing for a host with no domain."""
    domain = (site := _SITE.match(address or "")) and _DOMAIN.search(site[1].lower())
    return domain.group() if domain else ""
