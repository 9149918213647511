"""A name for a reader that gave none."""

import os
import shlex

_CLIENTS = {
    "CLAUDECODE": "claude",
    "CODEX_THREAD_ID": "codex",
    "GEMINI_CLI": "gemini",
    "OPENCODE": "opencode",
    "CURSOR_AGENT": "cursor",
}


def client_name() -> str:
    """The agent client that runs this process, if any."""
    return next((name for variable, name in _CLIENTS.items() if os.environ.get(variable)), "")


def program_name(command: str) -> str:
    """The name of the program in a command. The rest is left out, as it may hold an API key."""
    try:
        words = [os.path.basename(word) for word in shlex.split(command) if "=" not in word]
    except ValueError:  # An open quotation mark, of which the shell will complain.
        return ""
    clients = [word for word in words if word in _CLIENTS.values()]
    return next((word for word in [*clients, *words] if word not in ("env", "export")), "")
