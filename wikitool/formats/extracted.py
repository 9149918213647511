"""What a reader gives back, or raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from wikitool.errors import WikiError


class Extracted(NamedTuple):
    """Blank lines separate paragraphs. Form feeds separate a PDF's pages, and nothing else."""

    text: str
    kind: str
    title: str | None = None
    encoding: str | None = None


class Unreadable(WikiError):
    """A source gives no text; `code` says why."""


def damaged(cause: str) -> Unreadable:
    return Unreadable("damaged", f"damaged file: {cause}", "download or export it again")


def encrypted() -> Unreadable:
    return Unreadable(
        "encrypted", "the file is encrypted", "save a copy without a password, and ingest that"
    )


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Parsers raise all manner of exceptions on bad bytes, and each means a damaged file."""
    try:
        yield
    except (Unreadable, ImportError):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        raise damaged(f"not a readable {what} ({detail})") from error


def paragraphs(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, (block.strip() for block in blocks)))


def table_row(cells: Iterable[str]) -> str:
    return " | ".join(" ".join(cell.split()) for cell in cells).rstrip(" |")


_FIGURES = "0123456789+-−"
_RAISED = str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋")


def off_baseline(text: str, *, raised: bool) -> str:
    """Write raised or lowered figures as such, so that 10² does not become 102."""
    if text.strip(_FIGURES + " .,"):
        return text
    return text.translate(_RAISED if raised else _LOWERED)
