"""The round trip through the real window."""

from news import TAUGHT, articles
from team_support import by_author, verdicts
from ui_support import desk  # noqa: F401

from tdt_app.author import saved_author


def sign(desk, name):  # noqa: F811
    desk.click(desk.show("team").name)
    desk.type(name)
    desk.press("Return")


def test_share_out_label_merge_and_settle(desk, tmp_path):  # noqa: F811
    desk.project.add(articles(12))
    sign(desk, "Ada")
    desk.project.label(TAUGHT)
    home, library = desk.project.path, desk.project.library
    one, two = library.ids_of(sorted(library.rows_of(desk.project.review_queue("oil", 2))))
    desk.show("team")
    desk.click("Share out the work…")
    desk.type("Wen，<b>Bo</b>")
    desk.dialog().count.setValue(4)
    desk.dialog().overlap.setValue(100)
    desk.click("Make the copies")
    copies = sorted((tmp_path / "desk copies").glob("*.tdt"))
    assert (len(copies), saved_author()) == (2, "Ada")

    for path, name, rejected in zip(copies, ("Wen", "<b>Bo</b>"), ((), (one, two)), strict=True):
        desk.window.open_project(path)
        desk.wait()
        assert desk.window.view_stack.current == "team"
        sign(desk, name)
        view = desk.show("team")
        first = view.queue.current
        desk.press("n", "Ctrl+Z")
        assert view.queue.current == first
        desk.press("s")
        assert view.queue.questions[-1] == first
        for _ in range(4):
            desk.press("n" if view.queue.current.id in rejected else "y")
        assert "Your part is done" in desk.text()
        desk.project.library.note(one, f"{name} was sure")

    desk.window.open_project(home)
    desk.wait()
    sign(desk, "Ada")
    for path in copies:
        before = verdicts(desk.project)
        with desk.choosing(path):
            desk.click("Merge a colleague's copy…")
        assert "Documents that they judged: 4" in desk.text()
        assert verdicts(desk.project) == before
        desk.click("Merge")
    view = desk.window.view_stack.views["team"]
    assert [question.id for question in view.queue.questions] == [one, two]
    assert "“Wen was sure”" in view.card.yes.people.text()
    assert "“<b>Bo</b> was sure”" in view.card.no.people.text()
    assert [view.agreement.topLevelItem(0).text(column) for column in (0, 2, 3)] == ["oil", "2", "2"]
    desk.press("j", "n", "y")
    assert "No disagreement is open" in desk.text()
    assert [by_author(desk.project)[id_, "oil", "Ada"] for id_ in (one, two)] == [True, False]
    with desk.choosing(copies[1]):
        desk.click("Merge a colleague's copy…")
    assert desk.dialog() is None
    assert "holds nothing that this project lacks" in desk.text(desk.window.status)

    reader = desk.show("monitor", ids=[two], title="Settled").reader
    table = reader.verdicts
    reader.tabs.setCurrentWidget(table.parent())
    desk.press("j")
    desk.wait_until(lambda: table.topLevelItemCount() == 3)
    lines = [[table.topLevelItem(line).text(column) for column in (0, 1)] for line in range(3)]
    assert lines == [["Ada", "No: oil"], ["<b>Bo</b>", "No: oil"], ["Wen", "(overruled) Yes: oil"]]
