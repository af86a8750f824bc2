"""The XML that PubMed and EndNote export."""

from collections.abc import Iterator
from typing import IO, Any

import lxml.etree

from tdt_app.sources.references.rows import row_of

_PUBMED = {"title": "*/Article/ArticleTitle|*/ArticleTitle|*/Book/BookTitle", "abstract": ".//AbstractText"}
_PUBMED |= {"author": ".//Author", "outlet": ".//Journal/Title", "date": ".//PubDate", "accession": "*/PMID"}
_PUBMED |= {
    "doi": "*/ArticleIdList/ArticleId[@IdType='doi']|.//ELocationID",
    "keywords": ".//Keyword|.//DescriptorName",
}
_PUBMED |= {"volume": ".//JournalIssue/Volume", "issue": ".//JournalIssue/Issue", "pages": ".//MedlinePgn"}
_ENDNOTE = {"title": "titles/title", "abstract": "abstract", "author": "contributors/authors/author"}
_ENDNOTE |= {"outlet": "titles/secondary-title|periodical/full-title", "date": "dates/pub-dates/date"}
_ENDNOTE |= {"year": "dates/year", "accession": "accession-num", "doi": "electronic-resource-num"}
_ENDNOTE |= {"url": "urls/related-urls/url", "keywords": "keywords/keyword", "volume": "volume", "issue": "number"}
_ENDNOTE |= {"pages": "pages"}
_PATHS = {"PubmedArticle": _PUBMED, "PubmedBookArticle": _PUBMED, "record": _ENDNOTE}


def rows(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    stream.seek(0)
    for _, record in lxml.etree.iterparse(stream, tag=list(_PATHS), resolve_entities=False):
        paths = _PATHS[record.tag].items()
        yield row_of(
            (name, _text(found)) for name, each in paths for path in each.split("|") for found in record.iterfind(path)
        )
        record.clear()


def _text(element: Any) -> str:
    if element.tag == "Author":
        return ", ".join(filter(None, map(element.findtext, ("LastName", "ForeName", "CollectiveName"))))
    return " ".join((" " if element.tag == "PubDate" else "").join(element.itertext()).split())
