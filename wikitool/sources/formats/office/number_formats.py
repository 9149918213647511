"""A value as its number format shows it, in a cell or a chart."""

import io
import re
import unicodedata
from collections.abc import Collection

from wikitool.sources.formats.inline import Run, Style, render_runs
from wikitool.sources.formats.office.model import file_blocks

_LITERAL = r'"[^"]*"|[\\_*].'
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def without_literals(code: str) -> str:
    return re.sub(_LITERAL, "", code)


def formatted(numbers: Collection[tuple[float, str]]) -> dict[tuple[float, str], str]:
    """Each number in its format. One that the format hides is struck out, like hidden text."""
    opposites = [(-value, code) for value, code in numbers if value < 0 and ";" in code]
    texts = _format_with_anydoc([*numbers, *opposites])
    shown = {}
    for value, code in numbers:
        text = texts[value, code]
        if value < 0 and ";" in code:
            text = signed(text, texts[-value, code])
        if value and not text:
            text = render_runs([Run(f"{value:.15g}", Style.STRUCK)])
        shown[value, code] = text
    return shown


def signed(negative: str, positive: str) -> str:
    """A negative number's text, with a minus added if only colour tells it from `positive`."""
    own = set(negative) - set(positive) - set(".,%")
    has_sign = any(unicodedata.category(char) not in ("Nd", "Sc", "Zs") for char in own)
    return negative if has_sign or not re.search("[1-9]", negative) else f"-{negative}"


def elapsed(days: float, code: str) -> str:
    """A duration in a format such as [h]:mm, whose hours do not roll over. "" for other formats."""
    first_section = re.findall(rf"(?:{_LITERAL}|[^;])*", code)[0]
    parts = re.findall(rf"(?i){_LITERAL}|\[[^\]]*\]|h+|m+|s+(?:\.0+)?|.", first_section)
    if not any(re.fullmatch(r"(?i)\[(h+|m+|s+)\]", part) for part in parts):
        return ""
    decimals = max(len(each) for each in re.findall(r"(?<=\.)0+|$", without_literals(code)))
    seconds, fraction = divmod(round(abs(days) * 86400 * 10**decimals), 10**decimals)
    text = "-" if days < 0 else ""
    for part in parts:
        if unit := re.fullmatch(r"(?i)(\[?)(h+|m+|s+)(\.0+)?\]?", part):
            count = seconds // _SECONDS[unit[2][0].lower()]
            text += f"{count if unit[1] else count % 60:0{len(unit[2])}}"
            text += f".{fraction:0{decimals}}" if unit[3] else ""
        else:
            text += _literal(part)
    return text


def labelled(text: str, code: str) -> str:
    """A text in a format that puts words around it, such as @" mg"."""
    sections = re.findall(rf"(?:{_LITERAL}|[^;])+", code)
    parts = re.findall(rf"{_LITERAL}|\[[^\]]*\]|.", sections[-1]) if sections else []
    if "@" not in parts:
        return text
    return "".join(text if part == "@" else _literal(part) for part in parts)


def _literal(part: str) -> str:
    """What a piece of a format shows. Colours and padding show no character."""
    return "" if part[0] in "[_*" else part[1:] if part[0] == "\\" else part.strip('"')


def _format_with_anydoc(numbers: list[tuple[float, str]]) -> dict[tuple[float, str], str]:
    """Format numbers by having anydoc read a workbook of them. openpyxl and xlrd cannot format."""
    if not numbers:
        return {}
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row, (value, code) in enumerate(numbers, 1):
        sheet.cell(row, 1, "row")  # Some formats show nothing, and an empty row would be dropped.
        # anydoc ignores a whole format for one sign, such as ‰, that is not in quotes.
        quoted = re.sub(rf"({_LITERAL}|\[[^\]]*\])|([^ -~])", lambda m: m[1] or f'"{m[2]}"', code)
        sheet.cell(row, 2, value).number_format = quoted
    book.save(file)
    rows = file_blocks(file.getvalue(), "xlsx")
    texts = (row.text.removeprefix("| row |").removesuffix("|").strip() for row in rows)
    return {number: text.replace("\\|", "|") for number, text in zip(numbers, texts, strict=True)}
