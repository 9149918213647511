"""Make a new page like those beside it: their fields, title, labelled lines and list of sources."""

import posixpath

from wikitool.edit.house import lines
from wikitool.edit.house.draft import Draft
from wikitool.edit.house.likeness import Likeness, Likenesses
from wikitool.edit.templates import built_in
from wikitool.page.fields import Value, as_list
from wikitool.page.model import parse_text
from wikitool.page.new_page import without_heading
from wikitool.page.spellings import Role, means
from wikitool.page.yaml_text import Text
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot


def like_the_others(snapshot: Snapshot, draft: Draft) -> tuple[str, tuple[str, ...]]:
    """Its text, and notes on what its writer must still add."""
    settings = snapshot.settings
    like = snapshot.view(Likenesses)[posixpath.dirname(draft.path), draft.kind == "source"]
    fields = like.fields(draft) | dict(draft.fields)
    named: dict[str, Value] = {"type": Text(draft.kind), "title": Text(draft.title)}
    fields |= {key: value for key, value in named.items() if key in settings.required}
    text, added = _body(like, draft, is_described=draft.description in fields.values())
    is_spare = "sources" not in (*like.keys, *settings.required)
    is_listed = draft.sources and all(source in added for source in draft.sources)
    if is_spare and is_listed and draft.sources == as_list(fields["sources"]):
        del fields["sources"]
    titles = [section.title for section in parse_text(text).sections]
    lacks = {
        "fill in these fields, with `touch`": [key for key in like.keys if not fields[key]],
        "fill in these lines, with `edit`": lines.unfilled(added),
        "have the sections": [title for title in like.sections if title not in titles],
    }
    return like.with_fields(fields, text), tuple(
        f"the pages beside {draft.path} also {verb}: {some(what, 10)}"
        for verb, what in lacks.items()
        if what
    )


def _body(like: Likeness, draft: Draft, is_described: bool) -> tuple[str, str]:
    """All of it, and the lines that were put round the writer's text."""
    heading, raw_line = like.heading(draft.title), like.raw_line(draft)
    text = (without_heading(draft.body, draft.title) if heading else draft.body).strip("\n")
    rows = text.split("\n")
    given, taken = lines.leading(rows)
    opening = like.opening.filled(draft, [*lines.leading([raw_line])[0], *given])
    labels = {line.label for line in opening}
    said = {line.label for row in rows for line in lines.leading([row])[0]}
    if len({line.label for line in given} & labels) == len(given):
        text = "\n".join(rows[taken:]) if given else text
    else:  # The writer has other lines too, which stay as they are.
        opening = [line for line in opening if line.label not in said | {lines.RULE}]
    closing = like.closing.filled(draft, lines.leading([raw_line])[0])
    closing = [line for line in closing if line.label not in said | labels]
    if all(line.label == lines.RULE for line in closing):
        closing = []
    made = [*opening, *closing]
    lead = "" if is_described else draft.description
    if lead and lead not in text and all(line.value != lead for line in made):
        text = f"{lead}\n\n{text}".rstrip()
    text = built_in(draft.kind, text, like.first_section).rstrip("\n")

    is_open = opening and not opening[-1].value and means(opening[-1].label, Role.LABEL)
    if is_open and text.startswith(("- ", "* ", "+ ", "1. ")):
        opening.pop()  # The list below it would be read as the sources of the whole page.
    has_a_list = any(means(each.title, Role.LABEL) for each in parse_text(text).sections)
    listed = "" if has_a_list else lines.source_list(list(like.peers.values()), draft)
    raw_line = "" if any(line.text == raw_line for line in made) else raw_line
    above, below = [raw_line, lines.written(opening)], [listed, lines.written(closing)]
    body = "\n\n".join(filter(None, [heading, *above, text, *below]))
    return f"{body}\n", "\n".join([*above, *below])
