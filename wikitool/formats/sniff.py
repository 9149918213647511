"""Tell what a file is from its content; its name only decides between kinds of text."""

import io
import re
from typing import IO

HEAD_BYTES = 4096

_SUFFIXES = {
    "text": (".txt", ".text", ".rst", ".log"),
    "markdown": (".md", ".markdown", ".mdx"),
    "html": (".html", ".htm", ".xhtml"),
    "csv": (".csv", ".tsv"),
    "json": (".json", ".jsonl", ".ndjson"),
    "notebook": (".ipynb",),
    "subtitles": (".srt", ".vtt"),
    "email": (".eml", ".mht", ".mhtml"),
    "mbox": (".mbox",),
    "xml": (".xml",),
}
_KIND_OF_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
TEXT_KINDS = frozenset(_SUFFIXES)
PACKAGE_KINDS = frozenset({"docx", "xlsx", "pptx", "epub"})
READABLE_KINDS = TEXT_KINDS | PACKAGE_KINDS | {"pdf"}

_KIND_OF_CONTENT_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/json": "json",
    "text/vtt": "subtitles",
    "message/rfc822": "email",
}
# Each kind is also its usual extension.
_SIGNATURES = (
    ("pdf", rb"\s*%PDF-"),
    ("zip", rb"PK(?:\x03\x04|\x05\x06)"),
    ("doc", rb"\xd0\xcf\x11\xe0"),
    ("rtf", rb"\{\\rtf"),
    ("png", rb"\x89PNG"),
    ("jpg", rb"\xff\xd8\xff"),
    ("gif", rb"GIF8[79]a"),
    ("tiff", rb"II\*\x00|MM\x00\*"),
    ("webp", rb"RIFF....WEBP"),
    ("wav", rb"RIFF....WAVE"),
    ("mp3", rb"ID3[\x02-\x04]"),
    ("mp4", rb"\x00...ftyp"),
    ("gz", rb"\x1f\x8b"),
    ("bz2", rb"BZh[1-9]1AY"),
    ("xz", rb"\xfd7zXZ"),
    ("7z", rb"7z\xbc\xaf"),
    ("rar", rb"Rar!\x1a"),
    ("tar", rb".{257}ustar(?:\x00|  \x00)"),
    ("sqlite", rb"SQLite format 3\x00"),
)
_SIGNATURE = b"(?s)" + b"|".join(b"(%s)" % pattern for _, pattern in _SIGNATURES)
_PACKAGE_FOLDERS = (
    ("META-INF/container.xml", "epub"),
    ("word/", "docx"),
    ("xl/", "xlsx"),
    ("ppt/", "pptx"),
)
_HTML_DOCUMENT = (
    r"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)[\s>]"
)
_HTML_FRAGMENT = r"(?i)<(?:p|div|h[1-6]|article|main|section|table|ul|title|meta)[\s>]"
_SUBTITLES = r"WEBVTT\b|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ *-->"
_MAIL_HEADERS = r"(?:[!-9;-~]+:.*(?:\n|$)(?:[ \t].*\n)*+)++"
_MAIL_TRANSPORT = r"(?im)^(?:message-id|mime-version|received|return-path|content-type):"


def sniff(data: bytes, name: str) -> str:
    """One of `READABLE_KINDS`, the extension of another known format, or "bin"."""
    return sniff_file(io.BytesIO(data), name)


def sniff_file(file: IO[bytes], name: str) -> str:
    """Like `sniff`, but reads only the start of a file and the listing of a zip."""
    head = file.read(HEAD_BYTES)
    if match := re.match(_SIGNATURE, head):
        kind = _SIGNATURES[(match.lastindex or 1) - 1][0]
        return _package_kind(file) if kind == "zip" else kind
    if suffix_of(name) == ".pdf" and b"%PDF-" in head[:1024]:
        return "pdf"
    text = head.decode(wide_encoding(head) or "utf-8", "replace").lstrip("\ufeff \t\r\n")
    controls = len(re.findall(r"[\x00-\x07\x0e-\x1a\x1c-\x1f]", text))
    if controls > 1 and controls * 50 > len(text):
        return "bin"
    return _text_kind(text, suffix_of(name))


def suffix_for(data: bytes, content_type: str | None = None) -> str:
    """The extension for content that came without a name."""
    kind = sniff(data, "")
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if kind in ("text", "xml") or (kind, media_type) == ("html", "text/markdown"):
        kind = _KIND_OF_CONTENT_TYPE.get(media_type, kind)
    if kind == "subtitles" and b"WEBVTT" in data[:16]:
        return ".vtt"
    return _SUFFIXES[kind][0] if kind in _SUFFIXES else f".{kind}"


def suffix_of(name: str) -> str:
    match = re.search(r"[^/\\](\.[A-Za-z0-9]{1,10})$", name)
    return match[1].lower() if match else ""


def kind_of_suffix(suffix: str) -> str | None:
    """The readable kind that an extension claims."""
    return suffix[1:] if suffix[1:] in PACKAGE_KINDS | {"pdf"} else _KIND_OF_SUFFIX.get(suffix)


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by its byte order mark or by zeros in every other byte."""
    if data.startswith((b"\xff\xfe\x00\x00", b"\x00\x00\xfe\xff")):
        return "utf-32"
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    even, odd = data[0:HEAD_BYTES:2], data[1:HEAD_BYTES:2]
    for encoding, low, high in (("utf-16-le", even, odd), ("utf-16-be", odd, even)):
        if len(high) >= 4 and high.count(0) > len(high) * 0.6 and low.count(0) < len(low) * 0.02:
            return encoding
    return None


def _package_kind(file: IO[bytes]) -> str:
    import zipfile

    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        return "zip"
    for prefix, kind in _PACKAGE_FOLDERS:
        if any(name.startswith(prefix) and name.endswith(".xml") for name in names):
            return kind
    return "zip"


def _text_kind(head: str, suffix: str) -> str:
    named = _KIND_OF_SUFFIX.get(suffix)
    if re.match(_HTML_DOCUMENT, head):
        return "html"
    if re.match(_SUBTITLES, head):
        return "subtitles"
    if named not in (None, "text", "json"):
        return named or "text"
    if re.match(r'\{\s*"|\[\s*[{"]', head):
        is_notebook = re.search(r'"cells":\s*\[', head) and re.search(
            '"cell_type"|"nbformat"', head
        )
        return "notebook" if is_notebook else "json"
    if head.startswith("From ") and _is_mail(head.partition("\n")[2]):
        return "mbox"
    if _is_mail(head):
        return "email"
    if head.startswith("<?xml"):
        return "xml"
    if not suffix and re.match(_HTML_FRAGMENT, head):
        return "html"
    if not suffix and re.match(r"#{1,3} \S|---\r?\n\w+:", head):
        return "markdown"
    return named or "text"


def _is_mail(head: str) -> bool:
    headers = re.match(_MAIL_HEADERS, head)
    if not headers:
        return False
    is_addressed = re.search(r"(?im)^(?:from|return-path|delivered-to):.*@", headers[0])
    has_subject = re.search(r"(?im)^subject:", headers[0])
    # Notes may open with From and Subject lines too, but run on without a blank line.
    is_closed = head[headers.end() :].startswith(("\n", "\r\n"))
    return bool(
        is_addressed and (re.search(_MAIL_TRANSPORT, headers[0]) or (has_subject and is_closed))
    )
