"""The sources of one state of a wiki, each prepared for claims only as far as it is asked."""

import json
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from wikitool.evidence.texts import RawText, read_source, text_key
from wikitool.lazy import lazy, regex
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.evidence.agreement import Values
    from wikitool.evidence.source_sentences import Sentences
    from wikitool.page.analyser import Analyser

_MOST_OPEN = 64
_CSV_FIELD_END = regex(r'("[^"]*")|,')


class Library:
    """Ask for it with `snapshot.view(Library)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.source = lru_cache(_MOST_OPEN)(lambda path: OpenSource(self, path))

    @lazy
    def analyser(self) -> "Analyser":
        from wikitool.page.analyser import Analyser

        return Analyser(self.snapshot.settings.language)


class OpenSource:
    """A raw file, or a source page that stands in for one."""

    def __init__(self, library: Library, path: str) -> None:
        self._library = library
        self._snapshot = library.snapshot
        self.path = path

    @lazy
    def written(self) -> RawText:
        if self._snapshot.is_page(self.path):
            page = self._snapshot.page(self.path)
            return RawText(page.text, page.unreadable.message if page.unreadable else "")
        return read_source(self._snapshot, self.path, self._sha256).only_text()

    @lazy
    def _as_read(self) -> str:
        from wikitool.evidence.quoting.prose import prose

        return prose(self.written.text)

    @lazy
    def sentences(self) -> "Sentences":
        from wikitool.evidence.source_sentences import Sentences

        return Sentences(self._as_read, self._library.analyser)

    @lazy
    def values(self) -> "Values | None":
        """The values of its figures, which are remembered. None if it has no text."""
        from wikitool.evidence.agreement import Given, Values, values_in

        # A page is so short that reading it again costs little more than a memo.
        catalog, key = self._snapshot.catalog, "" if self._snapshot.is_page(self.path) else self.key
        if key and (known := catalog.memo("figures", key)) is not None:
            return Values(Given(*each) for each in json.loads(known))
        if self.written.problem:
            return None
        found = values_in(self.apart(self._as_read.replace("\0", "")))
        if key:
            catalog.save_memos("figures", {key: json.dumps(found)})
        return Values(found)

    def values_of(self, part: str) -> "Values":
        """Those in a part of its text. A scale that it gives for its tables holds there too."""
        from wikitool.evidence.agreement import Values, values_in

        return Values([*values_in(self.apart(part)), *(self.values.scales if self.values else ())])

    def apart(self, text: str) -> str:
        """Some of its text, in which a CSV file's commas no longer join `120,340` into a number."""
        is_csv = self.path.lower().endswith(".csv") and not re.search(r"[;\t|]", text[:200])
        return _CSV_FIELD_END.sub(lambda match: match[1] or ", ", text) if is_csv else text

    @lazy
    def key(self) -> str:
        """What its text depends on. Empty if that cannot be had, so that no memo stands in."""
        snapshot, path = self._snapshot, self.path
        if snapshot.is_page(path):
            return snapshot.revisions[path]
        return text_key(snapshot, path, self._sha256) if self._sha256 else ""

    @lazy
    def _sha256(self) -> str:
        snapshot, path = self._snapshot, self.path
        if not snapshot.has_bytes(path):
            return ""
        return snapshot.raw_hashes.get(path) or snapshot.sha256s([path])[path]
