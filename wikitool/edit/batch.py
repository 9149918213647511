"""`apply`: many edits in one call, all or none."""

from dataclasses import dataclass, field

from wikitool.edit.addresses import read_address
from wikitool.edit.claim_changes import edited_pages, rivals_and_copies
from wikitool.edit.claim_notes import one_sided_disputes, overruled_claims
from wikitool.edit.house.habits import loose_link_share, peers_are_described
from wikitool.edit.items import Item, read_item
from wikitool.edit.outcome import Done, finish, list_new_pages, write_in_link_style
from wikitool.edit.same_figure import MOST_LISTED, Revised, same_figure
from wikitool.edit.verbs import VERBS
from wikitool.errors import WikiError
from wikitool.lint.findings import Finding, first_findings, new_flaws
from wikitool.lint.rule import Scope
from wikitool.lint.rules import RULES, loose_link, missing_description, stale_index
from wikitool.lint.runner import Flaws, active_rules, run_rules
from wikitool.page.fields import Value
from wikitool.search.rivals import Pair
from wikitool.wiki.blobs import blob_id, revision
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan

_HABITUAL_SHARE = 0.2  # Where this share of links is loose, a new one is not reported.


@dataclass
class Applied(Revised):
    counts: dict[str, int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    old_errors: int = 0  # Those of the touched pages that are published. They are no `findings`.
    rivals: list[Pair] = field(default_factory=list)
    same_claim: list[Pair] = field(default_factory=list)


def apply(wiki: WikiHandle, batch: list[Value], dry_run: bool = False) -> Applied:
    """Apply edits in order; the result holds the lint findings of the pages that they touched."""
    with wiki.writing(dry_run) as plan:
        done = []
        for number, given in enumerate(batch, 1):
            try:
                done += _apply_item(plan, read_item(given, VERBS))
            except WikiError as error:
                gap = "\n" if "\n" in error.message else "; "
                message = f"edit {number}: {error.message}{gap}nothing was written"
                raise WikiError(error.code, message, error.hint) from None
        if any(step.released for step in done):
            from wikitool.edit.phrases import drop_released_footnotes

            drop_released_footnotes(plan, done)
        write_in_link_style(plan, done)
        changed, pages = list(plan.changes), edited_pages(plan, done)
        notes = list_new_pages(wiki, plan, done)
        flaws, old_errors = _without_old_errors(wiki, plan, changed, _flaws_in(plan, changed))
        findings, same = first_findings(flaws, plan.after), same_figure(plan, pages)
        rivals, same_claim = rivals_and_copies(wiki, plan, pages)
        notes += [*overruled_claims(plan, pages), *one_sided_disputes(pages)]
        edited = finish(wiki, plan, "apply", done, notes)
    return Applied(
        **vars(edited),
        counts={n: len(found) for n, found in flaws.items()},
        findings=findings,
        old_errors=old_errors,
        rivals=rivals[:MOST_LISTED],
        same_claim=same_claim[:MOST_LISTED],
        same_figure=same[:MOST_LISTED],
        same_figure_count=len(same),
    )


def _flaws_in(plan: Plan, paths: list[str]) -> Flaws:
    # `publish` rebuilds the indexes, so `stale-index` is not reported here.
    rules = [rule for rule in active_rules(plan.before.settings) if rule is not stale_index.RULE]
    flaws = run_rules(Scope(plan.after, paths=paths), rules)
    # A page needs no description where those beside it have none.
    undescribed = flaws.pop(missing_description.RULE.name, ())
    if lapses := [flaw for flaw in undescribed if peers_are_described(plan.before, flaw.path)]:
        flaws[missing_description.RULE.name] = lapses
    if loose_link.RULE.name in flaws and plan.before.view(loose_link_share) >= _HABITUAL_SHARE:
        del flaws[loose_link.RULE.name]
    return flaws


def _without_old_errors(
    wiki: WikiHandle, plan: Plan, paths: list[str], flaws: Flaws
) -> tuple[Flaws, int]:
    """Drop and count the errors that are published already, since they block nothing."""
    settings = plan.before.settings
    errors = {n: found for n, found in flaws.items() if RULES[n].severity_in(settings) == "error"}
    if not errors or not (published := wiki.published()):
        return flaws, 0
    moves = {plan.origin_of(path): path for path in paths if path in plan.after.files}
    new = new_flaws(errors, Scope(plan.after, paths=paths), published, moves)
    old = sum(len(found) - len(new.get(name, ())) for name, found in errors.items())
    return new | {name: found for name, found in flaws.items() if name not in errors}, old


def _apply_item(plan: Plan, item: Item) -> list[Done]:
    if item.text("rev"):
        page = read_address(plan.after, item.subject).page
        _check_revision(plan, find_page(plan.after, page), item.text("rev"))
    done = VERBS[item.verb].run(plan, item)
    return done if isinstance(done, list) else [done]


def _check_revision(plan: Plan, path: str, given: str) -> None:
    """A revision names the page as it was before the batch, whatever earlier edits did to it."""
    current = revision(blob_id(plan.original(plan.origin_of(path)) or b""))
    if given != current:
        message = f"{path} is at revision {current}, not {given}"
        hint = "read it again with `wikitool show`, then redo the edit"
        raise WikiError("stale-revision", message, hint)
