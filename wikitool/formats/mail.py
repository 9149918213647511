"""E-mail messages and mbox files: the main headers, the body and the names of attachments."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage

from wikitool.formats.blocks import Block, assemble
from wikitool.formats.charset import decode
from wikitool.formats.extracted import Extracted, Original, encrypted

# A body line may start with "From " too, but no header follows that one.
MBOX_SEPARATOR = rb"(?m)^From [^\n]*\n(?=[!-9;-~]+:)"
_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def read_mail(original: Original) -> Extracted:
    data, encoding = original.data, original.encoding
    if not re.match(rb"\s*[!-~]{2}", data):
        # No header opens it, so an editor has saved it again and its parts' labels do not hold.
        data, encoding = decode(data).text.encode(), "utf-8"
    messages = [
        email.message_from_bytes(raw.lstrip(), policy=email.policy.default)
        for raw in (re.split(MBOX_SEPARATOR, data) if original.kind == "mbox" else [data])
        if raw.strip()
    ]
    if len(messages) == 1 and _is_encrypted(messages[0]):
        raise encrypted()
    blocks: list[Block | str] = []
    for message in messages:
        headers, *body = _blocks(message, encoding)
        blocks += [Block(headers, 1, str(message.get("Subject", "(no subject)"))), *body]
    title = str(messages[0].get("Subject", "")) if len(messages) == 1 else None
    return assemble(blocks, original.kind)._replace(title=title, encoding=original.encoding)


def _is_encrypted(message: EmailMessage) -> bool:
    is_smime = message.get_param("smime-type") == "enveloped-data"
    return is_smime or message.get_content_type() == "multipart/encrypted"


def _blocks(message: EmailMessage, encoding: str | None) -> Iterator[str]:
    yield "\n".join(f"{name}: {message[name]}" for name in _HEADERS if name in message)
    yield from _part_blocks(message, encoding)


def _part_blocks(part: EmailMessage, encoding: str | None) -> Iterator[str]:
    content_type = part.get_content_type()
    if part.is_multipart():
        children = [child for child in part.iter_parts() if isinstance(child, EmailMessage)]
        if content_type == "message/rfc822":
            yield from _blocks(part.get_content(), encoding)
        elif content_type == "multipart/alternative":
            # The plain version comes first, but is sometimes a stub that points to the other.
            texts = ["\n\n".join(_part_blocks(child, encoding)).strip() for child in children]
            longest = max(map(len, texts), default=0)
            yield next((text for text in texts if len(text) * 2 >= longest), "")
        else:
            for child in children:
                yield from _part_blocks(child, encoding)
    elif content_type in ("text/plain", "text/html") and not part.is_attachment():
        yield _body(part, encoding)
    elif name := part.get_filename():
        yield f"Attachment: {name}"


def _body(part: EmailMessage, encoding: str | None) -> str:
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    text = decode(data, encoding, part.get_content_charset()).text
    if part.get_content_subtype() == "html":
        from wikitool.formats.html import parse_html, visible_blocks

        return "\n\n".join(each.block.text for each in visible_blocks(parse_html(text)))
    return text
