"""Inside Codex, wikitool itself refuses what only a person may do.

Codex's rules match the start of a command, so the one that lets `publish` out of the sandbox lets
`publish -m X --confirm T` out too, and the hook that would stop it runs only once it is trusted.
A line that unsets Codex's variables matches no rule, and stays where it cannot commit.
"""

import os
from collections.abc import Collection
from pathlib import Path

from wikitool.agents.permissions import persons_act
from wikitool.errors import ApprovalNeeded
from wikitool.run_budget.sessions import CODEX_IDS

RULES_FILE = ".codex/rules/wikitool.rules"


def refuse_a_persons_act(command: str, flags: Collection[str], start: str) -> None:
    """Raise if Codex makes a call that only a person may. `start` is the call's `-C` folder."""
    if not any(map(os.environ.get, CODEX_IDS)):
        return
    act = persons_act(command, flags)
    # The current wiki's rules also let a call out of the sandbox when it names another wiki.
    if act and (_is_set_up(start) or _is_set_up(os.curdir)):
        raise ApprovalNeeded(
            "persons-act",
            f"this {act}, which only a person may do, and the call came from Codex",
            "stop and ask them to run the same command in a terminal outside Codex",
        )


def _is_set_up(start: str) -> bool:
    folder = Path(start).resolve()
    return any(os.path.exists(each / RULES_FILE) for each in (folder, *folder.parents))
