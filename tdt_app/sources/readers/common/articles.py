"""What the extraction of a page's main article misses: its other articles, and the rest of one that is in pieces."""

import re
from collections import Counter, defaultdict
from statistics import median

from lxml.html import HtmlElement

_PROSE_BYTES = 80  # in UTF-8, so that a Chinese character counts for three letters
_HEADINGS = ("h1", "h2", "h3", "h4")
_ASIDE_TAGS = ("aside", "nav", "footer", "figure", "template", "noscript")
_ASIDE = re.compile(
    r"comment|related|recommend|sidebar|footer|author|byline|\bbio|promo|newsletter|subscri|teaser|cookie|consent"
    r"|caption|disclaim|copyright|share|social|modal|paywall|widget|sponsor|advert|(?<![a-z])ads?(?![a-z])",
    re.IGNORECASE,
)
_ADVERT = re.compile(r"advert|sponsor|banner|promo|dfp|(?<![a-z])ads?(?![a-z])|adsby|adslot|guanggao", re.IGNORECASE)
_POST = re.compile(r"(^|[\s_-])(post|h?entry|article|story|item|news)($|[\s_-])", re.IGNORECASE)
_OPENING = 20  # characters by which a paragraph is found in the extracted text


def separate_articles(page: HtmlElement) -> list[HtmlElement]:
    """The articles of a page that is a run of them, each with a heading. Teasers beside a main article are none."""
    alike: defaultdict[tuple[str, ...], dict[HtmlElement, HtmlElement]] = defaultdict(dict)
    for heading in page.iter(*_HEADINGS):
        level = heading.tag
        for block in filter(_is_post, heading.iterancestors()):
            if heading_of(block) is heading:
                alike[(*_look(block), level)][block] = heading
    groups = [group for group in alike.values() if len({_text(heading) for heading in group.values()}) > 1]
    if not groups:
        return []
    prose: Counter[HtmlElement] = Counter()
    for paragraph in _prose(page):
        for block in paragraph.iterancestors():
            prose[block] += len(_text(paragraph))
    for group in sorted(groups, key=lambda group: -sum(prose[block] for block in group)):
        sizes = [prose[block] for block in group if prose[block]]
        outer = set(next(iter(group)).iterancestors())
        is_nested = any(above in group for block in group for above in block.iterancestors())
        is_part = any(above.tag == "article" for above in outer)
        if (
            len(sizes) > 1
            and not is_nested
            and not is_part
            and prose[page] - sum(sizes) < max(median(sizes), sum(sizes) / 20)
        ):
            return list(group)
    return []


def heading_of(block: HtmlElement) -> HtmlElement | None:
    return next(block.iter(*_HEADINGS), None)


def made_whole(page: HtmlElement, text: str) -> str:
    """An article's extracted text, with the paragraphs that were cut off from it by adverts and the like."""
    found, paragraphs = set(map(_opening, text.splitlines())), _prose(page)
    places = [at for at, paragraph in enumerate(paragraphs) if _opening(_text(paragraph)) in found]
    if not places:
        return text
    before = _continuation(paragraphs[places[0]], paragraphs[: places[0]][::-1], is_after=False)
    after = _continuation(paragraphs[places[-1]], paragraphs[places[-1] + 1 :], is_after=True)
    whole = "".join(text.split())
    before, after = ([block for block in blocks if _opening(block) not in whole] for blocks in (before, after))
    return "\n".join([*reversed(before), text, *after])


def _continuation(edge: HtmlElement, beyond: list[HtmlElement], is_after: bool) -> list[str]:
    """The texts of the blocks that go on from the paragraph at the `edge`, until one does not."""
    blocks: set[HtmlElement] = set()
    texts = []
    for paragraph in beyond:
        block = paragraph.getparent()
        if block is edge.getparent() or block in blocks:
            continue
        if not _goes_on(edge, paragraph, is_after):
            break
        lines = [
            line
            for child in block
            if child.tag in ("p", "h2", "h3") and not _is_aside(child) and (line := _text(child))
        ]
        blocks.add(block)
        texts.append("\n".join(lines))
        edge = paragraph
    return texts


def _goes_on(edge: HtmlElement, paragraph: HtmlElement, is_after: bool) -> bool:
    ours, theirs = ([*reversed(list(each.iterancestors())), each] for each in (edge, paragraph))
    fork = next(depth for depth, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] is not pair[1])
    branch = theirs[fork]
    if (
        branch is paragraph
        or (ours[fork] is edge)
        or (is_after and branch.xpath(".//h1 | .//*[self::h2 or self::h3][a]"))
    ):
        return False
    looks = [_look(each.getparent()) for each in (edge, paragraph)]
    is_alike = looks[0] == looks[1] and (bool(looks[0][1]) or looks[0][0] == "article")
    if is_alike and branch.tag != "article":
        return True
    between = []
    for sibling in ours[fork].itersiblings(preceding=not is_after):
        if sibling is branch:
            break
        between.append(sibling)
    is_cut = any(each.tag in ("aside", "ins", "iframe") or _ADVERT.search(_names(each)) for each in between)
    return is_after and (is_cut or is_alike) and heading_of(branch) is None


def _prose(page: HtmlElement) -> list[HtmlElement]:
    """The paragraphs of running text, outside menus, comments and the like."""
    sizes = {
        paragraph: size for paragraph in page.iter("p") if (size := len(_text(paragraph).encode())) >= _PROSE_BYTES
    }
    sizes = {p: size for p, size in sizes.items() if sum(len(_text(link).encode()) for link in p.iter("a")) < size / 2}
    # Sites put such names as "has-sidebar" on what wraps the whole page, or its headline.
    wrappers = {above for headline in page.iter("h1") for above in headline.iterancestors()}
    asides: dict[HtmlElement, bool] = dict.fromkeys([*wrappers, page, *page.iter("body")], False)

    def is_aside(element: HtmlElement) -> bool:
        if element not in asides:
            asides[element] = _is_aside(element)
        return asides[element]

    return [paragraph for paragraph in sizes if not any(map(is_aside, (paragraph, *paragraph.iterancestors())))]


def _is_aside(element: HtmlElement) -> bool:
    names = re.sub(r"\b(author|category|tag)-\S+", "", _names(element)) if element.tag == "article" else _names(element)
    return element.tag in _ASIDE_TAGS or _ASIDE.search(names) is not None


def _is_post(element: HtmlElement) -> bool:
    return element.tag == "article" or _POST.search(element.get("class", "")) is not None


def _look(element: HtmlElement) -> tuple[str, str]:
    """Its tag and first class, less any number: what the blocks made by one template share."""
    return element.tag, re.sub(r"\d+", "", next(iter(element.get("class", "").split()), ""))


def _opening(text: str) -> str:
    return "".join(text[: 2 * _OPENING].split())[:_OPENING]


def _names(element: HtmlElement) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}"


def _text(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())
