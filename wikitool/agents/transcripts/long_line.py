"""Shorten a line of JSON as it streams past, so that what is left can still be parsed."""

import re

# Stands where the middle of a string was left out. It is a private-use character.
GAP = "\U0010fffd"

_KEPT_AT_EACH_END = 8192
# Outside any escape, also of JSON nested in the string: where backslashes start, or well past them.
_SAFE_CUT = re.compile(rb"(?<=[^\\])(?=\\)|(?<=[^\\]{6})")
_STRUCTURE = re.compile(rb'"[^"]*"?|[][{},]')


class LongLine:
    """Long strings lose their middle. If the line is still over `limit`, it loses its end."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._kept = bytearray()
        self._string: bytearray | None = None
        self._has_gap = False
        self._open_escape = b""

    def feed(self, piece: bytes) -> None:
        if len(self._kept) > self._limit:
            return
        piece = self._open_escape + piece
        masked = _mask_escapes(piece)
        self._open_escape = b"\\" if masked.endswith(b"\\") else b""
        start, end = 0, len(piece) - len(self._open_escape)
        while len(self._kept) <= self._limit:
            quote = masked.find(b'"', start)
            self._add(piece[start : end if quote < 0 else quote])
            if quote < 0:
                return
            self._pass_quote()
            start = quote + 1

    def finish(self) -> bytes:
        kept = bytes(self._kept)
        if len(kept) <= self._limit:
            return kept
        kept = kept[: self._limit]
        closers = bytearray()
        end, closing = 0, b""
        for token in _STRUCTURE.finditer(_mask_escapes(kept)):
            if token[0] in (b"[", b"{"):
                closers += b"]" if token[0] == b"[" else b"}"
            elif token[0] in (b"]", b"}"):
                del closers[-1:]
            elif token[0] == b"," and len(closers) < 100:
                end, closing = token.start(), bytes(closers[::-1])
        return kept[:end] + closing if end else kept

    def _add(self, data: bytes) -> None:
        if self._string is None:
            self._kept += data
            return
        self._string += data
        if len(self._string) > 2 * _KEPT_AT_EACH_END:
            del self._string[_KEPT_AT_EACH_END:-_KEPT_AT_EACH_END]
            self._has_gap = True

    def _pass_quote(self) -> None:
        if self._string is None:
            self._string, self._has_gap = bytearray(), False
        else:
            text = bytes(self._string)
            if self._has_gap:
                head, tail = text[:_KEPT_AT_EACH_END], text[_KEPT_AT_EACH_END:]
                head_end = _SAFE_CUT.search(head, len(head) - 256)
                tail_start = _SAFE_CUT.search(tail)
                text = head[: head_end.start() if head_end else 0] + GAP.encode()
                text += tail[tail_start.start() :] if tail_start else b""
            self._kept += text
            self._string = None
        self._kept += b'"'


def _mask_escapes(data: bytes) -> bytes:
    """The same length, with quotes left only where a string starts or ends."""
    return data.replace(b"\\\\", b"__").replace(b'\\"', b"__")
