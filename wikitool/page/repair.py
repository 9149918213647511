"""Repair the frontmatter mistakes whose meaning is certain."""

import re

from wikitool.lazy import regex
from wikitool.page.frontmatter import bare_wikilinks
from wikitool.page.limits import Limits
from wikitool.page.model import Page
from wikitool.page.splice import apply_edits
from wikitool.page.yaml_text import render
from wikitool.page.yaml_tree import BadYaml, read_yaml

# A top-level field on one line: an indented line after it would continue its value.
_FIELD = regex(r"^([\w][\w .-]*:[ \t]+)(\S(?:[^\r\n]*\S)?)[ \t\r]*\n(?![ \t]+\S)", re.MULTILINE)


def repaired(page: Page) -> Page:
    """The page with valid frontmatter, or else unchanged."""
    limits = page.limits
    if not page.problem or not page.header or page.header[1] > limits.frontmatter_bytes:
        return page
    edits = []
    for match in _FIELD.finditer(page.text, *page.header):
        if not _is_valid(match[1] + match[2], limits) and (literal := _intended_yaml(match[2])):
            edits.append((*match.span(2), literal))
    result = page.with_text(apply_edits(page.text, edits))
    return page if result.problem else result


def _is_valid(line: str, limits: Limits) -> bool:
    try:
        read_yaml(line, limits.frontmatter_levels)
    except BadYaml:
        return False
    return True


def _intended_yaml(value: str) -> str | None:
    if (links := bare_wikilinks(value)) is not None:
        return render(links)
    # The meaning is unsure if ` #` may start a comment, or the first character a structure.
    if " #" not in value and value[0] not in "\"'[{|>&*!#":
        return render(value, quote='"')
    return None
