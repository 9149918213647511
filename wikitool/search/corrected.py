"""The owner's corrections whose mistakes a source repeats."""

from collections.abc import Iterator, Sequence

from wikitool.claims.corrections.mistakes import plain_letters
from wikitool.claims.corrections.record import Correction
from wikitool.claims.corrections.standing import Corrections, word_against
from wikitool.claims.likeness import Differs, Statement, differences
from wikitool.claims.verdict import OwnersWord
from wikitool.page.names import squash
from wikitool.search.near_claims import NamedClaim
from wikitool.wiki.snapshot import Snapshot


def repetitions(
    snapshot: Snapshot, sentences: Sequence[Statement], title: str
) -> Iterator[tuple[NamedClaim, Statement, list[Differs], OwnersWord]]:
    """The owner's claim, the sentence that repeats the mistake, how they differ, and the record."""
    corrections = snapshot.view(Corrections)
    letters = [plain_letters(f"{title} {each.text}") for each in sentences]
    for mistake in corrections.mistakes:
        likely = (s for s, own in zip(sentences, letters, strict=True) if mistake.may_be_in(own))
        titled = [Statement(each.text, each.analyser, title) for each in likely]
        found = [s for s in titled if mistake.is_repeated_by(s)]
        # An offer blocks nothing, so the wrong figure on the same subject is enough.
        found = found or [s for s in titled if mistake.has_a_wrong_figure(s) and mistake.is_near(s)]
        for sentence in found[:1]:
            claim = _stated_by(snapshot, corrections, mistake.right)
            yield claim, sentence, differences(mistake.new, sentence), word_against(mistake)


def _stated_by(snapshot: Snapshot, corrections: Corrections, correction: Correction) -> NamedClaim:
    """The claim that holds a correction's words. For a struck-out claim, only its page's path."""
    name = squash(correction.name)
    for path in snapshot.pages_mentioning([name, f"{name}md"]):
        for each in corrections.stated.on(path, snapshot.page(path)):
            if each.correction == correction:
                return NamedClaim.of(path, each.claim)
    return NamedClaim("", correction.record.page, 0, "")
