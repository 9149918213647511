"""Remember the publish that the gate stopped, so that the approving command can repeat it."""

import json
from pathlib import Path
from typing import NamedTuple

from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.state import replace_file


class Request(NamedTuple):
    """What a publish was asked to do."""

    message: str = ""
    push: bool = True


def remember(wiki: WikiHandle, head: str | None, request: Request) -> None:
    note = {"head": head, **request._asdict()}
    replace_file(_file(wiki), json.dumps(note).encode(), durable=False)


def recall(wiki: WikiHandle, head: str | None) -> Request:
    """The stopped request, or an empty one if HEAD has moved, since it was then for other work."""
    try:
        note = json.loads(_file(wiki).read_bytes())
        if note["head"] == head:
            return Request(str(note["message"]), bool(note["push"]))
    except (OSError, ValueError, LookupError, TypeError):
        pass
    return Request()


def _file(wiki: WikiHandle) -> Path:
    return wiki.own_state / "stopped-publish.json"
