"""All of a page's articles arrive, whole, and nothing else does."""

import pytest
from source_support import read, write

SENTENCES = [
    f"Ferry number {n} left the harbour of Veldmark late, since dredgers still blocked the channel." for n in range(50)
]
ADVERT = '<div class="ad-slot"><a href="/boots">Buy boots now</a></div>'
ASIDES = (
    '<div class="author-bio"><p>Ines Okoro has written about ships and the people who sail in them for over twenty '
    'years.</p></div><div id="comments"><article><h3>Ann</h3><p>I took that boat every day for a decade, and not once '
    "did it leave on time or arrive so.</p></article></div>"
)


def paragraphs(start, stop):
    return "".join(f"<p>{sentence}</p>" for sentence in SENTENCES[start:stop])


def documents(tmp_path, body):
    html = f'<html><title>Harbour news</title><body><nav><a href="/">Home</a></nav>{body}{ASIDES}'
    return [record.document for record in read(write(tmp_path / "a.html", html))[0]]


@pytest.mark.parametrize(
    "layout",
    [
        "<article><h1>Harbour news</h1>{}</article>{}<article>{}</article>",
        '<h1>Harbour news</h1><div class="article-body">{}</div>{}<div class="article-body">{}</div>',
        '<article><h1>Harbour news</h1><div class="article-body">{}</div>{}<div class="rest">{}</div></article>',
    ],
)
def test_an_article_that_an_advert_splits_is_whole(tmp_path, layout):
    (document,) = documents(tmp_path, layout.format(paragraphs(0, 3), ADVERT, paragraphs(3, 6)))
    assert document.text.splitlines() == SENTENCES[:6]


@pytest.mark.parametrize("layout", ["<li><article>{}</article></li>", '<div class="post">{}</div>'])
def test_a_page_of_articles_gives_a_document_each(tmp_path, layout):
    posts = (
        layout.format(f'<h2><a href="https://news.example/{n}">Report {n}</a></h2>{paragraphs(n, n + 1)}')
        for n in range(50)
    )
    found = documents(tmp_path, f"<h1>Harbour news</h1><ul>{''.join(posts)}</ul>")
    expected = [(f"Report {n}", text, f"https://news.example/{n}") for n, text in enumerate(SENTENCES)]
    assert ([(d.title, d.text, d.url) for d in found], len({d.id for d in found})) == (expected, 50)


def test_teasers_beside_an_article_are_not_articles(tmp_path):
    teasers = "".join(
        f'<article><h3><a href="/{n}">Report {n}</a></h3>{paragraphs(n, n + 1)}</article>' for n in range(9, 20)
    )
    (document,) = documents(
        tmp_path, f"<article><h1>Harbour news</h1>{paragraphs(0, 4)}</article>{ADVERT}<div>{teasers}</div>"
    )
    assert document.text.splitlines()[:4] == SENTENCES[:4]
