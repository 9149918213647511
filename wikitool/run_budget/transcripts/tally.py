"""Collect calls, once each, from the tool uses and results of any client."""

import re
from collections.abc import Iterable
from sys import intern
from typing import Any, NamedTuple

from wikitool.run_budget.transcripts.long_line import GAP
from wikitool.run_budget.transcripts.records import as_record
from wikitool.shell import invocations, join_folder

# Arguments can hold whole pages, and every call stays in memory.
_MOST_ARGUMENTS = 50
_LONGEST_ARGUMENT = 200
_MCP_TOOL = re.compile(r"mcp__(?:plugin_[\w-]+?_)?wikitool__+(\w+)")


class Call(NamedTuple):
    command: str  # Such as "publish" or "budget start".
    arguments: tuple[str, ...]
    session: str | None  # From --session or WIKITOOL_SESSION on that line.
    cwd: str | None  # After any `cd` or `-C` on that line.
    failed: bool | None  # None without a result, or when one of several calls on a line failed.
    time: str | None


class ToolUse(NamedTuple):
    id: str | None
    conversation: str
    cwd: str | None
    time: str | None


class Tally:
    def __init__(self) -> None:
        self.uncertain: set[str] = set()
        # A denied use stays, with no calls, so that a copy of it is not counted either.
        # The key is the id's hash, which is smaller than the id.
        self._uses: dict[int, tuple[str, *tuple[Call, ...]]] = {}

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
        self._add(
            use,
            [
                Call(
                    intern(call.command[:_LONGEST_ARGUMENT]),
                    _bounded(call.arguments),
                    call.session and intern(call.session),
                    _folder(use.cwd, call.folder),
                    None,
                    use.time,
                )
                for call in found
            ],
        )

    def add_mcp(self, use: ToolUse, name: str, arguments: Any) -> None:
        """`name` is flat, as in `mcp__wikitool__search`; other servers' tools are ignored."""
        if tool := _MCP_TOOL.fullmatch(name):
            options = _bounded(
                f"--{key}={value}"
                for key, value in as_record(arguments).items()
                if isinstance(value, str | int)
            )
            self._add(use, [Call(intern(tool[1]), options, None, _folder(use.cwd), None, use.time)])

    def finish(self, use_id: str | None, failed: bool) -> None:
        if (key := hash(use_id)) in self._uses:
            conversation, *calls = self._uses[key]
            # A line has one exit status, which does not say which of its calls failed.
            outcome = None if failed and len(calls) > 1 else failed
            self._uses[key] = (conversation, *(call._replace(failed=outcome) for call in calls))

    def deny(self, use_id: str | None) -> None:
        if (key := hash(use_id)) in self._uses:
            self._uses[key] = (self._uses[key][0],)

    def conversations(self) -> dict[str, list[Call]]:
        conversations: dict[str, list[Call]] = {}
        for conversation, *calls in self._uses.values():
            if calls:
                conversations.setdefault(conversation, []).extend(calls)
        for calls in conversations.values():
            # A subagent's calls are in a file of their own.
            if all(call.time for call in calls):
                calls.sort(key=lambda call: call.time or "")
        return conversations

    def _add(self, use: ToolUse, calls: list[Call]) -> None:
        if calls:
            key = hash(use.id) if use.id else len(self._uses)
            self._uses.setdefault(key, (intern(use.conversation), *calls))


def _bounded(arguments: Iterable[str]) -> tuple[str, ...]:
    return tuple(word[:_LONGEST_ARGUMENT] for word in list(arguments)[:_MOST_ARGUMENTS])


def _folder(cwd: str | None, step: str = ".") -> str | None:
    if step.startswith(("/", "~")):
        return intern(step)
    return cwd and intern(cwd if step == "." else join_folder(cwd, step))
