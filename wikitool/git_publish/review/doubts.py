"""The claims that are in doubt after a change, and were not before it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from wikitool.claims.explanations import explained
from wikitool.claims.verdict import Doubt, Judged, Support
from wikitool.claims.verdicts import judged_claims, page_supports, pages_read_in
from wikitool.git_publish.review.concern import Concern, Sentence, as_pieces, excerpt
from wikitool.git_publish.review.statements import key_of
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot

# Any other doubt makes a "doubtful claim".
_KIND_OF_DOUBT = {"claim-contradicted": "audit finding", "claim-unsupported": "audit finding"}
_SOURCE_DOUBTS = ("superseded-source", "retracted-source")
_LONGEST_GIST = 80


def newly_doubted(before: Snapshot, after: Snapshot, fresh: list[Judged]) -> list[Judged]:
    """The doubtful claims among `fresh`, and old claims that gained doubts, with only those.

    A claim that nobody edited comes into doubt when a verdict arrives or its source changes.
    """
    found = [each for each in fresh if each.support == Support.DOUBTFUL]
    told = {(each.path, each.claim.ordinal) for each in found}
    records = [path for path, _ in after.audit_records.items() - before.audit_records.items()]
    reached = {*after.reached_since(before.versions), *pages_read_in(after, records)}
    old = [j for j in _doubtful(after, reached) if (j.path, j.claim.ordinal) not in told]
    if not old:
        return found
    known = {(key_of(j.claim), d.kind) for j in _doubtful(before, reached) for d in j.doubts}
    for judged in old:
        if doubts := [d for d in judged.doubts if (key_of(judged.claim), d.kind) not in known]:
            found.append(judged._replace(doubts=doubts))
    return found


def doubt_concerns(
    after: Snapshot, doubted: list[Judged], already_listed: Collection[str], in_full: bool
) -> Iterator[Concern]:
    """One concern for each page and kind. The `already_listed` pages come last."""
    groups: dict[tuple[str, str], list[Judged]] = defaultdict(list)
    for judged in doubted:
        for kind in dict.fromkeys(map(_kind_of, judged.doubts)):
            doubts = [doubt for doubt in judged.doubts if _kind_of(doubt) == kind]
            groups[kind, judged.path].append(judged._replace(doubts=doubts))
    for kind, path in sorted(groups, key=lambda key: (key[1] in already_listed, -len(groups[key]))):
        claims = groups[kind, path]
        lines = some(list(dict.fromkeys(str(each.claim.line) for each in claims)))
        doubt = claims[0].doubts[0]
        reason = f"{doubt.kind} {excerpt(_gist(doubt), _LONGEST_GIST)}"
        detail = f"line {lines}, {reason}: {excerpt(claims[0].claim.text)}"
        sentences = [_sentence(j, explained(after, j) if in_full else j.doubts) for j in claims]
        yield Concern(kind, path, detail, sentences)


def _doubtful(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[Judged]:
    counts = page_supports(snapshot, sorted(filter(snapshot.is_page, paths)))
    pages = [path for path, own in counts.items() if own[Support.DOUBTFUL]]
    return (each for each in judged_claims(snapshot, pages) if each.support == Support.DOUBTFUL)


def _kind_of(doubt: Doubt) -> str:
    return _KIND_OF_DOUBT.get(doubt.kind, "doubtful claim")


def _gist(doubt: Doubt) -> str:
    """The doubt's subject, or its reason if the subject is the whole claim, shown anyway."""
    is_of_the_whole = _kind_of(doubt) == "audit finding" or doubt.kind in _SOURCE_DOUBTS
    return doubt.reason if is_of_the_whole else doubt.subject


def _sentence(judged: Judged, doubts: list[Doubt]) -> Sentence:
    remarks = [f"{each.kind.replace('-', ' ').capitalize()}: {_gist(each)}" for each in doubts]
    shown = max(doubts, key=lambda doubt: bool(doubt.passage))
    names = {each.raw: each.source for each in judged.backing}
    return Sentence(
        judged.claim.line,
        as_pieces(judged.claim),
        redact("; ".join(remarks)),
        stem(names.get(shown.source, shown.source)),
        passage=redact(shown.passage),
    )
