"""Make the page that a section is split off into."""

import posixpath
from datetime import date
from typing import NamedTuple

from wikitool.edit.create import follows_the_house
from wikitool.edit.documents import save_page, splicing
from wikitool.edit.house.draft import Draft
from wikitool.edit.house.habits import naming
from wikitool.edit.house.names import named
from wikitool.edit.house.new_fields import usual_fields
from wikitool.edit.house.page_style import style_in
from wikitool.edit.kept_fields import date_field, summary_field
from wikitool.edit.new_path import check_name, page_folder
from wikitool.edit.paths import new_file
from wikitool.errors import WikiError
from wikitool.page.fields import Value
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.new_page import with_frontmatter
from wikitool.page.yaml_text import Text, fields_as_written
from wikitool.result import some
from wikitool.wiki.plan import Plan


class NewPage(NamedTuple):
    """What a caller may say about the page that a section goes to, if it has to be made."""

    type: str = ""
    description: str = ""


def start_page(plan: Plan, name: str, origin: str, page: Page, details: NewPage) -> str:
    """An empty page beside `origin`, with its type, its tags and the fields that are required."""
    snapshot, settings = plan.after, plan.before.settings
    path, title = new_file(snapshot, origin, name.removeprefix("[[").removesuffix("]]"))
    # A section taken from a source's page is about a subject, and is no source itself.
    kind = details.type or ("concept" if origin in snapshot.sources else page.text_of("type"))
    if kind != page.text_of("type") and posixpath.dirname(path) == posixpath.dirname(origin):
        path = posixpath.join(page_folder(plan, kind), posixpath.basename(path))
    if title and not name.endswith(".md"):
        folder = posixpath.dirname(path)
        path = posixpath.join(folder, f"{named(title, naming(plan.before, False, folder))}.md")
    check_name(stem(path))
    if not snapshot.is_page_path(path):
        hint = f"give a title, or a path in {some(list(settings.pages))}"
        raise WikiError("bad-move", f"{path} is not in a page root", hint)
    if namesakes := snapshot.resolver.pages_named(stem(path)):  # Their links could be drawn away.
        hint = "give the section's new page a name of its own"
        raise WikiError("name-taken", f"{namesakes[0]} has that name already", hint)
    own = fields_as_written(page.tree) if page.tree else {}
    required = settings.required + (settings.types[kind].required if kind in settings.types else ())
    fields: dict[str, Value] = {"type": Text(kind)} if kind else {}
    fields["title"] = Text(title or stem(path))
    description = " ".join(details.description.split())
    if details.description:
        fields[summary_field(plan.before)] = Text(description)
    dates = dict.fromkeys(("created", date_field(plan.before, page)), date.today().isoformat())
    for key in ("tags", *required):
        if own.get(key) and key not in (*fields, *dates, "sources"):
            fields[key] = own[key]
    with splicing(path):
        text = with_frontmatter({**fields, **dates}, "", settings.limits).text
        if follows_the_house(plan.before, kind):
            style = style_in(plan.before, posixpath.dirname(path), False)
            draft = Draft(path, title or stem(path), kind, description)
            usual = usual_fields(style, draft)
            kept = {k: v for k, v in fields.items() if k in required or not usual.get(k, True)}
            text = style.with_fields(usual | kept, style.heading(draft.title))
    save_page(plan, path, text)
    return path
