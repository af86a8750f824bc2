"""English and Chinese reports of one event. The texts are model-written."""

from datetime import timedelta

import numpy as np
import pytest
from events import START, groups, story_of

from tdt_app import Document
from tdt_app.engine.stories import arrivals
from tdt_app.engine.terms import NAME, count_terms

REPORTS = {
    "quake-en": "Strong earthquake hits Chile. A magnitude 7.4 earthquake struck off the coast of Chile on Monday, "
    "killing 23 people. Buildings collapsed in Valparaiso, and a tsunami warning sent residents to high ground.",
    "bank-zh": "瑞士银行遭黑客攻击。瑞士一家银行表示，"
    "黑客窃取了1.43亿名客户的账户资料和密码。苏黎世警方已对这起网络攻击展开调查。",
    "strike-en": "Pilots strike in Germany. Pilots at Lufthansa began a strike over pay, and the airline cancelled 870 "
    "flights at Frankfurt and Munich. The union wants higher wages.",
    "quake-zh": "智利发生7.4级强烈地震。智利近海周一发生7.4级地震，"
    "造成23人死亡。瓦尔帕莱索多栋建筑倒塌，当局发布海啸预警，居民撤往高处。",
    "flood-zh": "巴基斯坦暴雨引发洪水。连日暴雨在巴基斯坦南部引发洪水，"
    "数十个村庄被淹，卡拉奇的道路中断，军队正用船只转移灾民。",
    "bank-en": "Hackers attack Swiss bank. A bank in Switzerland said hackers stole the account details and passwords "
    "of 143 million customers. Police in Zurich are investigating the cyber attack.",
    "strike-zh": "德国飞行员罢工。汉莎航空的飞行员因薪资问题开始罢工，"
    "法兰克福和慕尼黑机场共有870个航班被取消。工会要求提高工资。",
    "vote-en": "Kenya counts votes. Officials in Nairobi began counting ballots after a close presidential election, "
    "and the opposition candidate complained of fraud.",
}


@pytest.fixture
def desk(empty):
    for hour, (id_, text) in enumerate(REPORTS.items()):
        empty.add([Document(text, id_, date=START + timedelta(hours=hour))])
    return empty


def test_reports_of_one_event_share_a_story_and_others_stay_apart(desk):
    pairs = [{f"{event}-en", f"{event}-zh"} for event in ("bank", "quake", "strike")]
    assert groups(desk) == sorted([*pairs, {"flood-zh"}, {"vote-en"}], key=min)
    assert desk.stories.link("quake-en", "quake-zh") > 0.5 > desk.stories.link("quake-en", "flood-zh")
    assert desk.stories.similar("bank-zh", 1)[0][0] == "bank-en"


def test_a_story_goes_on_in_both_languages_after_an_edit(desk):
    story = desk.stories.merge([story_of(desk)[id_] for id_ in ("flood-zh", "vote-en")])
    later = [Document(REPORTS[id_][:-12], date=START + timedelta(hours=9)) for id_ in ("flood-zh", "vote-en")]
    assert [decision.story for decision in desk.add(later)] == [story] * 2


def test_names_and_numbers_are_spelt_alike_in_both_languages():
    def terms(text):
        made = arrivals(count_terms([""], [text]), [np.nan])
        return dict(zip(made.terms.tolist(), (made.flags & NAME > 0).tolist(), strict=True))

    chinese = terms("法兰克福有1.43亿和350万")
    assert terms("Frankfurt 143").keys() <= chinese.keys() and terms("3.5").keys() & chinese.keys()
    assert [chinese[term] for term in count_terms([""], ["法兰克福有"]).terms] == [True, True, True, False]
    assert [any(terms("记者采访蒯骉。" * times).values()) for times in (1, 2)] == [False, True]
