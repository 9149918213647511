"""Mend or refuse the slips that a model makes in a body: what it sends is never written blindly."""

import re
from typing import NamedTuple

from wikitool.edit.documents import check_closed
from wikitool.edit.shapes import LIST_FIELDS
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, Value
from wikitool.page.frontmatter import split
from wikitool.page.limits import Limits
from wikitool.page.mask import mask
from wikitool.page.model import parse, parse_text
from wikitool.page.repair import repaired
from wikitool.page.yaml_text import fields_as_written

_OPENING_FENCE = regex(r"(?i) {0,3}(`{3,}|~{3,}) *(markdown|md|ya?ml|frontmatter|text|) *\n\s*")
_FIELD_NAME = regex(r"(?m)^([\w-]+):")
_PAGE_FIELDS = {"type", "title", "created", *LIST_FIELDS, *SUMMARY_FIELDS, *DATE_FIELDS}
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


def read_body(text: str, limits: Limits, is_section: bool = False) -> Given:
    text = _LEADING_BLANKS.sub("", text.replace("\r\n", "\n"))
    text = _unfenced(text, is_section)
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


def _unfenced(text: str, is_section: bool) -> str:
    """Remove a code fence from around the frontmatter, or from around the whole page.

    A section may well open with an example in YAML, so there only a Markdown fence is removed.
    """
    opening = _OPENING_FENCE.match(text)
    if not opening:
        return text
    inside, is_markdown = text[opening.end() :], opening[2].lower() in ("markdown", "md")
    closings = list(re.finditer(rf"(?m)^ {{0,3}}{opening[1]}+ *$\n?", inside))
    if not closings or (is_section and not is_markdown):
        return text
    block = inside[: closings[0].start()]
    header, body_start = split(block)
    names = set(_FIELD_NAME.findall(block[: body_start or None].partition("\n\n")[0]))
    known = names & _PAGE_FIELDS
    if header and (known or is_markdown):
        if not inside[closings[-1].end() :].strip() and block[body_start:].strip():
            return inside[: closings[-1].start()]
        if not is_section:
            return block + inside[closings[0].end() :]
    if not is_section and ("title" in known or len(known) > 1):
        hint = "put fields between `---` lines, with no fence; put a sentence above an example"
        raise WikiError("bad-text", "the body opens with frontmatter in a code block", hint)
    return text


def _check_footnotes(body: str) -> None:
    """Of two footnotes with one label, readers are shown only one."""
    texts: dict[str, str] = {}
    for note in parse_text(body).footnotes:
        text = body[note.text_start : note.end].strip()
        if texts.setdefault(note.label.casefold(), text) != text:
            message = f"the body has two footnotes [^{note.label}]"
            raise WikiError("bad-text", message, "give each a label of its own")


def check_no_elision(new: str, old: str) -> None:
    """`[rest of the page unchanged]` would be written, and the rest of the page lost."""
    for elision in _ELISION.finditer(new):
        if elision[0] not in old:
            words = elision[0].strip()
            message = f"{words!r} would be written in place of the text that it stands for"
            hint = "send the whole text, or change a phrase with `edit`"
            raise WikiError("bad-text", message, hint)
