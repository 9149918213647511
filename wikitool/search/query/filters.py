"""What a query asks for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.lazy import regex

_CONDITION = regex(r"([^=<>!]+?)\s*(?:(!=|<=|>=|==?|<|>)\s*(.*))?", re.DOTALL)
_QUOTED = regex(r"""(["'])(.*)\1""")
_FORMS = "write K=V, K!=V, K<V, K>V, K or !K, one for each --where, and quote it for the shell"


class Filter(NamedTuple):
    """A page must pass every part that is given."""

    type: str = ""
    tags: Sequence[str] = ()
    where: Sequence[str] = ()
    links_to: Sequence[str] = ()

    @property
    def is_empty(self) -> bool:
        return not any(self)


class Condition(NamedTuple):
    """`K!=V` is `K=V` negated, and `!K` is `K` negated. So both hold for a page without K."""

    key: str
    operator: str  # Empty: the field is filled in.
    value: str
    is_negated: bool = False
    is_quoted: bool = False


def read_condition(text: str) -> Condition:
    is_negated = text.lstrip().startswith("!")
    match = _CONDITION.fullmatch(text.strip().removeprefix("!").strip())
    if not match or (match[3] or "").startswith(("=", "<", ">")):
        raise WikiError("bad-filter", f"{text!r} is not a condition", _FORMS)
    key, operator, value = match.groups("")
    if quoted := _QUOTED.fullmatch(value):
        value = quoted[2]
    if operator in ("=", "==", "!="):
        is_negated ^= operator == "!="
        if not value:  # `K=` asks for pages without K.
            return Condition(key, "", "", not is_negated)
        return Condition(key, "=", value, is_negated, bool(quoted))
    if operator and not value:
        raise WikiError("bad-filter", f"{text!r} has nothing to compare with", _FORMS)
    return Condition(key, operator, value, is_negated)
