"""Which of a second reader's recorded verdicts holds for a claim as it stands now."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence

from wikitool.claims.citations import source_pages
from wikitool.claims.claim import claims_in
from wikitool.claims.contexts import Context, contexts_of, refers_back
from wikitool.claims.library import Library
from wikitool.claims.likeness import without_stop_words
from wikitool.claims.records import GRAVEST_FIRST, JUDGEMENTS, Judgement, JudgementRow
from wikitool.claims.verdict import Backing, Reading
from wikitool.claims.versions import Lineage
from wikitool.claims.vocabulary import language_of
from wikitool.page.names import stem
from wikitool.wiki.catalog.sql import ANY
from wikitool.wiki.snapshot import Snapshot

_HASH_LENGTH = 16
# Up to here it is quicker to work out the pages' keys than to load every verdict.
_FEW_PAGES = 60


def source_hash(snapshot: Snapshot, raw: str) -> str:
    return snapshot.raw_hashes.get(raw, "")[:_HASH_LENGTH]


def citations_digest(snapshot: Snapshot, own: Iterable[Backing], verdict: str) -> str:
    """A hash of a claim's citations. A negative verdict is void once it changes.

    A better citation may answer the complaint, so it earns the claim another reading. But other
    words quoted from the same source do not undo a contradiction, so there only the sources count.
    """
    if verdict == "supported":
        return ""
    with_words = verdict != "contradicted"
    cited = {
        (source_hash(snapshot, each.raw), "".join(each.quotation.split()) if with_words else "")
        for each in own
    }
    return hashlib.sha256(ascii(sorted(cited)).encode()).hexdigest()[:8]


class Readings:
    """The verdicts that may concern some pages. Once made, it needs no catalog: workers use it."""

    def __init__(self, snapshot: Snapshot, paths: Collection[str]) -> None:
        self._snapshot = snapshot
        self._lineage = snapshot.view(Lineage)
        self._places: dict[str, set[tuple[str, str]]] = {}
        self._by_key: dict[str, list[JudgementRow]] = {}
        for row in self._rows(paths):
            self._by_key.setdefault(row.claim, []).append(row)

    def _rows(self, paths: Collection[str]) -> list[JudgementRow]:
        table = self._snapshot.table(JUDGEMENTS)
        if len(paths) > _FEW_PAGES:
            return table.at(None)
        keys = {key for path in paths for key, _ in self._places_in(path)}
        return table.where(f"claim IN {ANY}", keys)

    def find(
        self, path: str, context: Context, own: Sequence[Backing], page_wide: Iterable[str]
    ) -> tuple[Reading | None, set[str]]:
        """The verdict that holds, and the other files on which that answer depends."""
        rows = self._by_key.get(context.key)
        if not rows:
            return None, set()
        snapshot = self._snapshot
        raws = {source_hash(snapshot, raw): raw for raw in (*page_wide, *(b.raw for b in own))}
        earlier = {
            source_hash(snapshot, old): (old, raw)
            for raw in raws.values()
            for old in self._lineage.earlier.get(raw, ())
        }
        raws = {sha: raw for sha, (_, raw) in earlier.items()} | raws
        fitting = [
            (row.path, each)
            for row in rows
            if (each := row.judgement).sources
            and all(source in raws for source in each.sources)
            and self._has_its_subject(each, path, context, [raws[sha] for sha in each.sources])
            and self._still_fits(each, context, own, earlier, raws)
        ]
        here = [(f, e) for f, e in fitting if (e.page, e.heading) == (path, context.heading)]
        consulted = {name for file, each in here or fitting for name in (file, each.page)} - {path}
        # Invalidation spreads from a new version to the old ones, and not the other way.
        pages = snapshot.view(source_pages) if earlier else {}
        consulted |= {name for old, _ in earlier.values() for name in (old, pages.get(old, old))}
        # "It opened in 1950" says something else on another page, so a copy gets no verdict.
        holding = here or [(f, e) for f, e in fitting if e.may_move_to(path) and self._has_moved(e)]
        if not holding:
            return None, consulted
        # Two clones may each have had it read.
        file, held = min(holding, key=lambda pair: (GRAVEST_FIRST.index(pair[1].verdict), pair[0]))
        said = held.verdict, held.reason, held.quotation, raws[held.sources[0]]
        return Reading(*said, held.reader, held.date, file), consulted

    def _has_its_subject(
        self, judgement: Judgement, path: str, context: Context, raws: list[str]
    ) -> bool:
        """Whether the sentences and headings above the claim still give it the same subject.

        Renaming a heading from "Museum" to "Zoo" changes the subject, and from "Notes" to "Summary"
        does not. The test is whether the source uses any of the words that were lost or gained.
        """
        if judgement.antecedent and judgement.antecedent != context.antecedent_key:
            return False
        if judgement.heading == context.heading:
            return True
        library = self._snapshot.view(Library)
        analyser, names = library.analyser, f"{context.text} {stem(path)} {stem(judgement.page)}"
        was, now, named = (
            set(analyser.terms(without_stop_words(text, analyser)))
            for text in (judgement.heading, context.heading, names)
        )
        lost, gained = was - now - named, now - was - named
        # A section that moves to another page leaves its outer headings behind, or gets some.
        if not ((lost or gained) if judgement.page == path else (lost and gained)):
            return True
        if context.antecedent is not None and refers_back(context.antecedent or context.text):
            return False  # Nothing but the heading says what its "it" is.
        language = language_of(context.text, library.language)
        sources = library.group(raws).sources
        return all(s.language == language and s.terms.isdisjoint(lost | gained) for s in sources)

    def _still_fits(
        self,
        judgement: Judgement,
        context: Context,
        own: Sequence[Backing],
        earlier: Mapping[str, tuple[str, str]],
        raws: Mapping[str, str],
    ) -> bool:
        """Whether the citations are unchanged, and newer sources kept the verdict's passages."""
        snapshot = self._snapshot
        newer = dict(
            earlier[sha] for sha in judgement.sources if source_hash(snapshot, raws[sha]) != sha
        )
        older = {new: old for old, new in newer.items()}
        then = [each._replace(raw=older.get(each.raw, each.raw)) for each in own] if newer else own
        if judgement.citations != citations_digest(snapshot, then, judgement.verdict):
            return False
        if not newer:
            return True
        from wikitool.claims.footing import Footing

        footing = Footing(snapshot, None, then, newer, words=context.text)
        first = raws[judgement.sources[0]]
        is_quoted = judgement.quotation and first in older
        if is_quoted and footing.fate_of(judgement.quotation, older[first], first):
            return False
        return bool(is_quoted and not any(b.quotation for b in own)) or not footing.losses(newer)

    def _has_moved(self, judgement: Judgement) -> bool:
        return (judgement.claim, judgement.heading) not in self._places_in(judgement.page)

    def _places_in(self, path: str) -> set[tuple[str, str]]:
        if path not in self._places:
            page = self._snapshot.page(path) if self._snapshot.is_page(path) else None
            contexts = contexts_of(page, claims_in(page)) if page else ()
            self._places[path] = {(each.key, each.heading) for each in contexts}
        return self._places[path]
