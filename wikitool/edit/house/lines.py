"""The labelled lines that a wiki's pages open or close with, such as `**Sources**: …`."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from wikitool.edit.house.draft import Draft
from wikitool.edit.house.habits import now_like
from wikitool.edit.house.majority import commonest, mostly, usual, usual_order
from wikitool.lazy import regex
from wikitool.page.model import Page
from wikitool.page.secrets import redact
from wikitool.page.source_names import ADDRESS, is_an_address
from wikitool.page.spellings import Role, means
from wikitool.result import clipped

_LABELLED = regex(
    r"((?:[-*+>] )?[*_]{0,2}([^\W\d_][^\n:：*_\[`(（.]{1,30}(?:\(\w+\))?)"
    r"[*_]{0,2}[:：](?!//)[*_]{0,2} ?)(.*)"
)
_EMPHASISED = regex(r"([*_]{1,2})[^*_\s][^*_]*[:：][^*_]+\1")  # As a whole: *Updated: 2026-05-01*
BULLET = regex(r"[-*+] |1\. ")
_DATE = regex(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+Z?)?")
_LINES_AT_THE_TOP = 8
_LONGEST_EXAMPLE = 140
RULE = "---"


class Line(NamedTuple):
    label: str  # In lower case. A rule is a line too, and is its own label.
    start: str  # All before its value.
    value: str
    is_apart: bool  # An empty line follows it.
    end: str = ""  # What closes its emphasis, and the two spaces that break a line.

    @property
    def text(self) -> str:
        return (self.start + self.value).rstrip() + self.end


def read_line(row: str, is_apart: bool = True) -> Line | None:
    """Split a row into its label and its value; None if it has no label."""
    if not (match := _LABELLED.fullmatch(row.rstrip())):
        return None
    emphasis = _EMPHASISED.fullmatch(match[0])
    closer = emphasis[1] if emphasis else ""
    end = closer + "  " * row.rstrip("\r").endswith("  ")
    return Line(match[2].strip().lower(), match[1], match[3].removesuffix(closer), is_apart, end)


def leading(rows: Sequence[str]) -> tuple[list[Line], int]:
    """The labelled lines that these rows start with, and how many rows they take."""
    found: list[Line] = []
    for number, row in enumerate(rows):
        is_apart = number + 1 == len(rows) or not rows[number + 1].strip()
        if line := read_line(row, is_apart):
            found.append(line)
        elif row.rstrip() == RULE and found:
            return [*found, Line(RULE, RULE, "", True)], number + 1
        elif row.strip():
            return found, number
    return found, len(rows)


def heading_of(page: Page) -> str:
    """The title that a page opens with, if it does."""
    first = page.sections[0] if page.sections else None
    opens = first and first.level == 1 and not page.text[page.body_start : first.start].strip()
    return first.title if first and opens else ""


def title_of(page: Page) -> str:
    return page.text_of("title") or heading_of(page)


def rows_below_title(page: Page) -> list[str]:
    start = page.sections[0].text_start if heading_of(page) else page.body_start
    return page.text[start:].split("\n")


def opening_lines(page: Page) -> list[Line]:
    return leading(rows_below_title(page))[0]


def closing_lines(body: str) -> list[Line]:
    """The labelled lines that end a body. List items are left out: they are the last section's."""
    rows = body.rstrip().split("\n")[::-1]
    lines = [line for line in leading(rows)[0] if not BULLET.match(line.start)]
    # The rows were read backwards, so each `is_apart` belongs to the line above.
    gaps = [True, *(line.is_apart for line in lines)]
    return [line._replace(is_apart=gap) for line, gap in zip(lines, gaps, strict=False)][::-1]


class UsualLines:
    """The labelled lines that most of some pages have in one place, in their usual order."""

    def __init__(self, pages: dict[str, list[Line]]) -> None:
        orders = [tuple(dict.fromkeys(line.label for line in lines)) for lines in pages.values()]
        self.models = {
            label: {path: line for path in pages for line in pages[path] if line.label == label}
            for label in usual_order(orders)
            if len(pages) > 1  # One page is no habit.
        }

    def filled(
        self, draft: Draft, given: Iterable[Line], named_like: Callable[[dict[str, str]], str]
    ) -> list[Line]:
        """The lines for a new page: those `given`, and the rest, blank if they take judgement.

        `named_like` names the draft's sources in the form of the other pages' values.
        """
        own = {line.label: line for line in given}
        lines = []
        for label, models in self.models.items():
            start = commonest(model.start for model in models.values()) or ""
            values = {path: model.value for path, model in models.items()}
            is_of_sources = means(label, Role.LABEL, Role.ADDRESS)
            value = (
                named_like(values) if is_of_sources else _value(label, [*values.values()], draft)
            )
            is_apart = mostly(model.is_apart for model in models.values())
            end = usual([model.end for model in models.values()]) or ""
            line = own.get(label) or Line(label, start, value, True)
            is_alike = line.start == start
            lines.append(line._replace(is_apart=is_apart, end=end if is_alike else line.end))
        return lines

    def example(self, label: str) -> str:
        return next((line.text.rstrip() for line in self.models[label].values() if line.value), "")


def _value(label: str, models: list[str], draft: Draft) -> str:
    if means(label, Role.ABSTRACT):
        return draft.description
    if mostly(is_an_address(model) and " " not in model for model in models):
        return draft.address
    if not mostly(map(_DATE.fullmatch, models)):
        return ""
    if means(label, Role.OWN_DATE):
        return now_like(models[0])
    return str(draft.record.get("published", "")) if means(label, Role.PUBLISHED) else ""


def stated_address(text: str) -> str:
    """The URL that a document gives for itself in a line at its top, as `Source: https://…`."""
    rows = text.split("\n", _LINES_AT_THE_TOP)[:_LINES_AT_THE_TOP]
    for line in filter(None, map(read_line, rows)):
        address = ADDRESS.search(line.value)
        if address and means(line.label, Role.ADDRESS, Role.FIELD, Role.LABEL):
            return address[0].rstrip(".,;")
    return ""


def separator_in(models: dict[str, str]) -> str:
    return "; " if any("; " in model for model in models.values()) else ", "


def example(text: str) -> str:
    """A line of another page, as a note shows it."""
    return f"«{clipped(redact(text), _LONGEST_EXAMPLE)}»"


def written(lines: Iterable[Line]) -> str:
    return "".join(line.text + ("\n\n" if line.is_apart else "\n") for line in lines).rstrip()
