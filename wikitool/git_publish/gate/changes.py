"""What differs between two trees, and the digest that an approval is bound to."""

import hashlib
import json
from collections.abc import Iterable

from wikitool.git.trees import Change
from wikitool.layout import WORK_PREFIX, is_generated
from wikitool.wiki.tree import Tree

GATE_EXEMPT_PREFIXES = (WORK_PREFIX,)
TOKEN_DIGITS = 24


def counted_files(paths: Iterable[str], root: str = "kb") -> list[str]:
    """Drop the paths that carry no decision: those under `work/`, and generated files.

    This goes by path alone; `root` is the first page root. The gate also counts a file at a
    generated path whenever it is not what wikitool generates.
    """
    return [
        p for p in paths if not p.startswith(GATE_EXEMPT_PREFIXES) and not is_generated(p, root)
    ]


def changes_between(old: Tree, new: Tree) -> list[Change]:
    """The files that differ. Git compares only changed folders, so the cost follows the change."""
    return new.changes_since(old.name)


def digest_of(branch: str, changes: Iterable[Change], prefix: str = "") -> str:
    """What an approval is bound to. docs/gate.md gives the encoding, with a test vector."""
    records = []
    for path, *entries in changes:
        sides = [entry.split()[::2] if entry else ["-", "-"] for entry in entries]
        records.append(_terminated(prefix + path, *sides[0], *sides[1]))
    return hashlib.sha256(
        _terminated("wikitool-v1", branch) + b"".join(sorted(records))
    ).hexdigest()


def as_trailer(changes: Iterable[Change]) -> str:
    """The list of what a digest covers, for when a squash merge has mixed it with other changes."""
    return json.dumps(list(changes))


def from_trailer(value: str) -> list[Change]:
    """The inverse of `as_trailer`. Anyone can write a trailer, so a malformed one lists nothing."""
    try:
        changes = [Change(*row) for row in json.loads(value)]
        digest_of("", changes)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return []
    return changes


def is_token_of(token: str, digest: str) -> bool:
    return len(token) >= TOKEN_DIGITS and digest.startswith(token)


def _terminated(*fields: str) -> bytes:
    return b"".join(field.encode(errors="surrogateescape") + b"\0" for field in fields)
