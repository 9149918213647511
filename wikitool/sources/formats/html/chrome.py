"""Find what a web page itself marks as its frame: navigation, banners, sidebars and footers."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from wikitool.lazy import regex
from wikitool.sources.formats.html.visible import HEADINGS

_ARTICLE = "article, main, [role=main], [itemprop=articleBody]"
_NAVIGATION_ROLES = {"navigation", "search", "menu", "menubar"}
_FRAME = {"header", "footer", "aside", "dialog", "noscript", "button"}
_FRAME_ROLES = {"banner", "contentinfo", "complementary", "dialog"}
_FRAME_NAME = regex(
    r"(?:^| )(?:site-|page-)?(?:footer|cookie-?(?:banner|notice|consent|bar))(?: |$)"
)
_CHROME_NAME = regex(
    r"(?:^|[ _-])(?:nav|navbar|navigation|navbox|menu|sidebar|breadcrumbs?|footer|header|toc"
    r"|share|social|related|pagination|skip|popup|newsletter|promo|ads?"
    r"|headerlink|editsection)(?:$|[ _-])"
)
_CONTENT = {*HEADINGS, "table", "tr", "td", "th", "p", "section"}
_ARTICLE_LENGTH = 500


def _length(node: LexborNode) -> int:
    return len("".join(node.text().split()))


def _prose_length(node: LexborNode) -> int:
    """The length of an element's text outside links."""
    return _length(node) - sum(map(_length, node.css("a[href]")))


def chrome_elements(body: LexborNode) -> Iterator[int]:
    """The `mem_id`s of the elements that frame the article."""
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
        may_be_chrome = node.is_element_node and node.mem_id not in essential
        if may_be_chrome and _is_marked_as_chrome(node, in_article, main is not None):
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
    attributes = node.attributes
    role = attributes.get("role")
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()
    if node.tag == "nav" or role in _NAVIGATION_ROLES:
        return True
    claims_frame = node.tag in _FRAME or role in _FRAME_ROLES or _FRAME_NAME.search(names)
    is_frame = claims_frame and not in_article
    # With no marked article, an aside may well be a part of the text.
    if is_frame and node.tag != "aside":
        return True
    if node.tag in _CONTENT or not (is_frame or _CHROME_NAME.search(names)):
        return False
    if page_has_article and not in_article:
        return True
    # A class or id is weak evidence: it counts only for a list of links, and not in a heading.
    if node.parent is not None and node.parent.tag in HEADINGS and _length(node) > len("[edit]"):
        return False
    return _prose_length(node) < 0.4 * _length(node)
