"""Make a new page like those beside it: their fields, title, labelled lines and list of sources.

What cannot be filled in rightly stays blank or is left out. A note names it, with an example.
"""

import posixpath

from wikitool.edit.house import lines
from wikitool.edit.house.draft import Draft
from wikitool.edit.house.lines import example
from wikitool.edit.house.names import lacks_a_number
from wikitool.edit.house.new_fields import usual_fields
from wikitool.edit.house.page_style import PageStyle, style_in
from wikitool.edit.house.source_lists import entries_like, has_a_remark, list_section, sources_of
from wikitool.edit.house.spacing import with_headings_spaced
from wikitool.edit.templates import built_in
from wikitool.page.fields import Value, as_list
from wikitool.page.model import parse_text
from wikitool.page.names import stem
from wikitool.page.new_page import without_heading
from wikitool.page.spellings import Role, means
from wikitool.page.yaml_text import Text
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot


def like_the_others(snapshot: Snapshot, draft: Draft) -> tuple[str, str]:
    """The new page's text, and a note on how it still differs from the others, if it does."""
    settings = snapshot.settings
    style = style_in(snapshot, posixpath.dirname(draft.path), draft.kind == "source")
    fields = usual_fields(style, draft) | dict(draft.fields)
    named: dict[str, Value] = {"type": Text(draft.kind), "title": Text(draft.title)}
    fields |= {key: value for key, value in named.items() if key in settings.required}
    body = _Body(snapshot, style, draft, is_described=draft.description in fields.values())
    foreign = [key for key in fields if key not in (*style.keys, *settings.required)]
    if "sources" in foreign and body.names_sources and draft.sources == as_list(fields["sources"]):
        del fields["sources"]
    titles = [section.title for section in parse_text(body.text).sections]
    lacks_a_section = not set(style.sections).issubset(titles)
    blank = (style.field_style.example(key) for key in style.keys if not fields[key])
    differences = {
        "have a number in their names, which `move` can give it": (
            [example(stem(style.model))] if lacks_a_number(draft.path, style.peers) else []
        ),
        "have fields to fill in with `touch`": [example(each) for each in blank if each],
        "have lines to write with `edit`": list(map(example, body.examples)),
        "open with text": [example(style.lead)] if style.lead and body.opens_with_a_heading else [],
        "have the sections": style.sections if lacks_a_section else [],
        "mostly lack the fields": [key for key in foreign if key in fields and style.peers],
    }
    notes = [f"{verb}: {some(what, 10)}" for verb, what in differences.items() if what]
    others = f"the pages round it, such as {style.model}," if style.model else "the wiki's pages"
    note = f"{others} {'; they '.join(notes)}" if notes else ""
    text = with_headings_spaced(parse_text(body.text), style.models.values()).text
    return style.with_fields(fields, text), note


class _Body:
    """The writer's text, with the neighbours' title, labelled lines and list of sources."""

    def __init__(
        self, snapshot: Snapshot, style: PageStyle, draft: Draft, is_described: bool
    ) -> None:
        self._snapshot, self._style, self._draft = snapshot, style, draft
        self.names_sources = False  # Whether the text names the sources, so that no field need.
        self.examples: list[str] = []  # The neighbours' lines that it lacks, or has only in part.
        heading, raw_line = style.heading(draft.title), style.raw_line(draft)
        is_titled = heading or style.has_no_headings
        text = (without_heading(draft.body, draft.title) if is_titled else draft.body).strip("\n")
        opening, text, closing = self._framed(text, lines.leading([raw_line])[0])
        made = [*opening, *closing]
        if not (text or is_described or any(line.value == draft.description for line in made)):
            text = draft.description
        text = built_in(draft.kind, text, style.first_section).rstrip("\n")
        self.opens_with_a_heading = text.startswith("#")
        is_unfilled = opening and not opening[-1].value and means(opening[-1].label, Role.LABEL)
        if is_unfilled and text.startswith(("- ", "* ", "+ ", "1. ")):
            opening.pop()  # The list below it would be read as the sources of the whole page.
        raw_line = "" if any(line.text.rstrip() == raw_line for line in made) else raw_line
        parts = (heading, raw_line, lines.written(opening), self._with_list(text))
        self.text = "\n\n".join(filter(None, [*parts, lines.written(closing)])) + "\n"

    def _framed(
        self, text: str, raw_line: list[lines.Line]
    ) -> tuple[list[lines.Line], str, list[lines.Line]]:
        """The lines above the text, the text without them, and the lines below it."""
        style, rows = self._style, text.split("\n")
        given, taken = lines.leading(rows)
        opening = style.opening.filled(self._draft, [*raw_line, *given], self._named_in_a_line)
        labels = {line.label for line in opening}
        said = {line.label for row in rows if (line := lines.read_line(row))}
        if len({line.label for line in given} & labels) == len(given):
            text = "\n".join(rows[taken:]) if given else text
        else:  # The writer has other lines too, which stay as they are.
            opening = [line for line in opening if line.label not in said | {lines.RULE}]
        closing = style.closing.filled(self._draft, raw_line, self._named_in_a_line)
        closing = [line for line in closing if line.label not in said | labels]
        if all(line.label == lines.RULE for line in closing):
            closing = []
        for usual, made in ((style.opening, opening), (style.closing, closing)):
            self.examples += filter(None, (usual.example(e.label) for e in made if not e.value))
        return opening, text.strip("\n"), closing

    def _named_in_a_line(self, models: dict[str, str]) -> str:
        return lines.separator_in(models).join(self._entries(models))

    def _entries(self, models: dict[str, str]) -> list[str]:
        sources = sources_of(self._snapshot, self._draft)
        entries = entries_like(self._snapshot, models, sources, self._draft.path)
        # In a wiki without frontmatter, a source that cannot be named here is left to the writer.
        self.names_sources |= bool(entries) or not self._style.keys
        return entries

    def _with_list(self, text: str) -> str:
        """Add the section that lists the page's sources, in its usual place."""
        form, page = self._style.source_list, parse_text(text)
        if not form or list_section(page):
            return text
        entries, model = self._entries(form.models), min(form.models.values(), key=len)
        if not entries or has_a_remark(model):
            self.examples.append(f"{form.heading}\\n{form.bullet}{model}")
        if not entries:
            return text
        title = form.heading.lstrip("# ")
        later = (each.start for each in page.sections if self._style.precedes(title, each.title))
        at = next(later, len(text))
        parts = (text[:at].rstrip(), form.heading, form.written(entries), text[at:])
        return "\n\n".join(filter(None, parts))
