"""Write verdicts and samples to `work/audit/`, and keep out of git what must stay out of it."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from wikitool.claims.records import Line, as_file
from wikitool.layout import AUDIT_PREFIX
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan

PRIVATE_PREFIX = f"{AUDIT_PREFIX}private/"
_IGNORE_FILE = f"{AUDIT_PREFIX}.gitignore"
_UNTIL_ADOPTED = b"# `wikitool init` removes this file, and the verdicts are then published.\n*\n"
_PRIVATE = b"# Verdicts on pages and sources that git ignores.\n*\n"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def keep(wiki: WikiHandle, plan: Plan, lines: Sequence[tuple[Line, Iterable[str]]]) -> None:
    """Write the lines. Each comes with the files it quotes, and is private if git ignores one."""
    from wikitool.git.work_tree import ignored_among, ignored_paths

    held = [(line, set(files)) for line, files in lines]
    ignored = ignored_among((file for _, files in held for file in files), ignored_paths(wiki.git))
    write(plan, [line for line, files in held if not files & ignored], is_private=False)
    write(plan, [line for line, files in held if files & ignored], is_private=True)


def write(plan: Plan, lines: list[Line], *, is_private: bool) -> None:
    if not lines:
        return
    folder = PRIVATE_PREFIX if is_private else AUDIT_PREFIX
    name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.jsonl"
    plan.write(folder + name, as_file(lines))
    if is_private:
        plan.write(f"{PRIVATE_PREFIX}.gitignore", _PRIVATE)
    if plan.before.is_set_up or plan.before.settings.audit_required:
        adopt_verdicts(plan)
    elif plan.read(_IGNORE_FILE) is None:
        plan.write(_IGNORE_FILE, _UNTIL_ADOPTED)


def adopt_verdicts(plan: Plan) -> None:
    """Let git see the verdicts that were made before the wiki was set up."""
    if (plan.root / _IGNORE_FILE).is_file() and plan.read(_IGNORE_FILE) == _UNTIL_ADOPTED:
        plan.write(_IGNORE_FILE, None)
