"""The paths that are exempt from the gate, and the digest that an approval is bound to."""

import hashlib
import json
from collections.abc import Iterable

from wikitool.git.trees import Change
from wikitool.layout import WORK_PREFIX, is_generated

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


def digest_of(branch: str, changes: Iterable[Change], prefix: str = "") -> str:
    """The hash that an approval is bound to. docs/gate.md has the encoding and a test vector."""
    records = []
    for path, *entries in changes:
        sides = [entry.split()[::2] if entry else ["-", "-"] for entry in entries]
        records.append(_nul_terminated(prefix + path, *sides[0], *sides[1]))
    header = _nul_terminated("wikitool-v1", branch)
    return hashlib.sha256(header + b"".join(sorted(records))).hexdigest()


def as_trailer(changes: Iterable[Change]) -> str:
    """Serialise the changes that a digest covers, to find them again after a squash merge."""
    return json.dumps(list(changes))


def from_trailer(value: str) -> list[Change]:
    """The inverse of `as_trailer`. Anyone can write a trailer, so a malformed one lists nothing."""
    try:
        changes = [Change(*row) for row in json.loads(value)]
        digest_of("", changes)  # Raises if a field has the wrong type.
    except (ValueError, TypeError, AttributeError, RecursionError):
        return []
    return changes


def is_token_of(token: str, digest: str) -> bool:
    return len(token) >= TOKEN_DIGITS and digest.startswith(token)


def _nul_terminated(*fields: str) -> bytes:
    return b"".join(field.encode(errors="surrogateescape") + b"\0" for field in fields)
