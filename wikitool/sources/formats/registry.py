"""The one table of formats: how each is recognised, what it is named, and what reads it."""

from typing import NamedTuple


class Format(NamedTuple):
    """A kind of file. Its reader is imported only on use, since most commands read no source."""

    kind: str
    suffixes: tuple[str, ...]  # The usual one first.
    # "module:function" in this package. It takes an `Original`, or the decoded text if `is_text`.
    # Text without a reader is read as it is written, so its lines keep their numbers.
    reader: str = ""
    is_text: bool = False
    signature: bytes = b""  # A pattern for the file's first bytes.
    # In a ZIP or OLE container: the start of a member's name, or what its `mimetype` holds.
    member: str = ""
    media_types: tuple[str, ...] = ()
    advice: str = "convert it to text, Markdown, PDF, HTML or DOCX"  # If it has no reader.
    noun: str = "data"


def _text(kind: str, suffixes: str, reader: str, *media_types: str) -> Format:
    return Format(kind, tuple(suffixes.split()), reader, is_text=True, media_types=media_types)


def _office(kind: str, reader: str, member: str) -> Format:
    return Format(kind, (f".{kind}",), f"office.{reader}", member=member)


def _image(kind: str, signature: bytes, *other_suffixes: str) -> Format:
    suffixes = (f".{kind}", *other_suffixes)
    return Format(kind, suffixes, "ocr:read_image", signature=signature, noun="image")


def _archive(kind: str, signature: bytes) -> Format:
    advice = "unpack it, and ingest its files"
    return Format(kind, (f".{kind}",), signature=signature, advice=advice, noun="archive")


_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument."

FORMATS = {
    each.kind: each
    for each in (
        _text("text", ".txt .text .rst .log", ""),
        _text("xml", ".xml", ""),
        _text("csv", ".csv .tsv", "", "text/csv", "text/tab-separated-values"),
        _text("markdown", ".md .markdown .mdx", "markdown:read_markdown", *_MARKDOWN_TYPES),
        _text("html", ".html .htm .xhtml", "html:read_page", "text/html", "application/xhtml+xml"),
        _text("json", ".json .jsonl .ndjson", "json:read_json", "application/json"),
        _text("notebook", ".ipynb", "json:read_notebook"),
        _text("subtitles", ".srt .vtt", "subtitles:read_subtitles", "text/vtt"),
        # Each part of a message has an encoding of its own.
        Format(
            "email", (".eml", ".mht", ".mhtml"), "mail:read_mail", media_types=("message/rfc822",)
        ),
        Format("mbox", (".mbox",), "mail:read_mail"),
        Format("pdf", (".pdf",), "pdf:read_pdf", signature=rb"\s*%PDF-"),
        Format("epub", (".epub",), "epub:read_epub", member="META-INF/container.xml"),
        _office("docx", "docx:read_docx", "word/"),
        _office("xlsx", "sheets:read_xlsx", "xl/")._replace(suffixes=(".xlsx", ".xlsm")),
        _office("pptx", "pptx:read_pptx", "ppt/"),
        _office("odt", "opendocument:read_opendocument", _OPEN_DOCUMENT + "text"),
        _office("ods", "opendocument:read_opendocument", _OPEN_DOCUMENT + "spreadsheet"),
        _office("odp", "opendocument:read_opendocument", _OPEN_DOCUMENT + "presentation"),
        _office("doc", "doc:read_doc", "WordDocument"),
        _office("xls", "sheets:read_xls", "Workbook"),
        _office("ppt", "ppt:read_ppt", "PowerPoint Document"),
        Format("rtf", (".rtf",), "office.rtf:read_rtf", signature=rb"\{\\rtf"),
        # The container of DOC, XLS and PPT, when it holds none of them.
        Format("ole", (".bin",), "office.ole:refuse_container", signature=rb"\xd0\xcf\x11\xe0"),
        _image("png", rb"\x89PNG"),
        _image("jpg", rb"\xff\xd8\xff", ".jpeg"),
        _image("gif", rb"GIF8[79]a"),
        _image("tiff", rb"II\*\x00|MM\x00\*", ".tif"),
        _image("webp", rb"RIFF....WEBP"),
        _image("bmp", rb"BM....\0\0\0\0"),
        _archive("zip", rb"PK(?:\x03\x04|\x05\x06)"),
        _archive("gz", rb"\x1f\x8b"),
        _archive("bz2", rb"BZh[1-9]1AY"),
        _archive("xz", rb"\xfd7zXZ"),
        _archive("7z", rb"7z\xbc\xaf"),
        _archive("rar", rb"Rar!\x1a"),
        _archive("tar", rb".{257}ustar(?:\x00|  \x00)"),
        Format("wav", (".wav",), signature=rb"RIFF....WAVE"),
        Format("mp3", (".mp3",), signature=rb"ID3[\x02-\x04]"),
        Format("mp4", (".mp4",), signature=rb"\x00...ftyp"),
        Format("sqlite", (".sqlite",), signature=rb"SQLite format 3\x00"),
        Format("bin", (".bin",)),
    )
}
READABLE_KINDS = frozenset(f.kind for f in FORMATS.values() if f.reader or f.is_text) - {"ole"}


def format_of_suffix(suffix: str) -> Format | None:
    """The readable format that an extension claims."""
    readable = (each for each in FORMATS.values() if each.kind in READABLE_KINDS)
    return next((each for each in readable if suffix in each.suffixes), None)


def promised_kind(suffix: str) -> str:
    """The kind that an extension claims, if that kind has a signature to check. Otherwise ""."""
    claimed = format_of_suffix(suffix)
    return claimed.kind if claimed and (claimed.signature or claimed.member) else ""
