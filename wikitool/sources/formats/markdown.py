"""Markdown as it is written, and what its frontmatter, headings and images say about it."""

import re
from typing import Any
from urllib.parse import unquote

from wikitool.sources.formats.blocks import one_line
from wikitool.sources.formats.extracted import Extracted, Heading

_FRONTMATTER = r"(?s)\s*---[ \t]*\n(.{0,65536}?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)"
# Web clippers differ in what they call the page's address.
_ORIGIN_FIELDS = ("source", "url", "source_url", "resource", "link")
_FENCE_OR_HEADING = (
    r"(?m)^ {0,3}(?:(?P<fence>`{3,}+(?!.*`)|~{3,}+).*|(?P<marks>#{1,6})[ \t]+(?P<title>.+)"
    r"|(?<![^\n]\n)(?P<underlined>\w.{0,200})\n(?P<line>={3,}|-{3,})[ \t]*$)"
)
_IMAGE = (
    r"!\[[^\[\]]{0,500}\]\(\s*(?:<([^<>\n]{1,300})>|([^\s()]{1,300}))"
    r"|!\[\[([^\[\]|\n]{1,300}\.(?:png|jpe?g|gif|webp|svg))[|\]]"
    r"""|<img\s[^<>]{0,500}?src=["']([^"'\n]{1,300})"""
)


def read_markdown(text: str) -> Extracted:
    text = without_embedded_data(text)
    header = re.match(_FRONTMATTER, text)
    fields = _fields(header[1]) if header else {}
    start = header.end() if header else 0
    outline = markdown_headings(text, start)
    opens_with_title = outline and outline[0].level == 1 and not text[start : outline[0][2]].strip()
    origins = ((fields or {}).get(name, "").strip() for name in _ORIGIN_FIELDS)
    result = Extracted(
        text,
        "markdown",
        (fields or {}).get("title") or (outline[0].title if opens_with_title else None),
        outline=outline,
        resource=next((url for url in origins if re.fullmatch(r"https?://\S+", url)), None),
        images=_local_images(text),
    )
    if fields is None:
        return result.warning("its frontmatter is not valid YAML, so its fields were not read")
    return result


def _fields(header: str) -> dict[str, str] | None:
    """The fields that hold text, or None if the YAML is not valid."""
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    try:
        # With this loader a title such as `No` or `2024` stays text.
        fields: Any = YAMLHandler().load(header, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {key.lower(): value for key, value in pairs if isinstance(value, str)}


def markdown_headings(text: str, start: int = 0) -> tuple[Heading, ...]:
    found = []
    open_fence = ""
    for line in re.compile(_FENCE_OR_HEADING).finditer(text, start):
        if fence := line["fence"]:
            if not open_fence:
                open_fence = fence
            elif fence.startswith(open_fence):
                open_fence = ""
        elif not open_fence:
            level = len(line["marks"]) if line["marks"] else 1 if "=" in line["line"] else 2
            title = re.sub(r" #+$", "", one_line(line["title"] or line["underlined"]))
            found.append(Heading(title, level, line.start()))
    return tuple(found)


def without_embedded_data(text: str) -> str:
    """Put a short stand-in for each image or other file that is spelled out in a `data:` URL."""
    return re.sub(
        r"data:([\w/+.-]{1,60})(?:;[\w=-]{1,40}){0,3}?;base64,([A-Za-z0-9+/=%]{200,}+)",
        lambda url: f"embedded:{url[1]},{len(url[2]) * 3 // 4000 or 1}KB",
        text,
    )


def _local_images(text: str) -> tuple[str, ...]:
    if "![" not in text and "<img" not in text:
        return ()
    targets = ("".join(groups) for groups in re.findall(_IMAGE, text))
    local = (unquote(each) for each in targets if not re.match(r"[a-zA-Z][\w+.-]+:|//", each))
    return tuple(dict.fromkeys(local))
