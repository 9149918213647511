"""Collect calls, once each, from the tool uses of any client."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wikitool.agents.shell.programs import Invocation, invocations
from wikitool.agents.transcripts.records import Record
from wikitool.operations import MCP_TOOLS

# `mcp__wikitool__search` in Claude Code and Codex, `mcp_wikitool_search` in Gemini CLI, and
# `wikitool_search` in OpenCode.
_MCP_TOOL = re.compile(r"(?:mcp__?(?:plugin_[\w-]+?_)?)?wikitool_+(\w+)")
# A `cd` before the call is common, and is taken to have worked.
_AFTER_AND = re.compile(r"^(?!cd [^&]*&&[^&]*$).*&&\s*wikitool\b", re.DOTALL)


class Call(NamedTuple):
    command: str  # Such as "publish", "budget start" or "--help".
    session: str | None = None  # From --session or WIKITOOL_SESSION on that line.
    kind: str | None = None  # From `--kind`.


_Entry = tuple[str, tuple[Call, ...]]


class Tally:
    def __init__(self) -> None:
        self.conversation = ""  # The one whose records are being read.
        self.uncertain: set[str] = set()
        self.damaged = 0
        self.skipped: list[str] = []
        # Tool uses, by the hash of their id to save memory. A denied use stays, with no calls, so
        # that a copy of it is not counted either.
        self._uses: dict[int, _Entry] = {}
        self._entries: dict[_Entry, _Entry] = {}  # Most are alike, and share their memory.
        self._chained: dict[str, str] = {}  # The conversations of the lines with `&& wikitool`.

    def add_shell(self, use_id: str, command: Record) -> None:
        """Count the wikitool calls in `command`, a shell line or an argument vector."""
        words = [each.value for each in command] or [command.value]
        if not all(isinstance(word, str) for word in words):
            return
        if not any("wikitool" in word for word in words):
            return
        found = invocations(command.value)
        if any(call.repeats for call in found):
            self.uncertain.add(self.conversation)
        if use_id and found and any(_AFTER_AND.search(word) for word in words):
            self._chained[use_id] = self.conversation
        self._add(use_id, [_call(invocation) for invocation in found])

    def add_mcp(self, use_id: str, name: str) -> None:
        """Count an MCP call, if `name` is one of wikitool's tools."""
        if (tool := _MCP_TOOL.fullmatch(name)) and tool[1] in MCP_TOOLS:
            self._add(use_id, [Call(tool[1])])

    def deny(self, use_id: str) -> None:
        if (key := hash(use_id)) in self._uses:
            self._uses[key] = ("", ())

    def fail(self, use_id: str) -> None:
        """Note that a line failed. If it was `A && wikitool B`, nothing says whether B ran."""
        if use_id in self._chained:
            self.uncertain.add(self._chained[use_id])

    def conversations(self) -> dict[str, list[Call]]:
        conversations: dict[str, list[Call]] = {}
        for conversation, calls in self._uses.values():
            if calls:
                conversations.setdefault(conversation, []).extend(calls)
        return conversations

    def _add(self, use_id: str, calls: Sequence[Call]) -> None:
        if calls:
            entry = (self.conversation, tuple(calls))
            key = hash(use_id) if use_id else len(self._uses)
            self._uses.setdefault(key, self._entries.setdefault(entry, entry))


class LineReader(ABC):
    """Reads one client's records from one file of JSON lines."""

    def __init__(self, path: Path, tally: Tally) -> None:
        self.path = path.absolute()
        self.tally = tally
        tally.conversation = path.name.partition(".jsonl")[0]  # Until a record names it.

    @abstractmethod
    def read(self, record: Record) -> bool:
        """Return whether the record is this client's."""


def _call(invocation: Invocation) -> Call:
    if {"--help", "-h"} & set(invocation.arguments):
        return Call("--help")
    kind = re.search(r"--kind[ =](simple|complex)", " ".join(invocation.arguments))
    return Call(invocation.command[:50], invocation.session, kind[1] if kind else None)
