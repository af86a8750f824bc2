"""Feeds, from a server on the loopback interface. Nothing here connects to any other address."""

import base64
import gzip
import logging
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from source_support import ENGLISH, PATIENCE, eventually, page, rss, serving, stored, texts, write

from tdt_app import Project
from tdt_app.errors import InputError
from tdt_app.sources import limits
from tdt_app.sources.feeds import web as fetching
from tdt_app.sources.feeds.items import Item, recognise
from tdt_app.sources.feeds.web import FetchError, Site, is_public
from tdt_app.sources.records import UnreadableError

HARBOUR = {"guid": "1", "link": "https://news.example/harbour", "title": "Harbour reopens", "description": ENGLISH}
OIL = {
    "guid": "2",
    "link": "https://news.example/oil",
    "title": "Oil falls",
    "description": "Crude fell by a tenth in Tarsk.",
}


def visit(project):
    updates = []
    project.sources.check_once(updates.append)
    return [(decision.id, update.backlog) for update in updates for decision in update.decisions]


def test_a_feed_through_time(project, web):
    def answer(request):
        return (304, {}, "") if request.headers["If-None-Match"] == '"v1"' else (200, validators, rss(HARBOUR))

    validators = {"ETag": '"v1"', "Last-Modified": "Mon, 02 Mar 2026 09:30:00 GMT"}
    web.pages = {"/old": (301, {"Location": "/feed"}, ""), "/feed": answer}
    source = project.sources.add(web.url("/old"), group="Ports")
    ((first, backlog),) = visit(project)
    assert (backlog, visit(project)) == (True, [])
    assert web.hits("/feed")[-1]["If-Modified-Since"] == validators["Last-Modified"]
    source = project.sources[source.id]
    assert (source.name, source.group, source.health) == ("Harbour Herald", "Ports", "ok")

    edited = HARBOUR | {"guid": "9", "title": "Harbour reopens at last", "link": HARBOUR["link"] + "?utm_source=rss"}
    web.pages["/feed"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(rss(OIL | {"guid": "1"}, edited).encode()))
    ((second, backlog),) = visit(project)
    assert [(d["id"], d["title"]) for d in stored(project)] == [(first, edited["title"]), (second, "Oil falls")]
    assert not backlog

    project.library.delete([second])
    web.pages["/feed"] = rss(OIL | {"guid": "77", "title": "Oil falls again"}, edited)
    assert (visit(project), texts(project)) == ([], [ENGLISH])


MONDAY, TUESDAY = datetime(2026, 3, 2), datetime(2026, 3, 3)
KNOWN = {"guid": "1", "link": "https://news.example/a?p=1", "title": "Harbour reopens", "text": ENGLISH, "date": MONDAY}
OTHER = {"title": "Oil falls", "text": "Crude fell by a tenth in Tarsk as wells came back."}
CASES = {
    "changed guid": ({"guid": "2"}, "same"),
    "tracking parameter": ({"guid": "2", "link": "http://www.news.example/a/?utm_medium=x&p=1&fbclid=y"}, "same"),
    "unknown parameter": ({"guid": "2", "link": "https://news.example/a?p=1&from=rss"}, "same"),
    "date bumped": ({"date": TUESDAY}, "same"),
    "site moved": ({"guid": "2", "link": "https://other.example/a"}, "same"),
    "edited title": ({"title": "Port is open"}, "edited"),
    "edited title and guid": ({"title": "Port is open", "guid": "2"}, "edited"),
    "edited title and slug": ({"title": "Port is open", "link": "https://news.example/port"}, "edited"),
    "edited title, slug and date": (
        {"title": "Port is open", "link": "https://news.example/port", "date": TUESDAY},
        "edited",
    ),
    "edited text": ({"text": ENGLISH + " More follows.", "date": TUESDAY}, "edited"),
    "reused guid": (OTHER | {"link": "https://news.example/a?p=2"}, "new"),
    "reused guid and link": (OTHER | {"date": TUESDAY}, "new"),
    "reused guid and link, the same day": (OTHER, "new"),
    "daily column on one page": ({"guid": "2", "date": TUESDAY, "text": ENGLISH.replace("Tuesday", "Friday")}, "new"),
    "notice issued again": ({"guid": "2", "link": "https://news.example/b", "date": TUESDAY}, "new"),
}


@pytest.mark.parametrize("case", CASES)
def test_which_items_are_the_same(case):
    change, expected = CASES[case]
    (old,) = recognise([Item(**KNOWN, author="")], [])
    (new,) = recognise([Item(**KNOWN | change, author="")], [(old.key, old.marks)])
    assert ("new" if new.key != old.key else "edited" if new.fresh else "same") == expected


def test_items_that_all_share_a_guid_and_link_are_all_kept():
    items = [
        Item("1", "https://news.example/", f"Ferry {n} is late", f"Ferry {n} is late today", None, "") for n in range(4)
    ]
    known = [(seen.key, seen.marks) for seen in recognise(items[:3], [])]
    assert [seen.item for seen in recognise(items, known) if seen.key not in dict(known)] == items[3:]


def test_back_off_and_recovery(project, web):
    web.pages["/feed"] = (500, {}, "")
    source = project.sources.add(web.url("/feed"), interval=600)
    pauses = []
    for _ in range(3):
        visit(project)
        source = project.sources[source.id]
        pauses.append(round((source.next_check - source.checked).total_seconds()))
    assert (pauses, source.health, source.problems) == ([600, 1200, 2400], "failing", 1)
    assert "500" in source.error
    web.pages["/feed"] = rss(HARBOUR)
    assert [backlog for _, backlog in visit(project)] == [True]
    assert (project.sources[source.id].health, len(project.sources.problems)) == ("ok", 0)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(project, web, as_date):
    later = datetime.now(UTC) + timedelta(hours=3)
    web.pages["/feed"] = (429, {"Retry-After": format_datetime(later, True) if as_date else "10800"}, "")
    source = project.sources.add(web.url("/feed"))
    visit(project)
    project.sources.check_now()
    visit(project)
    assert len(web.hits("/feed")) == 1
    assert abs(project.sources[source.id].next_check - later) < timedelta(minutes=5)


def test_a_slow_feed_delays_neither_another_nor_stopping(project, web):
    release = threading.Event()
    web.pages = {"/slow": lambda _: release.wait(PATIENCE) and rss(OIL), "/fast": rss(HARBOUR)}
    project.sources.start()
    project.sources.add(web.url("/slow"))
    eventually(lambda: web.hits("/slow"))
    project.sources.add(web.url("/fast"), interval=1)
    eventually(lambda: len(web.hits("/fast")) > 1)
    project.sources.stop()
    release.set()
    eventually(lambda: not any(thread.name.startswith("tdt-feed") for thread in threading.enumerate()))
    assert texts(project) == [ENGLISH]


def test_the_size_and_redirect_limits(web):
    web.pages = {f"/{n}": (302, {"Location": f"/{n - 1}"}, "") for n in range(1, limits.REDIRECTS + 2)}
    for path, size in (("/0", limits.FEED_BYTES), ("/large", limits.FEED_BYTES + 1)):
        web.pages[path] = (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(size), 1))
    assert len(Site(web.url(f"/{limits.REDIRECTS}")).fetch().body) == limits.FEED_BYTES
    for path, message in ((f"/{limits.REDIRECTS + 1}", "redirects"), ("/large", "too large")):
        with pytest.raises(UnreadableError, match=message):
            Site(web.url(path)).fetch()


@pytest.mark.parametrize("start", [b"", b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_is_silent_or_drips_is_given_up(web, monkeypatch, start):
    given_up, ran_dry = threading.Event(), threading.Event()

    def drip(request):
        request.wfile.write(start)
        for _ in range(PATIENCE * 50):
            request.wfile.write(b"a" if start else b"")
            if given_up.wait(0.02):
                return ""
        ran_dry.set()

    web.pages["/feed"] = drip
    monkeypatch.setattr(limits, "FEED_SECONDS", 0.3)
    with pytest.raises(FetchError, match="in time"):
        Site(web.url("/feed")).fetch()
    given_up.set()
    assert not ran_dry.is_set()


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="trust is set through OpenSSL")
def test_a_feed_over_tls_needs_a_certificate_that_the_system_trusts(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(tls) as web:
        web.pages["/feed"] = rss(OIL)
        address = f"https://127.0.0.1:{web.port}/feed"
        with pytest.raises(FetchError, match="not trusted"):
            Site(address).fetch()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert Site(address).fetch().body == rss(OIL).encode()
        with pytest.raises(FetchError, match="not trusted"):
            Site(address.replace("127.0.0.1", "localhost")).fetch()
        with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor() as threads:
            stalled = threads.submit(Site(f"https://127.0.0.1:{silent.getsockname()[1]}/").fetch)
            with silent.accept()[0] as connection:
                connection.recv(1)  # Its handshake has begun, and will get no answer.
                assert (Site(address).fetch().body, stalled.done()) == (rss(OIL).encode(), False)


def test_the_systems_proxy_is_used(web, monkeypatch):
    resolve = socket.getaddrinfo

    def only_loopback(host, *args, **options):
        if host != "127.0.0.1":
            raise socket.gaierror
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("http_proxy", web.url(""))
    web.pages["http://news.example/feed"] = "Through the proxy"
    assert Site("http://news.example/feed").fetch().body == b"Through the proxy"


def test_full_text_is_a_choice_and_never_reaches_another_private_server(project, web, tmp_path):
    with serving() as intranet:
        links = [
            web.url("/article"),
            web.url("/away"),
            intranet.url("/"),
            write(tmp_path / "a.txt", "Private").as_uri(),
        ]
        feed = rss(
            *({"link": link, "title": f"Item {n}", "description": f"Summary {n}"} for n, link in enumerate(links))
        )
        web.pages = {
            "/a": feed,
            "/b": feed,
            "/article": page(ENGLISH),
            "/away": (302, {"Location": intranet.url("/")}, ""),
        }
        source = project.sources.add(web.url("/a"))
        assert (len(visit(project)), web.hits("/article")) == (4, [])
        project.library.delete([document["id"] for document in stored(project)])
        project.sources.remove(source.id)
        project.sources.add(web.url("/b"), full_text=True)
        visit(project)
        assert intranet.requests == []
    assert texts(project) == ["Summary 1", "Summary 2", "Summary 3", ENGLISH]
    assert ["private address" in problem.message for problem in project.sources.problems.latest()] == [True, True]
    web.pages["/away"] = page(ENGLISH + " Again.")
    project.sources.problems.retry()
    visit(project)
    assert (texts(project)[-1], len(web.hits("/article")), len(project.sources.problems)) == (ENGLISH + " Again.", 1, 1)


def test_a_public_feed_cannot_turn_private(web, monkeypatch):
    """The loopback server plays a public site, whose name then comes to lead to a private address."""
    web.pages = {"/feed": "Feed", "/admin": "Private"}
    site = Site(web.url("/feed"))
    with monkeypatch.context() as patch:
        patch.setattr(fetching, "is_public", lambda _: True)
        assert site.fetch().body == b"Feed"
    with pytest.raises(FetchError, match="private"):
        site.fetch(web.url("/admin"))
    monkeypatch.setattr(fetching, "_resolves_publicly", lambda _: True)  # private only at the moment of connecting
    with pytest.raises(FetchError, match="private"):
        site.fetch(web.url("/admin"))
    assert web.hits("/admin") == []


def test_which_addresses_are_private():
    private = "127.0.0.1 10.1.2.3 192.168.0.9 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1%1 fd00::1"
    assert not any(map(is_public, [*private.split(), "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]))
    assert is_public("93.184.0.1")


def test_credentials_work_and_appear_nowhere(project, web, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    address = f"http://ines:hunter%402@127.0.0.1:{web.port}/feed?lang=en&token=opensesame123"
    link = web.url("/item?token=opensesame123&n=1")
    web.pages["/feed"] = rss({"link": link, "title": "Harbour", "description": f"Unsubscribe at {address}"})
    source = project.sources.add(address, full_text=True)
    visit(project)
    assert source.location == "127.0.0.1"
    assert web.requests[0][0] == "/feed?lang=en&token=opensesame123"
    assert web.requests[0][1]["Authorization"] == "Basic " + base64.b64encode(b"ines:hunter@2").decode()
    project.sources.export_opml(tmp_path / "a.opml")
    project.upkeep.hand_over(tmp_path / "handed.tdt")
    shown = [stored(project), list(project.sources), project.sources.problems.latest(), caplog.text]
    everything = str(shown).encode() + (tmp_path / "a.opml").read_bytes() + (tmp_path / "handed.tdt").read_bytes()
    assert (b"hunter" in everything, b"opensesame" in everything, len(shown[0])) == (False, False, 1)
    with Project.open(tmp_path / "handed.tdt") as handed:
        assert [source.health for source in handed.sources] == ["paused"]


def test_discovery(project, web):
    link = '<link rel="alternate" type="application/rss+xml" href="{}">'
    web.pages = {"/": page(ENGLISH, link.format("news.rss") + link.format("/gone")), "/news.rss": rss(HARBOUR, OIL)}
    for typed in (web.url("/"), f" feed:{web.url('/news.rss')} "):
        (found,) = project.sources.discover(typed)
        assert (found.address, found.title, found.items) == (web.url("/news.rss"), "Harbour Herald", 2)
    web.pages = {"/": page(ENGLISH), "/atom.xml": rss(OIL)}
    assert [found.address for found in project.sources.discover(web.url("/"))] == [web.url("/atom.xml")]
    with pytest.raises(InputError, match="not a web address"):
        project.sources.discover("file:///notes.txt")


def test_a_site_added_as_a_feed_is_followed_to_its_feed(project, web):
    web.pages = {"/": page(ENGLISH, '<link rel="alternate" type="application/atom+xml" href="/f">'), "/f": rss(HARBOUR)}
    project.sources.add(web.url("/"))
    assert len(visit(project)) == 1
    assert [project.sources.address(source.id) for source in project.sources] == [web.url("/f")]


def test_opml_as_published_and_back(project, tmp_path):
    published = """<opml><body><outline text="Ports & ships">
        <outline text="港口 "daily"" description="<b>Bold</b><br/> & more" xmlUrl="https://a.example/?x=1&copy=2" />
        <outline title="B" xmlurl='feed://b.example/rss'></outline><outline text="Local" xmlUrl="file:///a.xml"/>
        </outline><!-- <outline xmlUrl="https://no.example"/> --><outline text="C" xmlUrl="https://c.example/"/>"""
    path = write(tmp_path / "a.opml", published)
    assert (project.sources.import_opml(path), project.sources.import_opml(path)) == ((3, 1), (0, 1))
    project.sources.export_opml(path, [source.id for source in project.sources])
    with Project.open(tmp_path / "other.tdt") as other:
        other.sources.import_opml(path)
        assert [(source.group, source.name, other.sources.address(source.id)) for source in other.sources] == [
            ("", "C", "https://c.example/"),
            ("Ports & ships", "B", "https://b.example/rss"),
            ("Ports & ships", '港口 "daily"', "https://a.example/?x=1&copy=2"),
        ]
