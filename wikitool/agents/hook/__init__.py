"""`wikitool hook EVENT [--client NAME]`, which an agent's client runs with JSON on standard input.

It runs before each of the agent's tool calls, so this package must stay cheap to import.
"""

import json
import sys
from typing import Any

from wikitool.agents.hook import dialects
from wikitool.agents.hook.guarded import find_wiki
from wikitool.agents.hook.policy import judge
from wikitool.errors import Bug, WikiError

_USAGE = f"usage: wikitool hook pre-tool|session-start [--client {'|'.join(dialects.CLIENTS)}]"
_PRE_TOOL_EVENTS = ("pretool", "pretooluse", "beforetool", "beforeshellexecution")
# Clients take the usual 2 to mean "block the call", so a typo would stop every tool.
_BAD_USAGE = 1


def main(arguments: list[str]) -> int:
    if "--help" in arguments or "-h" in arguments:
        print(f"{_USAGE}\n\nAnswer an agent client's hook. The event is JSON on standard input.")
        return 0
    event, client = _parse(arguments)
    if event not in (*_PRE_TOOL_EVENTS, "sessionstart") or client not in (None, *dialects.CLIENTS):
        print(_USAGE, file=sys.stderr)
        return _BAD_USAGE
    message = _read_message()
    client = client or dialects.recognise(message)
    try:
        if event in _PRE_TOOL_EVENTS:
            answer = _answer_tool(client, message)
        else:
            answer = dialects.answer_start(client, _status(dialects.read_cwd(message)))
    except Exception as error:
        print(f"wikitool hook failed, which is a bug: {error!r}", file=sys.stderr)
        return Bug.exit_code
    # Clients read UTF-8 whatever the locale is.
    sys.stdout.buffer.write(f"{answer}\n".encode(errors="replace") if answer else b"")
    return 0


def _parse(arguments: list[str]) -> tuple[str, str | None]:
    client, events = None, []
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if name in ("--client", "--session"):
            value = value if equals else next(words, "")
            client = value if name == "--client" else client
        elif word != "--json":
            events.append(word)
    return " ".join(events).lower().replace("-", "").replace("_", ""), client


def _read_message() -> dict[str, Any]:
    if sys.stdin is None or sys.stdin.isatty():
        return {}
    try:
        message = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
    except (OSError, ValueError, RecursionError):
        message = None
    if isinstance(message, dict):
        return message
    print("wikitool hook: standard input is not a JSON object", file=sys.stderr)
    return {}


def _answer_tool(client: str, message: dict[str, Any]) -> str:
    action = dialects.read_action(message)
    conversation = dialects.read_conversation(message)
    if client in ("gemini", "opencode") and conversation:
        from wikitool.agents.hook.conversations import announce_calls

        announce_calls(client, conversation, action)
    return dialects.answer_tool(client, action, judge(action))


def _status(cwd: str) -> str:
    if not (wiki := find_wiki(cwd)):
        return ""
    from wikitool.agents.session_start import status_text

    try:
        return f"Output of `wikitool status`:\n{status_text(wiki.root)}"
    except WikiError as error:
        return f"`wikitool status` failed: {error.message}\nhint: {error.hint}"
