"""The Mass-Update Gate, and the publish that goes through it."""

from wikitool.git_publish.changes import GATE_EXEMPT_PREFIXES, counted_files
from wikitool.git_publish.publishing import Published, publish
from wikitool.layout import is_generated

__all__ = ["GATE_EXEMPT_PREFIXES", "Published", "counted_files", "is_generated", "publish"]
