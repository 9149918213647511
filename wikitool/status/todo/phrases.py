"""The words of tasks and their items, which every front end shows."""

from wikitool.result import clipped, plural
from wikitool.wording.escaping import one_line

NOTHING = "nothing to do"

_LONGEST_TEXT = 400
_LONGEST_EXAMPLE = 160
# For each kind: what is counted, and what to do with so many.
_KINDS = {
    "feedback": ("note", "act on the owner's {}, then delete it"),
    "contradicted": ("contradicted claim", "mend {}"),
    "outdated": ("outdated claim", "bring {} up to date"),
    "dispute": ("dispute", "settle {}, if a source decides"),
    "unfinished-source": ("unfinished source", "work {} into the pages"),
    "ingest": ("new source", "ingest {}"),
    "lint-error": ("lint error", "mend {}"),
    "unsupported": ("unsupported claim", "back or remove {}"),
    "wanted-page": ("wanted page", "write or relink {}"),
    "open-question": ("open question", "answer {}, if a source can"),
    "partly": ("partly supported claim", "back or trim {}"),
    "unaudited": ("unaudited claim", "have a second reader judge {}"),
}


def counted(kind: str, amount: int) -> str:
    return plural(amount, _KINDS[kind][0])


def headline(kind: str, amount: int) -> str:
    noun, action = _KINDS[kind]
    return action.format(noun if kind == "feedback" else counted(kind, amount))


def detail(kind: str, amount: int, where: str, text: str, items: int) -> str:
    example = f"{where}: {shortened(text, _LONGEST_EXAMPLE)}"
    return f"{headline(kind, amount)}{'; the first is' if items > 1 else ':'} {example}"


def shortened(text: str, longest: int = _LONGEST_TEXT) -> str:
    return clipped(" ".join(text.split()), longest)


def place(path: str, line: int) -> str:
    return one_line(path) + (f":{line}" if line else "")
