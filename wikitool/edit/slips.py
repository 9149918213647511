"""Mend or refuse the slips that a model makes in a body: what it sends is never written blindly."""

import re
from typing import NamedTuple

from wikitool.edit.documents import check_closed
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.fields import Value
from wikitool.page.limits import Limits
from wikitool.page.masking import mask
from wikitool.page.model import parse, parse_text
from wikitool.page.repair import repaired
from wikitool.page.sections import find_sections
from wikitool.page.yaml_text import fields_as_written

_FENCED_PAGE = regex(r"(`{3,})(?:markdown|md)\n(---\n.*)\n\1\s*", re.DOTALL)
_OPENS_WITH_A_FIELD = regex(r"---[ \t]*\n[\w-]+:\s")
_LEADING_BLANKS = regex(r"\A\ufeff?(?:[ \t]*\n)*")
_ELISION = regex(
    r"^[ \t]*(?:[\[(<.…（【][^\w\n]{0,10})"
    r"(?:(?:the |keep )?(?:rest|remainder|remaining|existing|previous|other)"
    r"\b[^\n\[\]]{0,50}\b(?:unchanged|the same|as before|as is|omitted|here)"
    r"|(?:existing|previous|rest of(?: the)?) (?:content|text|page|sections?)(?= ?(?:\.\.\.|…))"
    r"|(?:der )?(?:rest|übrige)[^\n\[\]]{0,50}\b(?:unverändert|wie bisher|wie zuvor)"
    r"|(?:其余|其他|以下)\w{0,10}(?:不变|省略))[^\w\n]*$",
    re.IGNORECASE | re.MULTILINE,
)


class Given(NamedTuple):
    """A body without the frontmatter that it came with."""

    body: str
    fields: dict[str, Value]


def read_body(text: str, limits: Limits) -> Given:
    text = _LEADING_BLANKS.sub("", text.replace("\r\n", "\n"))
    if fenced := _FENCED_PAGE.fullmatch(text):
        text = fenced[2]
    if "\n" not in text.strip() and "\\n\\n" in mask(text):
        hint = "use real line breaks: in YAML, a `|` block or double quotes"
        raise WikiError("bad-text", "the body holds `\\n` as two characters", hint)
    page = repaired(parse(text, limits))
    if page.problem and page.header and _OPENS_WITH_A_FIELD.match(text):
        message = f"line {page.problem.line} of the body: frontmatter: {page.problem.message}"
        raise WikiError("invalid-frontmatter", message, "leave it out, and use `set` for fields")
    given = Given(page.body, fields_as_written(page.tree)) if page.tree else Given(text, {})
    check_closed("the body", given.body)
    _check_footnotes(given.body)
    return given._replace(body=given.body.strip("\n"))


def _check_footnotes(body: str) -> None:
    """Of two footnotes with one label, readers are shown only one."""
    texts: dict[str, str] = {}
    for note in parse_text(body).footnotes:
        text = body[note.text_start : note.end].strip()
        if texts.setdefault(note.label.casefold(), text) != text:
            message = f"the body has two footnotes [^{note.label}]"
            raise WikiError("bad-text", message, "give each a label of its own")


def without_heading(body: str, title: str) -> str:
    """Drop the heading that a body opens with, if it is the one that the body will stand under."""
    for first in find_sections(parse_text(body).sections[:1], title):
        if not body[: first.start].strip():
            return body[first.text_start :].lstrip("\n")
    return body


def check_no_elision(new: str, old: str) -> None:
    """`[rest of the page unchanged]` would be written, and the rest of the page lost."""
    for elision in _ELISION.finditer(new):
        if elision[0] not in old:
            message = (
                f"{elision[0].strip()!r} would be written in place of the text that it stands for"
            )
            raise WikiError(
                "bad-text", message, "send the whole text, or change a phrase with `edit`"
            )
