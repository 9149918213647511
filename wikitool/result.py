"""What an operation returns. It is data; `wikitool.wording` puts it into words."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, TypeVar

from wikitool.errors import WikiError


@dataclass
class Result:
    # Set when there is something to show although the command failed, such as lint findings.
    error: WikiError | None = field(default=None, kw_only=True)
    warnings: list[str] = field(default_factory=list, kw_only=True)

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = plain(self)
        return {key: value for key, value in data.items() if value or key not in _OPTIONAL}

    def for_the_log(self) -> dict[str, Any]:
        """The numbers and flags that the call log keeps. It must never get text."""
        return {}


_OPTIONAL = ("error", "warnings")
IF_ANY = {"omitted_if_empty": True}  # As a field's `metadata`: JSON has it only if it is filled in.
_Kind = TypeVar("_Kind", bound=type)
_SPARSE: set[type] = set()


def sparse(named_tuple: _Kind) -> _Kind:
    """Mark a named tuple so that its JSON omits fields at their defaults, to save tokens."""
    _SPARSE.add(named_tuple)
    return named_tuple


def plain(value: Any) -> Any:
    """Turn dataclasses, named tuples and errors into what `json` can write."""
    if isinstance(value, WikiError):
        return value.as_json()
    if is_dataclass(value):
        shown = ((f, plain(getattr(value, f.name))) for f in fields(value) if f.repr)
        return {f.name: item for f, item in shown if item or f.metadata != IF_ANY}
    if hasattr(value, "_asdict"):
        omitted = value._field_defaults.items() if type(value) in _SPARSE else ()
        return plain(dict(each for each in value._asdict().items() if each not in omitted))
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def some(names: list[str], most: int = 5) -> str:
    """List the first few names and count the rest, so that output stays bounded."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def first_few(remarks: list[str], most: int = 5) -> list[str]:
    """Like `some`, for remarks of one kind that each take a line."""
    if len(remarks) <= most:
        return remarks
    return [*remarks[:most], f"the same goes for {plural(len(remarks) - most, 'other')}"]
