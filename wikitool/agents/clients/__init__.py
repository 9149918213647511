"""Plan the files that set an agent client up for a wiki. Nothing here writes to disk."""

from collections.abc import Callable, Mapping, Sequence

from wikitool.agents.clients import claude, codex, cursor, gemini, opencode
from wikitool.agents.clients.plan import ClientPlan, Request, protected_globs
from wikitool.errors import WikiError

__all__ = ["CLIENTS", "ClientPlan", "plan_client"]

_PLANNERS = {
    "claude": claude.plan,
    "codex": codex.plan,
    "gemini": gemini.plan,
    "opencode": opencode.plan,
    "cursor": cursor.plan,
}
CLIENTS = tuple(_PLANNERS)


def plan_client(
    client: str,
    read: Callable[[str], bytes | None],
    skills: Mapping[str, bytes],
    pages: Sequence[str],
    raw: Sequence[str],
    generated: Sequence[str],
    mcp: bool,
) -> ClientPlan:
    """What `client` needs, given the wiki's files as `read` returns them.

    `skills` maps paths such as `wiki-ingest/SKILL.md` to their content, `generated` holds
    gitignore patterns of the files that wikitool owns, and `mcp` also registers the server.
    """
    if client not in _PLANNERS:
        raise WikiError(
            "unknown-client", f"no agent client named {client!r}", f"use {', '.join(CLIENTS)}"
        )
    return _PLANNERS[client](Request(read, skills, protected_globs(pages, raw, generated), mcp))
