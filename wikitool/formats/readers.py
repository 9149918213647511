"""Pick the reader for a file, and hold every reader to the same form of text."""

import re

from wikitool.formats.extracted import Extracted, Unreadable, damaged, encrypted, reading
from wikitool.formats.sniff import PACKAGE_KINDS, TEXT_KINDS, sniff, suffix_of

_IMAGES = ("png", "jpg", "gif", "tiff", "webp")
_ARCHIVES = ("zip", "gz", "bz2", "xz", "7z", "rar", "tar")


def extract(
    data: bytes, name: str, *, encoding: str | None = None, max_unpacked: int = 1_000_000_000
) -> Extracted:
    """The text of a source. Raises `Unreadable` rather than return none, or a guess."""
    try:
        text, kind, title, encoding = _read(data, name, encoding, max_unpacked)
    except Unreadable as error:
        message = f"{name}: {error.message}" if name else error.message
        raise Unreadable(error.code, message, error.hint) from error
    text = _tidy(text if kind == "pdf" else text.replace("\f", " "))
    return Extracted(text, kind, " ".join(_tidy(title or "").split())[:300] or None, encoding)


def _tidy(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    # Python's splitlines would count these as line ends, and no editor does.
    text = re.sub("[\v\x1c-\x1e\x85\u2028\u2029]", " ", text)
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _read(data: bytes, name: str, encoding: str | None, max_unpacked: int) -> Extracted:
    kind = sniff(data, name)
    if kind == "bin" and re.match(r"(?i)utf.?(16|32)", encoding or ""):
        kind = "text"
    if kind == "pdf":
        from wikitool.formats.pdf import read_pdf

        result = read_pdf(data)
    elif kind in PACKAGE_KINDS or kind == "zip":
        result = _read_package(data, kind, max_unpacked)
    elif kind in TEXT_KINDS:
        result = _read_text(data, kind, encoding)
    elif kind == "doc" and "EncryptedPackage".encode("utf-16-le") in data:
        raise encrypted()
    elif kind == "bin" and suffix_of(name)[1:] in PACKAGE_KINDS | {"pdf"}:
        raise damaged(f"it does not start as a {suffix_of(name)} file does")
    else:
        raise _unknown_format(kind)
    if not re.search(r"[^\s\0]", result.text):
        raise Unreadable("empty", "the file holds no text", "check that it was saved completely")
    return result


def _read_package(data: bytes, kind: str, max_unpacked: int) -> Extracted:
    from wikitool.formats import docx, epub, office
    from wikitool.formats.package import Package

    readers = {
        "docx": docx.read_docx,
        "epub": epub.read_epub,
        "xlsx": office.read_xlsx,
        "pptx": office.read_pptx,
    }
    with reading(f"{kind.upper()} file"):
        package = Package(data, max_unpacked)
        if kind not in readers:
            raise _unknown_format(kind)
        return readers[kind](package)


def _read_text(data: bytes, kind: str, encoding: str | None) -> Extracted:
    from wikitool.formats.decoding import declared_encoding, decode

    if kind in ("email", "mbox"):
        from wikitool.formats.mail import read_mail

        return read_mail(data, kind, encoding)
    declared = declared_encoding(data) if kind in ("html", "xml") else None
    text, encoding = decode(data, encoding, declared)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if kind == "html":
        from wikitool.formats.html import read_html

        result = read_html(text)
    elif kind in ("json", "notebook"):
        from wikitool.formats.json import read_json, read_notebook

        result = read_json(text) if kind == "json" else read_notebook(text)
    elif kind == "subtitles":
        from wikitool.formats.subtitles import read_subtitles

        result = read_subtitles(text)
    else:
        result = Extracted(text, kind, _markdown_title(text) if kind == "markdown" else None)
    return result._replace(encoding=encoding)


def _markdown_title(text: str) -> str | None:
    """The title in the frontmatter, or else a heading that opens the text."""
    if frontmatter := re.match(r"(?s)---\n(.*?\n)---(?:\n|$)", text):
        if title := re.search(r"(?m)^title: +([^>|\s].*)", frontmatter[1]):
            return re.sub(r"""^(["'])(.*)\1$""", r"\2", title[1].strip())
        text = text[frontmatter.end() :]
    heading = re.match(r"\s*# +(.+)", text)
    return heading[1] if heading else None


def _unknown_format(kind: str) -> Unreadable:
    if kind in _IMAGES:
        cause, hint = f"a {kind} image has no text", "run OCR on it, and ingest the text"
    elif kind in _ARCHIVES:
        cause, hint = f"a {kind} archive is not a document", "unpack it, and ingest its files"
    elif kind in ("doc", "rtf"):
        cause, hint = "an old Office or RTF format", "save it as DOCX, XLSX, PPTX or PDF"
    else:
        cause = "binary data" if kind == "bin" else f"{kind} data"
        hint = "convert it to text, Markdown, PDF, HTML or DOCX"
    return Unreadable("unknown-format", f"unknown format: {cause}", hint)
