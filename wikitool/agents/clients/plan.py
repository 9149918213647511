"""What every client's set-up starts from, and what it returns."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from wikitool.agents.permissions import EVERYDAY, HELP_WORDS, LINE_STARTS

# The starts of the lines that run unasked. Each client needs another rule to catch `--confirm`.
UNASKED_LINES = (
    *(f"{start} {command}" for start in LINE_STARTS for command in EVERYDAY),
    *(f"wikitool {word}" for word in HELP_WORDS),
)
SHARED_SKILLS = ".agents/skills"
SCRIPT_LIMIT = "A script that the agent writes can still edit sources, push or confirm a publish."
PERSON_RUNS_LIMIT = (
    "What only a person may do, such as `publish --confirm`, is refused: run it yourself, "
    "outside the client."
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
