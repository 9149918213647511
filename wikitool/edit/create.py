"""`new`: a page in the wiki's own style, or from its type's template."""

from collections.abc import Mapping
from datetime import date

from wikitool.edit.documents import save_page, splicing
from wikitool.edit.house.citing import link_to
from wikitool.edit.house.draft import Draft
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.house.lines import heading_of
from wikitool.edit.kept_fields import date_field, summary_field
from wikitool.edit.new_path import exists_already, folder_and_title, free_path, path_for_title
from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.edit.shapes import shaped
from wikitool.edit.slips import read_body
from wikitool.edit.templates import render_template
from wikitool.page import names
from wikitool.page.fields import Value, text_of
from wikitool.page.model import parse, parse_text
from wikitool.page.new_page import with_frontmatter, without_heading
from wikitool.page.sections import find_sections
from wikitool.page.splice import set_field
from wikitool.page.yaml_text import Text
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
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
    folder, title = folder_and_title(plan, " ".join(title.split()), kind)
    # A whole page may be passed as the body.
    body, in_body = read_body(body, snapshot.settings.limits)
    if folder is not None and title.endswith(".md"):
        name = names.file_name(title.removesuffix(".md"))
        titles = (text_of({**in_body, **fields}, "title"), heading_of(parse_text(body)), name)
        title = next(filter(None, titles))
        path = free_path(snapshot, folder, name, title)
        fields = {key: value for key, value in fields.items() if key != "title"}
    else:
        path = path_for_title(plan, folder, title, kind)
    given = {k: shaped(k, v, snapshot.settings) for k, v in in_body.items() if k not in _NAMING}
    description = " ".join(description.split())
    lacks = write_page(plan, Draft(path, title, kind, description, body, given | dict(fields)))
    link = link_to(before, path, title) if has_a_style(before) else f"[[{names.stem(path)}]]"
    notes = () if link == f"[[{title}]]" else (f"link to it as {link}",)
    return Done(f"created {path}", path, notes, is_new=True, description=description, lacks=lacks)


def follows_the_house(snapshot: Snapshot, kind: str) -> bool:
    """Whether a new page of this type takes the wiki's own style. A template overrides that."""
    types = snapshot.settings.types
    return has_a_style(snapshot) and not (kind in types and types[kind].template)


def write_page(plan: Plan, draft: Draft) -> str:
    """Plan the page. Returns a note on what its writer should still add, or nothing."""
    if plan.read(draft.path) is not None:
        raise exists_already(draft.path)
    with splicing(draft.path):
        if follows_the_house(plan.before, draft.kind):
            from wikitool.edit.house.new_page import like_the_others

            text, lacks = like_the_others(plan.rearranged, draft)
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
