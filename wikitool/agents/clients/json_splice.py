"""Rewrite JSON text to hold a new value, keeping the bytes of everything that did not change.

Some clients allow comments and trailing commas in their settings, and those are kept too.
"""

import json
import re
from typing import Any, NamedTuple

_COMMENT = r"//[^\r\n]*|/\*(?:[^*]|\*(?!/))*\*/"
_STRING = r'"(?:[^"\\]|\\.)*"?'
# An unclosed comment is matched too, or each `/*` after it would search to the end again.
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|({_COMMENT})|/\*.*", re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=[ \t\r\n]*[]}}])", re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n]*")
_COMMENTS_TO_LINE_END = re.compile(rf"(?:(?:[ \t]*(?:{_COMMENT}))++[ \t]*(?=[\r\n]))?")
_DECODER = json.JSONDecoder()


def without_comments(text: str) -> str:
    """Replace the comments with spaces, so that every offset and line number stays."""
    return _STRING_OR_COMMENT.sub(_blanked, text)


def as_plain_json(text: str) -> str:
    """Like `without_comments`, for trailing commas too."""
    return _STRING_OR_TRAILING_COMMA.sub(_blanked, without_comments(text))


def comments_in(text: str) -> list[str]:
    return [match[1] for match in _STRING_OR_COMMENT.finditer(text) if match[1]]


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[1]) if match[1] else match[0]


def splice(text: str, value: Any) -> str:
    """Rewrite `text` to hold `value`. What is added follows the text's indent and line ends.

    `text` must be valid JSON, but for comments and trailing commas. A comment stays with the member
    that it follows on its line, or else with the next one. It goes if that member does.
    """
    splicer = _Splicer(text)
    start = splicer.skip_space(0)
    _, end = splicer.decode(start)
    return text[:start] + splicer.rewrite(start, value, splicer.newline) + text[end:]


class _Member(NamedTuple):
    """An object's or array's member: `lead`, `label`, value, `before_comma`, comma and `tail`."""

    key: str | None
    value: Any
    value_start: int
    lead: str
    label: str
    before_comma: str
    has_comma: bool
    tail: str  # The comments that end its line.


class _Splicer:
    """A `margin` is the line end and indent before a value, or empty within a single line."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._uncommented = without_comments(text)
        self._plain = as_plain_json(text)
        indent = re.search(r"\n([ \t]+)[^\s*/]", text)
        self._indent = indent[1] if indent else "  "
        self.newline = "\r\n" if "\r\n" in text else "\n"

    def rewrite(self, start: int, value: Any, margin: str) -> str:
        old, end = self.decode(start)
        # Compared as text because key order counts: OpenCode applies the last matching rule.
        if json.dumps(old) == json.dumps(value):
            return self._text[start:end]
        if not (type(old) is type(value) and isinstance(old, dict | list)):
            return self._fresh(value, margin)
        if old:
            return self._rewrite_members(start, end, value)
        comments = self._text[start + 1 : end - 1].rstrip(" \t\r\n")
        fresh = self._fresh(value, margin or (self.newline if comments else ""))
        return fresh[0] + comments + fresh[1:]

    def decode(self, start: int) -> tuple[Any, int]:
        return _DECODER.raw_decode(self._plain, start)

    def skip_space(self, position: int) -> int:
        space = _SPACE.match(self._uncommented, position)
        return space.end() if space else position

    def _rewrite_members(self, start: int, end: int, value: Any) -> str:
        tail = self._tail_at(start + 1)
        members, closing_start = self._members(start + 1 + len(tail), isinstance(value, dict))
        first, last = members[0], members[-1]
        opening = self._space_of(first.lead)
        space = self._space_of(last.lead) if len(members) > 1 or opening else " "
        margin = self.newline + space.rpartition("\n")[2] if "\n" in space else ""
        entries = value.items() if isinstance(value, dict) else [(None, item) for item in value]
        text = self._text[start] + tail
        for number, (key, item) in enumerate(entries, 1):
            same = (m for m in members if m.key == key and (key is not None or m.value == item))
            lead = opening if number == 1 else space
            if member := next(same, None):
                members.remove(member)
                if member.lead.strip() or (number > 1 and member is not first):
                    lead = member.lead
                rewritten = self.rewrite(member.value_start, item, margin)
                body = member.label + rewritten + member.before_comma
            else:
                label = "" if key is None else self._fresh(key, "") + ": "
                body = label + self._fresh(item, margin)
            comma = "," if number < len(value) or last.has_comma else ""
            text += self._after(tail, lead) + body + comma
            tail = member.tail if member else ""
            text += tail
        return text + self._after(tail, self._text[closing_start:end])

    def _members(self, position: int, has_keys: bool) -> tuple[list[_Member], int]:
        """The members from `position` on, and where the last one's tail ends."""
        members = []
        while self._text[start := self.skip_space(position)] not in "]}":
            key, value_start = None, start
            if has_keys:
                key, key_end = self.decode(start)
                value_start = self.skip_space(self.skip_space(key_end) + 1)
            value, end = self.decode(value_start)
            comma = self.skip_space(end)
            has_comma = self._text[comma] == ","
            before_comma = self._text[end:comma] if has_comma else ""
            tail_start = comma + 1 if has_comma else end
            tail = self._tail_at(tail_start)
            lead, label = self._text[position:start], self._text[start:value_start]
            members.append(
                _Member(key, value, value_start, lead, label, before_comma, has_comma, tail)
            )
            position = tail_start + len(tail)
        return members, position

    def _tail_at(self, position: int) -> str:
        tail = _COMMENTS_TO_LINE_END.match(self._text, position)
        return tail[0] if tail else ""

    def _after(self, tail: str, text: str) -> str:
        """Put `text` on a new line if it follows a tail, since a `//` would swallow it."""
        return self.newline + text if tail and not text.startswith(("\r", "\n")) else text

    def _space_of(self, lead: str) -> str:
        """A member's lead without its comments, for a new member to copy."""
        if not lead.strip():
            return lead
        _, line_end, line = lead.rpartition("\n")
        return self.newline + line.removesuffix(line.lstrip()) if line_end else " "

    def _fresh(self, value: Any, margin: str) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=self._indent if margin else None)
        return text.replace("\n", margin)
