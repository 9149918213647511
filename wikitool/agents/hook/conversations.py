"""Tell the budget which conversation makes the next call. Some clients tell only the hook."""

import os
from contextlib import suppress
from pathlib import Path

from wikitool.agents.hook.guarded import find_wiki
from wikitool.agents.hook.policy import Action
from wikitool.agents.shell.programs import invocations
from wikitool.errors import WikiError
from wikitool.operations import COMMANDS
from wikitool.wiki.announcements import announce
from wikitool.wiki.state import state_folder


def announce_calls(client: str, conversation: str, action: Action) -> None:
    calls = {(call.folder, call.command) for call in invocations(action.shell)}
    if action.mcp_tool:
        calls.add((os.curdir, action.mcp_tool))
    for folder, command in calls:
        if command.partition(" ")[0] not in COMMANDS:
            continue
        # Without the note the call still runs, and is counted in the shared session.
        with suppress(OSError, ValueError, WikiError):
            if wiki := find_wiki(os.path.join(action.cwd, os.path.expanduser(folder))):
                announce(state_folder(Path(wiki.root)), client, command, conversation)
