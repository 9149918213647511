"""What an agent is told when its conversation starts."""

from wikitool.status.status import status
from wikitool.wiki.handle import WikiHandle
from wikitool.wording import text_of
from wikitool.wording.escaping import printable


def status_text(root: str) -> str:
    """The output of `wikitool status`, at no cost to the budget.

    Claims are not counted: in a large wiki the first count could outlast the hook's time limit.
    """
    return printable(text_of(status(WikiHandle(root), with_claims=False, counts_generated=False)))
