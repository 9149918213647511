"""The container of the binary Office formats, and how styles are carried out of it.

A DOC file holds offsets everywhere, so no mark can be inserted. Instead each styled character is
overwritten with a stand-in, a character that the file does not use, and is put back afterwards.
"""

import io
from collections.abc import Iterable
from typing import NamedTuple, NoReturn

import olefile

from wikitool.sources.formats.blocks import Block
from wikitool.sources.formats.extracted import Extracted, Original, Unreadable, damaged, encrypted
from wikitool.sources.formats.inline import UNREADABLE, Style
from wikitool.sources.formats.office.marks import marked
from wikitool.sources.formats.office.model import document, document_blocks

_SAFE_BYTES = 5_000_000


class Styled(NamedTuple):
    """One character in a stream."""

    offset: int
    width: int  # 1 or 2 bytes.
    text: str
    style: Style


def refuse_container(original: Original) -> NoReturn:
    if "EncryptedPackage".encode("utf-16-le") in original.data:
        raise encrypted()
    if not olefile.OleFileIO(io.BytesIO(original.data)).listdir():
        raise damaged("it is an empty Office container")
    cause = "unknown format: an Office file that is no document, workbook or presentation"
    raise Unreadable("unknown-format", cause, "save it as PDF, text or, if it is mail, .eml")


def stream(data: bytes, name: str) -> bytes:
    return bytes(olefile.OleFileIO(io.BytesIO(data)).openstream(name).read())


def read_with_styles(
    original: Original, name: str, text: str, styled: Iterable[Styled], appended: list[Block]
) -> Extracted:
    """Read a file whose stream `name` holds `text`, of which some characters are `styled`."""
    content = bytearray(stream(original.data, name))
    used = set(text)
    # A narrow stand-in must be one byte that every reading of it agrees on: Latin-1 from "¡".
    spare = {
        1: [code for code in range(0xA1, 0x100) if chr(code) not in used and code != 0xAD],
        2: [code for code in range(0xE000, 0xF000) if chr(code) not in used],
    }
    lost = spare[1].pop() if spare[1] else ord("?")
    meanings = {lost: UNREADABLE} if lost != ord("?") else {}
    codes: dict[tuple[int, str, Style], int] = {}
    for offset, width, char, style in styled:
        if char and char < " ":
            continue
        if (width, char, style) not in codes and spare[width]:
            code = codes[width, char, style] = spare[width].pop()
            meanings[code] = marked(char, style)
        content[offset : offset + width] = codes.get((width, char, style), lost).to_bytes(
            width, "little"
        )
    copy = io.BytesIO(original.data)
    container = olefile.OleFileIO(copy, write_mode=True)
    if codes:
        container.write_stream(name, bytes(content))
    may_be_vast = len(original.data) > _SAFE_BYTES
    blocks = document_blocks(copy.getvalue(), original.kind, meanings, may_be_vast=may_be_vast)
    return document(blocks + appended, original.kind, title_of(original.data))


def title_of(data: bytes) -> str | None:
    title = olefile.OleFileIO(io.BytesIO(data)).get_metadata().title
    return title.decode() if isinstance(title, bytes) and title.isascii() else None
