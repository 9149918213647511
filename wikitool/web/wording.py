"""Words for `serve` and `export`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from wikitool.result import plural
from wikitool.wording import Wording

if TYPE_CHECKING:
    from wikitool.web.export.export import Exported
    from wikitool.web.server import Listening

_LEFT_OUT = {
    "private": "private or draft",
    "template": "among the templates",
    "ignored": "ignored by git",
}


def _listening(result: Listening) -> str:
    may = "read the wiki" if result.read_only else "read the wiki, and approve changes as you"
    return f"{result.url}\nWhoever has this address can {may}. Stop with Ctrl-C."


def _exported(result: Exported) -> str:
    sources = "with their sources" if result.with_sources else "with only the quoted passages"
    verb = "would write" if result.dry_run else "wrote"
    lines = [
        f"{result.folder}: {plural(result.pages, 'page')}, {sources}",
        f"{verb} {result.written} of {plural(result.files, 'file')}"
        + (f", less {plural(result.removed, 'old one')}" if result.removed else ""),
    ]
    if total := sum(result.left_out.values()):
        reasons = [f"{count} {_LEFT_OUT[why]}" for why, count in result.left_out.items() if count]
        lines.insert(1, f"left out {plural(total, 'page')}: {', '.join(reasons)}")
    if step := _after_export(result):
        lines.append(f"next: put the folder on any static host, or try it with `{step}`")
    return "\n".join(lines)


def _after_export(result: Exported) -> str | None:
    command = ["python3", "-m", "http.server", "--bind", "127.0.0.1", "--directory", result.folder]
    return None if result.dry_run else shlex.join(command)


WORDINGS = {"Listening": Wording(_listening), "Exported": Wording(_exported, _after_export)}
