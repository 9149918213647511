"""The owner's corrections whose mistakes a source repeats."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wikitool.claims.claim import Claim
from wikitool.claims.corrections.mistakes import plain_letters
from wikitool.claims.corrections.record import Correction
from wikitool.claims.corrections.standing import Corrections, word_against
from wikitool.claims.likeness import Differs, Statement, differences
from wikitool.claims.verdict import OwnersWord
from wikitool.page.names import squash
from wikitool.page.secrets import redact
from wikitool.search.near_claims import NamedClaim
from wikitool.wiki.snapshot import Snapshot


class Repetition(NamedTuple):
    claim: NamedClaim  # The owner's. If they struck the mistake out, it has only a path.
    passage: str
    differs: list[Differs]
    correction: OwnersWord


def repetitions(
    snapshot: Snapshot, sentences: Sequence[Statement], title: str
) -> Iterator[Repetition]:
    corrections = snapshot.view(Corrections)
    letters = [plain_letters(f"{title} {each.text}") for each in sentences]
    for mistake in corrections.mistakes:
        likely = (s for s, own in zip(sentences, letters, strict=True) if mistake.may_be_in(own))
        titled = [Statement(each.text, each.analyser, title) for each in likely]
        found = [s for s in titled if mistake.is_repeated_by(s)]
        # An offer blocks nothing, so the wrong figure on the same subject is enough.
        found = found or [s for s in titled if mistake.has_a_wrong_figure(s) and mistake.is_near(s)]
        for sentence in found[:1]:
            path, claim = _stated_by(snapshot, corrections, mistake.right)
            named = NamedClaim("", path, 0, "")
            named = NamedClaim(claim.id, path, claim.line, redact(claim.text)) if claim else named
            differs = differences(mistake.new, sentence)
            yield Repetition(named, redact(sentence.text), differs, word_against(mistake))


def _stated_by(
    snapshot: Snapshot, corrections: Corrections, correction: Correction
) -> tuple[str, Claim | None]:
    name = squash(correction.name)
    for path in snapshot.pages_mentioning([name, f"{name}md"]):
        for each in corrections.stated.on(path, snapshot.page(path)):
            if each.correction == correction:
                return path, each.claim
    return correction.record.page, None
