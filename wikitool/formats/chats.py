"""Chat exports as conversations: who said what, and when, without the ids and other metadata.

ChatGPT keeps a tree of messages. Claude, Slack, Telegram, Discord and the chat APIs keep a list,
and differ mostly in the names of their fields.
"""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from wikitool.formats.blocks import Block, aside, assemble, heading
from wikitool.formats.extracted import Extracted

_LISTS = ("chat_messages", "messages")
_SPEAKERS = ("user_profile", "sender", "author", "from", "role", "username", "user", "bot_id")
_NAMES = ("real_name", "display_name", "name", "role")
_TIMES = ("create_time", "created_at", "timestamp", "ts", "date")
_WORDS = ("content", "text", "parts")
_FILES = ("attachments", "files")
_FILE_NAMES = ("file_name", "fileName", "name", "title")


class _Conversation(NamedTuple):
    title: str
    messages: list[dict[str, Any]]


def conversations(values: list[Any]) -> Extracted | None:
    """The JSON values of a file as conversations, if that is all they are."""
    items = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if not items or not all(isinstance(item, dict) for item in items):
        return None
    found = [chat for chat in map(_conversation, items) if chat]
    if len(found) < len(items):
        # Any list of records may have an author and a text. Only these marks make it a chat.
        if not all("role" in item or item.get("type") == "message" for item in items):
            return None
        found = [_Conversation("", items)]
    said = [list(_message_blocks(chat.messages)) for chat in found]
    # In a list of people, too, each has a role. But in a chat most of the records say something.
    is_bare_list = found[0].messages is items
    if not any(said) or (is_bare_list and 2 * len(said[0]) < len(items)):
        return None
    blocks: list[Block | str] = []
    for number, (chat, messages) in enumerate(zip(found, said, strict=True), 1):
        blocks += [heading(chat.title or (f"Chat {number}" if found[1:] else ""), 1), *messages]
    return assemble(blocks, "chat")._replace(title=None if found[1:] else found[0].title)


def _conversation(item: dict[str, Any]) -> _Conversation | None:
    title = _first(item, ("title", "name"))
    title = title if isinstance(title, str) else ""
    if isinstance(item.get("mapping"), dict) and ("current_node" in item or "create_time" in item):
        return _Conversation(title, _shown_branch(item["mapping"], item.get("current_node")))
    messages = next((item[key] for key in _LISTS if isinstance(item.get(key), list)), None)
    if messages is None or not all(isinstance(message, dict) for message in messages):
        return None
    return _Conversation(title, messages) if not messages or any(map(_speaker, messages)) else None


def _shown_branch(nodes: dict[str, Any], last: Any) -> list[dict[str, Any]]:
    """ChatGPT keeps every edited prompt and regenerated answer, but shows one path through them."""
    unvisited = {key: node for key, node in nodes.items() if isinstance(node, dict)}
    key = last if isinstance(last, str) and last in unvisited else next(reversed(unvisited), "")
    messages = []
    while (node := unvisited.pop(key, None)) is not None:
        message, key = node.get("message"), str(node.get("parent"))
        if isinstance(message, dict):
            notes = message.get("metadata")
            if not (isinstance(notes, dict) and notes.get("is_visually_hidden_from_conversation")):
                messages.append(message)
    return messages[::-1]


def _message_blocks(messages: list[dict[str, Any]]) -> Iterator[str]:
    # Slack gives a person's name with only some of their messages, and mentions them by id.
    names = {str(m["user"]): _speaker(m) for m in messages if "user" in m and "user_profile" in m}
    for message in messages:
        words = _words(message)
        if "ts" in message:
            words = _from_slack(words, names)
        words = "\n\n".join(filter(str.strip, [words, *_attachments(message)]))
        if words:
            speaker, time = _speaker(message) or "unknown", _time(_first(message, _TIMES))
            label = names.get(speaker, speaker) + (aside(f" ({time})") if time else "")
            yield f"{label}: {words}"


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((record[key] for key in keys if record.get(key)), None)


def _speaker(message: dict[str, Any]) -> str:
    speaker = _first(message, _SPEAKERS)
    name = _first(speaker, _NAMES) if isinstance(speaker, dict) else speaker
    return name if isinstance(name, str) else ""


def _words(value: Any) -> str:
    if isinstance(value, dict):
        if "image" in str(value.get("content_type") or value.get("type")):
            return "[image]"
        return next(filter(None, (_words(value.get(key)) for key in _WORDS)), "")
    if isinstance(value, list):
        # Telegram cuts one sentence into plain strings and styled objects; others list paragraphs.
        is_one_line = {str} < set(map(type, value)) and "content_type" not in str(value)
        return ("" if is_one_line else "\n\n").join(filter(None, map(_words, value)))
    return value if isinstance(value, str) else ""


def _attachments(message: dict[str, Any]) -> Iterator[str]:
    for files in (message.get(key) for key in _FILES):
        for file in files if isinstance(files, list) else ():
            if isinstance(file, dict) and (name := _first(file, _FILE_NAMES)):
                yield f"Attachment: {name}"
                yield _words(_first(file, ("extracted_content", "text")))


def _from_slack(words: str, names: dict[str, str]) -> str:
    words = re.sub(r"<@(\w+)>", lambda mention: "@" + names.get(mention[1], mention[1]), words)
    return html.unescape(re.sub(r"<(?:[^<>|]*\|)?([^<>|]*)>", r"\1", words))


def _time(value: Any) -> str:
    if not isinstance(value, str):
        return ""
    try:
        if re.fullmatch(r"\d{9,10}(\.\d+)?", value):
            moment = datetime.fromtimestamp(float(value), UTC)
        else:
            moment = datetime.fromisoformat(value)
    except ValueError:
        return value
    return moment.strftime("%Y-%m-%d %H:%M %Z").strip()
