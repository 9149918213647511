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
    PICTURES = SYMBOL | DINGBAT  # In another font of signs, whose codes are not known here.


class Run(NamedTuple):
    text: str
    style: Style = Style.PLAIN


_FIGURES = "0123456789+-−–=()"
_RAISED = str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th", "er", "re", "ère", "ème", "e"}


def _font_table(glyphs: dict[int, str]) -> dict[int, str]:
    """A symbol font's codes are stored as they are, or moved to a private area from U+F000."""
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
_PICTURES = _font_table({})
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


def written(runs: Iterable[Run]) -> str:
    """The runs as one text. Neighbours in the same style count as one run."""
    parts = []
    for is_struck, group in groupby(runs, lambda run: Style.STRUCK in run.style):
        text = _on_the_line(group)
        parts.append(_struck(text) if is_struck else text)
    return "".join(parts)


def _on_the_line(runs: Iterable[Run]) -> str:
    groups = [
        (position, "".join(map(_glyphs, group)))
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


def _glyphs(run: Run) -> str:
    if Style.PICTURES in run.style:
        return run.text.translate(_PICTURES)
    if Style.SYMBOL in run.style:
        return run.text.translate(_SYMBOL)
    return run.text.translate(_DINGBAT) if Style.DINGBAT in run.style else run.text


def _struck(text: str) -> str:
    return re.sub(r"\S(?:[^\n]*\S)?", r"~~\g<0>~~", text)


def off_baseline(text: str, *, raised: bool, after: str = "") -> str:
    """Raised or lowered text: in Unicode's own figures if it can be, or else as TeX writes it."""
    core = text.strip()
    # Signs such as ® and a note's mark such as [1] fuse with nothing.
    if not re.search(r"[\w+−-]", core) or re.fullmatch(r"(?:\[[^\[\]]*\][\s,]*)+|TM", core):
        return text
    if not core.strip(_FIGURES + " .,"):
        return text.translate(_RAISED if raised else _LOWERED)
    is_clear = core.isalnum() and not (text + after)[text.index(core) + len(core) :][:1].isalnum()
    return text.replace(core, ("^" if raised else "_") + (core if is_clear else f"{{{core}}}"))


def fraction(numerator: str, denominator: str) -> str:
    """The spaces keep a half that follows a 1 from reading as 11/2."""
    return f" {bracketed(numerator)}/{bracketed(denominator)} "


def bracketed(term: str) -> str:
    term = term.strip()
    return term if re.fullmatch(r"[\d.,]+|[^\W\d]", term) else f"({term})"
