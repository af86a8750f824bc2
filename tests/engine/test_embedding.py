"""The shipped table, on model-written sentences."""

import numpy as np
import pytest

from tdt_app.engine.embedding import FOLDER, embed, term_shares
from tdt_app.engine.terms import CHINESE, ENGLISH, count_terms, languages

PAIRS = {
    "A strong earthquake destroyed hundreds of homes.": "强烈地震摧毁了数百所房屋。",
    "The central bank raised interest rates again.": "央行再次上调利率。",
    "The striker scored twice in the cup final.": "这名前锋在杯赛决赛中攻入两球。",
    "Doctors are testing a vaccine against the virus.": "醫生正在測試針對該病毒的疫苗。",
    "A rocket carried three astronauts into orbit.": "火箭将三名航天员送入轨道。",
    "Farmers expect a poor wheat harvest.": "农民预计小麦将歉收。",
}
NAMES = {"Putin": "普京", "Biden": "拜登", "Gaza": "加沙", "Kyiv": "基辅", "Huawei": "华为", "Pyongyang": "平壤"}


def bags(texts):
    return count_terms([""] * len(texts), list(texts))


@pytest.mark.parametrize("pairs", [PAIRS, NAMES])
def test_a_text_is_nearest_to_its_translation(pairs):
    cosines = embed(bags(pairs)) @ embed(bags(pairs.values())).T
    assert cosines.argmax(0).tolist() == cosines.argmax(1).tolist() == list(range(len(pairs)))
    assert cosines.diagonal().min() > 0.5


def test_rows_have_unit_length_unless_no_word_is_known_and_depend_on_no_other():
    texts = [*PAIRS, "", "the of and", "?!"]
    together = embed(bags(texts))
    assert np.allclose(np.linalg.norm(together, axis=1), [1] * len(PAIRS) + [0] * 3)
    assert all(np.array_equal(embed(bags([text]))[0], row) for text, row in zip(texts, together, strict=True))


def test_the_terms_shares_add_up_to_the_embedding():
    bag = bags(["Oil, oil and 天然气 at zzqqxx"])
    assert np.allclose(term_shares(bag).sum(0), embed(bag)[0], atol=1e-5)


def test_a_quotation_does_not_change_a_documents_language():
    texts = [
        "苹果公司今天发布了新款 iPhone 和 Apple Watch。",
        "Officials call it 新常态, the new normal of slower growth.",
        "",
    ]
    assert languages(bags(texts)).tolist() == [CHINESE, ENGLISH, ENGLISH]


def test_it_ships_within_its_allowance():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) <= 25_000_000
