"""Importing a file of rules registers them; findings are listed in this order."""

from wikitool.lint.rules import integrity, links, sources, upkeep

__all__ = ["integrity", "links", "sources", "upkeep"]
