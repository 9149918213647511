"""What the index holds of a page or a source: its terms, in three fields."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from wikitool.lazy import regex
from wikitool.page.analyser import Analyser
from wikitool.page.echoes import PLACEHOLDER_START
from wikitool.page.fields import Value
from wikitool.page.names import stem
from wikitool.wiki.catalog.records import Head, head_of
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.search.documents import Text

FIELD_WEIGHTS = (4.0, 1.5, 1.0)  # Of an entry's names, outline and body.
NAME_FIELDS = ("title", "aliases", "alias")
# A folder's name would find every source that came from it.
_ORIGIN_FIELDS = ("origin", "origin_folder")
# FTS5 takes DEL for a separator, and our scoring for the end of a name.
NAME_END = b"\x7f "
_HEADING = regex(r"\n#{1,6} +([^\n]*)")
# A link's address and a placeholder are no part of what a reader sees.
_ADDRESS = regex(r"\]\([^()\s]*\)")
_PLACEHOLDER = regex(rf"{PLACEHOLDER_START}[^\n]*")


class Entry(NamedTuple):
    """The fields are in UTF-8, with a space after each term."""

    path: str
    length: int  # How many terms the body has.
    names: bytes  # The file's name, the title and the aliases.
    outline: bytes  # The description, the tags and the headings.
    body: bytes  # The text, then the frontmatter's other values.


def versions_of(snapshot: Snapshot, with_sources: bool) -> dict[str, str]:
    """For each file that is searched, a text that changes whenever its words may."""
    if not with_sources:
        return snapshot.revisions
    return snapshot.revisions | source_versions(snapshot)


def source_versions(snapshot: Snapshot) -> dict[str, str]:
    from wikitool.sources.texts import text_key

    # An OCR text is searched as part of its scan.
    left_out = {*snapshot.symlinks, *(source.ocr for source in snapshot.sources.values())}
    hashes = snapshot.raw_hashes.items()
    return {raw: text_key(snapshot, raw, sha) for raw, sha in hashes if raw not in left_out}


def read_text(snapshot: Snapshot, path: str) -> "tuple[Text, str]":
    """With a page's blob id as it was read, which may be newer than the snapshot's."""
    from wikitool.search import documents  # The parser is not needed while nothing changes.

    if not snapshot.is_page(path):
        return documents.load(snapshot, path), ""
    version, page = snapshot.read_revision(path)
    return documents.page_text(snapshot, path, page), version


def read_entry(snapshot: Snapshot, path: str, analyser: Analyser) -> tuple[Entry, Head | None, str]:
    """With a page's head as it was read, and the reason if it cannot be searched."""
    text, version = read_text(snapshot, path)
    page = text.page
    head = head_of(version, page) if version else None
    if text.problem:
        return Entry(path, 0, b"", b"", b""), head, text.problem
    titles = dict.fromkeys((stem(path), text.title, *page.aliases))
    names = dict.fromkeys(name for title in titles for name in analyser.both_spellings(title))
    outline = [text.description, *page.texts_of("tags"), *_HEADING.findall(f"\n{page.body}")]
    left_out = ("title", "tags", *(_ORIGIN_FIELDS if page.source else ()))
    others = [value for key, value in page.fields.items() if key not in left_out]
    values = [value for value in _texts_in(others) if value != text.description]
    if page.problem and page.header:  # Frontmatter that is not valid still holds words.
        values = [page.text[slice(*page.header)]]
    words = text.words if text.is_source else page.body
    body = analyser.indexed(visible(words)) + analyser.indexed(" ".join(values))
    fields = (NAME_END.join(filter(None, names)), analyser.indexed(" ".join(outline)), body)
    return Entry(path, body.count(b" "), *fields), head, ""


def visible(markdown: str) -> str:
    return _PLACEHOLDER.sub("", _ADDRESS.sub("] ", markdown))


def _texts_in(values: list[Value]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        else:
            yield from _texts_in(value if isinstance(value, list) else list(value.values()))
