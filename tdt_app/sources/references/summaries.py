"""PubMed's "Abstract (text)" format: a numbered citation, the title, the authors, the abstract and the PMID."""

import re
from collections.abc import Iterator
from typing import Any

from tdt_app.sources.references.rows import row_of

_END = re.compile(r"^PMID: (\d+).*$", re.MULTILINE)
_CITATION = re.compile(r"(?:\d+\. )?(.+?)\. (\d{4}(?: [A-Z][a-z]{2}(?: \d\d?)?)?)")
_APPARATUS = re.compile(
    r"Author information:|Collaborators:|(Comment|Erratum|Update) (in|on|of|for)\b|Conflict of interest statement:"
    r"|DOI: |PMCID: |\[Article in |©|Copyright "
)


def rows(text: str) -> Iterator[dict[str, Any]]:
    *pieces, rest = _END.split(text)
    for record, pmid in zip([*pieces[::2], rest], [*pieces[1::2], ""], strict=True):
        paragraphs = [" ".join(each.split()) for each in re.split(r"\n\s*\n", record)]
        paragraphs = [each for each in paragraphs if each and not _APPARATUS.match(each)]
        if len(paragraphs) < 2:
            continue
        citation, title, *others = paragraphs
        cited = _CITATION.match(citation)
        authors = re.sub(r"\(\d+\)", "", "".join(others[:1])).rstrip(".").replace(",", ";")
        fields = {"title": title, "author": authors, "abstract": "\n".join(others[1:]), "accession": pmid}
        fields |= {"outlet": cited[1], "date": cited[2]} if cited else {}
        yield row_of([*fields.items(), ("doi", citation.partition("doi: ")[2].partition(" ")[0].rstrip("."))])
