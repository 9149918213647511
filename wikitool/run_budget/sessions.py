"""Identify the session that a call belongs to."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from wikitool.errors import WikiError
from wikitool.wiki.announcements import announced_conversation

CODEX_IDS = ("CODEX_SESSION_ID", "CODEX_THREAD_ID")
_CLIENT_IDS = (
    "CLAUDE_CODE_SESSION_ID",
    *CODEX_IDS,
    "GEMINI_SESSION_ID",
    "OPENCODE_SESSION_ID",  # Set by our plugin.
    "CURSOR_CONVERSATION_ID",
)
# Not CLAUDECODE: editor extensions set it in a person's own terminal too.
_AGENT_MARKERS = ("CLAUDE_CODE_CHILD_SESSION", "GEMINI_CLI", "OPENCODE", "CURSOR_AGENT")


class Caller(NamedTuple):
    """Who is calling. A `named` session keeps one entry; the others get one for each task."""

    kind: Literal["named", "client", "local", "person"]
    id: str


def identify_caller(
    session: str | None = None,
    *,
    client_id: str | None = None,
    at_terminal: bool = False,
    environment: Mapping[str, str] = os.environ,
) -> Caller:
    if named := session or environment.get("WIKITOOL_SESSION"):
        if not named.isprintable() or len(named) > 200:
            hint = "use up to 200 printable characters"
            raise WikiError("bad-session", "that cannot be a session's id", hint)
        return Caller("named", named)
    if own := client_id or next(filter(None, map(environment.get, _CLIENT_IDS)), None):
        return Caller("client", "".join(filter(str.isprintable, own[:200])))
    if at_terminal and not any(map(environment.get, _AGENT_MARKERS)):
        return Caller("person", "person")
    return Caller("local", "local")


def with_announced_id(caller: Caller, state: Path, command: str) -> Caller:
    """Give a caller without an id the conversation id that its client passed to the agent hook."""
    if caller.kind == "local" and (conversation := announced_conversation(state, command)):
        return identify_caller(client_id=conversation, environment={})
    return caller
