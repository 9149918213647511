"""Run the reader for a file, and give the results and errors of all readers one form."""

import re
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module

from wikitool.sources.formats.blocks import UNCALCULATED, UNREAD_OBJECT, UNREADABLE, one_line, tidy
from wikitool.sources.formats.charset import declared_encoding, decode
from wikitool.sources.formats.extracted import Extracted, Original, Unreadable, damaged, parsing
from wikitool.sources.formats.registry import FORMATS, Format, promised_kind
from wikitool.sources.formats.sniff import sniff, suffix_of

_OFFICE_KINDS = {kind for kind, each in FORMATS.items() if each.reader.startswith("office.")}


def extract(
    data: bytes,
    name: str,
    *,
    encoding: str | None = None,
    declared: str | None = None,
    may_guess: bool = True,
    ocr: str = "",
    speakers: Sequence[str] = (),
    max_unpacked: int = 1_000_000_000,
) -> Extracted:
    """The text of a source; `Original` explains the options. Raises `Unreadable` if it has none."""
    kind = sniff(data, name)
    if kind == "bin" and re.match(r"(?i)utf.?(16|32)", encoding or ""):
        kind = "text"
    original = Original(data, kind, max_unpacked, encoding, declared, may_guess, ocr, speakers)
    result = _read(original, name)
    title = one_line(result.title or "") or None
    return result._replace(title=title).warning(*_unread_warnings(result))


def _unread_warnings(result: Extracted) -> Iterator[str]:
    """A warning for each kind of placeholder that stands for something that could not be read."""
    if count := result.text.count(UNREADABLE):
        yield f"{count} of its characters cannot be read, and show as {UNREADABLE}"
    # In plain text the other placeholders are just words, and on a web page mostly decoration.
    if result.kind not in _OFFICE_KINDS:
        return
    if count := result.text.count(UNREAD_OBJECT):
        yield (
            f"{count} of its equations, charts or other objects cannot be read, and are marked "
            f"{UNREAD_OBJECT}; a PDF of it would hold their text"
        )
    if count := len(re.findall(r"\[image[:\]]", result.text)):
        yield (
            f"{count} of its pictures are only marked [image]; "
            "to read the text in one, save it and ingest it as a file of its own"
        )
    if count := len(re.findall(rf"{re.escape(UNCALCULATED)}(?:~~)? \|", result.text)):
        yield (
            f"{count} of its formulas were saved without a result, and are marked {UNCALCULATED}; "
            "to get the results, save it from a spreadsheet program"
        )


def reader_of(each: Format) -> Callable[..., Extracted]:
    module, _, function = each.reader.partition(":")
    reader: Callable[..., Extracted] = getattr(import_module(f"{__package__}.{module}"), function)
    return reader


def _read(original: Original, name: str) -> Extracted:
    found = FORMATS[original.kind]
    if not found.reader and not found.is_text:
        raise _no_reader(found, suffix_of(name))
    with parsing(f"{found.kind} file"):
        result = _read_text(original, found) if found.is_text else reader_of(found)(original)
    if not re.search(r"\S", result.text):
        raise Unreadable("empty", "the file holds no text", "check that it was saved completely")
    return result


def _read_text(original: Original, found: Format) -> Extracted:
    declared = original.declared
    if found.kind in ("html", "xml") and original.may_guess:
        declared = declared or declared_encoding(original.data)
    text, encoding, is_guess = decode(
        original.data, original.encoding, declared, original.may_guess
    )
    result = Extracted(tidy(text), found.kind)
    if found.reader:
        # Only a chat needs more than its text.
        options = {"speakers": original.speakers} if found.kind == "json" else {}
        result = reader_of(found)(result.text, **options)
    result = result._replace(encoding=encoding)
    if is_guess:
        return result.warning(
            f"its encoding was guessed to be {encoding}; if the text looks wrong, "
            "run `wikitool undo` and ingest it with --encoding NAME"
        )
    return result


def _no_reader(found: Format, suffix: str) -> Unreadable:
    if found.kind in ("bin", "zip") and promised_kind(suffix):
        return damaged(f"it does not start as a {suffix} file does, or is cut short")
    what = "binary data" if found.kind == "bin" else f"{found.kind} {found.noun}"
    return Unreadable("unknown-format", f"unknown format: {what}", found.advice)
