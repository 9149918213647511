"""Typed values as bytes, for the catalog."""

from typing import Generic, TypeVar

import msgspec

from wikitool.wiki.catalog.database import Damaged

T = TypeVar("T")

pack = msgspec.msgpack.encode


class Unpacker(Generic[T]):
    """Reads back values of one type, and refuses bytes that do not have its shape."""

    def __init__(self, kind: type[T]) -> None:
        self._decode = msgspec.msgpack.Decoder(kind).decode

    def __call__(self, data: bytes) -> T:
        try:
            return self._decode(data)
        except (msgspec.DecodeError, UnicodeError, TypeError) as error:
            raise Damaged from error
