"""Find a page's frontmatter, and read it."""

from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.limits import Limits
from wikitool.page.outline import Problem
from wikitool.page.yaml_tree import BadYaml, Node, read_yaml

_OPENING = regex(r"\ufeff?---[ \t]*\r?\n")
_CLOSING = regex(r"\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\r?\Z)")
# Where pages have no frontmatter, a source's record stands in a comment, which no reader sees.
COMMENT_OPENING, COMMENT_CLOSING = "<!-- wikitool record", "-->"
_COMMENT_OPENING = regex(rf"\ufeff?{COMMENT_OPENING}[ \t]*\r?\n")
_COMMENT_CLOSING = regex(rf"\n{COMMENT_CLOSING}[ \t]*(?:\r?\n|\r?\Z)")
# Hugo's TOML, and Logseq's page properties. Their tools read them only at the very top.
_FOREIGN = regex(
    r"\ufeff?(?:\+\+\+[ \t]*\r?\n(?:.*\n)*?\+\+\+[ \t]*(?:\r?\n|\Z)"
    r"|(?:title|alias):: .*(?:\n|\Z)(?:[\w-]+:: .*(?:\n|\Z))*)"
)


class Frontmatter(NamedTuple):
    """It is absent, valid with a `tree`, or invalid with a `problem`."""

    tree: Node | None = None
    problem: Problem | None = None


def split(text: str) -> tuple[tuple[int, int] | None, int]:
    """The span between the two fences, if there are two, and where the body starts."""
    for opens, closes in ((_OPENING, _CLOSING), (_COMMENT_OPENING, _COMMENT_CLOSING)):
        opening = opens.match(text)
        closing = opening and closes.search(text, opening.end() - 1)
        if opening and closing:
            return (opening.end(), closing.start() + 1), closing.end()
    return None, 1 if text.startswith("\ufeff") else 0


def foreign_header_end(text: str) -> int:
    """Where a header that is not YAML ends, or 0. It counts as body, and is never edited."""
    match = _FOREIGN.match(text)
    return match.end() if match else 0


def read_frontmatter(text: str, header: tuple[int, int] | None, limits: Limits) -> Frontmatter:
    if header is None:
        if _OPENING.match(text):
            return Frontmatter(problem=Problem(1, "is not closed by a `---` line"))
        if _COMMENT_OPENING.match(text):
            return Frontmatter(problem=Problem(1, f"is not closed by a `{COMMENT_CLOSING}` line"))
        return Frontmatter()
    source = text[header[0] : header[1]]
    if len(source.encode(errors="replace")) > limits.frontmatter_bytes:
        size = f"{limits.frontmatter_bytes} bytes ([limits] frontmatter_bytes)"
        return Frontmatter(problem=Problem(1, f"is larger than {size}"))
    try:
        tree = read_yaml(source, limits.frontmatter_levels, header[0], first_line=2)
    except BadYaml as error:
        return Frontmatter(problem=Problem(error.line, str(error)))
    if tree and not isinstance(tree.value, dict):
        return Frontmatter(problem=Problem(tree.line, "is not a mapping of keys to values"))
    return Frontmatter(tree)
