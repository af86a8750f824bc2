"""A feed's address stays in the analyst's own project, whatever its key looks like."""

import lzma
import sqlite3
from contextlib import closing

import pytest
from released import VERSION_1
from source_support import ENGLISH, lines, rss, stored, write

from tdt_app import Project
from tdt_app.feed_address import Veil
from tdt_app.project import Query
from tdt_app.project.documents.incoming import digest

KEYED = {
    "3f9c1b7e-52aa-4d10": "/ical/private-{}/basic",
    "swordfish": "/feed/{}.rss",
    "correct-horse-battery": "/shows/{}",
    "qx7z": "/rss?u={}&n=1",
    "8675309": "/rss;jsessionid={}",
    "QmFzZTY0S2V5": "/feed?{}",
}


def passed_on(project, folder, **chosen):
    """All that can leave the project, and all that its lists show."""
    project.sources.export_opml(folder / "feeds.opml")
    project.upkeep.hand_over(folder / "gift.tdt", **chosen)
    shown = repr([list(project.sources), project.sources.problems.latest(), stored(project)])
    return shown.encode() + (folder / "feeds.opml").read_bytes() + (folder / "gift.tdt").read_bytes()


def test_no_key_leaves_in_an_id_link_text_list_or_copy(project, web, tmp_path):
    links = {}
    for number, (key, path) in enumerate(KEYED.items()):
        address = web.url(path.format(key))
        links[f"A{number}"], links[f"B{number}"] = web.url(f"/p/{key}/1"), web.url(f"/p?n={number}&who={key}")
        text = f"{ENGLISH} Leave at {address} today."
        items = (
            {"title": name, "guid": links[name], "link": links[name], "description": text} for name in [*links][-2:]
        )
        web.pages[path.format(key).partition("?")[0]] = rss(
            *items, title=f"Harbour Herald {key if key[0].isdigit() else address}"
        )
        project.sources.add(address, full_text=True)
    project.sources.add("https://hushhush.news.example/feed", paused=True)
    project.sources.check_once()
    everything, documents = passed_on(project, tmp_path), {d["title"]: d for d in stored(project)}
    assert [key for key in [*KEYED, "hushhush"] if key.encode() in everything] == []
    assert {title: project.sources.link(d["id"]) for title, d in documents.items()} == links
    assert (documents["A0"]["url"], documents["B0"]["url"]) == (None, web.url("/p?n=0"))
    assert len({d["source"] for d in documents.values() if d["source"].startswith("Harbour Herald")}) == len(KEYED)
    project.library.delete([documents["A1"]["id"]])
    assert links["A1"].encode() not in project.path.read_bytes()


@pytest.mark.parametrize(
    ("address", "name", "link"),
    [
        ("https://feeds.news.example/news/world/rss.xml", "", "https://www.news.example/news/world-1234?at=rss"),
        ("https://news.example/tag/private-equity/feed", "Private equity", "https://news.example/private-equity-up"),
        ("https://news.example/search?q=COVID-19&hl=en-US", "", "https://other.example/health/1?hl=en-US"),
        ("https://news.example/tag/%E6%B8%AF%E5%8F%A3%E6%96%B0/feed", "港口新闻", "https://news.example/港口新/1"),
    ],
)
def test_ordinary_links_and_words_are_left_alone(address, name, link):
    text = f"COVID-19 and private-equity news: {link}"
    assert (Veil(address, name).link(link), Veil(address, name).text(text)) == (link, text)


def test_a_copy_has_only_the_addresses_that_were_ticked(project, web, tmp_path):
    ticked, _ = (project.sources.add(web.url(path)).id for path in ("/swordfish", "/rss.xml"))
    project.upkeep.hand_over(tmp_path / "gift.tdt", addresses=[ticked])
    with Project.open(tmp_path / "gift.tdt") as gift:
        assert [gift.sources.address(source.id) for source in gift.sources] == [web.url("/swordfish"), None]
        gift.sources.update(2, paused=False)
        gift.sources.check_once()
        assert "without the feed's address" in gift.sources[2].error
    assert [project.sources.export_opml(tmp_path / "a.opml", chosen) for chosen in (None, [1, 2])] == [1, 2]


def test_documents_and_saved_searches_follow_a_feeds_name(project, web):
    web.pages["/feed"] = rss({"description": ENGLISH})
    source = project.sources.add(web.url("/feed"), name="Secret project")
    project.sources.check_once()
    project.library.save_search("Mine", Query(source=source.location))
    project.sources.update(source.id, name="/etc/Ports!")
    assert [document["source"] for document in stored(project)] == ["etc Ports (127.0.0.1)"]
    for query in (
        project.library.saved_searches()["Mine"],
        Query(source=web.url("/feed")),
        Query(source="/etc/Ports!"),
    ):
        assert len(project.library.find(query)) == 1


def test_a_project_from_version_1_gives_none_away(tmp_path):
    path, address = tmp_path / "old.tdt", "https://news.example/feed/swordfish"
    path.write_bytes(lzma.decompress(VERSION_1.read_bytes()))
    gone, link, text = "https://gone.example/rss?u=qx7z", f"{address}/1", f"Tugs left. Leave at {address} today."
    with closing(sqlite3.connect(path)) as db, db:
        sql = "INSERT INTO sources (kind, location, scope, name, interval) VALUES ('feed', ?1, ?1, 'Herald', 900)"
        db.execute(sql, [address])
        for row, scope, url in ((0, address, link), (1, gone, "https://gone.example/1?u=qx7z")):
            sql = "UPDATE documents SET id = ?, source = ?, url = ? WHERE row = ?"
            db.execute(sql, [f"{scope}#{'0' * 16}", scope, url, row])
        title, old = db.execute("SELECT title, text FROM documents JOIN texts USING (row) WHERE row = 0").fetchone()
        db.execute("INSERT INTO search (search, rowid, title, text) VALUES ('delete', 0, ?, ?)", [title, old])
        db.execute("INSERT INTO search (rowid, title, text) VALUES (0, ?, ?)", [title, text])
        db.execute("UPDATE texts SET text = ? WHERE row = 0", [text])
        db.execute("UPDATE documents SET digest = ? WHERE row = 0", [digest(title, text)])
        db.execute("UPDATE topics SET rules = json_set(rules, '$.always', json_array(?))", ["source:feed/swordfish"])
    with Project.open(path) as project:
        everything, first = passed_on(project, tmp_path), stored(project)[0]
        assert [key for key in (b"wordfish", b"qx7z") if key in everything] == []
        assert (first["source"], project.sources.link(first["id"])) == ("Herald (news.example)", link)
        assert project.topics["oil"].rules.always == ("source:Herald (news.example)",)
        assert [project.library.find(word) for word in ("tugs", "swordfish")] == [[0], []]
        exported = first | {"id": f"{address}#{'0' * 16}", "source": address}  # as release 1.0 wrote it
        assert project.files.add(write(tmp_path / "old.jsonl", lines(exported))).added == 0
        project.library.delete([first["id"]])
        assert (project.library.find("tugs"), project.upkeep.check()) == ([], [])
