"""Whose call this is."""

import os
from collections.abc import Mapping
from typing import Literal, NamedTuple

from wikitool.errors import WikiError

_CLIENT_IDS = (
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "GEMINI_SESSION_ID",
    "CURSOR_CONVERSATION_ID",
)
# Not CLAUDECODE: editor extensions set it in a person's own terminal too.
_AGENT_MARKERS = ("CLAUDE_CODE_CHILD_SESSION", "GEMINI_CLI", "OPENCODE", "CURSOR_AGENT")


class Caller(NamedTuple):
    """A `named` session never rolls over; the others get a new entry for each task."""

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
