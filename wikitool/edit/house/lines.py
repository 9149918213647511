"""The labelled lines that a wiki's pages open or close with, such as `**Sources**: …`."""

import posixpath
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from wikitool.edit.house.draft import Draft
from wikitool.edit.house.habits import commonest, usual, usual_order
from wikitool.lazy import regex
from wikitool.page.model import Page
from wikitool.page.source_names import is_an_address
from wikitool.page.spellings import Role, means

_LABELLED = regex(
    r"((?:[-*+>] )?[*_]{0,2}([^\W\d_][^\n:：*_\[`(（.]{1,30}(?:\(\w+\))?)"
    r"[*_]{0,2}[:：](?!//)[*_]{0,2} ?)(.*)"
)
_BULLET = regex(r"[-*+] ")
RULE = "---"


class Line(NamedTuple):
    label: str  # In lower case. A rule is a line too, and is its own label.
    start: str  # All before its value.
    value: str
    is_apart: bool  # An empty line follows it.

    @property
    def text(self) -> str:
        return (self.start + self.value).rstrip()


def leading(rows: Sequence[str]) -> tuple[list[Line], int]:
    """The labelled lines that these rows start with, and how many rows they take."""
    found: list[Line] = []
    for number, row in enumerate(map(str.rstrip, rows)):
        is_apart = number + 1 == len(rows) or not rows[number + 1].strip()
        if match := _LABELLED.fullmatch(row):
            found.append(Line(match[2].strip().lower(), match[1], match[3], is_apart))
        elif row == RULE and found:
            return [*found, Line(RULE, RULE, "", True)], number + 1
        elif row:
            return found, number
    return found, len(rows)


def closing_lines(body: str) -> list[Line]:
    """Entries of a list are left out: they belong to the last section."""
    rows = body.rstrip().split("\n")[::-1]
    lines = [line for line in leading(rows)[0] if not _BULLET.match(line.start)]
    # Read backwards, each has learnt whether an empty line comes before it.
    gaps = [True, *(line.is_apart for line in lines)]
    return [line._replace(is_apart=gap) for line, gap in zip(lines, gaps, strict=False)][::-1]


class UsualLines:
    """Those that most of some pages have in one place, in their usual order."""

    def __init__(self, pages: Sequence[list[Line]]) -> None:
        orders = [tuple(dict.fromkeys(line.label for line in lines)) for lines in pages]
        self._models = {
            label: [line for lines in pages for line in lines if line.label == label]
            for label in usual_order(orders)
            if len(pages) > 1  # One page is no habit.
        }

    def filled(self, draft: Draft, given: Iterable[Line]) -> list[Line]:
        """A line that takes judgement gets no value. The `given` lines are kept."""
        own = {line.label: line for line in given}
        lines = []
        for label, models in self._models.items():
            start = commonest(model.start for model in models) or ""
            value = _value(label, [model.value for model in models], draft)
            is_apart = bool(usual([model.is_apart for model in models]))
            lines.append(
                own.get(label, Line(label, start, value, True))._replace(is_apart=is_apart)
            )
        return lines


def _value(label: str, models: list[str], draft: Draft) -> str:
    if means(label, Role.ABSTRACT):
        return draft.description
    if means(label, Role.OWN_DATE):
        return date.today().isoformat()
    if means(label, Role.PUBLISHED):
        return str(draft.record.get("published", ""))
    if usual([is_an_address(model.lstrip("<").partition(" ")[0]) for model in models]):
        # A label such as "Citation / URL" also takes the name of a file that has no address.
        file = posixpath.basename(draft.raw) if means(label, Role.LABEL) else ""
        return draft.address or ", ".join(filter(is_an_address, draft.sources)) or file
    return ", ".join(_named_like(models, draft)) if means(label, Role.LABEL) else ""


def _named_like(models: Sequence[str], draft: Draft) -> list[str]:
    """Its sources as code or as links, if that is how the others stand."""
    is_a_link = usual([model.startswith("[[") for model in models])
    is_code = usual([model.startswith("`") for model in models])
    form = "[[{}]]" if is_a_link else "`{}`" if is_code else "{}"
    names = draft.sources or filter(None, [draft.raw])
    return [name if "[" in name or is_an_address(name) else form.format(name) for name in names]


def unfilled(text: str) -> list[str]:
    """The labels in it that have no value."""
    return [row for row in text.split("\n") if (line := _LABELLED.fullmatch(row)) and not line[3]]


def written(lines: Iterable[Line]) -> str:
    return "".join(line.text + ("\n\n" if line.is_apart else "\n") for line in lines).rstrip()


def source_list(pages: Sequence[Page], draft: Draft) -> str:
    """A section that lists the draft's sources, if most of these pages have one."""
    found = [
        (f"{'#' * each.level} {each.title}", page.text[each.text_start : each.end].strip())
        for page in pages
        for each in [s for s in page.sections if means(s.title, Role.LABEL)][-1:]
    ]
    bullet = usual([mark[0] if (mark := _BULLET.match(text)) else "" for _, text in found]) or ""
    names = _named_like([text.removeprefix(bullet) for _, text in found], draft)
    if not names or len(found) < 2 or 2 * len(found) <= len(pages):
        return ""
    entries = ("\n" if bullet else "\n\n").join(bullet + name for name in names)
    return f"{commonest(heading for heading, _ in found)}\n\n{entries}"
