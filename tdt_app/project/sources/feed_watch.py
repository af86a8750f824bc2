"""One visit to a feed, from the request to the stored documents."""

import time
from dataclasses import astuple, replace

from tdt_app.feed_address import site_of
from tdt_app.language import tr
from tdt_app.project.documents import revisions
from tdt_app.project.documents.library import stored_documents
from tdt_app.project.sources import feed_names
from tdt_app.project.sources.types import Update, columns_of
from tdt_app.project.sources.watch import Watch
from tdt_app.sources import Problem
from tdt_app.sources.feeds.discovery import discover
from tdt_app.sources.feeds.items import Feed, Marks, Sighting, recognise
from tdt_app.sources.feeds.polling import Validators, Visit, asked_pause, back_off, may_pass
from tdt_app.sources.records import UnreadableError
from tdt_app.store import feeds, problems, sources

_FEED = ""  # the item of a problem with the feed itself
# Some servers say "not modified" for ever, so their word is taken only so many times in a row, and for so long.
_TIMES_TRUSTED, _SECONDS_TRUSTED = 3, 3600.0
_ARTICLE_TRIES = 10


class FeedWatch(Watch):
    def work(self) -> None:
        row = self.row
        if not row.private_address:
            self._note_failure(UnreadableError("missing", tr("This copy came without the feed's address. Enter it.")))
            return
        self._visit = Visit(row.private_address, self.post.parsers, row.name, columns_of(row))
        unverified = (row.unchanged + 1) * (time.time() - (row.checked or 0))
        is_trusted = row.unchanged < _TIMES_TRUSTED and unverified < _SECONDS_TRUSTED
        try:
            feed, validators = self._visit.poll(Validators(row.etag, row.modified) if is_trusted else Validators())
        except UnreadableError as error:
            if row.caught_up or error.cause != "unsupported" or not self._move_to_the_sites_feed(row.private_address):
                self._note_failure(error)
            return
        with self.inside():
            self._pending = feeds.pending(self.db, row.id)
        waiting = list(self._pending.values()) if row.full_text else []
        if feed:
            self._take_name(feed.title)
            self._take(feed)
        for article in waiting:
            if self._pending.get(article.key) is article and article.due is not None and article.due <= time.time():
                self._complete(article.key)
        now = time.time()
        with self.inside():
            with self.db.write():
                problems.clear(self.db, row.id, [_FEED])
                health = {"checked": now, "next_check": now + row.interval, "failures": 0, "error": ""}
                health |= {"etag": validators.etag, "modified": validators.modified}
                sources.update(self.db, row.id, caught_up=True, unchanged=0 if feed else row.unchanged + 1, **health)
            self.tell()

    def _move_to_the_sites_feed(self, address: str) -> bool:
        """The analyst gave the address of a site, not of its feed. Find the feed, and visit that."""
        try:
            found = discover(address, self.post.parsers)
        except UnreadableError:
            return False
        with self.inside():
            if not found or sources.id_at(self.db, found[0].address):
                return False
            sources.update(self.db, self.row.id, private_address=found[0].address)
        self.row = self.row._replace(private_address=found[0].address)
        self.work()
        return True

    def _note_failure(self, error: UnreadableError) -> None:
        row, now = self.row, time.time()
        problem = Problem(row.location, error.cause, str(error))
        schedule = {"next_check": now + back_off(row.interval, row.failures), "not_before": now + asked_pause(error)}
        with self.inside():
            with self.db.write():
                problems.clear(self.db, row.id, [_FEED])
                problems.put(self.db, row.id, [(_FEED, *astuple(problem))])
                sources.update(self.db, row.id, checked=now, failures=row.failures + 1, error=str(error), **schedule)
            self.tell(problems=[problem])

    def _take_name(self, title: str) -> None:
        """A feed that the analyst has not named goes by its own title."""
        if title and not self.row.caught_up and self.row.name == site_of(self.row.private_address or ""):
            with self.inside(), self.db.write():
                self.row = feed_names.rename(self.db, self.row, " ".join(title.split())[:200])

    def _take(self, feed: Feed) -> None:
        marks = [item.marks() for item in feed.items]
        guids, links = [mark.guid for mark in marks if mark.guid], [mark.link for mark in marks if mark.link]
        with self.inside():
            alike = sources.items_like(self.db, self.row.id, guids, links, [mark.text for mark in marks])
        known = {key: Marks(*rest) for key, *rest in alike}
        sightings = [seen for seen in recognise(feed.items, known.items()) if seen.marks != known.get(seen.key)]
        if not self.row.full_text:
            self._store(sightings)
            return
        for seen in sightings:
            if seen.fresh and (link := seen.item.private_link or seen.item.link):
                article = self._fetch(seen.key, link, seen.item.title)
                item = replace(seen.item, text=max(seen.item.text, article or "", key=len))
                # A new item arrives with its summary, but a summary never replaces an article.
                seen = replace(seen, item=item, fresh=article is not None or seen.key not in known)
            self._store([seen])

    def _store(self, sightings: list[Sighting]) -> None:
        if not sightings:
            return
        row, backlog = self.row, not self.row.caught_up
        fresh = {f"{row.scope}#{seen.key}": seen.item for seen in sightings if seen.fresh}
        with self.inside():
            decisions = self.add([item.document(id_, row.location) for id_, item in fresh.items()], backlog)
            with self.db.write():
                sources.put_items(self.db, row.id, ((seen.key, *astuple(seen.marks)) for seen in sightings))
                links = ((id_, item.private_link) for id_, item in fresh.items() if item.private_link)
                feeds.put_private_links(self.db, links)
            self.tell(decisions, backlog)

    def _complete(self, key: str) -> None:
        """Fetch an article that failed before, even if its item has left the feed. It replaces the summary."""
        id_, workspace = f"{self.row.scope}#{key}", self.post.workspace
        with self.inside():
            rows = feeds.rows_of_item(self.db, id_)[:1]
            if not (rows and (link := feeds.link(self.db, rows[0]))):  # The analyst has deleted it.
                self._settle(key)
                return
            (summary,) = stored_documents(workspace, rows)
        article = self._fetch(key, link, summary.title or "")
        if article and len(article) > len(summary.text):
            whole = replace(summary, id=id_, text=article)
            with self.inside():
                if self.row.segment:
                    self.tell(self.add([whole], backlog=True), backlog=True)
                else:
                    revisions.complete(workspace, whole)
                    self.post.listener(Update(self.row.id, revised=True))

    def _fetch(self, key: str, link: str, title: str) -> str | None:
        """An item's article. If there is none yet, that is listed as a problem and another try is planned."""
        self.rest(0)
        site, now = site_of(link), time.time()
        tries = self._pending[key].tries if key in self._pending else 0
        paused = max((each.not_before for each in self._pending.values() if each.site == site), default=0)
        if paused > now:
            error = UnreadableError("busy", tr("The site asked for a pause. The article will be fetched after it."))
            waiting = feeds.Pending(key, site, tries, paused, paused)
        else:
            try:
                article = self._visit.article(link, title)
            except UnreadableError as failure:
                error, paused = failure, time.time() + asked_pause(failure)
                due = max(paused, now + back_off(self.row.interval, tries) - self.row.interval)
                is_hopeful = may_pass(error) and tries + 1 < _ARTICLE_TRIES
                waiting = feeds.Pending(key, site, tries + 1, due if is_hopeful else None, paused)
            else:
                if self._pending.pop(key, None):
                    with self.inside():
                        self._settle(key)
                return article
        self._pending[key] = waiting
        problem = Problem(self._visit.veil.link(link) or title or self.row.location, error.cause, str(error))
        with self.inside():
            with self.db.write():
                feeds.put_pending(self.db, self.row.id, waiting)
                problems.clear(self.db, self.row.id, [key])
                problems.put(self.db, self.row.id, [(key, *astuple(problem))])
            self.tell(problems=[problem])
        return None

    def _settle(self, key: str) -> None:
        with self.db.write():
            feeds.drop_pending(self.db, self.row.id, [key])
            problems.clear(self.db, self.row.id, [key])
