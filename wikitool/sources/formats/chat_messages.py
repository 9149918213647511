"""The text that one message of a chat export shows. An unknown part leaves a placeholder."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from wikitool.sources.formats.blocks import aside, image

Message = dict[str, Any]

_TEXT_FIELDS = ("content", "text", "parts", "thinking", "thoughts", "result")
# These parts are not what the speaker said.
_LABELS = {"thinking": "Thinking", "thoughts": "Thinking", "tool_result": "Tool result"}
# What a tool was given to write: an artifact, a file, or a change to one.
_TOOL_INPUTS = ("title", "content", "file_text", "code", "new_str")
_FILE_NAMES = ("file_name", "fileName", "filename", "name")
# The fields of Slack's attachments and blocks, Discord's embeds and Telegram's polls, as shown.
_CARD_FIELDS = (
    *("pretext", "author_name", "title", "name", "question", "description", "text", "value"),
    *("elements", "fields", "blocks", "answers", "voters", "alt_text", "footer"),
)
_UNREAD = ("photo", "file", "action", "location_information", "contact_information", "stickers")


def words_of(message: Message, names: Mapping[str, str]) -> str:
    """The text of a message. `names` gives the names for the user ids that it may mention."""
    own = _first_text(message, ("content", "text", "parts"))
    if str(message.get("recipient")).startswith("canmore."):
        own = _canvas_document(own)
    parts = [_without_chatgpt_marks(own), *_extras(message, own)]
    words = "\n\n".join(filter(str.strip, parts))
    return _from_slack(words, names) if "ts" in message else words


def first_value(record: dict[str, Any], *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key)), None)


def _first_text(record: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next(filter(None, (_part_text(record.get(key)) for key in keys)), "")


def _part_text(value: Any) -> str:
    if isinstance(value, list):
        # Telegram cuts one sentence into plain strings and styled objects; others list paragraphs.
        is_one_line = {str} < set(map(type, value)) and "content_type" not in str(value)
        return ("" if is_one_line else "\n\n").join(filter(None, map(_part_text, value)))
    if not isinstance(value, dict):
        return value if isinstance(value, str) else ""
    kind = str(first_value(value, "content_type", "type") or "")
    if "image" in kind:
        return "[image]"
    if isinstance(given := value.get("input"), dict):
        written = (_part_text(given.get(key)) for key in _TOOL_INPUTS)
        return "\n\n".join(filter(None, [aside(f"[Tool: {value.get('name')}]"), *written]))
    words = _first_text(value, _TEXT_FIELDS)
    if not words:
        return _unread(kind) if kind and value.keys().isdisjoint(_TEXT_FIELDS) else ""
    if kind == "strikethrough":
        return f"~~{words}~~"
    return aside(f"[{_LABELS[kind]}] ") + words if kind in _LABELS else words


def _extras(message: Message, own_words: str) -> Iterator[str]:
    """What stands below a message's own words: cards, files and the like."""
    for block in _records(message, "blocks"):
        # Slack's rich text only repeats the message's own.
        if not own_words or block.get("type") != "rich_text":
            yield "" if (card := _card_text(block)) == own_words else card
    for each in _records(message, "attachments", "files", "embeds", "poll"):
        if name := first_value(each, *_FILE_NAMES):
            yield f"Attachment: {name}"
            yield _part_text(first_value(each, "extracted_content", "text", "preview"))
        else:
            yield _card_text(each) or _part_text(each.get("fallback")) or _unread("attachment")
    yield from (_unread(key) for key in _UNREAD if message.get(key))
    if first_value(message, "tool_calls", "function_call"):
        yield _unread("tool call")


def _records(message: Message, *keys: str) -> Iterator[dict[str, Any]]:
    for value in map(message.get, keys):
        items = value if isinstance(value, list) else [value]
        yield from (item for item in items if isinstance(item, dict))


def _card_text(value: Any, between: str = "\n") -> str:
    if isinstance(value, list):
        return between.join(filter(None, map(_card_text, value)))
    if not isinstance(value, dict):
        return value if isinstance(value, str) else ""
    between = "" if value.get("type") == "rich_text_section" else "\n"
    words = "\n".join(filter(None, (_card_text(value.get(key), between) for key in _CARD_FIELDS)))
    kind = value.get("type", "divider")
    return words or ("" if kind == "divider" else _unread(str(kind)))


def _unread(kind: str) -> str:
    return aside(f"[not read: {kind}]")


def _canvas_document(call: str) -> str:
    """The document in a call of ChatGPT's canvas tool, whose argument is JSON."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        document = json.loads(call)
        return f"{document['name']}\n\n{document['content']}"
    return call


def _without_chatgpt_marks(words: str) -> str:
    """ChatGPT writes a widget as U+E200, its kind and arguments between U+E202s, and U+E201."""

    def shown(widget: re.Match[str]) -> str:
        space, (kind, *arguments) = widget[1], widget[2].split("\ue202")
        if kind.endswith("cite"):
            return ""
        if name := kind.endswith("entity") and re.search(r',\s*("(?:[^"\\]|\\.)*")', widget[2]):
            with suppress(ValueError):
                return f"{space}{json.loads(name[1])}"
        if kind in ("url", "link_title", "video") and arguments:
            return space + arguments[0]
        return space + (image("") if kind in ("i", "image_group") else _unread(kind))

    words = re.sub(r"( ?)\ue200([^\ue200\ue201]*)\ue201", shown, words)
    return re.sub(r"[\ue203-\ue206]|【\d+(?::\d+)?†[^【】]*】", "", words)


def _from_slack(words: str, names: Mapping[str, str]) -> str:
    def shown(link: re.Match[str]) -> str:
        sign, target, label = link.groups("")
        if sign == "@":
            return aside(sign) + label if label else sign + names.get(target, target)
        if sign == "!":
            return label or f"@{target}"
        return aside(sign) + (label or target)

    return html.unescape(re.sub(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>", shown, words))
