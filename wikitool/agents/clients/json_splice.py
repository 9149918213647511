"""Rewrite JSON text to hold a new value, keeping the bytes of everything that did not change."""

import json
import re
from typing import Any, NamedTuple

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


def splice(text: str, value: Any) -> str:
    """`text` must be valid JSON. What is added follows its indent and line ends."""
    indent = re.search(r"\n([ \t]+)\S", text)
    splicer = _Splicer(text, indent[1] if indent else "  ", "\r\n" if "\r\n" in text else "\n")
    start, end = splicer.skip_space(0), len(text.rstrip())
    return text[:start] + splicer.rewrite(start, value, splicer.newline) + text[end:]


class _Member(NamedTuple):
    key: str | None
    value: Any
    space_start: int
    start: int
    value_start: int
    end: int


class _Splicer(NamedTuple):
    """A `margin` is the line end and indent before a value, or empty within a single line."""

    text: str
    indent: str
    newline: str

    def rewrite(self, start: int, value: Any, margin: str) -> str:
        old, end = _DECODER.raw_decode(self.text, start)
        # Compared as text because key order counts: OpenCode applies the last matching rule.
        if json.dumps(old) == json.dumps(value):
            return self.text[start:end]
        if not (old and type(old) is type(value) and isinstance(old, dict | list)):
            return self._fresh(value, margin)

        members = self._members(start)
        opening = self.text[start + 1 : members[0].start]
        closing = self.text[members[-1].end : end]
        last_space = self.text[members[-1].space_start : members[-1].start]
        space = last_space if len(members) > 1 or opening else " "
        inner_margin = self.newline + space.rpartition("\n")[2] if "\n" in space else ""
        parts: list[str] = []
        entries = value.items() if isinstance(value, dict) else [(None, item) for item in value]
        for key, item in entries:
            same = (m for m in members if m.key == key and (key is not None or m.value == item))
            lead = space if parts else opening
            if member := next(same, None):
                members.remove(member)
                if parts and member.space_start > start + 1:
                    lead = self.text[member.space_start : member.start]
                label = self.text[member.start : member.value_start]
                parts.append(lead + label + self.rewrite(member.value_start, item, inner_margin))
            else:
                label = "" if key is None else self._fresh(key, "") + ": "
                parts.append(lead + label + self._fresh(item, inner_margin))
        return self.text[start] + ",".join(parts) + closing

    def skip_space(self, position: int) -> int:
        space = _SPACE.match(self.text, position)
        return space.end() if space else position

    def _members(self, opening: int) -> list[_Member]:
        members = []
        separator = opening
        while self.text[separator] not in "]}":
            key = None
            start = value_start = self.skip_space(separator + 1)
            if self.text[opening] == "{":
                key, key_end = _DECODER.raw_decode(self.text, start)
                value_start = self.skip_space(self.skip_space(key_end) + 1)
            value, end = _DECODER.raw_decode(self.text, value_start)
            members.append(_Member(key, value, separator + 1, start, value_start, end))
            separator = self.skip_space(end)
        return members

    def _fresh(self, value: Any, margin: str) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=self.indent if margin else None)
        return text.replace("\n", margin)
