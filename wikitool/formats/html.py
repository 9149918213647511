"""The text of a web page without its navigation.

Extractors that pick "the article" by score drop short paragraphs, lists and tables without a word,
and a true quotation from one would then be refused. This one only removes what is marked as chrome.
"""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wikitool.formats.extracted import Extracted, off_baseline, paragraphs

_NEVER_TEXT = {"script", "style", "template", "svg", "iframe", "select", "annotation", "rt", "rp"}
_ARTICLE = "article, main, [role=main], [itemprop=articleBody]"
_NAVIGATION_ROLES = {"navigation", "search", "menu", "menubar"}
_FRAME = {"header", "footer", "aside", "dialog", "noscript", "button"}
_FRAME_ROLES = {"banner", "contentinfo", "complementary", "dialog"}
_FRAME_NAME = re.compile(
    r"(?:^| )(?:site-|page-)?(?:footer|cookie-?(?:banner|notice|consent|bar))(?: |$)"
)
_CHROME_NAME = re.compile(
    r"(?:^|[ _-])(?:nav|navbar|navigation|navbox|menu|sidebar|breadcrumbs?|footer|header|toc"
    r"|share|social|related|pagination|skip|popup|newsletter|promo|ads?"
    r"|headerlink|editsection)(?:$|[ _-])"
)
_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "caption"),
    *("center", "dd", "details", "div", "dl", "dt", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul"),
}
_CONTENT = {*_HEADINGS, "table", "tr", "td", "th", "p", "section"}
_ARTICLE_LENGTH = 500


def read_html(markup: str, *, keep_chrome: bool = False) -> Extracted:
    document = LexborHTMLParser(markup)
    title = document.css_first("head > title") or document.css_first("h1")
    title_text = title.text() if title else None
    body = document.body
    if body is None:
        return Extracted("", "html", title_text)
    body.strip_tags(list(_NEVER_TEXT))
    chrome = set() if keep_chrome else set(_chrome(body))
    return Extracted(_render(body, chrome), "html", title_text)


def _length(node: LexborNode) -> int:
    return len("".join(node.text().split()))


def _prose_length(node: LexborNode) -> int:
    """How much of an element's text is outside links."""
    return _length(node) - sum(map(_length, node.css("a[href]")))


def _chrome(body: LexborNode) -> Iterator[int]:
    """The ids of the elements that frame the article."""
    articles = body.css(_ARTICLE)
    article_ids = {node.mem_id for node in articles}
    page_prose = _prose_length(body)
    main = max(articles, key=_length, default=None)
    # Teasers are often marked as articles where the text itself is not.
    if main is not None and page_prose > _ARTICLE_LENGTH + 4 * _length(main):
        main = None
    headline = body.css_first("h1") if main is None or not main.css_first("h1") else None
    essential = {*_lineage(main), *_lineage(headline)}
    pending = [(node, False) for node in body.iter()]
    while pending:
        node, in_article = pending.pop()
        in_article = in_article or node.mem_id in article_ids
        if node.mem_id not in essential and _is_marked_as_chrome(
            node, in_article, main is not None
        ):
            # An unclosed tag can wrap the whole text.
            prose = _prose_length(node)
            is_all = 0 < prose == page_prose and node.tag != "noscript"
            if not is_all and prose <= max(_ARTICLE_LENGTH, page_prose / 2):
                yield node.mem_id
                continue
        pending += [(child, in_article) for child in node.iter()]


def _lineage(node: LexborNode | None) -> Iterator[int]:
    while node is not None:
        yield node.mem_id
        node = node.parent


def _is_marked_as_chrome(node: LexborNode, in_article: bool, page_has_article: bool) -> bool:
    if not node.is_element_node:
        return False
    attributes = node.attributes
    role = attributes.get("role")
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()
    if node.tag == "nav" or role in _NAVIGATION_ROLES:
        return True
    is_frame = not in_article and (
        node.tag in _FRAME or role in _FRAME_ROLES or _FRAME_NAME.search(names)
    )
    # With no marked article, an aside may well be a part of the text.
    if is_frame and node.tag != "aside":
        return True
    if node.tag in _CONTENT or not (is_frame or _CHROME_NAME.search(names)):
        return False
    if page_has_article and not in_article:
        return True
    # A name is weak evidence, so only a list of links goes, and never a heading's own link.
    if node.parent is not None and node.parent.tag in _HEADINGS and _length(node) > len("[edit]"):
        return False
    return _prose_length(node) < 0.4 * _length(node)


def _render(body: LexborNode, chrome: set[int]) -> str:
    """Walk the tree with a stack, since pages can nest deeper than Python can recurse."""
    blocks: list[str] = []
    pieces: list[str] = []

    def end_block() -> None:
        lines = (re.sub(" +", " ", line).strip() for line in "".join(pieces).split("\n"))
        block = re.sub(r"\n{3,}", "\n\n", "\n".join(lines))
        if block.strip("#| \n"):
            blocks.append(block.strip("| "))
        pieces.clear()

    # None ends a block; the flag says that the node is in a heading or row, which is one line.
    pending: list[tuple[LexborNode | str | None, bool]] = [(None, False), (body, False)]
    while pending:
        node, in_line = pending.pop()
        if node is None:
            end_block()
        elif isinstance(node, str):
            pieces.append(node)
        elif node.is_text_node:
            pieces.append(re.sub(r"[\t\n\r\f]", " ", node.text_content or ""))
        elif not node.is_element_node or node.mem_id in chrome:
            continue
        elif node.tag == "br":
            pieces.append(" " if in_line else "\n")
        elif node.tag in ("sup", "sub"):
            pieces.append(off_baseline(node.text().replace("\n", " "), raised=node.tag == "sup"))
        elif node.tag == "pre" and not in_line:
            end_block()
            for line_break in node.css("br"):
                line_break.replace_with("\n")
            blocks.append(node.text())
        else:
            if node.tag in _BLOCKS and in_line:
                pieces.append(" | " if node.tag in ("td", "th") else " ")
                pending.append((" ", in_line))
            elif node.tag in _BLOCKS:
                end_block()
                pieces.append(_HEADINGS.get(node.tag, ""))
                pending.append((None, in_line))
                in_line = node.tag in _HEADINGS or _is_data_row(node)
            pending += [(child, in_line) for child in reversed(list(node.iter(include_text=True)))]
    return paragraphs(blocks)


def _is_data_row(node: LexborNode) -> bool:
    """Old pages lay out whole articles in a table, and those keep their paragraphs."""
    return node.tag == "tr" and node.css_first("table, pre, h1, h2, p + p, br + br") is None
