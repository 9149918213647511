"""`new`: a page in the wiki's own style, or from its type's template."""

import posixpath
import unicodedata
from collections.abc import Mapping
from datetime import date

from wikitool.edit.documents import date_field, save_page, splicing, summary_field
from wikitool.edit.house import habits
from wikitool.edit.house.citing import link_to
from wikitool.edit.house.draft import Draft
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.house.lines import heading_of
from wikitool.edit.house.names import dated_like, free_name, named
from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.edit.shapes import shaped
from wikitool.edit.slips import read_body
from wikitool.edit.templates import render_template
from wikitool.errors import WikiError
from wikitool.layout import KEPT_SUFFIX, prefix_of
from wikitool.page import names
from wikitool.page.fields import Value, text_of
from wikitool.page.model import parse, parse_text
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
    snapshot, before = plan.after, plan.before
    folder, title = _folder_and_title(plan, " ".join(title.split()), kind)
    # A whole page may be passed as the body.
    body, in_body = read_body(body, snapshot.settings.limits)
    if folder is not None and title.endswith(".md"):
        name = names.file_name(title.removesuffix(".md"))
        titles = (text_of({**in_body, **fields}, "title"), heading_of(parse_text(body)), name)
        title, style = next(filter(None, titles)), ""
        fields = {key: value for key, value in fields.items() if key != "title"}
    elif not title:
        raise WikiError("bad-name", "the title is empty", "give the page a title")
    else:
        if folder is None:
            folder = page_folder(plan, kind)
            _check_script(before, folder, title)
        style = habits.naming(before, kind == "source", folder)
        name = named(title, style)
        if has_a_style(before):
            name = dated_like(name, names.stems(habits.peers(before, folder, kind == "source")))
    check_name(name)
    path = posixpath.join(folder, f"{_unused(snapshot, folder, name, title, style)}.md")
    given = {k: shaped(k, v, snapshot.settings) for k, v in in_body.items() if k not in _NAMING}
    description = " ".join(description.split())
    lacks = write_page(plan, Draft(path, title, kind, description, body, given | dict(fields)))
    link = link_to(before, path, title) if has_a_style(before) else f"[[{names.stem(path)}]]"
    notes = () if link == f"[[{title}]]" else (f"link to it as {link}",)
    return Done(f"created {path}", path, notes, is_new=True, description=description, lacks=lacks)


def _folder_and_title(plan: Plan, given: str, kind: str) -> tuple[str | None, str]:
    """A title may follow a page root or a folder that has pages. `TCP/IP` is only a title."""
    snapshot = plan.before
    start, _, title = given.rpartition("/")
    if start in snapshot.settings.pages:
        below = page_folder(plan, kind).removeprefix(snapshot.settings.home.rstrip("/"))
        return (start if title.endswith(".md") else start + below), title
    is_rooted = given.startswith(tuple(f"{root}/" for root in snapshot.settings.pages))
    folder = start if is_rooted else snapshot.settings.home + start
    is_a_folder = start and (is_rooted or habits.pages_in(snapshot, folder))
    if not (is_a_folder or ("/" in given and title.endswith(".md"))):
        return None, given
    stem = names.file_name(title.removesuffix(".md"))
    is_usable = all(names.file_name(part) == part for part in start.split("/"))
    if not is_usable or snapshot.is_raw(given) or not snapshot.is_page_path(f"{folder}/{stem}.md"):
        hint = f"give a title, or a path in {some(list(snapshot.settings.pages))}"
        raise WikiError("bad-name", f"no page can lie at {given}", hint)
    return folder, title


def _check_script(snapshot: Snapshot, folder: str, title: str) -> None:
    """A wiki with a root for each language must not get a Russian page among its English ones."""

    def scripts(text: str) -> set[str]:
        return {unicodedata.name(each, "").partition(" ")[0] for each in text if each.isalpha()}

    def fits(pages: list[str]) -> bool:
        titles = "".join(each.face.title or names.stem(p) for p, each in snapshot.outlines(pages))
        return scripts(title) <= scripts(titles)

    roots = snapshot.settings.pages
    if len(roots) < 2 or not has_a_style(snapshot) or fits(snapshot.view(habits.other_pages)):
        return
    for root in roots[1:]:
        if (pages := habits.pages_of_its_root(snapshot, root)) and fits(pages):
            twin = posixpath.join(root, folder.removeprefix(roots[0]).lstrip("/"), "NAME.md")
            model = posixpath.basename(pages[0])
            message = f"pages with titles like {title!r} are in {root}, not in {roots[0]}"
            hint = f"give the path {twin}, named like {model}, and a body that opens with `# TITLE`"
            raise WikiError("bad-name", message, hint)


def _unused(snapshot: Snapshot, folder: str, name: str, title: str, style: str) -> str:
    """The name must be free in its page root. Another root may have the page's translation."""

    def in_its_root(paths: list[str]) -> list[str]:
        root = habits.root_of(snapshot, f"{folder}/")
        return [path for path in paths if habits.root_of(snapshot, path) == root]

    def namesakes(name: str) -> list[str]:
        return in_its_root(snapshot.resolver.pages_named(name))

    if not namesakes(name):
        return name
    # `C?` and `C*` are two titles with one file name; the second gets a number.
    for path, outline in snapshot.outlines(namesakes(name)):
        if not style or named(outline.face.title, style) != name:
            raise _exists(path)
    titled = in_its_root([*namesakes(name), *snapshot.pages_titled(names.squash(title))])
    for path, outline in snapshot.outlines(titled):
        if names.fold(outline.face.title) == names.fold(title):
            raise _exists(path)
    return free_name(name, style, lambda each: bool(namesakes(each)))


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


def write_page(plan: Plan, draft: Draft) -> str:
    """Returns what its writer should still add."""
    if plan.read(draft.path) is not None:
        raise _exists(draft.path)
    with splicing(draft.path):
        if follows_the_house(plan.before, draft.kind):
            from wikitool.edit.house.new_page import like_the_others

            text, lacks = like_the_others(plan.before, draft)
        else:
            text, lacks = _from_its_template(plan, draft), ""
    save_page(plan, draft.path, text)
    return lacks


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
