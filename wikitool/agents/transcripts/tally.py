"""Collect calls, once each, from the tool uses of any client."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from wikitool.agents.shell import Invocation, invocations
from wikitool.agents.transcripts.long_line import GAP

_MCP_TOOL = re.compile(r"mcp__(?:plugin_[\w-]+?_)?wikitool__+(\w+)")


class Call(NamedTuple):
    command: str  # Such as "publish", "budget start" or "--help".
    session: str | None = None  # From --session or WIKITOOL_SESSION on that line.
    kind: str | None = None  # From `--kind`.


class ToolUse(NamedTuple):
    id: str | None
    conversation: str


_Entry = tuple[str, tuple[Call, ...]]


class Tally:
    def __init__(self) -> None:
        self.uncertain: set[str] = set()
        # By the hash of its id, which is smaller. A denied use stays, with no calls, so that a
        # copy of it is not counted either.
        self._uses: dict[int, _Entry] = {}
        self._entries: dict[_Entry, _Entry] = {}  # Most are alike, and share their memory.

    def add_shell(self, use: ToolUse, command: Any) -> None:
        """`command` is a line or an argument vector."""
        words = command if isinstance(command, list) else [command]
        if not all(isinstance(word, str) for word in words):
            return
        if not any("wikitool" in word for word in words):
            return
        found = invocations(command)
        if any(call.repeats for call in found) or any(GAP in word for word in words):
            self.uncertain.add(use.conversation)
        self._add(use, [_call(invocation) for invocation in found])

    def add_mcp(self, use: ToolUse, name: str) -> None:
        """`name` is flat, as in `mcp__wikitool__search`; other servers' tools are ignored."""
        if tool := _MCP_TOOL.fullmatch(name):
            self._add(use, [Call(tool[1])])

    def deny(self, use_id: str | None) -> None:
        if (key := hash(use_id)) in self._uses:
            self._uses[key] = ("", ())

    def conversations(self) -> dict[str, list[Call]]:
        conversations: dict[str, list[Call]] = {}
        for conversation, calls in self._uses.values():
            if calls:
                conversations.setdefault(conversation, []).extend(calls)
        return conversations

    def _add(self, use: ToolUse, calls: Sequence[Call]) -> None:
        if calls:
            entry = (use.conversation, tuple(calls))
            key = hash(use.id) if use.id else len(self._uses)
            self._uses.setdefault(key, self._entries.setdefault(entry, entry))


def _call(invocation: Invocation) -> Call:
    if {"--help", "-h"} & set(invocation.arguments):
        return Call("--help")
    kind = re.search(r"--kind[ =](simple|complex)", " ".join(invocation.arguments))
    return Call(invocation.command[:50], invocation.session, kind[1] if kind else None)
