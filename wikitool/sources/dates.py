"""The date that a document gives itself.

The dates among a PDF's or an office file's properties are left alone: they tell when the file or
its template was made, and a scan of 1950 would pass for new.
"""

import re
from contextlib import suppress
from datetime import date, datetime

from wikitool.errors import WikiError
from wikitool.sources.formats import Extracted

_HEAD = 1500
_MARKUP_HEAD = 300_000
_ISO = r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?(?![\d/-])"
_LABELS = ("published|date.?published|published.on|publication.date|pubdate", "date|datum|日期")
_META_NAMES = (
    r"article:published_time|datePublished|citation_(?:publication_)?date"
    r"|dc(?:terms)?\.(?:date|issued)|pubdate|date"
)
_OTHER_FORMATS = ("%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y", "%d.%m.%Y")


def published_on(data: bytes, extracted: Extracted) -> str:
    """The document's date as 2026, 2026-03 or 2026-03-02. Empty if it gives none."""
    found = []
    if extracted.kind == "html":
        markup = data[:_MARKUP_HEAD].decode("latin-1")
        for tag in re.findall(r"(?i)<meta\s[^<>]{0,500}>", markup):
            if re.search(rf"""(?i)(?:name|property|itemprop)=["']?(?:{_META_NAMES})["'\s]""", tag):
                found += re.findall(r"""(?i)content=["']([^"']*)""", tag)
        found += re.findall(r'"datePublished"\s*:\s*"([^"]{4,40})"', markup)
    head = extracted.text[:_HEAD]
    if extracted.kind == "markdown":
        head = data[:_HEAD].decode("utf-8-sig", "replace") + "\n" + head
    for label in _LABELS:
        found += re.findall(rf"(?im)^[*_]{{0,2}}(?:{label})[*_]{{0,2}}[:：][*_]{{0,2}} *(.+)", head)
    return next(filter(None, map(as_date, found)), "")


def as_date(text: str) -> str:
    """The date in ISO form. Empty if `text` is no date, or an ambiguous one such as 03/02/2026."""
    text = text.strip(" \t\r\"'")
    if parts := re.match(_ISO + r"(?=$|[T\s,])", text):
        year, month, day = parts.groups()
        with suppress(ValueError):
            whole = date(int(year), int(month or 1), int(day or 1)).isoformat()
            if month:
                return whole if day else whole[: len("2026-03")]
            return whole[: len("2026")] if text == year else ""
    for pattern in _OTHER_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), pattern).date().isoformat()
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(text).date().isoformat()
    return ""


def given_date(text: str) -> str:
    if found := as_date(text):
        return found
    message = f"--published {text!r} is not a date; nothing was written"
    raise WikiError("bad-usage", message, "write it as 2026-03-02, 2026-03 or 2026")
