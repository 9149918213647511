"""The Mass-Update Gate, and the publish that goes through it."""

from typing import TYPE_CHECKING

from wikitool.git_publish.gate.changes import GATE_EXEMPT_PREFIXES, counted_files
from wikitool.layout import is_generated

if TYPE_CHECKING:
    from wikitool.git_publish.publication import Published, publish

PUBLIC_MODULES = """
    corrections feedback gate git_hooks history proposals publication push revert review sync
    verify wording
"""

__all__ = ["GATE_EXEMPT_PREFIXES", "Published", "counted_files", "is_generated", "publish"]


def __getattr__(name: str) -> object:
    """Import `publication` on first use, so that `status` can use this package cheaply."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from wikitool.git_publish import publication

    return getattr(publication, name)
