"""Write anydoc's LaTeX on one line, as a person would type it: \\frac{1}{2} is 1/2."""

import re
from collections import deque
from functools import cache

from wikitool.sources.formats.inline import bracketed, fraction, off_baseline

_TOKEN = r"(?s)\\[a-zA-Z]+|\\.|."
_FONT_COMMANDS = (r"\mathrm", r"\mathit", r"\mathbf", r"\boldsymbol", r"\operatorname", r"\text")
_LAYOUT_COMMANDS = (r"\left", r"\right", r"\middle", r"\limits", r"\nolimits")
_SPELLINGS = {
    **dict.fromkeys(_LAYOUT_COMMANDS, ""),
    "&": ", ",
    "\\\\": "; ",
    "~": " ",
    r"\{": "{",
    r"\}": "}",
    r"\circ": "∘",
}


def linear(latex: str) -> str:
    latex = re.sub(r"\\(left|right)\.", "", latex)
    text = _sequence(deque(re.findall(_TOKEN, latex)))
    return re.sub(r" +", " ", text)


def _sequence(tokens: deque[str], end: str = "") -> str:
    parts = []
    while tokens and tokens[0] != end:
        parts.append(_term(tokens))
    if tokens:
        tokens.popleft()
    return "".join(parts)


def _term(tokens: deque[str]) -> str:
    token = tokens.popleft() if tokens else ""
    if token == "{":
        return _sequence(tokens, "}")
    if token in ("^", "_"):
        script = _term(tokens)
        after = tokens[0][-1] if tokens else ""
        return "°" if script == "∘" else off_baseline(script, raised=token == "^", after=after)
    if token in _FONT_COMMANDS:
        return _term(tokens)
    if token == r"\frac":
        return fraction(_term(tokens), _term(tokens))
    if token == r"\sqrt":
        degree = _sequence(tokens, "]")[1:] if tokens and tokens[0] == "[" else ""
        return f"{off_baseline(degree, raised=True)}√{bracketed(_term(tokens))}"
    if token in (r"\begin", r"\end"):
        _term(tokens)
        return "[" if token == r"\begin" else "]"
    if token in _SPELLINGS or not token.startswith("\\"):
        return _SPELLINGS.get(token, token)
    if symbol := _symbol(token):
        return f"{symbol} " if len(symbol) > 1 and symbol.isalpha() else symbol
    # An accent or a font that changes the meaning, such as \bar{x}, stays as LaTeX writes it.
    return f"{token}{{{_term(tokens)}}}" if tokens and tokens[0] == "{" else token


@cache
def _symbol(command: str) -> str:
    """The character for a command that takes no argument."""
    from pylatexenc.latex2text import get_default_latex_context_db

    macro = get_default_latex_context_db().get_macro_spec(command[1:])
    spelling = getattr(macro, "simplify_repl", "")
    return spelling if isinstance(spelling, str) and "%s" not in spelling else ""
