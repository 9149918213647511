"""Markdown for generated files, in which users' text stays text.

These bytes belong to the wiki's format: clones on different releases must agree on them.
"""

import posixpath
import re

from wikitool.page.facts import Facts
from wikitool.page.names import stem

_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_MARKUP = re.compile(r"[\\\[\]<`\x00-\x1f\x7f-\x9f]")
_UNSAFE_IN_PATH = re.compile(r"""[\x00-\x20"#%()<>?\[\\\]`:|]""")
_LONGEST_TEXT = 500


def escape(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + "…"
    if not _MARKUP.search(text):
        return text
    return _MARKUP.sub(
        lambda m: f"\\{m[0]}" if m[0].isprintable() else " ", _WIKILINK.sub(r"\1", text)
    )


def quote_path(path: str) -> str:
    return _UNSAFE_IN_PATH.sub(lambda match: f"%{ord(match[0]):02X}", path)


def link(label: str, path: str, folder: str) -> str:
    """A link to `path` from a file in `folder`, which is empty or ends in a slash."""
    inside = path.startswith(folder)
    relative = path[len(folder) :] if inside else posixpath.relpath(f"/{path}", f"/{folder}")
    return f"[{escape(label)}]({quote_path(relative)})"


def page_link(path: str, facts: Facts, folder: str) -> str:
    return link(facts.title or stem(path), path, folder)


def bullet(linked: str, description: str) -> str:
    return f"* {linked} - {escape(description)}\n" if description else f"* {linked}\n"
