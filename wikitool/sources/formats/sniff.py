"""Tell what a file is from its content; its name only decides between kinds of text."""

import io
import re
from typing import IO

from wikitool.sources.formats.charset import detect
from wikitool.sources.formats.registry import FORMATS, format_of_suffix, promised_kind

HEAD_BYTES = 4096

_CONTROLS = r"[\x00-\x07\x0e-\x1a\x1c-\x1f]"
_SIGNED = [each for each in FORMATS.values() if each.signature]
_SIGNATURE = b"(?s)" + b"|".join(b"(%s)" % each.signature for each in _SIGNED)
_HTML_DOCUMENT = (
    r"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)[\s>]"
)
_HTML_FRAGMENT = r"(?i)<(?:p|div|h[1-6]|article|main|section|table|ul|title|meta)[\s>]"
_SUBTITLES = r"WEBVTT\b|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ *-->"
_MAIL_HEADERS = r"(?:[!-9;-~]+:.*(?:\n|$)(?:[ \t].*\n)*+)++"
_MAIL_TRANSPORT = r"(?im)^(?:message-id|mime-version|received|return-path|content-type):"


def sniff(data: bytes, name: str) -> str:
    """The file's kind, which is a key of `FORMATS`."""
    return sniff_file(io.BytesIO(data), name)


def sniff_file(file: IO[bytes], name: str) -> str:
    """Like `sniff`, but reads only the start of a file and the listing of a container."""
    head = file.read(HEAD_BYTES)
    if match := re.match(_SIGNATURE, head):
        kind = _SIGNED[(match.lastindex or 1) - 1].kind
        return _contained_kind(file, kind) if kind in ("zip", "ole") else kind
    if suffix_of(name) == ".pdf" and b"%PDF-" in head[:1024]:
        return "pdf"
    # Text formats are recognised by ASCII patterns, so the encoding matters only if it is UTF-16 or
    # UTF-32. Those have control bytes, as binary data does.
    encoding = detect(head) if re.search(_CONTROLS.encode(), head) else None
    text = head.decode(encoding or "utf-8", "replace").lstrip("\ufeff \t\r\n")
    controls = len(re.findall(_CONTROLS, text))
    if controls > 1 and controls * 50 > len(text):
        return "bin"
    return _text_kind(text, suffix_of(name))


def suffix_for(data: bytes, content_type: str | None = None) -> str:
    """The extension for content that came without a name."""
    kind = sniff(data, "")
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if kind in ("text", "xml") or (kind, media_type) == ("html", "text/markdown"):
        kind = next((f.kind for f in FORMATS.values() if media_type in f.media_types), kind)
    if kind == "subtitles" and b"WEBVTT" in data[:16]:
        return ".vtt"
    return FORMATS[kind].suffixes[0]


def suffix_of(name: str) -> str:
    match = re.search(r"[^/\\](\.[A-Za-z0-9]{1,10})$", name)
    return match[1].lower() if match else ""


def _contained_kind(file: IO[bytes], container: str) -> str:
    try:
        names = _zip_members(file) if container == "zip" else _ole_members(file)
    except Exception:  # Its reader will say what is wrong with it.
        return container
    for each in FORMATS.values():
        if each.member and any(name.startswith(each.member) for name in names):
            return each.kind
    return container


def _zip_members(file: IO[bytes]) -> list[str]:
    import zipfile

    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if name.endswith(".xml")]
        if "mimetype" in archive.namelist():
            with archive.open("mimetype") as member:
                names.append(member.read(100).decode("latin-1"))
    return names


def _ole_members(file: IO[bytes]) -> list[str]:
    import olefile

    return [path[0] for path in olefile.OleFileIO(file).listdir()]


def _text_kind(head: str, suffix: str) -> str:
    claimed = format_of_suffix(suffix)
    named = claimed.kind if claimed and not promised_kind(suffix) else "text"
    if re.match(_HTML_DOCUMENT, head):
        return "html"
    if re.match(_SUBTITLES, head):
        return "subtitles"
    if named not in ("text", "json"):
        return named
    if re.match(r'\{\s*"|\[\s*[{"]', head):
        has_cells = re.search(r'"cells":\s*\[', head)
        return "notebook" if has_cells and re.search('"cell_type"|"nbformat"', head) else "json"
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
    return named


def _is_mail(head: str) -> bool:
    headers = re.match(_MAIL_HEADERS, head)
    if not headers:
        return False
    is_addressed = re.search(r"(?im)^(?:from|return-path|delivered-to):.*@", headers[0])
    has_subject = re.search(r"(?im)^subject:", headers[0])
    # Notes may open with From and Subject lines too, but run on without a blank line.
    is_closed = head[headers.end() :].startswith(("\n", "\r\n"))
    was_sent = re.search(_MAIL_TRANSPORT, headers[0])
    return bool(is_addressed and (was_sent or (has_subject and is_closed)))
