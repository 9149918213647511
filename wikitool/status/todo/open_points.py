"""What the pages themselves say is not settled: disputes and open questions."""

from collections.abc import Iterator
from typing import NamedTuple

from wikitool.claims.citations import successors
from wikitool.status.todo.kind import Item, Kind, digest
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot

_KEPT_CHARACTERS = 1000


class _Point(NamedTuple):
    path: str
    kind: str
    line: int
    text: str
    words: str  # The digest of all its words, which a re-wrap leaves alone.


class _Points(Kind):
    def items(self) -> Iterator[Item]:
        snapshot = self.snapshot
        for point in snapshot.table(_POINTS).where("kind = ?", self.name):
            path = point.path
            if not snapshot.settings.is_template(path) and path not in snapshot.view(successors):
                yield Item(path, point.line, f"{path}\0{point.words}", [path], data=point.text)

    def text(self, item: Item) -> str:
        return str(item.data)


class Disputes(_Points):
    name = "dispute"


class OpenQuestions(_Points):
    name = "open-question"


def _point_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[_Point]:
    return snapshot.in_parallel(
        lambda part: [point for path in part for point in _points_of(snapshot, path)], paths
    )


def _points_of(snapshot: Snapshot, path: str) -> Iterator[_Point]:
    from wikitool.page.questions import is_an_open_question, open_questions, text_of_callout

    def point(kind: str, line: int, text: str) -> _Point:
        return _Point(path, kind, line, text[:_KEPT_CHARACTERS], digest(text))

    page = snapshot.reread(path)
    for callout in page.disputes if "[!" in page.text else ():
        if text := text_of_callout(page, callout):
            yield point(Disputes.name, page.line_at(callout.start), text)
    if is_an_open_question(path, page):
        title = page.text_of("title") or path.rpartition("/")[2].removesuffix(".md")
        yield point(OpenQuestions.name, 0, title)._replace(words=digest(page.body.split()))
    else:
        yield from (point(OpenQuestions.name, *each) for each in open_questions(page))


_POINTS = Derivation(_point_rows).table("open_points", _Point, indexed=("kind",))
