"""Write styled text as plain text that still means the same: 10⁶, H₂O, x^n, ~~50~~40, 5 μg."""

import re
from collections.abc import Iterable
from enum import IntFlag
from itertools import groupby
from typing import NamedTuple

from wikitool.sources.formats.blocks import UNREADABLE


class Style(IntFlag):
    """The styles that change what characters mean. Bold and italic do not."""

    PLAIN = 0
    RAISED = 1
    LOWERED = 2
    STRUCK = 4  # Deleted and hidden text too.
    SYMBOL = 8  # In the Symbol font, where "m" is drawn as μ.
    DINGBAT = 16
    PICTURES = SYMBOL | DINGBAT  # In another symbol font, whose codes are unknown here.


class Run(NamedTuple):
    text: str
    style: Style = Style.PLAIN


_FIGURES = "0123456789+-−–=()"
_RAISED = str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_TRIMMED_LINE = r"\S(?:[^\n]*\S)?"
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th", "er", "re", "ère", "ème", "e"}


def _font_table(glyphs: dict[int, str]) -> dict[int, str]:
    """A table for `str.translate`. Files store a font's codes as they are, or from U+F000 on."""
    return {at + n: glyphs.get(n, UNREADABLE) for n in range(33, 256) for at in (0, 0xF000)}


_SYMBOL = _font_table(
    dict(enumerate("!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾", 0x21))
    | dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x61))
    | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉", 0xA0))
    | dict(enumerate("∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xD0))
    | {0xF1: "⟩", 0xF2: "∫"}
) | {0xF020: " ", 0xA0: " "}
_DINGBAT_CODES = b"JLlnoqx\x9f\xa7\xa8\xd8\xdf\xe0\xe8\xfb\xfc\xfd\xfe"
_DINGBAT = _font_table(dict(zip(_DINGBAT_CODES, "☺☹●■☐☐☒•▪☐➢←→→✗✓☒☑", strict=True)))
_FONT_TABLES = {Style.SYMBOL: _SYMBOL, Style.DINGBAT: _DINGBAT, Style.PICTURES: _font_table({})}
_PICTURE_FONTS = r"wingdings [23]|webdings|marlett|mt extra|monotype sorts|(itc )?zapf ?dingbats"


def style_of(font: str | None, position: Style | None, is_struck: bool) -> Style:
    style = font_style(font or "") | (position or Style.PLAIN)
    return style | Style.STRUCK if is_struck else style


def font_style(font: str) -> Style:
    name = font.strip("'\" ").lower()
    if name in ("symbol", "symbol mt", "symbolmt"):
        return Style.SYMBOL
    if name == "wingdings":
        return Style.DINGBAT
    return Style.PICTURES if re.fullmatch(_PICTURE_FONTS, name) else Style.PLAIN


def render_runs(runs: Iterable[Run]) -> str:
    """The runs as plain text. Neighbours in the same style count as one run."""
    parts = []
    for is_struck, group in groupby(runs, lambda run: Style.STRUCK in run.style):
        text = _with_scripts(group)
        parts.append(re.sub(_TRIMMED_LINE, r"~~\g<0>~~", text) if is_struck else text)
    return "".join(parts)


def _with_scripts(runs: Iterable[Run]) -> str:
    groups = [
        (position, "".join(map(_as_its_font_shows, group)))
        for position, group in groupby(runs, lambda run: run.style & (Style.RAISED | Style.LOWERED))
    ]
    parts = []
    for index, (position, text) in enumerate(groups):
        if position:
            before = groups[index - 1][1] if index else ""
            after = groups[index + 1][1] if index + 1 < len(groups) else ""
            is_ordinal = before[-1:].isdecimal() and text.strip().lower() in _ORDINAL_ENDINGS
            if not is_ordinal:
                text = off_baseline(text, raised=Style.RAISED in position, after=after)
        parts.append(text)
    return "".join(parts)


def _as_its_font_shows(run: Run) -> str:
    table = _FONT_TABLES.get(run.style & Style.PICTURES)
    return run.text.translate(table) if table else run.text


def off_baseline(text: str, *, raised: bool, after: str = "") -> str:
    """Raised or lowered text, as Unicode's ² and ₂ if it is figures, or else as TeX writes it."""
    core = text.strip()
    # A sign such as ® or a note's mark such as [1] cannot be misread as part of its neighbour.
    if not re.search(r"[\w+−-]", core) or re.fullmatch(r"(?:\[[^\[\]]*\][\s,]*)+|TM", core):
        return text
    if not core.strip(_FIGURES + " .,"):
        return text.translate(_RAISED if raised else _LOWERED)
    following = text.partition(core)[2] + after
    script = core if core.isalnum() and not following[:1].isalnum() else f"{{{core}}}"
    return text.replace(core, ("^" if raised else "_") + script)


def fraction(numerator: str, denominator: str) -> str:
    """A fraction on one line, with spaces around it so that 1½ does not become 11/2."""
    return f" {bracketed(numerator)}/{bracketed(denominator)} "


def bracketed(term: str) -> str:
    term = term.strip()
    return term if re.fullmatch(r"[\d.,]+|[^\W\d]", term) else f"({term})"
