"""`cite`: give a claim a footnote."""

import re

from wikitool.claims.citations import find_source, leads_of, resolved
from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.claim_index import pages_by_claim
from wikitool.claims.quotations import brief, check_all
from wikitool.claims.versions import raw_of
from wikitool.edit.batch_file import bad_edit
from wikitool.edit.documents import open_page, with_footnote
from wikitool.edit.kept_fields import save_edited
from wikitool.edit.outcome import Done
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.model import Page, parse
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.page.targets import wikilink
from wikitool.result import some
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot

_QUOTE_MARKS = (('"', '"'), ("“", "”"), ("«", "»"), ("<q>", "</q>"))
# What would become a link, a footnote mark, a tag or a comment. Quotations ignore a backslash.
_MARKUP = regex(r"(?<!\\)(?:\[(?=[\[^])|\](?=\()|<(?=[!/a-zA-Z])|(?<=%)%)")


def cite(plan: Plan, claim_id: str, source: str, quotation: str, page: str, line: str) -> Done:
    """`page` and `line` choose among equal claims. A quotation that does not hold is refused."""
    path, document, claim = find_claim(plan, claim_id, page, line)
    snapshot = plan.after
    name, _, anchor = source.strip().removeprefix("[[").removesuffix("]]").partition("#")
    target = find_source(snapshot, name)
    quotation = " ".join(quotation.split())
    if quotation:
        _check_quotation(snapshot, target, quotation)
    written = _MARKUP.sub(r"\\\g<0>", quotation)
    for citation in resolved(leads_of(snapshot, path, document), claim.citations):
        if citation.source == target and (not written or written in citation.cited.quotations):
            return Done(f"{path}:{claim.line} cites that already", path)
    link = f"[[{shortest_name(snapshot, target, path)}{'#' if anchor else ''}{anchor}]]"
    save_edited(plan, path, _with_citation(document, claim, link, written))
    return Done(f"cited {link} at {path}:{claim.line}", path)


def find_claim(plan: Plan, claim_id: str, page: str, line: str) -> tuple[str, Page, Claim]:
    if line and not re.fullmatch(r"\d{1,9}", line):
        raise bad_edit("`line` must be a number")
    claim_id = claim_id.strip().lower()
    paths = [find_page(plan.after, page)] if page else _pages_with(plan, claim_id)
    fits = []
    for path in paths:
        document = open_page(plan, path)
        equal = [claim for claim in claims_in(document) if claim.id == claim_id]
        chosen = _at_line(plan, path, equal, int(line)) if line and equal else equal
        fits += [(path, document, claim) for claim in chosen]
    if not fits:
        place = " there" if page or line else ""
        hint = "a claim's id changes with its words; list them again with `wikitool claims`"
        raise WikiError("no-such-claim", f"no claim{place} has the id {claim_id}", hint)
    if len({(path, claim.line) for path, _, claim in fits}) > 1:
        places = some([f"{path}:{claim.line}" for path, _, claim in fits])
        message = f"{len(fits)} claims have the id {claim_id}: {places}"
        raise WikiError("ambiguous-claim", message, "add `page`, and `line` if need be")
    return fits[0]


def _pages_with(plan: Plan, claim_id: str) -> list[str]:
    """The pages that hold this claim. Only those that the batch changed are searched anew."""
    changes = plan.changes
    unchanged = [path for path in plan.before.view(pages_by_claim)(claim_id) if path not in changes]
    changed = list(filter(plan.after.is_page, changes))
    return sorted(unchanged + pages_by_claim(plan.after, changed)(claim_id))


def _at_line(plan: Plan, path: str, equal: list[Claim], line: int) -> list[Claim]:
    """Choose among equal claims. `line` counts in the page as it was before the batch."""
    original = parse(plan.original(plan.origin_of(path)) or b"", plan.before.settings.limits)
    lines = [claim.line for claim in claims_in(original) if claim.id == equal[0].id]
    if len(lines) != len(equal) or line not in lines:
        lines = [claim.line for claim in equal]
    return [claim for claim, own in zip(equal, lines, strict=True) if own == line]


def _check_quotation(snapshot: Snapshot, source: str, quotation: str) -> None:
    raw = raw_of(snapshot, source)
    check = check_all(snapshot, [(raw, quotation)])[raw, quotation]
    if check.status == "not-found":
        closest = f'closest, at {check.place}: "{check.passage}"'
        message = f"{brief(quotation)} is not in {raw}; {closest}"
        raise WikiError("quote-not-found", redact(message), "copy the source's own words")


def shortest_name(snapshot: Snapshot, target: str, page: str) -> str:
    """The shortest name that finds a file from a page."""
    found = Resolution("found", target)
    names = (stem(target), target.removesuffix(".md"))
    return next((n for n in names if snapshot.resolver.resolve(wikilink(n), page) == found), target)


def _with_citation(page: Page, claim: Claim, link: str, quotation: str) -> Page:
    """Add the footnote, in the first quote marks with which the quotation reads back whole."""
    labels = {each.label for each in page.notes}
    for opening, closing in _QUOTE_MARKS:
        note = f"{link} {opening}{quotation}{closing}" if quotation else link
        edited = with_footnote(page, [claim.end], note)
        start = next((each.start for each in edited.footnotes if each.label not in labels), -1)
        quoted = [cited.quotations for cited in edited.citations if cited.note == start]
        if quoted == [[quotation] if quotation else []]:
            return edited
    hint = "close any open code block or comment in the page, or quote a plainer passage"
    raise WikiError("cannot-edit", "the footnote would not read back as it was given", hint)
