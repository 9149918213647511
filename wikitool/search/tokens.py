"""Fit a result into a token limit."""

import math

from wikitool.errors import WikiError
from wikitool.page.tokens import estimate
from wikitool.result import Result
from wikitool.wording import forms_of

# For the budget's notice, and the keys that wrap a result in JSON.
_ENVELOPE = 60
_LEAST_ROOM = 100


def usable(limit: int) -> int:
    """How much of `limit` a result may take. The rest is a margin, since tokenizers differ."""
    room = limit - max(256, math.ceil(limit / 20)) - _ENVELOPE
    if room < _LEAST_ROOM:
        least = 256 + _ENVELOPE + _LEAST_ROOM
        message = f"--tokens {limit} leaves no room, since 256 tokens are kept in reserve"
        raise WikiError("too-few-tokens", message, f"give --tokens {least} or more")
    return room


def size_of(result: Result) -> int:
    """A result's tokens as text or as JSON, whichever is more, since it must fit as either."""
    return max(estimate(form) for form in forms_of(result))
