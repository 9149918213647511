"""Put round a new page's text the title, lines and list of sources that its neighbours have."""

from typing import NamedTuple

from wikitool.edit.house import lines
from wikitool.edit.house.lines import Known
from wikitool.edit.house.pages import Likeness
from wikitool.edit.slips import without_heading
from wikitool.edit.templates import built_in
from wikitool.page.model import parse_text
from wikitool.page.spellings import Role, means


class Body(NamedTuple):
    text: str
    unfilled: list[str]  # The labels that its writer must complete.
    lacking: list[str]  # The sections that the others have.
    names_the_sources: bool


def body_like(like: Likeness, title: str, kind: str, text: str, known: Known, lead: str) -> Body:
    """`lead` is a description for which the page has no field."""
    heading = like.heading(title)
    text = (without_heading(text, title) if heading else text).strip("\n")
    rows = text.split("\n")
    given, taken = lines.leading(rows)
    opening = like.opening.filled(known, given)
    labels = {line.label for line in opening}
    said = {line.label for row in rows for line in lines.leading([row])[0]}
    if len({line.label for line in given} & labels) == len(given):
        text = "\n".join(rows[taken:]) if given else text
    else:  # The writer has other lines too, which stay as they are.
        opening = [line for line in opening if line.label not in said and line.label != "---"]
    closing = [line for line in like.closing.filled(known) if line.label not in said | labels]
    if all(line.label == "---" for line in closing):
        closing = []
    made = [*opening, *closing]
    if lead and lead not in text and all(line.value != lead for line in made):
        text = f"{lead}\n\n{text}".rstrip()
    text = built_in(kind, text, like.first_section).rstrip("\n")

    is_open = opening and not opening[-1].value and means(opening[-1].label, Role.LABEL)
    if is_open and text.startswith(("- ", "* ", "+ ", "1. ")):
        opening.pop()  # The list below it would be read as the sources of the whole page.

    titles = [section.title for section in parse_text(text).sections]
    listed = ""
    if like.source_list and known.sources and not any(means(t, Role.LABEL) for t in titles):
        listed = f"{like.source_list[0]}\n\n{lines.listed_like(like.source_list[1], known.sources)}"
        titles.append(like.source_list[0].lstrip("# "))
    raw_line = "" if any(line.text == known.raw_line for line in made) else known.raw_line
    parts = [heading, raw_line, lines.written(opening), text, listed, lines.written(closing)]
    added = "\n".join([listed, *(line.value for line in made)])
    return Body(
        "\n\n".join(filter(None, parts)) + "\n",
        lines.unfilled(made),
        [title for title in like.sections if title not in titles],
        bool(known.sources) and all(source in added for source in known.sources),
    )
