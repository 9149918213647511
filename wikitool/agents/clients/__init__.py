"""Plan the files that set an agent client up for a wiki. Nothing here writes to disk."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence

from wikitool.agents.clients import claude, codex, cursor, gemini, opencode
from wikitool.agents.clients.plan import Plan
from wikitool.errors import WikiError

CLIENTS = {
    "claude": claude.fill,
    "codex": codex.fill,
    "gemini": gemini.fill,
    "opencode": opencode.fill,
    "cursor": cursor.fill,
}
_SCRIPT_LIMIT = "A script that the agent writes can still edit sources, push or confirm a publish."


def plan_client(
    client: str,
    read: Callable[[str], bytes | None],
    skills: Mapping[str, bytes],
    pages: Sequence[str],
    raw: Sequence[str],
    generated: Sequence[str],
    mcp: bool,
) -> Plan:
    """What `client` needs, given the wiki's files as `read` returns them.

    `skills` maps paths such as `wiki-ingest/SKILL.md` to their content, `generated` holds
    gitignore patterns of the files that wikitool owns, and `mcp` also registers the server.
    """
    if client not in CLIENTS:
        raise WikiError(
            "unknown-client", f"no agent client named {client!r}", f"use {', '.join(CLIENTS)}"
        )
    plan = Plan(read, _protected_globs(pages, raw, generated), mcp)
    folder = ".claude" if client == "claude" else ".agents"
    plan.copies |= {f"{folder}/skills/{path}": data for path, data in sorted(skills.items())}
    CLIENTS[client](plan)
    plan.settings |= {file.path: file.planned() for file in plan.files}
    plan.limits.append(_SCRIPT_LIMIT)
    return plan


def _protected_globs(
    pages: Sequence[str], raw: Sequence[str], generated: Sequence[str]
) -> list[str]:
    page_folders = [posixpath.normpath(root) + "/" for root in pages]
    globs = []
    for root in map(posixpath.normpath, raw):
        # A rule on a source root that holds the pages would lock those too.
        if root != "." and not any(folder.startswith(root + "/") for folder in page_folders):
            globs.append(re.sub(r"[\\*?\[\]]", r"\\\g<0>", root) + "/**")
    for pattern in generated:
        anywhere = "" if "/" in pattern.rstrip("/") else "**/"
        globs.append(anywhere + pattern.lstrip("/") + ("**" if pattern.endswith("/") else ""))
    return list(dict.fromkeys(globs))
