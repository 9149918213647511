"""What every client's set-up starts from, and what it returns."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

# `publish` is everyday too, but may be allowed only where another rule can still catch `--confirm`.
EVERYDAY = (
    "status",
    "survey",
    "ingest",
    "sources",
    "search",
    "show",
    "context",
    "new",
    "touch",
    "apply",
    "mv",
    "merge",
    "rm",
    "undo",
    "index",
    "lint",
    "review",
    "verify",
    "sync",
    "revert",
    "budget status",
    "budget start",
    "budget measure",
    "budget report",
)
# The publish tool takes no token: it asks the person itself, through elicitation.
MCP_TOOLS = (
    "status",
    "search",
    "show",
    "context",
    "lint",
    "sources",
    "ingest",
    "apply",
    "undo",
    "sync",
    "publish",
)
SHARED_SKILLS = ".agents/skills"
SCRIPT_LIMIT = "A script that the agent writes can still edit sources, push or confirm a publish."
PERSON_RUNS_LIMIT = (
    "The hook cannot ask, so it refuses `publish --confirm`, `approve` and `budget extend`: "
    "run them yourself."
)


class ClientPlan(NamedTuple):
    settings: dict[str, bytes]  # Merged with what is there; the same bytes if nothing is missing.
    copies: dict[str, bytes]  # Owned whole by wikitool.
    limits: list[str]  # What this client cannot enforce.


class Request(NamedTuple):
    read: Callable[[str], bytes | None]
    skills: Mapping[str, bytes]
    protected: list[str]  # Globs, from the wiki's root, of the files that no agent edits.
    mcp: bool

    def skills_in(self, folder: str) -> dict[str, bytes]:
        return {f"{folder}/{path}": data for path, data in sorted(self.skills.items())}


def protected_globs(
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
