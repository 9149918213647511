"""The comments and trailing commas that some clients allow in their JSON settings."""

import re

COMMENT = r"//[^\r\n]*|/\*(?:[^*]|\*(?!/))*\*/"
_STRING = r'"(?:[^"\\]|\\.)*"?'
# An unclosed comment is matched too, or each `/*` after it would search to the end again.
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|({COMMENT})|/\*.*", re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=[ \t\r\n]*[]}}])", re.DOTALL)


def without_comments(text: str) -> str:
    """Spaces take their place, so that every position and line number stays."""
    return _STRING_OR_COMMENT.sub(_blanked, text)


def as_plain_json(text: str) -> str:
    """Like `without_comments`, for trailing commas too."""
    return _STRING_OR_TRAILING_COMMA.sub(_blanked, without_comments(text))


def comments_in(text: str) -> list[str]:
    return [match[1] for match in _STRING_OR_COMMENT.finditer(text) if match[1]]


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[1]) if match[1] else match[0]
