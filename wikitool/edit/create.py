"""`new`: a page from its type's template."""

import posixpath
from bisect import bisect_left
from collections.abc import Mapping
from datetime import date

from wikitool.edit.documents import commonest_field, date_field, save_page, splicing
from wikitool.edit.house.body import body_like
from wikitool.edit.house.citing import cites_without_source_pages, wikilink_name
from wikitool.edit.house.habits import (
    has_a_style,
    is_flat,
    is_only_a_record,
    naming,
    peers,
    summary_folder,
)
from wikitool.edit.house.lines import Known
from wikitool.edit.house.names import free_name, named, naming_of
from wikitool.edit.house.pages import Likenesses, in_dashed_lists, in_quotes
from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.edit.shapes import shaped
from wikitool.edit.slips import read_body, without_heading
from wikitool.edit.templates import render_template
from wikitool.errors import WikiError
from wikitool.layout import KEPT_SUFFIX, prefix_of
from wikitool.page import names
from wikitool.page.fields import SUMMARY_FIELDS, Value, as_list
from wikitool.page.model import parse
from wikitool.page.new_page import in_a_comment, with_frontmatter
from wikitool.page.sections import find_sections
from wikitool.page.splice import set_field
from wikitool.page.yaml_text import Text
from wikitool.result import some
from wikitool.search.query.habits import folders_by_type
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.roles import RECORDS_FOLDER
from wikitool.wiki.settings import DEFAULT_TYPES
from wikitool.wiki.snapshot import Snapshot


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
    snapshot, style = plan.after, _naming(plan, kind)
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
    path = page_path(plan, kind, name)
    if is_only_a_record(path):  # A page that someone writes is meant to be read.
        path = path.replace(RECORDS_FOLDER, DEFAULT_TYPES["source"].folder, 1)
    notes = write_page(plan, path, title, kind, description, body, fields)
    link = wikilink_name(plan.before, path) if has_a_style(plan.before) else name
    notes += () if link == title else (f"link to it as [[{link}]]",)
    return Done(f"created {path}", path, notes, is_new=True)


def _naming(plan: Plan, kind: str) -> str:
    """A folder may have a way of its own, unless the settings say one."""
    snapshot = plan.before
    if not has_a_style(snapshot):
        return "title"
    house = snapshot.settings.house
    beside = peers(snapshot, posixpath.dirname(page_path(plan, kind, "")), kind == "source")
    own = "" if house and house.names else naming_of(names.stems(beside))
    return own or naming(snapshot, kind == "source")


def page_path(plan: Plan, kind: str, name: str) -> str:
    folder = _folder_for(plan.rearranged, kind)
    return f"{plan.before.settings.home}{prefix_of(folder)}{name}.md"


def _folder_for(snapshot: Snapshot, kind: str) -> str:
    """The folder that the settings name or that is in use; else where such pages lie already."""
    settings = snapshot.settings
    own = settings.types[kind].folder if kind in settings.types else ""
    is_built_in = kind in DEFAULT_TYPES and own == DEFAULT_TYPES[kind].folder
    is_learnt = kind == "source" and is_built_in and has_a_style(snapshot)
    if is_learnt and (folder := summary_folder(snapshot)):
        return folder
    if (
        is_learnt
        and not settings.types[kind].template
        and snapshot.view(cites_without_source_pages)
    ):
        return RECORDS_FOLDER
    if own and (not is_built_in or _holds_a_page(snapshot, settings.home + own)):
        return own
    learnt = snapshot.view(folders_by_type)
    if own and kind != "source" and kind not in learnt and is_flat(snapshot):
        return "."
    if folder := learnt.get(kind, own):
        return folder
    known = some(list(dict.fromkeys([*settings.types, *learnt])), 20)
    hint = f"use one of {known}; or add [types.NAME] to wikitool.toml"
    raise WikiError("unknown-type", f"there is no page type {kind!r}", hint)


def _holds_a_page(snapshot: Snapshot, folder: str) -> bool:
    pages = snapshot.roles.pages
    # They are sorted, and "0" comes right after "/".
    inside = pages[bisect_left(pages, f"{folder}/") : bisect_left(pages, f"{folder}0")]
    return any("/" not in path[len(folder) + 1 :] for path in inside)


def write_page(
    plan: Plan,
    path: str,
    title: str,
    kind: str,
    description: str,
    body: str,
    fields: Mapping[str, Value],
) -> tuple[str, ...]:
    """Returns notes on what its writer should still add."""
    if plan.read(path) is not None:
        raise _exists(path)
    snapshot, today = plan.before, date.today().isoformat()
    limits = snapshot.settings.limits
    body, own_fields = read_body(body, limits)  # A whole page may be passed as the body.
    fields = {
        key: shaped(key, value, snapshot.settings)
        for key, value in own_fields.items()
        if key not in ("type", "title")
    } | dict(fields)
    page_type = snapshot.settings.types.get(kind)
    if is_only_a_record(path):
        return _write_record(plan, path, title, fields)
    if has_a_style(snapshot) and not (page_type and page_type.template):
        return _write_like_the_others(plan, path, title, kind, description, body, fields)
    values = {
        "title": title,
        "type": kind,
        "description": description,
        "body": body,
        "today": today,
    }
    text = render_template(plan, kind, values)
    if (bare := without_heading(body, title)) != body:
        blank = parse(render_template(plan, kind, values | {"body": "x"}), limits)
        if find_sections(blank.sections, title):  # The template has that heading too.
            body, text = bare, render_template(plan, kind, values | {"body": bare})
    # A body may open with a rule, which must not be taken for frontmatter.
    template = None if text.startswith(body or "\0") else parse(text, limits)
    wanted: dict[str, Value] = {"type": Text(kind), "title": Text(title)}
    if description:
        field = snapshot.settings.summary_field or commonest_field(snapshot, SUMMARY_FIELDS)
        wanted[field or SUMMARY_FIELDS[0]] = Text(" ".join(description.split()))
    wanted |= {key: value for key, value in fields.items() if key not in wanted}
    for key in ("created", date_field(snapshot, template)):
        wanted.setdefault(key, today)
    with splicing(path):
        if template and template.header:  # Its own frontmatter keeps its order and comments.
            page = template
            for key, value in wanted.items():
                page = set_field(page, key, value)
        else:
            page = with_frontmatter(wanted, text, limits)
    save_page(plan, path, page.text)
    return ()


def _write_record(
    plan: Plan, path: str, title: str, fields: Mapping[str, Value]
) -> tuple[str, ...]:
    settings = plan.before.settings
    summary = settings.summary_field or commonest_field(plan.before, SUMMARY_FIELDS)
    own: dict[str, Value] = {
        "type": Text("source"),
        "title": Text(f"Source - {title}"),
        summary or SUMMARY_FIELDS[0]: Text(f"The record of {fields.get('raw', title)}."),
        "created": date.today().isoformat(),
    }
    with splicing(path):
        save_page(plan, path, with_frontmatter(own | dict(fields), "", settings.limits).text)
    return ("this wiki keeps no pages on its sources, so write no summary",)


def _write_like_the_others(
    plan: Plan,
    path: str,
    title: str,
    kind: str,
    description: str,
    body: str,
    given: Mapping[str, Value],
) -> tuple[str, ...]:
    snapshot = plan.before
    settings = snapshot.settings
    like = snapshot.view(Likenesses)[posixpath.dirname(path), kind == "source"]
    raw, description = str(given.get("raw", "")), " ".join(description.split())
    wanted = like.fields(path, title, kind, description, raw) | dict(given)
    wanted = {key: wanted[key] for key in like.keys if key in wanted} | wanted
    wanted |= {k: Text(v) for k, v in (("type", kind), ("title", title)) if k in settings.required}
    # Only what the writer gave for the whole page: a list of sources covers every claim.
    sources = [each for each in as_list(given.get("sources", [])) if isinstance(each, str)]
    known = Known(description, str(given.get("resource", "")), sources, like.raw_line(path, raw))
    lead = "" if description in wanted.values() else description
    made = body_like(like, title, kind, body, known, lead)
    is_spare = "sources" not in (*like.keys, *settings.required)
    if made.names_the_sources and is_spare and sources == as_list(given["sources"]):
        del wanted["sources"]
    text = made.text
    with splicing(path):
        if wanted:
            text = with_frontmatter(wanted, like.gap + text, settings.limits).text
            text = in_quotes(text, like.quoted_keys, settings.limits)
            text = in_dashed_lists(text, like.dashes, settings.limits)
            if raw and not like.has_frontmatter:
                text = in_a_comment(parse(text, settings.limits)).text
        elif text.startswith("---"):  # A rule, which must not be taken for frontmatter.
            text = f"\n{text}"
    save_page(plan, path, text)
    unfilled = [*(key for key in like.keys if not wanted.get(key)), *made.unfilled]
    lacks = {"fill in": unfilled, "have the sections": made.lacking}
    return tuple(
        f"the pages beside {path} also {verb}: {some(what, 10)}"
        for verb, what in lacks.items()
        if what
    )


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
