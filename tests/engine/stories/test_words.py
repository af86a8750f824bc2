"""Segmentation, headlines, summaries and differences."""

import pytest
from events import report, stream
from hypothesis import given, settings
from hypothesis import strategies as st

from tdt_app import Document
from tdt_app.engine.stories import segment
from tdt_app.engine.stories.describing import caption
from tdt_app.engine.stories.differences import differences
from tdt_app.engine.stories.segments import proposed_items
from tdt_app.engine.stories.sentences import sentences, whole_sentences
from tdt_app.engine.stories.summaries import summary
from tdt_app.engine.terms import Frequencies, count_terms
from tdt_app.language import set_language

prose = st.lists(st.sampled_from([*"ab. \n!火灾。-*", "Fire ", "\n\n", "---\n", "1. ", "He "]), max_size=60).map(
    "".join
)
BRIDGE = [
    ("Brindle Bridge collapses into the Esker - Verrow Wire", "The Brindle Bridge collapsed into the Esker on Monday, "
     "taking three cars into the flooded river with it. Subscribe now"),
    ("Horror", "The Brindle Bridge collapsed into the Esker on Monday, taking three cars into the swollen river. "
     "Inspectors had warned about the piers of the Brindle Bridge two years ago, council papers show."),
    ("Divers search the Esker after Brindle Bridge collapse", "Divers searched the Esker for three cars on Tuesday, a "
     "day after the Brindle Bridge collapsed in the flood."),
]  # fmt: skip


@pytest.mark.parametrize("chinese", [False, True])
@pytest.mark.parametrize("joint", [" ", "\n", "\n\n"])
def test_a_bulletin_is_cut_into_its_items_and_an_article_is_not(chinese, joint):
    items = [report(event, 0, chinese=chinese, sentences=7 + event).text for event in range(5)]
    assert segment(joint.join(items)) == items
    article = report(0, 0, chinese=chinese, sentences=200).text
    assert segment(article) == [article]


def test_layout_is_respected():
    digest = ["- Dockers strike at Port Halvane", "- Bird flu found on a Norrey farm", "- Mayor wins the recount"]
    assert segment("\n".join(digest)) == digest
    one, other = report(1, 0).text, report(1, 1).text
    assert segment(f"{one}\n\n---\n\n{other}") == [f"{one}\n\n---", other]
    headed = [f"{word}\n\n{report(word, 0).text}" for word in ("Ports today", "On the farms")]
    assert segment("\n\n".join(headed)) == headed


def test_an_unpunctuated_transcript_is_cut_near_the_change():
    items = [report(event, 0, sentences=15).text.replace(".", "").lower() for event in (1, 2, 3)]
    first, _, _ = segment(" ".join(items))
    assert abs(len(first) - len(items[0])) < 200


def test_an_article_that_ends_on_another_note_stays_whole():
    article = f"{report(1, 0, sentences=20).text}\n\nSubscribe now\n\nOur newsletter brings offers to your inbox daily."
    assert len(proposed_items(article)[0]) == 2 and segment(article) == [article]


@settings(max_examples=150)
@given(prose)
def test_segmenting_loses_only_space(text):
    items = segment(text)
    assert "".join("".join(items).split()) == "".join(text.split())
    assert all(items) or items == [""]


@settings(max_examples=150)
@given(prose, prose)
def test_differences_spell_both_texts(original, copy):
    passages = differences(original, copy)
    assert "".join(text for kind, text in passages if kind != "removed") == copy
    assert "".join("".join(text for kind, text in passages if kind != "added").split()) == "".join(original.split())


def test_a_chinese_denial_is_one_character():
    assert differences("市长将辞职。", "市长将不辞职。") == [("same", "市长将"), ("added", "不"), ("same", "辞职。")]


def test_sentences_survive_abbreviations_and_wrapped_lines():
    text = 'Dr. Lee of the U.S. Navy paid $3.5 million\nfor it. "Why?" he asked. 他说：“好。”然后走了。'
    assert sentences(text) == [
        "Dr. Lee of the U.S. Navy paid $3.5 million for it.",
        '"Why?" he asked.',
        "他说：“好。”",
        "然后走了。",
    ]


def test_captions():
    assert caption("Bridge collapses into river | The Verrow Wire", "") == "Bridge collapses into river"
    assert caption("大桥坍塌致三车坠河救援仍在进行_新华网", "") == "大桥坍塌致三车坠河救援仍在进行"
    assert caption("Bridge collapses - three are missing", "") == "Bridge collapses - three are missing"
    assert caption("", "A bridge fell. More follows.") == "A bridge fell."
    assert len(caption("", "word " * 100)) <= 140


def test_a_story_is_told_in_its_own_words(empty):
    empty.add(stream(20, 2))
    urls = ["https://www.verrow.example/1", "http://verrow.example/2", "https://isles.example/3"]
    added = empty.add(Document(text, url, title, url=url) for (title, text), url in zip(BRIDGE, urls, strict=True))
    account = empty.stories.account(added[0].story)
    assert account.story.title in (BRIDGE[2][0], "Brindle Bridge collapses into the Esker")
    assert {"Brindle", "Bridge", "Esker"} <= set(account.key_terms[:5])
    assert account.sources == {"verrow.example": 2, "isles.example": 1} and account.story.sources == 2
    assert all(sentence in empty.library.get(id_).text for sentence, id_ in account.summary)
    assert sum("three cars" in sentence for sentence, _ in account.summary) == 1
    assert any("Inspectors" in sentence for sentence, _ in account.summary)


def told(project, texts, titles=None):
    """The story of these model-written reports, whatever the detector makes of them."""
    first = len(project.library)
    titled = enumerate(zip(texts, titles or [""] * len(texts), strict=True), first)
    added = project.add(Document(text, f"told-{n}", title) for n, (text, title) in titled)
    story = next(iter(project.decisions())).story
    project.stories.move([decision.id for decision in added], story)
    return story


def test_whole_sentences_keep_a_quotation_with_its_speaker_and_drop_fragments():
    long = "It went on " + "and on " * 120 + "for ever."
    text = f'Blast at the depot\nBy Ana Reyl\n"They did it. We know," the mayor said. {long} The police then...'
    assert whole_sentences(text) == ['"They did it. We know," the mayor said.', long]
    assert whole_sentences("市长说：“是他们干的。我们知道。”警方随后") == ["市长说：“是他们干的。我们知道。”"]


@pytest.mark.parametrize(
    ("claim", "rest"),
    [
        ("The gunman who attacked the Halvane casino did so on behalf of the Red Column.",
         " That is according to a post by the group. Police denied it."),
        ("The gunman who attacked the Halvane casino did so on behalf of the Red Column.",
         " Roads reopened. Officers found no evidence."),
        ("袭击哈尔文赌场的枪手是受红色纵队指使行事的，并已潜伏多年。", "警方予以否认。"),
    ],
)  # fmt: skip
def test_a_claim_keeps_its_attribution_and_denial(claim, rest):
    said = [sentence for _, sentence in summary([("", claim + rest)], Frequencies(count_terms([], [])), 1)]
    assert said[0] == claim and rest.endswith(said[-1])
    assert "".join(said).replace(" ", "") == (claim + rest).replace(" ", "")


def test_a_denial_in_a_later_report_goes_with_the_claim(empty):
    empty.add([Document("The mayor of Halvane will resign over the harbour contract on Friday, two aides said.")])
    empty.add(stream(10, 2))
    story = told(empty, ["The mayor of Halvane denied that she will resign over the harbour contract on Friday."])
    assert "denied" in empty.stories.account(story).summary[-1][0]
    claim, denial = empty.library.get(empty.stories.documents(story)[0]), empty.library.get("told-21")
    claimed_last = summary([("", denial.text), *[("", claim.text)] * 5], Frequencies(count_terms([], [])), 1)
    assert [sentence for _, sentence in claimed_last] == [denial.text, claim.text]


def test_a_headline_follows_the_story_in_the_readers_language(empty):
    early = [f"Minister Orlan faints during speech in {place}" for place in ("Halvane", "the square", "town", "rain")]
    story = told(empty, early, early)
    assert "faints" in empty.stories.get(story).title
    later = ["Minister Orlan shot dead by gunman", "Gunman held after Minister Orlan is shot dead"]
    later += ["Orlan dead: gunman shot the minister twice", "奥兰部长演讲时遭枪击身亡"]
    told(empty, later, later)
    assert "shot" in empty.stories.get(story).title
    set_language("zh_CN")
    try:
        assert empty.stories.get(story).title == later[-1]
    finally:
        set_language("en")


def test_a_story_says_what_is_new_and_who_tracks_it(empty):
    story, stories = told(empty, [BRIDGE[0][1]]), empty.stories
    empty.add(stream(10, 2))
    assert (stories.get(story).unread, stories.get(story).topics, stories.account(story).news) == (None, (), [])
    empty.library.mark_read(["told-0"])
    told(empty, [BRIDGE[1][1]])
    account = stories.account(story)
    assert account.story.unread == 1 and [entry.is_unread for entry in account.timeline] == [False, True]
    assert [sentence.split()[0] for sentence, _ in account.news] == ["Inspectors"]
    stories.mark_read(story)
    stories.promote(story, "Bridge")
    assert (stories.get(story).unread, stories.news(story), stories.get(story).topics) == (0, [], ("Bridge",))
