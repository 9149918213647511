"""The edits that `apply` takes. A new one is a function and a row in `VERBS`."""

from wikitool.edit.addresses import read_address
from wikitool.edit.batch_file import bad_edit
from wikitool.edit.create import create
from wikitool.edit.fields import FieldEdits, touch_pages
from wikitool.edit.house.habits import hand_written_log
from wikitool.edit.items import Item, Verb
from wikitool.edit.move import move
from wikitool.edit.outcome import Done
from wikitool.edit.remove import remove
from wikitool.edit.shapes import shaped, unquoted_link
from wikitool.edit.split import NewPage
from wikitool.edit.text import append_text, replace_text
from wikitool.lint.generated.summaries import index_files
from wikitool.page.fields import Value, as_list
from wikitool.search.query.filters import Filter
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan

_EVERY_PAGE = "*"


def _create(plan: Plan, item: Item) -> Done:
    tags = {"tags": item.given["tags"] or []} if "tags" in item.given else {}
    given = {**tags, **item.mapping("set")}
    fields = {key: shaped(key, value, plan.before.settings) for key, value in given.items()}
    kind, description, body = map(item.text, ("type", "description", "body"))
    return create(plan, item.subject, kind, description, body, fields)


def _append(plan: Plan, item: Item) -> Done:
    return append_text(plan, *_page_and_section(plan, item), item.text("body"))


def _replace(plan: Plan, item: Item) -> Done:
    (path, heading), body = _page_and_section(plan, item), item.text("body")
    if "section" in item.given and not heading.strip("# \t"):
        raise bad_edit("`section` is empty, which would erase the page; name one, or leave it out")
    return replace_text(plan, path, heading, body)


def _edit(plan: Plan, item: Item) -> Done:
    from wikitool.edit.phrases import replace_phrase

    return replace_phrase(plan, *_page_and_section(plan, item), item.text("old"), item.text("new"))


def _page_and_section(plan: Plan, item: Item) -> tuple[str, str]:
    """A section may also be named as `mv` names it: `PAGE#Heading`."""
    page, heading = read_address(plan.after, item.subject)
    if heading and item.text("section") not in ("", heading):
        raise bad_edit(f"it names two sections, {heading!r} and {item.text('section')!r}")
    # A hand-written index or log may lie outside the page roots.
    is_an_index = page == "index.md" and page in index_files(plan.after)
    is_the_log = page.lower().endswith("log.md") and page == hand_written_log(plan.after)
    path = page if is_an_index or is_the_log else find_page(plan.after, page)
    return path, heading or item.text("section")


def _touch(plan: Plan, item: Item) -> list[Done]:
    removals: list[tuple[str, Value | None]] = []
    if isinstance(given := item.given.get("remove", ""), dict):
        for key, values in given.items():
            items = [f"[[{name}]]"] if (name := unquoted_link(values)) else as_list(values)
            removals += [(key, None)] if values == "" else [(key, each) for each in items]
    else:
        for key, equals, value in (text.partition("=") for text in item.texts("remove")):
            removals.append((key, value if equals else None))
    sets, additions = ([*item.mapping(key).items()] for key in ("set", "add"))
    only = Filter(item.text("type"), *map(item.texts, ("tag", "where", "links_to")))
    if item.subject != _EVERY_PAGE and not only.is_empty:
        raise bad_edit(f'filters go with `touch: "{_EVERY_PAGE}"`; to change a field, use `set`')
    names = [] if item.subject == _EVERY_PAGE else [item.subject]
    edits = FieldEdits(sets, additions, removals, item.flag("keep_date"))
    return touch_pages(plan, names, only, edits)


def _move(plan: Plan, item: Item) -> Done:
    details = NewPage(item.text("type"), item.text("description"))
    return move(plan, item.subject, item.text("to"), details)


def _relink(plan: Plan, item: Item) -> Done:
    from wikitool.edit.dead_links import relink

    return relink(plan, item.subject, item.text("to"))


def _merge(plan: Plan, item: Item) -> Done:
    from wikitool.edit.merge import merge_pages

    return merge_pages(plan, item.subject, item.text("into"))


def _delete(plan: Plan, item: Item) -> Done:
    return remove(plan, [item.subject])[0]


def _cite(plan: Plan, item: Item) -> Done:
    from wikitool.edit.cite import cite

    return cite(plan, item.subject, *map(item.text, ("source", "quotation", "page", "line")))


def _dispute(plan: Plan, item: Item) -> Done:
    from wikitool.edit.dispute import dispute

    return dispute(plan, item.subject, *map(item.text, ("body", "page", "line")))


# An edit that takes `rev` has a page as its subject, whose revision is checked first.
VERBS = {
    "create": Verb(_create, needs=("type",), takes=("description", "body", "set", "tags")),
    "append": Verb(_append, needs=("body",), takes=("section", "rev")),
    "replace": Verb(_replace, needs=("body",), takes=("section", "rev")),
    "edit": Verb(_edit, needs=("old", "new"), takes=("section", "rev")),
    "touch": Verb(
        _touch,
        takes=("set", "add", "remove", "keep_date", "type", "tag", "where", "links_to", "rev"),
    ),
    "cite": Verb(_cite, needs=("source",), takes=("quotation", "page", "line")),
    "dispute": Verb(_dispute, needs=("body",), takes=("page", "line")),
    "move": Verb(_move, needs=("to",), takes=("type", "description", "rev")),
    "relink": Verb(_relink, needs=("to",)),
    "merge": Verb(_merge, needs=("into",), takes=("rev",)),
    "delete": Verb(_delete, takes=("rev",)),
}
