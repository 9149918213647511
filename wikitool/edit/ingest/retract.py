"""`sources retract`: withdraw a source that proved false, and name all that rests on it."""

from dataclasses import dataclass

from wikitool.claims.checks.retracted_source import NAME as RETRACTED
from wikitool.claims.citations import citing_pages, find_source
from wikitool.claims.verdicts import judged_claims
from wikitool.claims.versions import raw_of, versions_before, withdrawn_files
from wikitool.edit.documents import open_page
from wikitool.edit.kept_fields import save_edited
from wikitool.edit.source_record import record_file, set_record
from wikitool.errors import WikiError
from wikitool.page.names import stem
from wikitool.result import Result
from wikitool.search.near_claims import NamedClaim
from wikitool.wiki.backlinks import pages_linking_to
from wikitool.wiki.handle import WikiHandle


@dataclass
class Retracted(Result):
    id: str
    claims: list[NamedClaim]  # Those that rest on it alone.
    pages: list[str]  # All that cite it.
    linking: list[str]  # The other pages that link to one with such a claim, and may repeat it.
    dry_run: bool


def retract_source(wiki: WikiHandle, name: str, reason: str, dry_run: bool = False) -> Retracted:
    if not (reason := " ".join(reason.split())):
        hint = "say why with --reason; whoever meets the source is told"
        raise WikiError("bad-usage", "a retraction needs a reason; nothing was written", hint)
    with wiki.writing(dry_run) as plan:
        page = find_source(plan.before, name)
        raw = raw_of(plan.before, page)
        fields = {"status": "retracted", "retracted_because": reason}
        if page not in plan.before.sources:  # Another tool stored it, and kept no record.
            fields = {"raw": raw, "sha256": plan.before.raw_hashes[raw], **fields}
        set_record(plan, file := record_file(plan, page, raw), fields)
        if file == page:
            save_edited(plan, page, open_page(plan, page))
        after = plan.after
        versions = [page, *versions_before(after, page)]
        raws = {raw_of(after, each) for each in versions}
        citing = {path for each in versions for path in after.view(citing_pages).get(each, ())}
        pages = sorted(citing - withdrawn_files(after))
        claims = [
            NamedClaim.of(each.path, each.claim)
            for each in judged_claims(after, pages)
            if any(doubt.kind == RETRACTED for doubt in each.doubts)
            and any(backing.raw in raws for backing in each.backing)
        ]
        holders = {claim.path for claim in claims}
        linking = set(pages_linking_to(after, holders) if holders else ())
        plan.commit("sources retract")
    return Retracted(stem(page), claims, pages, sorted(linking - {*pages, *versions}), dry_run)
