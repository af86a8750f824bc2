"""The Sources page and its dialogs, in the real window."""
# ruff: noqa: F811

from source_support import CHINESE, ENGLISH, page, rss, stored, texts, write
from ui_support import desk  # noqa: F401

from tdt_app.ui.sources import import_files


def cells(table):
    items = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [[item.text(column) for column in range(table.columnCount())] for item in items]


def pick(desk, picker, text):
    picker.setCurrentText(text)
    picker.activated.emit(picker.currentIndex())
    desk.wait()


def test_adding_a_feed_from_a_sites_address(desk, web):
    head = '<link rel="alternate" type="application/rss+xml" href="/news">'
    web.pages = {
        "/": page(ENGLISH, head),
        "/news": rss({"title": "Harbour", "description": ENGLISH}, title="Herald & Co"),
    }
    view = desk.show("sources")
    desk.click(desk.button("Follow a feed…", view))
    desk.dialog().address.setText(web.url("/absent"))
    desk.click("Find feeds")
    assert "404" in desk.text()
    desk.dialog().address.setText(web.url("/"))
    desk.click("Find feeds")
    desk.dialog().options.group.setEditText("Ports")
    desk.click("Add feed")
    desk.wait_until(lambda: texts(desk.project) == [ENGLISH])
    desk.wait_until(
        lambda: [row[:4] for row in cells(view.table)] == [["Herald & Co", "Ports", "127.0.0.1", "Working"]]
    )


def test_a_folder_its_problems_and_its_settings(desk, inbox):
    write(inbox / "a.csv", "text,date\nTugs,01/02/2026\n")
    view = desk.show("sources")
    with desk.choosing(inbox):
        desk.click(desk.button("Watch a folder…", view))
    desk.wait_until(lambda: [row[:2] for row in cells(view.problems.table)] == [["a.csv", "Needs a choice"]])
    view.problems.table.setCurrentItem(view.problems.table.topLevelItem(0))
    desk.click("Choose columns…")
    pick(desk, desk.dialog().mapper.pickers["date_order"], "Day first")
    assert cells(desk.dialog().mapper.table) == [["", "", "Tugs", "2026-02-01", ""]]
    desk.click("Use these columns")
    desk.wait_until(lambda: texts(desk.project) == ["Tugs"] and not cells(view.problems.table))

    view.table.choose(1)
    desk.click(desk.button("Settings…", view))
    desk.dialog().name.setText("<b>Desk</b>")
    desk.dialog().location.setText(str(inbox / "absent"))
    desk.click("Save")
    assert "no folder" in desk.text()
    desk.dialog().location.setText(str(inbox))
    desk.click("Save")
    desk.click("Pause")
    assert [(row[0], row[3]) for row in cells(view.table)] == [("<b>Desk</b>", "Paused")]
    desk.click("Remove…")
    desk.click("Remove")
    assert (cells(view.table), texts(desk.project)) == ([], ["Tugs"])


def test_importing_a_table_with_a_changed_mapping(desk, tmp_path):
    path = write(tmp_path / "a.csv", f"Kind,Notes,Day\nships,{ENGLISH},01/02/2026\n港口,{CHINESE},03/04/2026\n")
    import_files(desk.session, desk.window, [path])
    desk.wait()
    pickers = desk.dialog().mapper.pickers
    assert pickers["text"].currentText() == "Notes"
    pick(desk, pickers["label"], "Kind")
    pick(desk, pickers["date"], "Day")
    assert ("ambiguous" in desk.text(), desk.button("Import").isEnabled()) == (True, False)
    pick(desk, pickers["date_order"], "Month first")
    desk.click("Import")
    assert [(d["labels"], d["date"][:10]) for d in stored(desk.project)] == [
        (["ships"], "2026-01-02"),
        (["港口"], "2026-03-04"),
    ]


def test_subfolders_become_topics_only_when_asked_and_plain_files_ask_nothing(desk, tmp_path):
    import_files(desk.session, desk.window, [write(tmp_path / "a.txt", CHINESE)])
    desk.wait()
    assert (desk.dialog(), texts(desk.project)) == (None, [CHINESE])
    import_files(desk.session, desk.window, [write(tmp_path / "corpus" / "ships" / "a.txt", ENGLISH).parents[1]])
    desk.wait()
    assert not desk.dialog().learn.isChecked()
    desk.dialog().learn.click()
    desk.click("Import")
    assert [document["labels"] for document in stored(desk.project)] == [None, ["ships"]]


def test_opml_in_and_out(desk, web, tmp_path):
    web.pages["/feed"] = rss()
    view = desk.show("sources")
    with desk.choosing(
        write(tmp_path / "in.opml", f'<opml><outline text="Herald" xmlUrl="{web.url("/feed")}"/></opml>')
    ):
        desk.click(desk.button("Import feeds from OPML…", view))
    desk.wait_until(lambda: [(row[0], row[3]) for row in cells(view.table)] == [("Herald", "Working")])
    with desk.choosing(tmp_path / "out.opml"):
        desk.click(desk.button("Export feeds as OPML…", view))
        desk.click("Save the list…")
    assert web.url("/feed") in (tmp_path / "out.opml").read_text(encoding="utf-8")
