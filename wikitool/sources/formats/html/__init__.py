"""A web page: its article first, and then the rest of its visible text.

trafilatura says which blocks are the article, but its own text is not used: it writes 10² as 102,
and drops words. No visible block is lost, so a quotation from a caption or a comment still holds.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from wikitool.sources.formats.blocks import UNREAD_OBJECT, Block, aside, assemble
from wikitool.sources.formats.extracted import Extracted
from wikitool.sources.formats.html.chrome import chrome_elements
from wikitool.sources.formats.html.css import style_sheets
from wikitool.sources.formats.html.visible import Visible, visible_blocks, without_scripts

_REST_HEADING = "Outside the article"

# On less text trafilatura has nothing to go by, and on more tags it takes minutes.
_LEAST_TEXT = 1000
_MOST_TAGS = 100_000
_SHINGLE = 4


def read_page(markup: str) -> Extracted:
    document = LexborHTMLParser(markup)
    title = document.css_first("head > title") or document.css_first("h1")
    title_text = title.text() if title else None
    sheets = style_sheets(document)
    chrome = set(chrome_elements(without_scripts(document.body))) if document.body else set()
    visible = visible_blocks(document, chrome, sheets)
    if all(each.is_chrome or each.block.text == aside(UNREAD_OBJECT) for each in visible):
        return Extracted("", "html")
    chosen = _article_indexes(markup, visible)
    article = [each.block for index, each in enumerate(visible) if index in chosen]
    rest = [Block(each.block.text) for index, each in enumerate(visible) if index not in chosen]
    if not rest:
        return assemble(article, "html")._replace(title=title_text)
    result = assemble([*article, Block(aside(f"[{_REST_HEADING}]")), *rest], "html")
    # A quotation may also follow the page's own order, from the article into what comes next.
    in_page_order = assemble((each.block for each in visible if not each.is_chrome), "html").text
    article_end = len(assemble(article, "html").text)
    return result._replace(title=title_text, article_end=article_end, also=(in_page_order,))


def _article_indexes(markup: str, visible: list[Visible]) -> set[int]:
    content = {index for index, each in enumerate(visible) if not each.is_chrome}
    length = sum(len(visible[index].block.text) for index in content)
    if length < _LEAST_TEXT or markup.count("<") > _MOST_TAGS:
        return content
    # It warns of a proxy library that only its downloader would need.
    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    # trafilatura would repeat a cell for each row and column that it spans.
    markup = re.sub(r"(?i)\b(?:col|row)span\s*=", "data-span=", markup)
    picked = trafilatura.extract(markup, include_comments=False, favor_recall=True) or ""
    known = set(_shingles(picked))
    # A short block may stand in a menu too, so only whole sentences mark the article's extent.
    sure = []
    for index in sorted(content):
        shingles = list(_shingles(visible[index].block.text))
        if len(shingles) >= 3 and 2 * sum(each in known for each in shingles) > len(shingles):
            sure.append(index)
    if not sure:
        return content
    lines = {tuple(_words(line)) for line in picked.split("\n")}

    def is_picked(index: int) -> bool:
        return index in content and tuple(_words(visible[index].block.text)) in lines

    first, last = sure[0], sure[-1]
    while is_picked(first - 1):
        first -= 1
    while is_picked(last + 1):
        last += 1
    # trafilatura drops some tables, lists and short paragraphs from the middle of an article.
    inner = (index for index in content if first <= index <= last)
    chosen = {*sure, *(i for i in inner if is_picked(i) or visible[i].linked_share < 0.5)}
    # It may also stop at an advertisement, after which the same kind of paragraph goes on.
    places = Counter[str]()
    for index in sure:
        places[visible[index].place] += len(visible[index].block.text)
    usual = places.most_common(1)[0][0]
    chosen |= {index for index in content if visible[index].place == usual}
    headlines = (i for i in range(first, -1, -1) if i in content and visible[i].block.level == 1)
    return chosen | {next(headlines, first)}


def _words(text: str) -> list[str]:
    """The words of a text. In scripts without spaces each character counts as one."""
    return re.findall(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u9fff]+", text)


def _shingles(text: str) -> Iterator[tuple[str, ...]]:
    words = _words(text)
    return (tuple(words[start : start + _SHINGLE]) for start in range(len(words) - _SHINGLE + 1))
