"""What passes between the agent and the owner, for `status`: proposals, and notes of feedback."""

from contextlib import suppress
from typing import NamedTuple

from wikitool.git.position import Position
from wikitool.layout import FEEDBACK_PREFIX
from wikitool.wiki.handle import WikiHandle

_LONGEST_GIST = 400


class Feedback(NamedTuple):
    path: str
    text: str  # Its first line.


class OpenProposal(NamedTuple):
    id: str
    subject: str
    is_waiting: bool  # To be pushed.


def feedback_in(wiki: WikiHandle, notes: list[str], most: int) -> list[Feedback]:
    found = []
    for path in [path for path in notes if path.startswith(FEEDBACK_PREFIX)][:most]:
        place, gist = wiki.root / path, ""
        if not place.is_symlink():
            with suppress(OSError), place.open(encoding="utf-8-sig", errors="replace") as file:
                gist = file.read(2 * _LONGEST_GIST).strip().partition("\n")[0]
        is_cut = len(gist) > _LONGEST_GIST
        found.append(Feedback(path, f"{gist[:_LONGEST_GIST]}…" if is_cut else gist))
    return found


def proposals_in(wiki: WikiHandle, position: Position) -> list[OpenProposal]:
    """As of the last fetch."""
    if not position.has_proposals:
        return []
    from wikitool.git_publish.proposals.known import is_for, open_proposals

    ours = (each for each in open_proposals(wiki.git, position) if is_for(each, position))
    return [OpenProposal(each.id, each.commit.subject, each.is_waiting) for each in ours]
