"""A name for a reader that gave none."""

import os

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
    """The program alone. The rest of a command may hold a key."""
    words = [word for word in command.split() if "=" not in word and word != "env"]
    return os.path.basename(words[0].strip("\"'")) if words else ""
