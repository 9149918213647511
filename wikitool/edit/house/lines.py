"""The labelled lines that a wiki's pages open or close with, such as `**Sources**: …`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from wikitool.edit.house.habits import commonest, usual
from wikitool.lazy import regex
from wikitool.page.model import Page
from wikitool.page.source_names import is_an_address
from wikitool.page.spellings import Role, means

_LABELLED = regex(
    r"((?:[-*+>] )?[*_]{0,2}([^\W\d_][^\n:：*_\[`]{1,30})[*_]{0,2}[:：](?!//)[*_]{0,2} ?)(.*)"
)
_BULLET = regex(r"[-*+] ")
_RULE = "---"


class Line(NamedTuple):
    label: str  # In lower case. A rule is a line too, and is its own label.
    start: str  # All before its value.
    value: str
    is_apart: bool  # An empty line follows it.

    @property
    def text(self) -> str:
        return (self.start + self.value).rstrip()


class Known(NamedTuple):
    """What can be said of a new page without judgement."""

    description: str
    address: str
    sources: list[str]
    raw_line: str  # The line that names a source's raw file, as the others spell theirs.


def leading(rows: Sequence[str]) -> tuple[list[Line], int]:
    """The labelled lines that these rows start with, and how many rows they take."""
    found: list[Line] = []
    for number, row in enumerate(map(str.rstrip, rows)):
        is_apart = number + 1 == len(rows) or not rows[number + 1].strip()
        if match := _LABELLED.fullmatch(row):
            found.append(Line(match[2].strip().lower(), match[1], match[3], is_apart))
        elif row == _RULE and found:
            return [*found, Line(_RULE, _RULE, "", True)], number + 1
        elif row:
            return found, number
    return found, len(rows)


def opening_lines(page: Page, start: int) -> list[Line]:
    return leading(page.text[start:].split("\n"))[0]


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
        uses = Counter(label for order in orders for label in order)
        self._models = {
            label: [line for lines in pages for line in lines if line.label == label]
            for label in dict.fromkeys([*(commonest(orders) or ()), *uses])
            if uses[label] > 1 and 2 * uses[label] > len(pages)  # One page is no habit.
        }

    def filled(self, known: Known, given: Iterable[Line] = ()) -> list[Line]:
        """A line that takes judgement gets no value. The writer's own lines are kept."""
        own = {line.label: line for line in [*leading([known.raw_line])[0], *given]}
        lines = []
        for label, models in self._models.items():
            start = commonest(model.start for model in models) or ""
            value = _value(label, [model.value for model in models], known)
            is_apart = bool(usual([model.is_apart for model in models]))
            lines.append(
                own.get(label, Line(label, start, value, True))._replace(is_apart=is_apart)
            )
        return lines


def _value(label: str, models: list[str], known: Known) -> str:
    if means(label, Role.ABSTRACT):
        return known.description
    if means(label, Role.OWN_DATE):
        return date.today().isoformat()
    if usual([is_an_address(model.partition(" ")[0]) for model in models]):
        return known.address or ", ".join(filter(is_an_address, known.sources))
    if means(label, Role.LABEL):
        return ", ".join(marked_like(models, source) for source in known.sources)
    return ""


def marked_like(models: Sequence[str], name: str) -> str:
    """A source's name as code or as a link, if that is how the others stand."""
    if "[" in name or is_an_address(name):
        return name
    if usual([model.startswith("[[") for model in models]):
        return f"[[{name}]]"
    return f"`{name}`" if usual([model.startswith("`") for model in models]) else name


def unfilled(lines: Iterable[Line]) -> list[str]:
    return [line.text for line in lines if not line.value and line.label != _RULE]


def written(lines: Iterable[Line]) -> str:
    return "".join(line.text + ("\n\n" if line.is_apart else "\n") for line in lines).rstrip()


def source_list(pages: Sequence[Page]) -> tuple[str, list[str]] | None:
    """The heading under which most of them list their sources, and their first entries."""
    found = [
        (f"{'#' * each.level} {each.title}", page.text[each.text_start : each.end].strip())
        for page in pages
        for each in [s for s in page.sections if means(s.title, Role.LABEL)][-1:]
    ]
    heading = commonest(heading for heading, _ in found)
    is_a_habit = len(found) > 1 and 2 * len(found) > len(pages)
    return (heading, [text for _, text in found]) if heading and is_a_habit else None


def listed_like(models: Sequence[str], sources: Sequence[str]) -> str:
    bullet = usual([mark[0] if (mark := _BULLET.match(model)) else "" for model in models]) or ""
    entries = [model.removeprefix(bullet) for model in models]
    return ("\n" if bullet else "\n\n").join(bullet + marked_like(entries, s) for s in sources)
