"""What Word shows for a field that stores no result, in DOCX, DOC and RTF alike."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wikitool.sources.formats.blocks import UNREAD_OBJECT, UNREADABLE, aside
from wikitool.sources.formats.inline import Run, font_style, render_runs
from wikitool.sources.formats.office.marks import UNREAD_TEXT, ruby

# Index entries, variables and orders to the printer or to a mail merge.
_SHOW_NOTHING = {
    *("", "ADDIN", "ADVANCE", "ASK", "FORMTEXT", "NEXT", "NEXTIF", "PRINT", "PRIVATE", "RD"),
    *("SET", "SKIPIF", "TA", "TC", "TOC", "XE"),
}
# Word computes these on display, so an empty stored result does not mean that they show nothing.
_ALWAYS_DRAWN = ("AUTONUM", "LISTNUM", "BARCODE", "DISPLAYBARCODE")
# DOC and RTF store this as the answer of a form field that still has its default.
UNANSWERED = 25
# Older files write a reading guide as an equation that raises it over its characters.
_RUBY_EQUATION = r"\\o(?:\\a\w)?\s*\(\\s\\up\s*\d+\(([^()]*)\)[,;]([^()]*)\)\s*$"


class Form(NamedTuple):
    """The state of a check box or a drop-down list."""

    answer: int
    choices: Sequence[str] = ()


def shown_by(instruction: str, form: Form | None, *, has_empty_result: bool) -> str:
    name, rest = [*instruction.split(None, 1), "", ""][:2]
    match name.upper():
        case "FORMCHECKBOX":
            return check_box(bool(form.answer)) if form else UNREAD_TEXT
        case "FORMDROPDOWN":
            return "".join(form.choices[form.answer :][:1]) if form else UNREADABLE
        case "SYMBOL":
            code = re.match(r"0[xX][\da-fA-F]{1,4}|[1-9]\d{0,4}", rest)
            switch = re.search(r'\\f\s*(?:"([^"]*)|(\S+))', rest)
            font = "".join(switch.groups("")) if switch else ""
            return symbol(int(code[0], 0), font) if code else UNREADABLE
        case "MACROBUTTON" | "GOTOBUTTON":
            return "".join(rest.split(None, 1)[1:]).strip()
        case "EQ":
            guide = re.search(_RUBY_EQUATION, rest)
            return ruby(guide[2], guide[1]) if guide else UNREAD_OBJECT
        case other if other.startswith(_ALWAYS_DRAWN):
            return UNREAD_TEXT
        case other:
            return "" if has_empty_result or other in _SHOW_NOTHING else UNREAD_TEXT


def check_box(is_ticked: bool) -> str:
    return aside("☒" if is_ticked else "☐")


def symbol(code: int, font: str) -> str:
    """The character for a font and a code, which is what Insert > Symbol stores."""
    style = font_style(font)
    is_named = 0x20 <= code < 0xD800 or 0xF900 <= code < 0xFDD0 or (style and code >> 8 == 0xF0)
    return render_runs([Run(chr(code), style)]) if is_named else UNREADABLE
