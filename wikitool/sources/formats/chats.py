"""Chat exports as conversations: who said what, and when, without the ids and other metadata.

ChatGPT keeps a tree of messages. Claude, Slack, Telegram, Discord and the chat APIs keep a list,
and differ mostly in the names of their fields.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from wikitool.sources.formats.blocks import Block, aside, assemble, heading
from wikitool.sources.formats.chat_messages import Message, first_value, words_of
from wikitool.sources.formats.extracted import Extracted

_LISTS = ("chat_messages", "messages")
_SPEAKERS = (
    *("user_profile", "sender", "author", "from", "actor", "role"),
    *("username", "bot_profile", "user", "bot_id"),
)
_NAMES = ("real_name", "display_name", "name", "role")
_TIMES = ("create_time", "created_at", "timestamp", "ts", "date")


class _Conversation(NamedTuple):
    title: str
    messages: list[Message]


def conversations(values: list[Any], speakers: Mapping[str, str]) -> Extracted | None:
    """The JSON values of a file as conversations, if that is all they are.

    `speakers` has the names for ids that the file itself does not explain.
    """
    items = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if not items or not all(isinstance(item, dict) for item in items):
        return None
    found = [chat for chat in map(_conversation, items) if chat]
    if is_bare_list := len(found) < len(items):
        # Any list of records may have an author and a text. Only these fields show it to be a chat.
        if not all("role" in item or item.get("type") == "message" for item in items):
            return None
        found = [_Conversation("", _in_order(items))]
    said = [list(_message_blocks(chat.messages, speakers)) for chat in found]
    # A list of people has roles too, but in a chat at least half of the records have text.
    if not any(said) or (is_bare_list and 2 * len(said[0]) < len(items)):
        return None
    is_single = len(found) == 1
    blocks: list[Block | str] = []
    for number, (chat, messages) in enumerate(zip(found, said, strict=True), 1):
        blocks += [heading(chat.title or ("" if is_single else f"Chat {number}"), 1), *messages]
    return assemble(blocks, "chat")._replace(title=found[0].title if is_single else None)


def _conversation(item: dict[str, Any]) -> _Conversation | None:
    title = _name(first_value(item, "title", "name", "channel"))
    if isinstance(item.get("mapping"), dict) and ("current_node" in item or "create_time" in item):
        return _Conversation(title, _shown_branch(item["mapping"], item.get("current_node")))
    messages = next((item[key] for key in _LISTS if isinstance(item.get(key), list)), None)
    if messages is None or not all(isinstance(message, dict) for message in messages):
        return None
    is_chat = not messages or any(map(_speaker, messages))
    return _Conversation(title, _in_order(messages)) if is_chat else None


def _shown_branch(nodes: dict[str, Any], last: Any) -> list[Message]:
    """The messages that ChatGPT shows. Its tree also keeps edited prompts and replaced answers."""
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


def _in_order(messages: list[Message]) -> list[Message]:
    """Sort by time, with a thread's replies after its start. Exports come in any order."""
    sort_keys = []
    turns = Counter[tuple[float, str]]()
    time = 0.0
    for message in messages:
        # Telegram's `date` is local, and runs backwards when the clocks change.
        if moment := _parse_time(first_value(message, "date_unixtime", *_TIMES)):
            time = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        thread = _parse_time(message.get("thread_ts"))
        # Claude gives a question and its answer the same time, and lists them either way round.
        turn = (0, False)
        if moment and (sender := message.get("sender")) in ("human", "assistant"):
            turns[time, sender] += 1
            turn = (turns[time, sender], sender == "assistant")
        sort_keys.append((thread.timestamp() if thread else time, time, turn))
    return [messages[index] for index in sorted(range(len(messages)), key=sort_keys.__getitem__)]


def _message_blocks(messages: list[Message], speakers: Mapping[str, str]) -> Iterator[str]:
    # Slack gives a person's name with only some of their messages, and mentions them by id.
    profiles = ((str(each.get("user")), _name(each.get("user_profile"))) for each in messages)
    names = {**speakers, **{key: name for key, name in profiles if name}}
    answered = {str(message.get("parent_message_uuid")) for message in messages}
    for message, following in zip(messages, [*messages[1:], None], strict=False):
        if words := words_of(message, names):
            speaker = _speaker(message) or "unknown"
            notes = [_format_time(first_value(message, *_TIMES))]
            if (thread := message.get("thread_ts")) and thread != message.get("ts"):
                notes.append(f"in the thread of {_format_time(thread)}")
            if author := _name(message.get("forwarded_from")):
                notes.append(f"forwarded from {author}")
            has_no_reply = str(message.get("uuid")) not in answered
            if message.get("parent_message_uuid") and has_no_reply and following:
                notes.append("replaced later")
            note = ", ".join(filter(None, notes))
            yield f"{names.get(speaker, speaker)}{aside(f' ({note})' if note else '')}: {words}"


def _speaker(message: Message) -> str:
    return next(filter(None, (_name(message.get(key)) for key in _SPEAKERS)), "")


def _name(value: Any) -> str:
    name = first_value(value, *_NAMES) if isinstance(value, dict) else value
    return name if isinstance(name, str) else ""


def _parse_time(value: Any) -> datetime | None:
    if not isinstance(value, str):
        return None
    try:
        if stamp := re.fullmatch(r"\d{9,10}(?:\.\d+)?|(\d{13})", value):
            return datetime.fromtimestamp(float(value) / (1000 if stamp[1] else 1), UTC)
        return datetime.fromisoformat(value)
    except ValueError:
        return None


def _format_time(value: Any) -> str:
    if moment := _parse_time(value):
        return moment.strftime("%Y-%m-%d %H:%M %Z").strip()
    return value if isinstance(value, str) else ""
