"""The edits that `apply` takes. A new one is a function and a row in `VERBS`."""

from wikitool.edit.batch_file import bad_edit
from wikitool.edit.create import create
from wikitool.edit.fields import FieldEdits, touch_page
from wikitool.edit.items import Item, Verb
from wikitool.edit.merge import merge_pages
from wikitool.edit.move import move
from wikitool.edit.outcome import Done
from wikitool.edit.remove import remove
from wikitool.edit.text import append_text, replace_text
from wikitool.page.fields import Value, as_list
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan


def _create(plan: Plan, item: Item) -> Done:
    tags = {"tags": as_list(item.given["tags"])} if "tags" in item.given else {}
    kind, description, body = map(item.text, ("type", "description", "body"))
    return create(plan, item.subject, kind, description, body, {**tags, **item.mapping("set")})


def _append(plan: Plan, item: Item) -> Done:
    path = find_page(plan.after, item.subject)
    return append_text(plan, path, item.text("section"), item.text("body"))


def _replace(plan: Plan, item: Item) -> Done:
    heading, body = item.text("section"), item.text("body")
    if "section" in item.given and not heading.strip("# \t"):
        raise bad_edit("`section` is empty, which would erase the page; name one, or leave it out")
    if not heading and not body.strip():
        raise bad_edit("`body` is empty, which would erase the page")
    return replace_text(plan, find_page(plan.after, item.subject), heading, body)


def _touch(plan: Plan, item: Item) -> Done:
    removals: list[tuple[str, Value | None]] = []
    if isinstance(given := item.given.get("remove", ""), dict):
        for key, values in given.items():
            removals += [(key, None)] if values == "" else [(key, each) for each in as_list(values)]
    else:
        removals = [(str(key), None) for key in as_list(given)]
    additions = [
        (key, each) for key, values in item.mapping("add").items() for each in as_list(values)
    ]
    edits = FieldEdits(list(item.mapping("set").items()), additions, removals)
    return touch_page(plan, find_page(plan.after, item.subject), edits)


def _move(plan: Plan, item: Item) -> Done:
    return move(plan, item.subject, item.text("to"))


def _merge(plan: Plan, item: Item) -> Done:
    return merge_pages(plan, item.subject, item.text("into"))


def _delete(plan: Plan, item: Item) -> Done:
    return remove(plan, [item.subject])[0]


# An edit that takes `rev` has a page as its subject, whose revision is checked first.
VERBS = {
    "create": Verb(_create, needs=("type",), takes=("description", "body", "set", "tags")),
    "append": Verb(_append, needs=("body",), takes=("section", "rev")),
    "replace": Verb(_replace, needs=("body",), takes=("section", "rev")),
    "touch": Verb(_touch, takes=("set", "add", "remove", "rev")),
    "move": Verb(_move, needs=("to",), takes=("rev",)),
    "merge": Verb(_merge, needs=("into",), takes=("rev",)),
    "delete": Verb(_delete, takes=("rev",)),
}
