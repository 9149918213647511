"""Tell which stored source a new one may be a later version of, and what it then inherits."""

import posixpath
import re
import shlex

from wikitool.claims.citations import successors
from wikitool.edit.ingest.copies import last_from
from wikitool.page.names import stem
from wikitool.sources.inputs import Content
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot


class Versions:
    """`older` is the source page, or raw file, that `--supersedes` names. It may be empty."""

    def __init__(self, wiki: WikiHandle, snapshot: Snapshot, older: str) -> None:
        self._wiki = wiki
        self._snapshot = snapshot
        self._older = older
        self._pages_by_hash = {each.sha256: page for page, each in snapshot.sources.items()}
        self._pages_by_origin = {
            each.resource or posixpath.basename(each.raw): page
            for page, each in snapshot.sources.items()
        }

    @property
    def link(self) -> str:
        """The value for the new version's `supersedes` field."""
        return f"[[{stem(self._older)}]]" if self._older in self._snapshot.sources else self._older

    @property
    def title(self) -> str:
        """The older version's id, without the number that it got for sharing that title."""
        if self._older not in self._snapshot.sources:
            return ""
        numbered = stem(self._older)
        plain = re.sub(r" \d+$", "", numbered)
        return plain if plain in map(stem, self._snapshot.sources) else numbered

    def can_link(self, page: str) -> bool:
        """Whether a source that is stored already can be declared the newer version."""
        source = self._snapshot.sources.get(page)
        if not self._older or source is None or source.supersedes:
            return False
        newest = self._snapshot.view(successors)
        # Two versions of one line lead to the same newest one, and a link would close a circle.
        return newest.get(page, page) != newest.get(self._older, self._older)

    def offers(self, content: Content, resource: str) -> list[str]:
        """Other bytes from the same file, address or file name are probably a new version."""
        last_hash = last_from(self._wiki, content.file) if content.file else None
        earlier = self._pages_by_hash.get(last_hash or "")
        earlier = earlier or self._pages_by_origin.get(resource or content.name)
        if self._older or not earlier:
            return []
        newest = stem(self._snapshot.view(successors).get(earlier, earlier))
        given = str(content.file or content.resource or "-")
        command = shlex.join(["wikitool", "ingest", given, "--supersedes", newest])
        return [f"if this is a new version of [[{newest}]], say so with `{command}`"]
