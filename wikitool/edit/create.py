"""`new`: a page in the wiki's own style, or from its type's template."""

import posixpath
from collections.abc import Mapping
from datetime import date

from wikitool.edit.documents import date_field, save_page, splicing, summary_field
from wikitool.edit.house import habits
from wikitool.edit.house.citing import wikilink_name
from wikitool.edit.house.draft import Draft
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.house.names import free_name, named
from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.edit.shapes import shaped
from wikitool.edit.slips import read_body
from wikitool.edit.templates import render_template
from wikitool.errors import WikiError
from wikitool.layout import KEPT_SUFFIX, prefix_of
from wikitool.page import names
from wikitool.page.fields import Value
from wikitool.page.model import parse
from wikitool.page.new_page import with_frontmatter, without_heading
from wikitool.page.sections import find_sections
from wikitool.page.splice import set_field
from wikitool.page.yaml_text import Text
from wikitool.result import some
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.settings import DEFAULT_TYPES
from wikitool.wiki.snapshot import Snapshot

_NAMING = ("type", "title")  # The command gives these, whatever the body says.


def new_page(
    wiki: WikiHandle,
    title: str,
    kind: str,
    description: str = "",
    body: str = "",
    dry_run: bool = False,
) -> Edited:
    return run_edit(
        wiki, "new", dry_run, lambda plan: [create(plan, title, kind, description, body, {})]
    )


def create(
    plan: Plan, title: str, kind: str, description: str, body: str, fields: Mapping[str, Value]
) -> Done:
    title = " ".join(title.split())
    if not title:
        raise WikiError("bad-name", "the title is empty", "give the page a title")
    snapshot, folder = plan.after, page_folder(plan, kind)
    style = habits.naming(plan.before, kind == "source", folder)
    name = named(title, style)
    check_name(name)
    namesakes = snapshot.resolver.pages_named(name)
    for path in namesakes:
        # `C?` and `C*` are two titles with one file name; the second gets a number.
        own_title = snapshot.outline(path).face.title
        if named(own_title, style) != name or names.fold(own_title) == names.fold(title):
            raise _exists(path)
    if namesakes:
        name = free_name(name, style, lambda each: bool(snapshot.resolver.pages_named(each)))
        for path, outline in snapshot.outlines(snapshot.pages_titled(names.squash(title))):
            if names.fold(outline.face.title) == names.fold(title):
                raise _exists(path)
    path = posixpath.join(folder, f"{name}.md")
    # A whole page may be passed as the body.
    body, in_body = read_body(body, snapshot.settings.limits)
    given = {k: shaped(k, v, snapshot.settings) for k, v in in_body.items() if k not in _NAMING}
    description = " ".join(description.split())
    notes = write_page(plan, Draft(path, title, kind, description, body, given | dict(fields)))
    link = wikilink_name(plan.before, path) if has_a_style(plan.before) else name
    notes += () if link == title else (f"link to it as [[{link}]]",)
    return Done(f"created {path}", path, notes, is_new=True, description=description)


def page_folder(plan: Plan, kind: str) -> str:
    """Where a new page of this type goes. Empty for the top of the wiki."""
    folder = _folder_for(plan.rearranged, kind)
    return f"{plan.before.settings.home}{prefix_of(folder)}".rstrip("/")


def _folder_for(snapshot: Snapshot, kind: str) -> str:
    """The folder that the settings name or that is in use; else where such pages lie already."""
    settings, is_styled = snapshot.settings, has_a_style(snapshot)
    own = settings.types[kind].folder if kind in settings.types else ""
    if own and (kind not in DEFAULT_TYPES or own != DEFAULT_TYPES[kind].folder):
        return own
    if kind == "source" and is_styled and (folder := habits.summary_folder(snapshot)):
        return folder
    if own and habits.pages_in(snapshot, settings.home + own):
        return own
    from wikitool.search.query.habits import folders_by_type

    if kind in (learnt := snapshot.view(folders_by_type)):
        return learnt[kind]
    if is_styled and kind != "source":
        in_use = habits.folders_of(snapshot, snapshot.view(habits.other_pages))
        plurals = (kind, f"{kind}s", f"{kind}es", f"{kind[:-1]}ies")
        if folder := next((each for each in in_use if each.lower() in plurals), ""):
            return folder
        # A concept is the most general kind of page, and a flat wiki has one place for all.
        if in_use and (kind == "concept" or (own and set(in_use) == {"."})):
            return str(habits.commonest(in_use))
    if own:
        return own
    known = some(list(dict.fromkeys([*settings.types, *learnt])), 20)
    hint = f"use one of {known}; or add [types.NAME] to wikitool.toml"
    raise WikiError("unknown-type", f"there is no page type {kind!r}", hint)


def follows_the_house(snapshot: Snapshot, kind: str) -> bool:
    """A type's template overrides the wiki's own style."""
    types = snapshot.settings.types
    return has_a_style(snapshot) and not (kind in types and types[kind].template)


def write_page(plan: Plan, draft: Draft) -> tuple[str, ...]:
    """Returns notes on what its writer should still add."""
    if plan.read(draft.path) is not None:
        raise _exists(draft.path)
    with splicing(draft.path):
        if follows_the_house(plan.before, draft.kind):
            from wikitool.edit.house.new_page import like_the_others

            text, notes = like_the_others(plan.before, draft)
        else:
            text, notes = _from_its_template(plan, draft), ()
    save_page(plan, draft.path, text)
    return notes


def _from_its_template(plan: Plan, draft: Draft) -> str:
    limits, today = plan.before.settings.limits, date.today().isoformat()
    values = {"title": draft.title, "type": draft.kind, "description": draft.description}

    def rendered(body: str) -> str:
        return render_template(plan, draft.kind, values | {"body": body, "today": today})

    body = without_heading(draft.body, draft.title)
    if body != draft.body and not find_sections(parse(rendered("x"), limits).sections, draft.title):
        body = draft.body  # The template does not have that heading.
    text = rendered(body)
    # A body may open with a rule, which must not be taken for frontmatter.
    page = None if text.startswith(body or "\0") else parse(text, limits)
    wanted: dict[str, Value] = {"type": Text(draft.kind), "title": Text(draft.title)}
    if draft.description:
        wanted[summary_field(plan.before)] = Text(draft.description)
    dates = dict.fromkeys(("created", date_field(plan.before, page)), today)
    for key, value in (*draft.record.items(), *draft.fields.items(), *dates.items()):
        wanted.setdefault(key, value)
    if not (page and page.header):
        return with_frontmatter(wanted, text, limits).text
    for key, value in wanted.items():  # Its own frontmatter keeps its order and comments.
        page = set_field(page, key, value)
    return page.text


def check_name(name: str) -> None:
    folded = names.fold(name)
    if folded in names.RESERVED_NAMES or f"{folded}.md".endswith(KEPT_SUFFIX):
        reason = "generated files"
    elif name.upper() == name and folded in names.INSTRUCTION_NAMES:
        reason = "agents' instructions"
    else:
        return
    hint = f'choose a longer name, such as "{name} (concept)"'
    raise WikiError("reserved-name", f"the name {name!r} is reserved for {reason}", hint)


def _exists(path: str) -> WikiError:
    hint = "extend it with `wikitool apply`, or choose another title"
    return WikiError("page-exists", f"{path} exists already", hint)
