"""Find a page's frontmatter, and read it."""

from collections import Counter
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.fields import Value
from wikitool.page.limits import Limits
from wikitool.page.outline import Problem
from wikitool.page.yaml_tree import BadYaml, Node, read_yaml

_OPENING = regex(r"\ufeff?---[ \t]*\r?\n")
_CLOSING = regex(r"\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\r?\Z)")
# A key at the margin, with the lines that continue its value.
_ENTRY = regex(r"(?m)^([\w][\w .-]*):(?=\s)(.*\n(?:(?:[ \t-].*|\r?)\n)*)")
_WIKILINK = regex(r"\[\[[^\[\]\n]+\]\]")
# Hugo's TOML, and Logseq's page properties. Their tools read them only at the very top.
_FOREIGN = regex(
    r"\ufeff?(?:\+\+\+[ \t]*\r?\n(?:.*\n)*?\+\+\+[ \t]*(?:\r?\n|\Z)"
    r"|(?:title|alias):: .*(?:\n|\Z)(?:[\w-]+:: .*(?:\n|\Z))*)"
)


class Frontmatter(NamedTuple):
    """Parsed frontmatter: absent, valid with a `tree`, or invalid with a `problem`."""

    fields: dict[str, Value]  # With a `problem`, only the entries that parse on their own.
    tree: Node | None = None
    problem: Problem | None = None


def split(text: str) -> tuple[tuple[int, int] | None, int]:
    """The span between the two fences, if there are two, and where the body starts."""
    opening = _OPENING.match(text)
    if opening and (closing := _CLOSING.search(text, opening.end() - 1)):
        return (opening.end(), closing.start() + 1), closing.end()
    return None, 1 if text.startswith("\ufeff") else 0


def foreign_header_end(text: str) -> int:
    """Where a header that is not YAML ends, or 0. It counts as body, and is never edited."""
    match = _FOREIGN.match(text)
    return match.end() if match else 0


def read_frontmatter(text: str, header: tuple[int, int] | None, limits: Limits) -> Frontmatter:
    if header is None:
        problem = Problem(1, "is not closed by a `---` line") if _OPENING.match(text) else None
        return Frontmatter({}, problem=problem)
    source = text[header[0] : header[1]]
    if len(source.encode(errors="replace")) > limits.frontmatter_bytes:
        size = f"{limits.frontmatter_bytes} bytes ([limits] frontmatter_bytes)"
        return Frontmatter({}, problem=Problem(1, f"is larger than {size}"))
    try:
        tree = read_yaml(source, limits.frontmatter_levels, header[0], first_line=2)
    except BadYaml as error:
        problem = Problem(error.line, str(error))
    else:
        if tree is None:
            return Frontmatter({})
        if isinstance(tree.value, dict):
            return Frontmatter(tree.value, tree)
        problem = Problem(tree.line, "is not a mapping of keys to values")
    return Frontmatter(_salvaged_fields(source, limits), problem=problem)


def bare_wikilinks(value: str) -> list[Value] | None:
    """The links of a value such as `[[a]], [[b]]`, which is no YAML. None if it holds more."""
    return None if _WIKILINK.sub("", value).strip(", \t\r\n") else _WIKILINK.findall(value)


def _salvaged_fields(header: str, limits: Limits) -> dict[str, Value]:
    """Parse each entry of invalid frontmatter on its own. A repeated key is left out."""
    entries = list(_ENTRY.finditer(header))
    uses = Counter(entry[1] for entry in entries)
    found: dict[str, Value] = {}
    for entry in (entry for entry in entries if uses[entry[1]] == 1):
        try:
            tree = read_yaml(entry[0], limits.frontmatter_levels)
        except BadYaml:
            if (links := bare_wikilinks(entry[2])) is not None:
                found[entry[1]] = links
        else:
            found |= tree.value if tree and isinstance(tree.value, dict) else {}
    return found
