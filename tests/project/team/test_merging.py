import lzma
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from news import TAUGHT, article, articles
from released import VERSION_1
from team_support import by_author, disputes, everything, shown, verdicts

from tdt_app import Document, Project, TdtError
from tdt_app.project import Rules


def row(project, id_):
    return project.library.rows(project.library.rows_of([id_]))[0]


def test_all_of_a_colleagues_work_comes_back_signed_as_one_step_and_only_once(ada, wen):
    wen.add([article("music", 50)])
    wen.judge([("music-50", "music", True), ("oil-0", "oil", False)])
    wen.label({"医疗-0": ["医疗"]})
    wen.library.unlabel(["oil-1"])
    wen.topics.update("football", rename="soccer", keywords="goal", rules=Rules(never=("rugby",)))
    wen.library.star(["music-50"])
    wen.library.note("oil-2", "Check the date")
    wen.stories.rename(wen.stories.split(["oil-3", "music-3"]), "Tour")
    before, file, actions = everything(ada), everything(wen), len(ada.history.log())

    preview = ada.team.preview(wen.path)
    assert everything(ada) == before
    assert (preview.authors, preview.documents, preview.notes, preview.stars) == (("Wen",), 1, 1, 1)
    assert (preview.topics_added, preview.topics_changed, preview.disagreements) == (("music", "医疗"), ("soccer",), 0)
    assert ada.team.merge(wen.path) == preview

    after = everything(ada)
    assert [each[:4] for each in after[0]] == [each[:4] for each in file[0]]
    assert after[1:] == file[1:]
    assert ada.stories.get(row(ada, "music-3").story).title == "Tour"
    assert row(ada, "music-3").story == row(ada, "oil-3").story
    said = [
        (each.author, each.relevant, each.overruled) for each in ada.team.judgements("oil-0") if each.topic == "oil"
    ]
    assert said == [("Ada", True, True), ("Wen", False, False)]
    assert ada.team.judgements("music-50")[0].time == wen.team.judgements("music-50")[0].time

    assert not ada.team.merge(wen.path)
    assert not wen.team.merge(ada.path)
    assert (len(ada.history.log()), everything(wen)) == (actions + 1, file)
    assert ada.history.undo() == "Merge “Wen”"
    assert everything(ada) == before
    assert len(ada.library.find(article("music", 50).title)) == len(wen.library.find(article("music", 50).title)) - 1
    ada.history.redo()
    assert everything(ada) == after
    ada.history.undo()
    assert ada.team.merge(wen.path).documents == 1
    assert (verdicts(ada), row(ada, "music-50").starred) == (verdicts(wen), True)
    assert ada.upkeep.check() == []


@pytest.mark.parametrize("author", ["Wen", "Ada"])  # two computers may well have one login name
def test_where_both_judged_and_differ_yours_stands_until_someone_settles_it(opened, ada, author):
    wen = opened("copy", of=ada, author=author)
    ada.judge([("music-0", "oil", True), ("music-1", "oil", True), ("music-2", "oil", True)])
    wen.judge([("music-0", "oil", False), ("music-1", "oil", True)])
    wen.label({"music-2": []})
    ada.library.note("music-0", "Sponsored by a refinery")
    wen.library.note("music-0", "只是音乐会")
    assert ada.team.merge(wen.path).disagreements == wen.team.merge(ada.path).disagreements == 2
    both = {("Ada", True), (author, False)}
    assert disputes(ada) == disputes(wen) == {("music-0", "oil"): both, ("music-2", "oil"): both}
    assert [[d.relevant for d in project.team.disagreements()] for project in (ada, wen)] == [[True] * 2, [False] * 2]
    assert ada.team.disagreements()[0].notes == (("Ada", "Sponsored by a refinery"), (author, "只是音乐会"))
    assert (
        row(ada, "music-0").note == row(wen, "music-0").note == f"Ada: Sponsored by a refinery\n\n{author}: 只是音乐会"
    )

    ada.judge([("music-0", "oil", True)])
    wen.judge([("music-2", "oil", False)])
    assert not ada.team.preview(wen.path).disagreements
    assert ada.team.merge(wen.path).settled == wen.team.merge(ada.path).settled == 1
    assert not ada.team.merge(wen.path)
    assert disputes(ada) == disputes(wen) == {}
    assert verdicts(ada) == verdicts(wen)
    assert (verdicts(ada)["music-0", "oil"], verdicts(ada)["music-2", "oil"]) == (True, False)


def test_undoing_a_settlement_opens_the_disagreement_again_for_everyone(ada, wen):
    ada.judge([("music-0", "oil", True)])
    wen.judge([("music-0", "oil", False)])
    ada.team.merge(wen.path)
    ada.judge([("music-0", "oil", True)])
    wen.team.merge(ada.path)
    ada.history.undo()
    wen.team.merge(ada.path)
    assert disputes(ada) == disputes(wen) != {}


def test_documents_are_matched_by_content_and_an_id_alone_is_not_enough(opened):
    one, other = opened("one"), opened("other")
    edited = replace(article("oil", 2), text=article("oil", 2).text + " corrigendum")
    one.add([replace(article("oil", 0), id="/home/ada/a.txt"), replace(article("oil", 1), id="1"), article("oil", 2)])
    other.add([replace(article("oil", 0), id="C:\\Wen\\b.txt"), replace(article("music", 1), id="1"), edited])
    one.judge([("1", "Oil", True)])
    other.judge([("C:\\Wen\\b.txt", "oil", True), ("1", "oil", False), ("oil-2", "oil", True)])
    assert one.team.merge(other.path).documents == 1
    expected = {"/home/ada/a.txt": True, "1": True, "oil-2": True, "1~2": False}
    assert verdicts(one) == {(id_, "Oil"): said for id_, said in expected.items()}
    assert other.team.merge(one.path).documents == 1
    assert not one.team.merge(other.path)


def test_a_deleted_document_stays_out_and_no_merge_deletes_one(ada, wen):
    wen.library.note("oil-0", "pangolin")
    ada.library.delete(["oil-0"])
    wen.library.delete(["oil-1"])
    assert ada.team.merge(wen.path).left_out == 1
    assert {"oil-0", "oil-1"} & {each.id for each in shown(ada)} == {"oil-1"}
    assert all(b"pangolin" not in path.read_bytes() for path in ada.path.parent.glob("Ada.*"))


def test_a_note_that_was_taken_back_does_not_travel(opened, ada):
    ada.library.note("oil-0", "zeppelin")
    ada.library.note("oil-0", "Call the port")
    wen = opened("Wen", of=ada)
    ada.library.note("oil-1", "xylophone")
    ada.library.note("oil-1", "Ask Wen")
    wen.library.note("oil-0", "Called")
    wen.team.merge(ada.path)
    ada.team.merge(wen.path)
    assert [row(each, id_).note for each in (ada, wen) for id_ in ("oil-0", "oil-1")] == ["Called", "Ask Wen"] * 2
    stored = b"".join(path.read_bytes() for path in ada.path.parent.glob("Wen.*"))
    assert b"zeppelin" not in stored
    assert b"xylophone" not in stored


def test_a_complete_label_says_nothing_of_a_topic_that_its_author_never_had(ada, wen):
    ada.topics.create("music")
    wen.topics.create("医疗")
    wen.label({"music-0": []})
    ada.team.merge(wen.path)
    assert row(ada, "music-0").verdicts == {"oil": False, "football": False, "医疗": False}


def test_a_deleted_topic_goes_unless_a_colleague_was_still_judging_it(ada, wen):
    wen.judge([("oil-9", "oil", True)])
    ada.topics.delete("oil")
    ada.topics.delete("football")
    assert wen.team.merge(ada.path).topics_removed == ("football",)
    assert ada.team.merge(wen.path).topics_added == ("oil",)
    assert verdicts(ada) == verdicts(wen)
    ada.topics.delete("oil")
    wen.team.merge(ada.path)
    assert list(wen.topics) == []


def test_where_both_changed_a_topic_yours_stands_and_the_merge_says_so(ada, wen):
    ada.topics.update("oil", keywords="crude")
    wen.topics.update("oil", keywords="brent", lean=0.5)
    assert ada.team.merge(wen.path).contested_topics == ("oil",)
    assert (ada.topics["oil"].keywords, ada.topics["oil"].lean) == ("crude", 0.5)


def test_story_edits_follow_their_documents_and_so_does_their_undoing(ada, wen):
    def groups(project):
        return sorted(sorted(project.stories.documents(story)) for story in {each.story for each in shown(project)})

    ada.add([article("music", 60)])  # so that the two number their documents differently
    wen.add(articles(1, 70))
    wen.team.merge(ada.path)
    story = wen.stories.split(["music-60", "oil-70", "oil-1"])
    ada.team.merge(wen.path)
    wen.stories.move(["football-1"], story)
    ada.team.merge(wen.path)
    assert row(ada, "music-60").story == row(ada, "oil-70").story == row(ada, "football-1").story
    together = groups(ada)
    wen.stories.mute(wen.stories.split(["oil-70", "football-1"]))
    ada.team.merge(wen.path)
    assert ada.stories.documents(row(ada, "oil-70").story) == ["football-1", "oil-70"]
    assert [ada.stories.get(row(ada, id_).story).muted for id_ in ("oil-70", "music-60")] == [True, False]
    wen.history.undo()
    wen.history.undo()
    ada.team.merge(wen.path)
    assert groups(ada) == together
    assert not ada.stories.get(row(ada, "oil-70").story).muted
    assert "oil-70" in wen.stories.documents(story)


def test_a_copy_that_was_made_and_edited_by_release_1_is_merged_and_left_as_it_was(tmp_path):
    own, copy = tmp_path / "own.tdt", tmp_path / "copy.tdt"
    own.write_bytes(lzma.decompress(VERSION_1.read_bytes()))
    shutil.copy(own, copy)
    with closing(sqlite3.connect(copy)) as db, db:  # what release 1.0 writes for a reversed verdict, a star and a note
        old = db.execute("SELECT * FROM verdicts WHERE relevant AND row = 0").fetchone()
        new = [*old[:2], 0, *old[3:]]
        db.execute("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?)", new)
        action = db.execute("INSERT INTO actions VALUES (NULL, 2e9, 'Bo', 'Remove', 'do', NULL)").lastrowid
        rows = "json_array(json_array(?, ?, ?, ?, ?, ?, ?))"
        db.execute(f"INSERT INTO changes VALUES (?, 'verdicts', {rows}, {rows})", [action, *old, *new])
        db.execute("UPDATE documents SET starred = 1, note = 'Not oil' WHERE row = 0")
    stored = copy.read_bytes()
    with Project.open(own, author="Wen") as project:
        project.library.note("zh", "Asked")
        merged = project.team.merge(copy)
        assert (merged.authors, merged.verdicts, merged.disagreements) == (("Bo",), 1, 0)
        first = row(project, "oil-0")
        assert (first.verdicts["oil"], first.starred, first.note) == (False, True, "Not oil")
        assert (row(project, "zh").note, by_author(project)["zh", "oil", "Wen"]) == ("Asked", True)
        assert not project.team.merge(copy)
    assert copy.read_bytes() == stored


def test_what_is_no_colleagues_copy_is_refused_by_name(ada, wen, tmp_path):
    (tmp_path / "notes.tdt").write_text("Dear Ada, here are my labels.")
    wen.add([Document("Anything")])
    wen.close()
    with closing(sqlite3.connect(wen.path)) as db, db:
        db.execute("UPDATE changes SET added = '[[1]]'")
    before = everything(ada)
    for name, cause in {"Ada": "into itself", "notes": "not a TDT", "nobody": "no project", "Wen": "damaged"}.items():
        with pytest.raises(TdtError, match=cause):
            ada.team.merge(tmp_path / f"{name}.tdt")
    assert everything(ada) == before


def test_a_reviews_criteria_and_reasons_come_too(ada, wen):
    wen.review.set_criteria("oil", "Crude only")
    (question,) = wen.review.queue("oil", "find", 1)
    wen.review.answer(question, False, reason="Palm oil")
    ada.team.merge(wen.path)
    assert (ada.review.criteria("oil"), ada.review.reasons("oil")) == ("Crude only", ["Palm oil"])


def test_the_documents_of_an_undone_merge_do_not_leave_with_a_copy(opened, ada, wen):
    wen.add([Document("The quokka report", "secret")])
    ada.team.merge(wen.path)
    ada.history.undo()
    bo = opened("Bo", of=ada)
    assert b"quokka" not in bo.path.read_bytes()
    assert bo.team.merge(wen.path).documents == 1


def test_a_file_that_came_with_a_merge_is_not_read_a_second_time(ada, wen, tmp_path):
    for folder in ("theirs", "mine"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(article("oil", 77).text)
    wen.files.add(tmp_path / "theirs")
    ada.team.merge(wen.path)
    shutil.rmtree(tmp_path / "theirs")
    assert ada.files.add(tmp_path / "mine").added == 0


def test_verdicts_keep_their_author_when_one_topic_is_folded_into_another(ada, wen):
    wen.judge([("music-0", "gas", True)])
    ada.team.merge(wen.path)
    ada.topics.merge("gas", into="oil")
    wen.team.merge(ada.path)
    for project in (ada, wen):
        assert [(each.topic, each.author) for each in project.team.judgements("music-0")] == [("oil", "Wen")]


def test_a_text_that_was_deleted_stays_out_under_any_id_and_its_id_is_free_for_another(opened):
    one, other = opened("one"), opened("other")
    one.add([replace(article("oil", 0), id="1")])
    one.library.delete(["1"])
    other.add([article("oil", 0), replace(article("music", 0), id="1")])
    assert one.team.merge(other.path).left_out == 1
    assert [each.text for each in one.documents] == [article("music", 0).text]


def test_repeating_a_colleagues_verdict_signs_it_and_repeating_ones_own_does_nothing(ada, wen):
    for project, steps in ((ada, 0), (wen, 3), (wen, 0)):
        before = len(project.history.log())
        project.judge([("oil-0", "oil", True)])
        project.judge([("oil-1", "football", False)])
        project.label({"oil-2": ["oil"]})
        assert len(project.history.log()) - before == steps
    ada.team.merge(wen.path)
    assert [(each.topic, each.all_yes, each.all_no) for each in ada.team.agreement()] == [
        ("oil", 2, 0),
        ("football", 0, 2),
    ]


@pytest.mark.parametrize("direction", [1, -1])
def test_an_examples_only_copy_as_release_1_made_it_raises_no_false_disagreement(opened, ada, direction):
    wen = opened("Wen", author="Ada")
    wen.add(ada.documents.search(state="labelled"))
    wen.label(TAUGHT)
    wen.team.author = "Wen"
    bo = opened("Bo", of=wen)
    wen.judge([("oil-0", "oil", False)])
    ada.judge([("oil-1", "oil", False)])
    for one, other in [*[(ada, wen), (wen, ada)][::direction], (bo, ada)]:
        assert one.team.merge(other.path).disagreements == 0
        assert [verdicts(one)[f"oil-{n}", "oil"] for n in range(3)] == [False, False, True]
    assert by_author(ada) == by_author(wen) == by_author(bo)
    assert not ada.team.merge(bo.path)


def test_a_project_that_is_added_as_a_file_is_told_to_be_merged(ada, tmp_path):
    ada.upkeep.hand_over(tmp_path / "back.tdt")
    (problem,) = ada.files.add(tmp_path / "back.tdt").problems
    assert "tdt merge" in problem.message


def test_a_deleted_title_does_not_survive_as_a_name_that_a_colleague_once_gave(ada, wen):
    wen.add([Document("It was seen at dawn.", "q", "The quokka has left the island for good")])
    wen.topics.create("The quokka has left the island for good")
    wen.topics.update("The quokka has left the island for good", rename="Wildlife")
    ada.team.merge(wen.path)
    ada.documents.delete(["q"])
    assert all(b"quokka" not in path.read_bytes() for path in ada.path.parent.glob("Ada.*"))
    assert not ada.team.merge(wen.path)


def test_a_new_topic_that_takes_a_renamed_ones_name_stays_apart(ada, wen):
    wen.topics.update("oil", rename="crude")
    wen.judge([("music-0", "oil", True)])
    ada.team.merge(wen.path)
    assert verdicts(ada) == verdicts(wen)


def test_topics_of_one_name_become_one_even_if_they_first_met_while_one_was_undone(ada, wen):
    for project, id_ in ((ada, "music-0"), (wen, "music-1")):
        project.judge([(id_, "music", True)])
    wen.history.undo()
    ada.team.merge(wen.path)
    wen.history.redo()
    ada.history.undo()
    ada.history.undo()
    wen.team.merge(ada.path)
    ada.history.redo()
    ada.history.redo()
    ada.team.merge(wen.path)
    assert [topic.name for topic in ada.topics] == ["oil", "football", "music"]
    assert verdicts(ada)["music-0", "music"] and verdicts(ada)["music-1", "music"]


def test_a_topic_that_was_undone_and_made_again_keeps_a_colleagues_verdicts(ada, wen):
    ada.topics.create("music")
    wen.team.merge(ada.path)
    wen.judge([("music-0", "music", True)])
    ada.history.undo()
    ada.judge([("music-1", "music", True)])
    wen.team.merge(ada.path)
    ada.team.merge(wen.path)
    assert verdicts(ada) == verdicts(wen)
    assert [topic.name for topic in wen.topics] == ["oil", "football", "music"]


def test_a_document_that_arrives_by_itself_after_an_undone_merge_is_not_doubled_by_the_next(ada, wen):
    wen.add([article("music", 50)])
    wen.judge([("music-50", "oil", False)])
    ada.team.merge(wen.path)
    ada.history.undo()
    ada.add([article("music", 50)])
    assert ada.team.merge(wen.path).documents == 0
    assert (verdicts(ada), len(ada.documents)) == (verdicts(wen), 41)
