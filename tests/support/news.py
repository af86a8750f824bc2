"""Seeded nonsense articles on four subjects, whose ids say what they are about."""

import random

from tdt_app import Document

SUBJECTS = {
    "oil": "crude barrel refinery pipeline opec drilling petroleum tanker output offshore diesel wells brent rig",
    "football": "goal striker league match coach penalty stadium keeper midfield referee season cup fans winger",
    "医疗": "医院 医生 疫苗 病人 手术 护士 药品 治疗 门诊 感染 病房 急诊 诊断 康复",
    "music": "album guitar concert singer chorus drummer melody band tour piano lyrics studio violin encore",
}
FILLER = "the of and in a to said on monday week new people city report after year first local plan group".split()  # noqa: SIM905
TAUGHT = {f"{subject}-{n}": [subject] for subject in ("oil", "football") for n in range(8)}


def article(subject, number):
    rng = random.Random(f"{subject}{number}")
    words = rng.choices(SUBJECTS[subject].split(), k=14) + rng.choices(FILLER, k=14)
    words += ["".join(rng.choices("bdfgklmnprstaeiou", k=7)) for _ in range(6)]
    rng.shuffle(words)
    return Document(" ".join(words[4:]), f"{subject}-{number}", " ".join(words[:4]))


def articles(each, start=0):
    return [article(subject, number) for number in range(start, start + each) for subject in SUBJECTS]


def snapshot(project):
    return [(d.id, d.topics, dict(d.probabilities), d.status, d.story, d.is_new) for d in project.decisions()]
