"""Notes on what an edit did to disputes and to the owner's claims, while `undo` still helps."""

from collections import Counter
from collections.abc import Iterator

from wikitool.claims.claim import claims_in
from wikitool.edit.claim_changes import EditedPages
from wikitool.edit.dispute import FORM
from wikitool.page.model import Page
from wikitool.page.secrets import redact
from wikitool.result import some
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot

_LONGEST_QUOTED = 100
_Pages = list[tuple[str, Page]]


def one_sided_disputes(pages: EditedPages) -> Iterator[str]:
    """Note the new disputes with one side. Other tools' wikis have such callouts already."""
    known = {page.text[c.start : c.end] for _, page in pages.before for c in page.disputes}
    for path, page in pages.after:
        for callout in page.disputes:
            sides = {claim.paragraph for claim in claims_in(page) if claim.dispute == callout}
            if len(sides) < 2 and page.text[callout.start : callout.end] not in known:
                place = f"{path}:{page.line_at(callout.start)}"
                yield f"the dispute at {place} has one side; move the other into it, as in {FORM}"


def overruled_claims(plan: Plan, pages: EditedPages) -> Iterator[str]:
    if not plan.before.correction_records:
        return
    before, after = _stated(plan.before, pages.before), _stated(plan.after, pages.after)
    if lost := Counter(key for key, _ in before) - Counter(key for key, _ in after):
        words = [f'"{redact(text)[:_LONGEST_QUOTED]}"' for key, text in before if key in lost]
        yield (
            f"this changes, disputes or removes what the owner stated: {some(words, 5)}; "
            "`wikitool undo` it and leave that with its footnote, or a person must approve"
        )


def _stated(snapshot: Snapshot, pages: _Pages) -> list[tuple[tuple[str, bool], str]]:
    """Each stated claim's key and whether it is disputed, with its words."""
    from wikitool.claims.corrections.standing import Corrections

    stated = snapshot.view(Corrections).stated
    found = (each for path, page in pages for each in stated.on(path, page))
    return [((each.key, bool(each.claim.dispute)), each.claim.text) for each in found]
