"""The text for elements of a web page that hold none of their own: pictures, fields, frames."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wikitool.sources.formats.blocks import UNREAD_OBJECT, aside, image

_FIELDS = ("input", "select", "progress", "meter")
WIDGETS = {"img", "svg", "iframe", "embed", "object", "canvas", *_FIELDS}
# A picture with so short a description stands for a sign, such as ½ or an emoji.
_LONGEST_SIGN = 2


class Shown(NamedTuple):
    text: str
    # Whether it may be mere decoration, and so is written only between two pieces of text.
    is_optional: bool = False


def shown_by(node: LexborNode, in_a_row: bool) -> Shown:
    """What a widget shows, as an aside. In a table's row, a picture is a cell's value."""
    attributes = {name: value or "" for name, value in node.attributes.items()}
    is_tiny = {attributes.get("width"), attributes.get("height")} & {"0", "1"}
    if is_tiny or attributes.get("aria-hidden") == "true":
        return Shown("")
    kind = attributes.get("type", "").lower()
    match node.tag:
        case "img":
            words = attributes.get("alt", "").strip()
            is_value = words and (in_a_row or len(words) <= _LONGEST_SIGN)
            return Shown(image(words), is_optional=not is_value)
        case "svg":
            drawn = " ".join(each.text() for each in node.css("text, foreignObject")).strip()
            title = node.css_first("title")
            name = title.text() if title else attributes.get("aria-label", "")
            return Shown(image(drawn or name), is_optional=not drawn and not (in_a_row and name))
        case "select":
            chosen = node.css("option[selected]") or node.css("option")[:1]
            return _field(", ".join(option.text() for option in chosen))
        case "input" if kind in ("checkbox", "radio"):
            return Shown(aside("☒ " if "checked" in attributes else "☐ "))
        case "input" if kind in ("hidden", "password", "submit", "reset", "button"):
            return Shown("")
        case "input" | "progress" | "meter":
            return _field(attributes.get("value", ""))
    return Shown(aside(UNREAD_OBJECT))


def _field(value: str) -> Shown:
    words = " ".join(value.split())
    return Shown(aside(f"[{words}]"), is_optional=not words)
