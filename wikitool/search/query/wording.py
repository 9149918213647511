"""Words for `list`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from wikitool.page.names import stem
from wikitool.result import clipped, plural
from wikitool.wording import Wording

if TYPE_CHECKING:
    from wikitool.page.fields import Value
    from wikitool.search.query.list_pages import ListedPage, Listing

_LONGEST = 200
_MOST_OFFERED = 3


def _listing(result: Listing) -> str:
    count = plural(result.total, "page")
    if len(result.pages) < result.total:
        count = f"{len(result.pages)} of {count}; --limit 0 lists all"
    return "\n".join([*map(_line, result.pages), count])


def _line(page: ListedPage) -> str:
    title = [] if page.title == stem(page.path) else [f"({clipped(page.title, _LONGEST)})"]
    fields = [f"{name}={clipped(_plain(value), _LONGEST)}" for name, value in page.fields.items()]
    return "  ".join([page.path, *title, *fields])


def _plain(value: Value) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_plain(each)}" for key, each in value.items())
    return ", ".join(map(_plain, value)) if isinstance(value, list) else " ".join(value.split())


def _after_list(result: Listing) -> str | None:
    paths = [page.path for page in result.pages[:_MOST_OFFERED]]
    return shlex.join(["wikitool", "show", *paths]) if paths else None


WORDINGS = {"Listing": Wording(_listing, _after_list)}
