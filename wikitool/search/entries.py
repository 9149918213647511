"""What the index holds of a page or a source: its terms, in three fields."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import compress, count
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.analyser import Analyser
from wikitool.page.echoes import PLACEHOLDER_START
from wikitool.page.fields import Value
from wikitool.page.names import stem
from wikitool.search.documents import Text
from wikitool.wiki.snapshot import Snapshot

FIELD_WEIGHTS = (4.0, 1.5, 1.0)  # Of an entry's names, outline and body.
NAME_FIELDS = ("title", "aliases", "alias")
# A folder's name would find every source that came from it.
_ORIGIN_FIELDS = ("origin", "origin_folder")
# FTS5 takes DEL for a separator, and our scoring for the end of a name.
NAME_END = "\x7f "
_HEADING = regex(r"\n#{1,6} +([^\n]*)")
# A link's address and a placeholder are no part of what a reader sees.
_ADDRESS = regex(r"\]\([^()\s]*\)")
_PLACEHOLDER = regex(rf"{PLACEHOLDER_START}[^\n]*")


class Entry(NamedTuple):
    """A document in the index. In each field, a space follows every term."""

    path: str
    length: int  # How many terms the body has.
    names: str  # The file's name, the title and the aliases.
    outline: str  # The description, the tags and the headings.
    body: str  # The text, then the frontmatter's other values.

    def places(self, wanted: Container[str]) -> list[tuple[int, str]]:
        """The position and text of each wanted term in the body."""
        terms = self.body.split()
        return [(at, terms[at]) for at in compress(count(), map(wanted.__contains__, terms))]


def heaviest_window(
    places: list[tuple[int, str]], weights: Mapping[str, float], width: int
) -> float:
    """The greatest total weight of distinct terms in any window of `width` positions."""
    inside: Counter[str] = Counter()
    most = held = 0.0
    first = 0
    for at, term in places:
        while places[first][0] <= at - width:
            leaving = places[first][1]
            inside[leaving] -= 1
            held -= 0 if inside[leaving] else weights[leaving]
            first += 1
        held += 0 if inside[term] else weights[term]
        inside[term] += 1
        most = max(most, held)
    return most


def source_versions(snapshot: Snapshot) -> dict[str, str]:
    """A version key for each searched source, which changes whenever its text may have."""
    from wikitool.sources.texts import text_key

    # An OCR text is searched as part of its scan.
    left_out = {*snapshot.symlinks, *(source.ocr for source in snapshot.sources.values())}
    hashes = snapshot.raw_hashes.items()
    return {raw: text_key(snapshot, raw, sha) for raw, sha in hashes if raw not in left_out}


def fields_of(text: Text, analyser: Analyser) -> tuple[bytes, bytes, bytes]:
    """An entry's names, outline and body in UTF-8, as SQLite stores them."""
    if text.problem:
        return b"", b"", b""
    page = text.page
    titles = dict.fromkeys((stem(text.path), text.title, *page.aliases))
    names = dict.fromkeys(name for title in titles for name in analyser.both_spellings(title))
    outline = [text.description, *page.texts_of("tags"), *_HEADING.findall(f"\n{page.body}")]
    left_out = ("title", "tags", *(_ORIGIN_FIELDS if page.source else ()))
    others = [value for key, value in page.fields.items() if key not in left_out]
    values = [value for value in _texts_in(others) if value != text.description]
    if page.problem and page.header:  # Frontmatter that is not valid still holds words.
        values = [page.text[slice(*page.header)]]
    words = text.words if text.is_source else page.body
    body = analyser.indexed(visible(words)) + analyser.indexed(" ".join(values))
    return NAME_END.encode().join(filter(None, names)), analyser.indexed(" ".join(outline)), body


def visible(markdown: str) -> str:
    return _PLACEHOLDER.sub("", _ADDRESS.sub("] ", markdown))


def _texts_in(values: list[Value]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        else:
            yield from _texts_in(value if isinstance(value, list) else list(value.values()))
