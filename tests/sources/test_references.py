"""Files of many records, in the layouts of the databases that write them. The records are model-written."""

import io
from datetime import datetime

import docx
import pytest
from source_support import CHINESE, ENGLISH, read, shelved, stored, write

TITLES = ["Dredging at Veldmark", "青岚港疏浚研究"]
FIRST, SECOND = ENGLISH.split(" ", 1)
WOS_HEADER = "PT\tAU\tTI\tSO\tID\tAB\tPD\tPY\tUT\n"


def both(record, before="", after=""):
    """The second record is the first with another title, text and number."""
    second = record.replace(TITLES[0], TITLES[1]).replace(ENGLISH, CHINESE).replace("4711", "4712")
    return before + record + second + after


REFERENCES = {
    "a.ris": both(
        f"TY  - JOUR\nT1  - {TITLES[0]}\nAU  - Okoro, Ines\nAU  - Li, Ming\nT2  - Port Studies\nPY  - 2021\n"
        f"DA  - 2021/03/15/\nN2  - {ENGLISH}\nER  - \n\nLink to the full text: https://example.org\n\n"
    ).replace("\n", "\r\n"),
    "ovid.txt": both(
        f"1.\nTY  - JOUR\nTI  - {TITLES[0]}\nA1  - Okoro, Ines\nLi, Ming\nJF  - Port Studies\nY1  - 2021/03/15\n"
        f"AB  - {ENGLISH}\nER  -\n",
        "Provider: Example\nContent: text/plain\n\n",
    ).encode("utf-16"),
    "a.nbib": both(
        f"PMID- 4711\nDP  - 2021 Mar 15\nTI  - {TITLES[0]}\nAB  - {ENGLISH}\nFAU - Okoro, Ines\nAU  - Okoro I\n"
        "AD  - Department of Harbours,\n      Veldmark.\nFAU - Li, Ming\nAU  - Li M\nJT  - Port Studies\n\n"
    ).replace(ENGLISH, f"{FIRST} \n      {SECOND}"),
    "abstracts.txt": both(
        f"1. Port Studies. 2021 Mar 15;3(1):5. doi: 10.1000/4711.\n\n{TITLES[0]}\n\nOkoro(1), Li(2).\n\n"
        f"Author information:\n(1)Veldmark.\n\n{ENGLISH}\n\nDOI: 10.1000/4711\nPMID: 4711 [Indexed for MEDLINE]\n\n\n"
    ),
    "pubmed.xml": both(
        "<PubmedArticle><MedlineCitation><PMID>4711</PMID><Article><Journal><JournalIssue><PubDate><Year>2021</Year>"
        "<Month>Mar</Month><Day>15</Day></PubDate></JournalIssue><Title>Port Studies</Title></Journal>"
        f"<ArticleTitle>{TITLES[0]}</ArticleTitle><Abstract><AbstractText>{ENGLISH}</AbstractText></Abstract>"
        "<AuthorList><Author><LastName>Okoro</LastName></Author><Author><LastName>Li</LastName></Author></AuthorList>"
        "</Article></MedlineCitation></PubmedArticle>",
        '<?xml version="1.0" ?>\n<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">\n<PubmedArticleSet>',
        "</PubmedArticleSet>",
    ),
    "endnote.xml": both(
        "<record><contributors><authors><author>Okoro</author><author>Li</author></authors></contributors><titles>"
        f"<title><style>{TITLES[0]}</style></title><secondary-title>Port Studies</secondary-title></titles><dates>"
        f"<year>2021</year><pub-dates><date>Mar 15</date></pub-dates></dates><abstract>{ENGLISH}</abstract></record>",
        '<?xml version="1.0" encoding="UTF-8"?><xml><records>',
        "</records></xml>",
    ),
    "savedrecs.txt": both(
        f"PT J\nAU Okoro, I\n   Li, M\nTI {TITLES[0]}\nSO Port Studies\nAB {ENGLISH}\nPD MAR 15\n"
        "PY 2021\nUT WOS:4711\nER\n\n",
        "\ufeffFN Clarivate Analytics Web of Science\nVR 1.0\n",
        "EF",
    ).replace(ENGLISH, f"{FIRST}\n   {SECOND}"),
    "tabs.txt": both(
        f"J\tOkoro, I; Li, M\t{TITLES[0]}\tPort Studies\tSILT\t{ENGLISH}\tMAR 15\t2021\tWOS:4711\t\n", WOS_HEADER
    ).encode("utf-16"),
    "a.bib": both(
        f"@Article{{okoro2021,\n title = {{{{{TITLES[0]}}}}},\n author = {{Okoro, In{{\\`e}}s and Li, Ming}},\n"
        f' journal = "Port Studies", year = 2021, month = mar, date = {{2021-03-15}},\n abstract = {{{ENGLISH}}}\n}}\n',
        "Scopus\nEXPORT DATE: 2 March 2026\n\n",
    ),
    "endnote.txt": both(
        f"%0 Journal Article\n%A Okoro\n%A Li\n%T {TITLES[0]}\n%J Port Studies\n"
        f"%D 2021\n%8 2021-03-15\n%X {ENGLISH}\n\n"
    ),
    "refworks.txt": both(
        f"RT Journal Article\nA1 Okoro;Li;\nT1 {TITLES[0]}\nJF Port Studies\nYR 2021\nFD 2021-03-15\nAB {ENGLISH}\n\n"
    ).encode("gbk"),
    "noteexpress.net": both(
        f"{{Reference Type}}: Journal Article\n{{Title}}: {TITLES[0]}\n{{Author}}: Okoro;Li;\n"
        f"{{Journal}}: Port Studies\n"
        f"{{Date}}: 2021-03-15\n{{Abstract}}: {ENGLISH}\n\n"
    ),
    "cochrane.txt": both(
        f"Record #1 of 2\nID: CN-4711\nAU: Okoro\nAU: Li\nTI: {TITLES[0]}\nSO: Port Studies\n"
        f"YR: 2021-03-15\nAB: {ENGLISH}\n\n"
    ),
    "cnki.txt": both(
        f"SrcDatabase-来源库: 期刊\nTitle-题名: {TITLES[0]}\nAuthor-作者: Okoro;Li;\nSource-文献来源: Port Studies\n"
        f"Summary-摘要: {ENGLISH}\nPubTime-发表时间: 2021-03-15\n\n"
    ).encode("gbk"),
    "cnki.xls": both(
        f"<tr><td>{TITLES[0]}</td><td>Okoro;Li</td><td>Port Studies</td><td>{ENGLISH}</td><td>2021-03-15</td></tr>",
        "<table><tr><td>Title-题名<td>Author-作者<td>Source-文献来源<td>Summary-摘要<td>PubTime-发表时间</tr>",
    ),
    "zotero.csv": both(
        f'K4711,2021,"Okoro, I; Li, M",{TITLES[0]},Port Studies,{ENGLISH},2021-03-15,2026-01-05 10:00:00\n',
        "Key,Publication Year,Author,Title,Publication Title,Abstract Note,Date,Date Added\n",
    ),
    "zotero.json": both(
        f'{{"id": "4711", "title": "{TITLES[0]}", "abstract": "{ENGLISH}", "container-title": "Port Studies",'
        '"author": [{"family": "Okoro"}, {"family": "Li"}], "issued": {"date-parts": [["2021", 3, 15]]}},',
        "[",
    )[:-1]
    + "]",
}
NEXIS = both(
    f"{TITLES[0]}\nPort Studies\nMarch 15, 2021 Monday 9:00 AM GMT\nCopyright 2021 Example\nSection: NEWS\n"
    f"Length: 16 words\nByline: Okoro; Li\nBody\n{ENGLISH}\nLoad-Date: March 16, 2021\nEnd of Document\n",
    "Date and Time: 2 March 2026\nJob Number: 1\nDocuments (2)\n1. Dredging\n2. More\n",
)
FACTIVA = both(
    f"Business\n{TITLES[0]}\nOkoro; Li\n1,016 words\n15 March 2021\n09:00\nPort Studies\nPORTST\n"
    "English\n(c) 2021 Example\n"
    f"{ENGLISH}\nDocument PORTST0020210315eh3f04711\n",
    after="Search Summary\nText dredging\n",
)
CODED = both(
    f"<tr><td>HD<td>{TITLES[0]}<tr><td>BY<td>Okoro; Li<tr><td>WC<td>16 words<tr><td>PD<td>15 March 2021<tr><td>SN"
    f"<td>Port Studies<tr><td>LP<td><p class=articleParagraph>{ENGLISH}<tr><td>NS<td>gcat : General News"
    "<tr><td>AN<td>Document PORTST0020210315eh3f04711",
    "<html><table>",
)
OLDER_NEXIS = both(
    f"     1 of 2 DOCUMENTS\n\n\n   Port Studies\n\n   March 15, 2021 Monday\n   Edition 1\n\n{TITLES[0]}\n\n"
    f"BYLINE: Okoro; Li\n\nLENGTH: 16 words\n\n{ENGLISH}\n\nLOAD-DATE: March 16, 2021\n\nLANGUAGE: ENGLISH\n\n",
    "Download Request: All\n\n",
)


def word_file(text):
    data, word = io.BytesIO(), docx.Document()
    for line in text.splitlines():
        word.add_paragraph(line)
    word.save(data)
    return data.getvalue()


NEWS = {
    "nexis.docx": word_file(NEXIS),
    "nexis.txt": OLDER_NEXIS,
    "nexis.html": "<html>" + "".join(f"<p>{each}</p>" for each in OLDER_NEXIS.split("\n\n")),
    "factiva.rtf": r"{\rtf1\ansi "
    + "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in FACTIVA).replace("\n", r"\par ")
    + "}",
    "factiva.html": CODED,
}
OTHERS = {
    "untitled.ris": "TY  - JOUR\nTI  - Silt\nPY  - 2021///\n"
    "N1  - Imported from a catalogue of the port's own library\nER  - \n",
    "broken.bib": "@article{a,\n title = {5% of M{\\\"u}ller's silt},\n year = {2021}, month = {jun}}\n"
    "@article{b,\n title = {Open,\n",
    "notes.txt": "PT Barnum wrote:\nAB testing is no circus.\nDocument ABCDEFGHIJKL1\nEnd of Document\n",
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    return shelved(tmp_path_factory.mktemp("references"), REFERENCES | NEWS | OTHERS)


@pytest.mark.parametrize("name", REFERENCES | NEWS)
def test_each_record_is_a_document(shelf, name):
    documents = [record.document for record in shelf[0][name]]
    assert shelf[1][name] == []
    assert [(each.title, each.text) for each in documents] == list(zip(TITLES, (ENGLISH, CHINESE), strict=True))
    assert documents[0].id != documents[1].id
    for document in documents:
        assert (document.date, document.meta["outlet"]) == (datetime(2021, 3, 15), "Port Studies")
        assert [name.strip().partition(",")[0] for name in document.meta["author"].split(";")] == ["Okoro", "Li"]


def test_a_record_with_no_abstract_is_its_title(shelf):
    ((record,), problems) = shelf[0]["untitled.ris"], shelf[1]["untitled.ris"]
    assert (record.document.title, record.document.text, record.document.date.year, problems) == ("Silt", "", 2021, [])


def test_a_broken_entry_costs_only_itself(shelf):
    ((record,), (problem,)) = shelf[0]["broken.bib"], shelf[1]["broken.bib"]
    assert (record.document.title, record.document.date) == ("5% of Müller's silt", datetime(2021, 6, 1))
    assert "line 4" in problem.message


def test_a_text_that_only_resembles_one_stays_whole(shelf):
    assert [record.document.text for record in shelf[0]["notes.txt"]] == [OTHERS["notes.txt"].strip()]


def test_screening_decisions_export_as_ris(project, tmp_path):
    third = "TY  - BOOK\nTI  - Silt\nPY  - 2021\nPB  - Quay Press\nKW  - TDT included: old\nKW  - mud\nER  - \n"
    project.files.add(write(tmp_path / "a.ris", REFERENCES["a.ris"] + third))
    first, second, _ = (row["id"] for row in stored(project))
    project.judge([(first, "dredging", True), (second, "dredging", False)])
    project.library.note(first, "Good.\nER  - \nTY  - JOUR")
    project.files.export(tmp_path / "out.ris")
    one, two, three = (each.split("\n") for each in (tmp_path / "out.ris").read_text("utf-8").strip().split("\n\n"))
    assert one[:7] == [
        "TY  - JOUR", f"TI  - {TITLES[0]}", "AU  - Okoro, Ines", "AU  - Li, Ming", "PY  - 2021", "DA  - 2021/03/15/",
        "T2  - Port Studies",
    ]  # fmt: skip
    assert {"KW  - TDT included: dredging", "N1  - ASReview_relevant", "N1  - Good. ER - TY - JOUR"} < set(one)
    assert {"KW  - TDT excluded: dredging", "N1  - ASReview_irrelevant", f"AB  - {CHINESE}"} < set(two)
    assert [line for line in three if "suggested" not in line] == [
        "TY  - BOOK", "TI  - Silt", "PY  - 2021", "KW  - mud", "PB  - Quay Press", "N1  - ASReview_not_seen", "ER  -",
    ]  # fmt: skip
    assert [record.document.title for record in read(tmp_path / "out.ris")[0]] == [*TITLES, "Silt"]


def test_a_record_is_listed_and_found_under_its_own_outlet(project, tmp_path):
    project.files.add(write(tmp_path / "download.txt", OLDER_NEXIS))
    rows = project.library.rows(project.library.find("source:studies from:okoro"))
    assert [row.outlet for row in rows] == ["Port Studies"] * 2
