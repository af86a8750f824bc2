"""One visit to a feed, from the request to the stored documents."""

import time
from dataclasses import astuple, replace
from urllib.parse import urlsplit

from tdt_app.project.sources.watch import Watch
from tdt_app.sources import Problem
from tdt_app.sources.feeds.discovery import discover
from tdt_app.sources.feeds.items import Feed, Marks, Sighting, recognise
from tdt_app.sources.feeds.polling import Validators, Visit, asked_pause, back_off
from tdt_app.sources.records import UnreadableError
from tdt_app.store import problems, sources

_FEED = ""  # the item of a problem with the feed itself


class FeedWatch(Watch):
    def work(self) -> None:
        row = self.row
        address = row.private_address or row.location
        visit = Visit(address, self.post.parsers)
        try:
            feed, validators = visit.poll(Validators(row.etag, row.modified))
        except UnreadableError as error:
            if row.caught_up or error.cause != "unsupported" or not self._move_to_the_sites_feed(address):
                self._note_failure(error)
            return
        if feed:
            self._take(feed, visit)
        now = time.time()
        with self.inside():
            with self.db.write():
                problems.clear(self.db, row.id, [_FEED])
                health = {"checked": now, "next_check": now + row.interval, "failures": 0, "error": ""}
                sources.update(
                    self.db, row.id, caught_up=True, etag=validators.etag, modified=validators.modified, **health
                )
                if feed and feed.title and not row.caught_up and row.name == urlsplit(row.scope).hostname:
                    sources.update(self.db, row.id, name=" ".join(feed.title.split())[:200])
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
            location = found[0].shown
            secret = found[0].address if found[0].address != location else None
            sources.update(self.db, self.row.id, location=location, private_address=secret)
        self.row = self.row._replace(location=location, private_address=secret)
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

    def _take(self, feed: Feed, visit: Visit) -> None:
        marks = [item.marks() for item in feed.items]
        guids, links = [mark.guid for mark in marks if mark.guid], [mark.link for mark in marks if mark.link]
        with self.inside():
            alike = sources.items_like(self.db, self.row.id, guids, links, [mark.text for mark in marks])
        known = {key: Marks(*rest) for key, *rest in alike}
        sightings = [seen for seen in recognise(feed.items, known.items()) if seen.marks != known.get(seen.key)]
        if not self.row.full_text:
            self._store(sightings, [])
            return
        for seen in sightings:
            failures = []
            if seen.fresh and seen.item.link:
                self.rest(0)
                try:
                    seen = replace(seen, item=replace(seen.item, text=visit.full_text(seen.item)))
                except UnreadableError as error:
                    failures.append(Problem(seen.item.link, error.cause, str(error)))
                    # A new item arrives with its summary, but a summary never replaces an article.
                    seen = replace(seen, fresh=seen.key not in known)
            self._store([seen], failures)

    def _store(self, sightings: list[Sighting], failures: list[Problem]) -> None:
        if not sightings:
            return
        row, backlog = self.row, not self.row.caught_up
        fresh = [seen.item.document(f"{row.scope}#{seen.key}", row.location) for seen in sightings if seen.fresh]
        with self.inside():
            decisions = self.add(fresh, backlog)
            with self.db.write():
                sources.put_items(self.db, row.id, ((seen.key, *astuple(seen.marks)) for seen in sightings))
                problems.clear(self.db, row.id, [seen.key for seen in sightings if seen.fresh])
                problems.put(self.db, row.id, ((sightings[0].key, *astuple(problem)) for problem in failures))
            self.tell(decisions, backlog, failures)
