"""`apply`: many edits in one call, all or none."""

from dataclasses import dataclass, field

from wikitool.edit.batch_file import Item
from wikitool.edit.create import create
from wikitool.edit.fields import FieldEdits, touch_page
from wikitool.edit.merge import merge_pages
from wikitool.edit.move import move
from wikitool.edit.outcome import Done, Edited, finish
from wikitool.edit.remove import remove
from wikitool.edit.text import append_text, replace_text
from wikitool.errors import WikiError
from wikitool.lint.findings import Finding, first_findings
from wikitool.lint.rule import Scope
from wikitool.lint.rules import stale_index
from wikitool.lint.running import active_rules, run_rules
from wikitool.page.fields import Value, as_list
from wikitool.store.blobs import blob_id, revision
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan


@dataclass
class Applied(Edited):
    counts: dict[str, int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def apply(wiki: WikiHandle, batch: list[Value], dry_run: bool = False) -> Applied:
    """Apply edits in order; the result holds the lint findings of the pages that they touched."""
    with wiki.writing(dry_run) as plan:
        done = []
        for number, given in enumerate(batch, 1):
            try:
                done.append(_apply_item(plan, Item(given)))
            except WikiError as error:
                message = f"edit {number}: {error.message}; nothing was written"
                raise WikiError(error.code, message, error.hint) from None
        # The indexes wait for the publish, so their age is no news.
        rules = [rule for rule in active_rules(wiki.settings) if rule is not stale_index.RULE]
        flaws = run_rules(Scope(plan.after), rules, plan.changes)
        findings = first_findings(flaws, plan.after)
        edited = finish(wiki, plan, "apply", done)
    return Applied(
        **vars(edited), counts={n: len(found) for n, found in flaws.items()}, findings=findings
    )


def _apply_item(plan: Plan, item: Item) -> Done:
    name = item.text(item.verb)
    if item.text("rev"):
        _check_revision(plan, find_page(plan.after, name), item.text("rev"))
    match item.verb:
        case "create":
            tags = {"tags": as_list(item.given["tags"])} if "tags" in item.given else {}
            kind, description, body = map(item.text, ("type", "description", "body"))
            return create(plan, name, kind, description, body, {**tags, **item.mapping("set")})
        case "move":
            return move(plan, name, item.text("to"))
        case "merge":
            return merge_pages(plan, name, item.text("into"))
        case "delete":
            return remove(plan, [name])[0]
        case "touch":
            return touch_page(plan, find_page(plan.after, name), _field_edits(item))
    edit = append_text if item.verb == "append" else replace_text
    return edit(plan, find_page(plan.after, name), item.text("section"), item.text("body"))


def _check_revision(plan: Plan, path: str, given: str) -> None:
    """A revision names the page as it was before the batch, whatever earlier edits did to it."""
    current = revision(blob_id(plan.original(plan.origin_of(path)) or b""))
    if given != current:
        message = f"{path} is at revision {current}, not {given}"
        raise WikiError(
            "stale-revision", message, "read it again with `wikitool show`, then redo the edit"
        )


def _field_edits(item: Item) -> FieldEdits:
    removals: list[tuple[str, Value | None]] = []
    if isinstance(given := item.given.get("remove", ""), dict):
        for key, values in given.items():
            removals += [(key, None)] if values == "" else [(key, each) for each in as_list(values)]
    else:
        removals = [(str(key), None) for key in as_list(given)]
    additions = [
        (key, each) for key, values in item.mapping("add").items() for each in as_list(values)
    ]
    return FieldEdits(list(item.mapping("set").items()), additions, removals)
