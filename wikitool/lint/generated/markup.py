"""Markdown for generated files, with users' text escaped.

These bytes belong to the wiki's format: clones on different releases must agree on them.
"""

import posixpath

from wikitool.lazy import regex
from wikitool.page.names import quote_path, stem

_WIKILINK = regex(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_MARKUP = regex(r"[\\\[\]<`\x00-\x1f\x7f-\x9f]")
_LONGEST_TEXT = 500


def escape(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + "…"
    if not _MARKUP.search(text):
        return text
    text = _WIKILINK.sub(r"\1", text)
    return _MARKUP.sub(lambda match: f"\\{match[0]}" if match[0].isprintable() else " ", text)


def link(label: str, path: str, folder: str) -> str:
    """A link to `path` from a file in `folder`, which is empty or ends in a slash."""
    inside = path.startswith(folder)
    relative = path[len(folder) :] if inside else posixpath.relpath(f"/{path}", f"/{folder}")
    return f"[{escape(label)}]({quote_path(relative)})"


def page_link(path: str, title: str, folder: str) -> str:
    return link(title or stem(path), path, folder)


def bullet(linked: str, description: str) -> str:
    return f"* {linked}{bullet_ending(description)}"


def bullet_ending(description: str) -> str:
    return f" - {escape(description)}\n" if description else "\n"
