"""What the pages around a new one have in common: their fields, title, lines and sections."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from wikitool.edit.house.draft import Draft
from wikitool.edit.house.field_style import FieldStyle
from wikitool.edit.house.lines import (
    UsualLines,
    closing_lines,
    heading_of,
    leading,
    opening_lines,
    rows_below_title,
)
from wikitool.edit.house.majority import mostly, spread, usual, usual_order
from wikitool.edit.house.names import dated_like, spelled_like
from wikitool.edit.house.samples import pages_of_its_root, peers, stands_for_a_source
from wikitool.edit.house.source_lists import (
    SourceList,
    SourceNames,
    entries_like,
    usual_source_list,
)
from wikitool.lazy import lazy, regex
from wikitool.page.fields import Value
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.new_page import with_frontmatter
from wikitool.page.outline import Cited
from wikitool.page.sections import Section
from wikitool.page.source_names import is_an_address
from wikitool.page.spellings import Role, heads_links, means
from wikitool.wiki.snapshot import Snapshot

_MARK = "(?:source|summary|src)"
_SOURCE_MARKS = regex(rf"(?is)({_MARK}(?: ?[:—–-] |[-_]))?.*?([ _-]\(?{_MARK}\)?)?")
_LABEL = regex(r"[^\n:：\[`]+[:：][*_]* ?")


class PageStyle:
    def __init__(self, snapshot: Snapshot, folder: str, is_a_source: bool) -> None:
        self.snapshot, self.is_a_source = snapshot, is_a_source
        paths = peers(snapshot, folder, is_a_source)
        # A page without peers takes the fields of the wiki's other pages, but not their lines.
        sample = spread(paths or pages_of_its_root(snapshot, folder))
        self.models = {p: page for p in sample if not (page := snapshot.page(p)).unreadable}
        self.peers = self.models if paths else {}

    @lazy
    def model(self) -> str:
        """The shortest peer that has the usual sections; empty if there are no peers."""
        sections = dict(zip(self.peers, self._section_titles, strict=True))
        whole = [path for path in self.peers if set(self.sections).issubset(sections[path])]
        return min(whole or self.peers, key=lambda path: len(self.peers[path].text), default="")

    # The name and the text

    def name(self, plain: str) -> str:
        names = [stem(path) for path in self.peers]
        return dated_like(self.marked(plain, names), names)

    def heading(self, title: str) -> str:
        """The title as a heading; empty if the other pages do not open with theirs."""
        titles = [heading_of(page) for page in self.models.values()]
        return f"# {self.marked(title, titles)}" if mostly(titles) else ""

    @property
    def has_no_headings(self) -> bool:
        """Whether hardly any page opens with its title, since a field holds that."""
        headed = sum(bool(heading_of(page)) for page in self.models.values())
        return "title" in self.keys and 5 * headed < len(self.models)

    def marked(self, plain: str, models: list[str]) -> str:
        """Add what marks most summaries' names or titles, as in `source-otters`."""
        marks = [match.groups("") for name in models if (match := _SOURCE_MARKS.fullmatch(name))]
        around = usual(marks) if self.is_a_source else None
        return plain.join(around) if around else plain

    @property
    def first_section(self) -> str:
        """The heading under which a summary's text starts; empty if the others share none."""
        if not self.peers:
            return "Summary"
        first = usual([next(iter(titles), "") for titles in self._section_titles]) or ""
        is_shared = len(self.peers) > 1 and not heads_links(first)
        return first if is_shared or means(first, Role.ABSTRACT) else ""

    @lazy
    def sections(self) -> list[str]:
        """The headings that nearly all peers have, in their usual order."""
        uses = Counter(title for titles in self._section_titles for title in titles)
        shared = [title for title, n in uses.items() if n > 1 and n >= 0.8 * len(self.peers)]
        return sorted(shared, key=lambda title: sum(self.precedes(each, title) for each in shared))

    def precedes(self, one: str, other: str) -> bool:
        """Whether most pages that have both sections have them in this order."""
        both = [titles for titles in self._section_titles if one in titles and other in titles]
        return mostly(titles.index(one) < titles.index(other) for titles in both)

    def closes(self, title: str) -> bool:
        """Whether pages keep this section last, below their lists of links or whatever they hold.

        The last part of a fixed template, which always follows the same one, is ordinary text.
        """
        having = [titles for titles in self._section_titles if title in titles[1:]]
        above = [titles[-2] for titles in having if titles[-1] == title]
        is_last = len(above) > 1 and 2 * len(above) > len(having)
        return is_last and (usual(above) is None or mostly(map(heads_links, above)))

    @lazy
    def _section_titles(self) -> list[list[str]]:
        pages = self.peers.values()
        return [list(dict.fromkeys(each.title for each in main_sections(page))) for page in pages]

    @lazy
    def lead(self) -> str:
        """The start of one page's text above its first section, if most pages have such text."""
        leads = [_lead(page) for page in self.peers.values()]
        return next(filter(None, leads)) if mostly(leads) else ""

    @lazy
    def opening(self) -> UsualLines:
        return UsualLines({path: opening_lines(page) for path, page in self.peers.items()})

    @lazy
    def closing(self) -> UsualLines:
        return UsualLines({path: closing_lines(page.body) for path, page in self.peers.items()})

    @lazy
    def source_list(self) -> SourceList | None:
        return usual_source_list(self.peers) if len(self.peers) > 1 else None

    def raw_line(self, draft: Draft) -> str:
        """The line that names a source's raw file, if the other summaries have one."""
        own = [SourceNames(draft.raw, draft.path, "", draft.title)]

        def line_like(model: str) -> str | None:
            for cited, _ in self.raw_citations(model, draft):
                line = self.models[model].text.split("\n")[cited.line - 1].rstrip()
                if not cited.in_frontmatter and (label := _LABEL.match(line)):
                    value = {model: line[label.end() :]}
                    if entries := entries_like(self.snapshot, value, own, draft.path):
                        return label[0] + entries[0]
            return None

        return usual([line_like(model) for model in self.peers if draft.raw]) or ""

    def raw_citations(self, model: str, draft: Draft) -> Iterator[tuple[Cited, str]]:
        """Where a model cites a raw file or itself as a whole, and the draft's matching name."""
        for cited in self.snapshot.outline(model).citations:
            if cited.covers_the_page and not is_an_address(cited.target.name):
                reached = self.snapshot.resolver.resolve(cited.target, model).path
                if reached == model or self.snapshot.is_raw(reached):
                    meant = draft.path if reached == model else draft.raw
                    yield cited, spelled_like(cited.target, reached, meant, draft.path)

    # The fields

    @lazy
    def keys(self) -> list[str]:
        """The fields that most pages have, in their usual order."""
        return usual_order([tuple(page.fields) for page in self.models.values()])

    def with_fields(self, fields: dict[str, Value], body: str) -> str:
        """A new page's whole text, with the other pages' line ends, spacing and style of fields."""
        newline = usual([page.newline for page in self.models.values()]) or "\n"
        ends_open = mostly(not page.text.endswith("\n") for page in self.models.values())
        body = body and body.rstrip("\n") + ("" if ends_open else "\n")
        if not fields:  # A rule at its top must not be taken for frontmatter.
            return ("\n" * body.startswith("---") + body).replace("\n", newline)
        has_a_gap = mostly(page.body.startswith(("\n", "\r\n")) for page in self.models.values())
        gap = "\n" if body and has_a_gap else ""
        page = with_frontmatter(fields, gap + body, self.snapshot.settings.limits)
        return self.field_style.applied(page, fields).text.replace("\n", newline)

    @lazy
    def field_style(self) -> FieldStyle:
        return FieldStyle(self.models.values())


def style_in(snapshot: Snapshot, folder: str, is_a_source: bool) -> PageStyle:
    """The style for a page in this folder. It is cached: one batch may make hundreds of pages."""
    styles = snapshot.view(_known_styles)
    if (folder, is_a_source) not in styles:
        styles[folder, is_a_source] = PageStyle(snapshot, folder, is_a_source)
    return styles[folder, is_a_source]


def _known_styles(snapshot: Snapshot) -> dict[tuple[str, bool], PageStyle]:
    return {}


def style_around(snapshot: Snapshot, path: str) -> PageStyle:
    """The style of the pages around an existing one."""
    return style_in(snapshot, posixpath.dirname(path), stands_for_a_source(snapshot, path))


def main_sections(page: Page) -> list[Section]:
    return [each for each in page.sections if each.level == 2]


def _lead(page: Page) -> str:
    """The first line of a page's prose, unless a section starts before that."""
    rows = rows_below_title(page)
    first = next(filter(str.strip, rows[leading(rows)[1] :]), "")
    return "" if first.startswith(("#", "<!--")) else first.strip()
