"""E-mail messages and mbox files: the main headers, the body and the names of attachments."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage, Message
from typing import NamedTuple

from wikitool.sources.formats.blocks import Block, aside, assemble
from wikitool.sources.formats.charset import decode
from wikitool.sources.formats.extracted import Extracted, Original, encrypted

# A body line may start with "From " too, but no header follows that one.
MBOX_SEPARATOR = rb"(?m)^From [^\n]*\n(?=[!-9;-~]+:)"
_HEADERS = ("From", "To", "Cc", "Date", "Subject")
# The plain version of a message writes 10⁶ as 106, and a struck price like a valid one.
_MEANINGFUL_STYLE = rb"(?i)<(?:su[bp]|s|del|strike)[\s>]|line-through|vertical-align:\s*su"


class _Options(NamedTuple):
    encoding: str | None
    # True for the text that a mail program shows, false for the plain version as it is written.
    is_shown: bool


def read_mail(original: Original) -> Extracted:
    data, encoding = original.data, original.encoding
    if not re.match(rb"\s*[!-~]{2}", data):
        # No header opens the file, so an editor has re-encoded it and its charset labels are wrong.
        data, encoding = decode(data).text.encode(), "utf-8"
    raws = [data]
    if original.kind == "mbox":
        # An mbox puts a ">" before each line that could pass for a separator.
        raws = [re.sub(rb"(?m)^>(>*From )", rb"\1", raw) for raw in re.split(MBOX_SEPARATOR, data)]
    messages = [
        email.message_from_bytes(raw.lstrip(), policy=email.policy.default)
        for raw in raws
        if raw.strip()
    ]
    if len(messages) == 1 and _is_encrypted(messages[0]):
        raise encrypted()
    shown = _text(messages, original.kind, _Options(encoding, is_shown=True))
    plain = shown.text
    if any(_is_flowed(part) or _is_styled(part) for each in messages for part in each.walk()):
        plain = _text(messages, original.kind, _Options(encoding, is_shown=False)).text
    title = str(messages[0].get("Subject", "")) if len(messages) == 1 else None
    also = (plain,) if plain != shown.text else ()
    return shown._replace(title=title, encoding=original.encoding, also=also)


def _text(messages: list[EmailMessage], kind: str, options: _Options) -> Extracted:
    blocks: list[Block | str] = []
    for message in messages:
        headers, *body = _blocks(message, options)
        blocks += [Block(headers, 1, str(message.get("Subject", "(no subject)"))), *body]
    return assemble(blocks, kind)


def _is_encrypted(message: EmailMessage) -> bool:
    is_smime = message.get_param("smime-type") == "enveloped-data"
    return is_smime or message.get_content_type() == "multipart/encrypted"


def _blocks(message: EmailMessage, options: _Options) -> Iterator[str]:
    yield "\n".join(f"{name}: {message[name]}" for name in _HEADERS if name in message)
    yield from _part_blocks(message, options)


def _part_blocks(part: EmailMessage, options: _Options) -> Iterator[str]:
    content_type, name = part.get_content_type(), part.get_filename()
    children = [child for child in part.iter_parts() if isinstance(child, EmailMessage)]
    if content_type == "message/rfc822" and part.is_multipart():
        yield from _blocks(part.get_content(), options)
    elif content_type == "multipart/alternative" and children:
        yield _best_alternative(children, options)
    elif children:
        for child in children:
            yield from _part_blocks(child, options)
    elif _is_body(part):
        yield _body(part, options)
    else:
        yield f"Attachment: {name}" if name else aside(f"[not read: {content_type}]")


def _is_body(part: EmailMessage) -> bool:
    """Whether a part is text to read. So is a multipart that the parser could not split."""
    kind = part.get_content_type()
    is_text = kind in ("text/plain", "text/html", "text/markdown") or kind.startswith("multipart/")
    return is_text and not part.is_multipart() and not part.is_attachment()


def _best_alternative(versions: list[EmailMessage], options: _Options) -> str:
    """The first version that is no mere stub. If `is_shown`, one with meaningful styles wins."""
    if options.is_shown:
        versions = sorted(versions, key=lambda each: not any(map(_is_styled, each.walk())))
    readable = [each for each in versions if any(map(_is_body, each.walk()))] or versions
    texts = ["\n\n".join(_part_blocks(each, options)).strip() for each in readable]
    longest = max(map(len, texts))
    return next(text for text in texts if len(text) * 2 >= longest)


def _is_styled(part: Message) -> bool:
    is_html = part.get_content_subtype() == "html"
    return is_html and bool(re.search(_MEANINGFUL_STYLE, _payload(part)))


def _is_flowed(part: Message) -> bool:
    return str(part.get_param("format")).lower() == "flowed"


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _body(part: EmailMessage, options: _Options) -> str:
    text = decode(_payload(part), options.encoding, part.get_content_charset()).text
    if part.get_content_subtype() == "html":
        from wikitool.sources.formats.html.visible import visible_text

        return visible_text(text)
    if options.is_shown and _is_flowed(part):
        return _unflowed(text, deletes_space=str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflowed(text: str, deletes_space: bool) -> str:
    """By RFC 3676, a line that ends in a space goes on in the next of the same quoting depth."""
    parts: list[str] = []
    open_quotes = None
    for line in re.split(r"\r?\n", text):
        rest = line.lstrip(">")
        quotes, rest = line[: len(line) - len(rest)], rest.removeprefix(" ")
        if quotes != open_quotes or rest == "-- ":
            parts.append(f"\n{quotes} " if quotes else "\n")
        open_quotes = quotes if rest.endswith(" ") and rest != "-- " else None
        parts.append(rest[:-1] if deletes_space and open_quotes is not None else rest)
    return "".join(parts)[1:]
