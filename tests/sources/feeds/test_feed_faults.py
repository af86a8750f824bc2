"""Feeds keep coming whatever servers and proxies do. Everything here is on the loopback interface."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from source_support import ENGLISH, PATIENCE, page, pdf, read, rss, stored, texts, write

from tdt_app.sources.feeds import proxies
from tdt_app.sources.feeds.web import FetchError, Site

ARTICLE = "Dredgers worked for nine nights, and pilots then brought two tankers and a ferry through the narrows safely."


def item(web, name):
    return {"title": name, "link": web.url(f"/{name}"), "description": f"Summary of {name}"}


@pytest.mark.parametrize("no_proxy", ["[::1]", "10.0.0.0/8, fd00::/8", "::1,localhost", "*.example;<local>"])
def test_any_list_of_exceptions_leaves_the_proxy_working(web, monkeypatch, no_proxy):
    web.pages = {"/feed": "Direct", web.url("/feed"): "Through the proxy"}
    monkeypatch.setenv("http_proxy", web.url(""))
    monkeypatch.setenv("no_proxy", no_proxy)
    assert Site(web.url("/feed")).fetch().body == b"Through the proxy"
    for exception in ("127.0.0.0/8", f"127.0.0.1:{web.port}", "*"):
        monkeypatch.setenv("no_proxy", f"{no_proxy},{exception}")
        assert Site(web.url("/feed")).fetch().body == b"Direct"


def test_the_systems_own_exceptions_are_asked(monkeypatch):
    monkeypatch.setattr(proxies, "getproxies", lambda: {"https": "proxy.example:8080"})
    monkeypatch.setattr(proxies, "proxy_bypass", lambda host: host == "intranet")
    found = [proxies.proxy_for("https", host, 443) for host in ("intranet", "news.example")]
    assert found == [None, "http://proxy.example:8080"]


def test_a_socks_proxy(web, monkeypatch):
    def serve(server):
        with server.accept()[0] as client:
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6), b"HTTP/1.0 200 OK\r\n\r\nThrough SOCKS"):
                client.recv(9999)
                client.sendall(answer)

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as threads:
        server.settimeout(PATIENCE)
        threads.submit(serve, server)
        monkeypatch.setenv("all_proxy", f"socks://127.0.0.1:{server.getsockname()[1]}/")
        assert Site(web.url("/feed")).fetch().body == b"Through SOCKS"
    monkeypatch.setenv("all_proxy", web.url("").replace("http", "socks4"))
    with pytest.raises(FetchError, match="proxy"):
        Site(web.url("/feed")).fetch()


@pytest.mark.parametrize(
    ("validators", "visits"), [({"ETag": '"same"'}, 4), ({"Last-Modified": "Thu, 01 Jan 2099 00:00:00 GMT"}, 1)]
)
def test_a_server_that_says_not_modified_for_ever_cannot_freeze_its_feed(project, web, validators, visits):
    def answer(request):
        is_asked = request.headers["If-None-Match"] or request.headers["If-Modified-Since"]
        return (304, {}, "") if is_asked else (200, validators, rss(*items))

    items, web.pages["/feed"] = [item(web, "one")], answer
    project.sources.add(web.url("/feed"))
    project.sources.check_once()
    items.append(item(web, "two"))
    for _ in range(visits):
        project.sources.check_once()
    assert texts(project) == ["Summary of one", "Summary of two"]


def test_not_modified_is_no_answer_to_a_first_request(project, web):
    web.pages["/feed"] = (304, {}, "")
    source = project.sources.add(web.url("/feed"))
    project.sources.check_once()
    assert project.sources[source.id].health == "failing"


def test_articles_are_tried_again_when_the_site_allows_and_keep_their_labels(project, web, monkeypatch):
    busy = (429, {"Retry-After": "600"}, "")
    web.pages = {"/feed": rss(item(web, "two"), item(web, "one")), "/one": busy, "/two": busy}
    project.sources.add(web.url("/feed"), full_text=True)
    project.sources.check_once()
    first = stored(project)[0]["id"]
    project.judge([(first, "ports", True)])
    web.pages = {"/feed": rss(), "/one": page(ARTICLE), "/two": page(ENGLISH)}
    project.sources.check_once()
    assert (len(web.hits("/one") + web.hits("/two")), len(project.sources.problems)) == (1, 2)
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 601)
    project.sources.check_once()
    assert (texts(project), len(project.sources.problems)) == ([ARTICLE, ENGLISH], 0)
    assert project.library.rows(project.library.find("tankers"))[0].verdicts == {"ports": True}


def test_a_missing_article_is_asked_for_once_and_a_failing_one_again(project, web):
    web.pages = {"/feed": rss(item(web, "gone"), item(web, "down")), "/down": (503, {}, "")}
    project.sources.add(web.url("/feed"), full_text=True)
    for _ in range(3):
        project.sources.check_once()
    assert (len(web.hits("/gone")), len(web.hits("/down"))) == (1, 2)


def test_the_servers_word_on_the_encoding_counts(project, web):
    body = rss({"description": "Цены на нефть"}).encode("koi8-r")
    web.pages["/feed"] = (200, {"Content-Type": "text/xml; charset=KOI8-R"}, body)
    project.sources.add(web.url("/feed"))
    project.sources.check_once()
    assert texts(project) == ["Цены на нефть"]


def test_time_zones_as_feeds_write_them(tmp_path):
    zones = ["GMT+8", "+08:00", "HKT", "+0800", "GMT+0800 (CST)", "UTC+08:00", "+8", "GMT +8"]
    dates = [f"Mon, 02 Mar 2026 09:30:00 {zone}" for zone in zones] + ["2026-03-02 09:30:00 GMT+8"]
    dates += ["2 Mar 2026 01:30 -0000", "2026-03-02 01:30:00 GMT", "Sun, 01 Mar 2026 20:30:00 EST"]
    records, _ = read(write(tmp_path / "a.rss", rss(*({"title": date, "pubDate": date} for date in dates))))
    assert [record.document.date for record in records] == [datetime(2026, 3, 2, 1, 30, tzinfo=UTC)] * len(dates)


def test_a_caption_stands_in_only_for_a_missing_summary(tmp_path):
    media = f'<m:content><m:title>Photo</m:title><m:description type="plain">{ARTICLE}</m:description></m:content>'
    own = "<title>Harbour</title><description>It is open.</description>"
    figure = f"<content:encoded><![CDATA[<figure><figcaption>{ARTICLE}</figcaption></figure>]]></content:encoded>"
    items = "".join(
        f"<item><guid>{n}</guid>{body}</item>" for n, body in enumerate([own + media, media + own, own + figure, media])
    )
    feed = f'<rss version="2.0" xmlns:m="http://search.yahoo.com/mrss/"><channel>{items}</channel></rss>'
    found = [(record.document.title, record.document.text) for record in read(write(tmp_path / "a.rss", feed))[0]]
    assert found == [("Harbour", "It is open.")] * 3 + [("Photo", ARTICLE)]


def test_a_link_to_a_scan_keeps_its_summary_and_is_named(project, web):
    web.pages = {"/feed": rss(item(web, "scan")), "/scan": pdf("")}
    project.sources.add(web.url("/feed"), full_text=True)
    project.sources.check_once()
    assert (texts(project), [p.cause for p in project.sources.problems.latest()]) == (
        ["Summary of scan"],
        ["no text layer"],
    )
