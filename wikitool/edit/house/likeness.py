"""What the pages round a new one have in common: their fields, their title and their sections."""

import posixpath
from collections import Counter

from wikitool.edit.house.draft import Draft
from wikitool.edit.house.field_style import FieldStyle
from wikitool.edit.house.habits import (
    commonest,
    now_like,
    pages_of_its_root,
    peers,
    spread,
    stands_for_a_source,
    usual,
    usual_order,
)
from wikitool.edit.house.lines import (
    UsualLines,
    closing_lines,
    heading_of,
    leading,
    opening_lines,
    rows_below_title,
)
from wikitool.edit.house.names import dated_like, spelled_like, written_link
from wikitool.edit.house.source_lists import Named, SourceList, entries_like, usual_list
from wikitool.lazy import lazy, regex
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, Value, as_list, text_of
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.new_page import with_frontmatter
from wikitool.page.outline import Cited
from wikitool.page.sections import Section
from wikitool.page.source_names import is_an_address
from wikitool.page.spellings import Role, heads_links, means
from wikitool.page.targets import LinkKind, Target
from wikitool.page.yaml_text import Text
from wikitool.wiki.snapshot import Snapshot

_MARK = "(?:source|summary|src)"
_SOURCE_MARKS = regex(rf"(?is)({_MARK}(?: ?[:—–-] |[-_]))?.*?([ _-]\(?{_MARK}\)?)?")
_LABEL = regex(r"[^\n:：\[`]+[:：][*_]* ?")
_DATED_FIELD = regex(r"(?i)creat|updat|modif|ingest|added|synthesi[sz]ed|compiled|retriev|accessed")
# These say where a page belongs. Another value, such as a confidence, is not ours to give.
_KIND_FIELDS = ("type", "category", "kind")
_SHARED_FIELDS = ("language", "lang", "layout", "draft", "publish")


class Likeness:
    def __init__(self, snapshot: Snapshot, folder: str, is_a_source: bool) -> None:
        self._snapshot, self._folder, self._is_a_source = snapshot, folder, is_a_source
        paths = peers(snapshot, folder, is_a_source)
        # The first of its kind has the fields of the wiki's other pages, but not their lines.
        pages = (
            (p, snapshot.page(p)) for p in spread(paths or pages_of_its_root(snapshot, folder))
        )
        self._models = {path: page for path, page in pages if not page.unreadable}
        self.peers = self._models if paths else {}

    @lazy
    def model(self) -> str:
        """The shortest of them that has the usual sections; empty if there are none."""
        sections = dict(zip(self.peers, self._section_titles, strict=True))
        whole = [path for path in self.peers if set(self.sections).issubset(sections[path])]
        return min(whole or self.peers, key=lambda path: len(self.peers[path].text), default="")

    # The name and the text

    def name(self, plain: str) -> str:
        names = [stem(path) for path in self.peers]
        return dated_like(self._marked(plain, names), names)

    def heading(self, title: str) -> str:
        """Empty if the others do not open with their titles."""
        titles = [heading_of(page) for page in self._models.values()]
        return f"# {self._marked(title, titles)}" if usual([bool(t) for t in titles]) else ""

    @property
    def has_no_headings(self) -> bool:
        """Whether hardly any opens with its title, since a field holds that."""
        headed = sum(bool(heading_of(page)) for page in self._models.values())
        return "title" in self.keys and 5 * headed < len(self._models)

    def _marked(self, plain: str, models: list[str]) -> str:
        """With what marks a summary's name or title, as in `source-otters` or `Otters Summary`."""
        marks = [match.groups("") for name in models if (match := _SOURCE_MARKS.fullmatch(name))]
        around = usual(marks) if self._is_a_source else None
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
        """The headings that nearly all of them have, in their order."""
        uses = Counter(title for titles in self._section_titles for title in titles)
        shared = [title for title, n in uses.items() if n > 1 and n >= 0.8 * len(self.peers)]
        return sorted(shared, key=lambda title: sum(self.precedes(each, title) for each in shared))

    def precedes(self, one: str, other: str) -> bool:
        """Whether most pages that have both sections have them in this order."""
        both = [titles for titles in self._section_titles if one in titles and other in titles]
        return bool(usual([titles.index(one) < titles.index(other) for titles in both]))

    @lazy
    def _section_titles(self) -> list[list[str]]:
        pages = self.peers.values()
        return [list(dict.fromkeys(each.title for each in main_sections(page))) for page in pages]

    @lazy
    def lead(self) -> str:
        """The start of one page's text above its first section, if most pages have such text."""
        leads = [_lead(page) for page in self.peers.values()]
        return next(filter(None, leads)) if usual(list(map(bool, leads))) else ""

    @lazy
    def opening(self) -> UsualLines:
        return UsualLines({path: opening_lines(page) for path, page in self.peers.items()})

    @lazy
    def closing(self) -> UsualLines:
        return UsualLines({path: closing_lines(page.body) for path, page in self.peers.items()})

    @lazy
    def source_list(self) -> SourceList | None:
        return usual_list(self.peers) if len(self.peers) > 1 else None

    def raw_line(self, draft: Draft) -> str:
        """The line that names a source's raw file, if the others have one."""

        def like(model: str) -> str | None:
            for cited in self._citations(model, in_frontmatter=False):
                line = self._models[model].text.split("\n")[cited.line - 1].rstrip()
                if (label := _LABEL.match(line)) and self._file_like(cited, model, draft):
                    own = [Named(draft.raw, draft.path, "", draft.title)]
                    value = {model: line[label.end() :]}
                    for entry in entries_like(self._snapshot, value, own, draft.path):
                        return label[0] + entry
            return None

        return usual([like(model) for model in self.peers if draft.raw]) or ""

    # The fields

    @lazy
    def keys(self) -> list[str]:
        """The fields that most pages have, in their usual order."""
        return usual_order([tuple(page.fields) for page in self._models.values()])

    def fields(self, draft: Draft) -> dict[str, Value]:
        """All of `keys`. One that takes judgement is empty, and keeps its place for the writer."""
        found: dict[str, Value] = {}
        for key in self.keys:
            values = [page.fields[key] for page in self._models.values() if key in page.fields]
            items = [each for value in values for each in as_list(value)]
            texts = [each for each in items if isinstance(each, str)]
            is_a_list = usual([isinstance(value, list) for value in values])
            value: Value = (
                "" if is_a_list and key in _KIND_FIELDS else self._value(key, texts, draft)
            )
            if value and (inner := usual([_file_key(each) for each in items])):
                value = {inner: value}
            found[key] = as_list(value) if is_a_list else value
        return found

    def _value(self, key: str, models: list[str], draft: Draft) -> str:
        if key == "title":
            return Text(self._marked(draft.title, models))
        if key in _KIND_FIELDS:
            return Text(self._kind(key, models, draft.kind))
        if key in _SHARED_FIELDS:
            return usual(models) or ""
        if key in SUMMARY_FIELDS or means(key, Role.ABSTRACT):
            return Text(draft.description)
        if key in DATE_FIELDS or _DATED_FIELD.search(key):
            return now_like(models[0]) if models and models[0][:4].isdigit() else ""
        if means(key, Role.PUBLISHED) and models and models[0][:4].isdigit():
            return text_of(draft.record, "published") if self._is_a_source else now_like(models[0])
        if key in ("slug", "id") and usual([m in map(stem, self._models) for m in models]):
            return Text(stem(draft.path))
        if means(key, Role.COUNT) and (count := len(draft.sources) or int(bool(draft.raw))):
            return str(count)
        if key == "sha256" or (key == "raw" and "sha256" in self.keys):
            return text_of(draft.record, key)
        if not (draft.raw and means(key, Role.FIELD, Role.ADDRESS)):
            return ""
        if usual([is_an_address(model) for model in models]):
            has_remarks = usual([" " in model for model in models])  # Such as the day of access.
            return Text("" if has_remarks else draft.address)
        names = [
            written_link(cited.target.kind, name, draft.title)
            for model, page in self._models.items()
            for cited in self._citations(model, in_frontmatter=True)
            if cited.target.name in str(page.fields.get(key))
            if (name := self._file_like(cited, model, draft))
        ]
        # The files that the others name may all be missing.
        is_of_files = means(key, Role.FIELD) and usual(list(map(self._may_be_raw, models)))
        return Text(commonest(names) or (draft.raw if is_of_files else ""))

    def _may_be_raw(self, name: str) -> bool:
        reached = self._snapshot.resolver.resolve(Target(LinkKind.BARE_NAME, name), "").path
        return "." in name[-6:] and not self._snapshot.is_page(reached)

    def _kind(self, key: str, models: list[str], kind: str) -> str:
        if key == "type" and not self._is_a_source:  # It was asked for.
            return next((model for model in models if model.lower() == kind), kind)
        if self.peers and (value := usual(models)):
            return value
        folders = {posixpath.basename(posixpath.dirname(path)) for path in self._models}
        return posixpath.basename(self._folder) if folders.intersection(models[:1]) else kind

    def _citations(self, model: str, in_frontmatter: bool) -> list[Cited]:
        cited = self._snapshot.outline(model).citations
        return [c for c in cited if c.covers_the_page and c.in_frontmatter == in_frontmatter]

    def _file_like(self, cited: Cited, model: str, draft: Draft) -> str:
        """Where a model names its raw file or itself, the same name for the new page."""
        reached = self._snapshot.resolver.resolve(cited.target, model).path
        if is_an_address(cited.target.name) or not (
            reached == model or self._snapshot.is_raw(reached)
        ):
            return ""
        meant = draft.path if reached == model else draft.raw
        return spelled_like(cited.target, reached, meant, draft.path)

    def with_fields(self, fields: dict[str, Value], body: str) -> str:
        """A new page's text, with values in quotes and lists on lines where theirs are."""
        newline = usual([page.newline for page in self._models.values()]) or "\n"
        ends_open = usual([not page.text.endswith("\n") for page in self._models.values()])
        body = body and body.rstrip("\n") + ("" if ends_open else "\n")
        if not fields:  # A rule at its top must not be taken for frontmatter.
            return ("\n" * body.startswith("---") + body).replace("\n", newline)
        gaps = [page.body.startswith(("\n", "\r\n")) for page in self._models.values()]
        has_a_gap = usual(gaps)
        gap = "\n" if body and has_a_gap else ""
        page = with_frontmatter(fields, gap + body, self._snapshot.settings.limits)
        return self.style.applied(page, fields).text.replace("\n", newline)

    @lazy
    def style(self) -> FieldStyle:
        return FieldStyle(self._models.values())


class Likenesses(dict[tuple[str, bool], Likeness]):
    """By folder, and by whether the page is a source's. One batch may make hundreds of pages."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, place: tuple[str, bool]) -> Likeness:
        self[place] = Likeness(self._snapshot, *place)
        return self[place]


def likeness_round(snapshot: Snapshot, path: str) -> Likeness:
    """Of a page that exists."""
    return snapshot.view(Likenesses)[posixpath.dirname(path), stands_for_a_source(snapshot, path)]


def main_sections(page: Page) -> list[Section]:
    return [each for each in page.sections if each.level == 2]


def _lead(page: Page) -> str:
    """The first line of its own text, unless a section starts before that."""
    rows = rows_below_title(page)
    first = next(filter(str.strip, rows[leading(rows)[1] :]), "")
    return "" if first.startswith(("#", "<!--")) else first.strip()


def _file_key(item: Value) -> str:
    """As in `sources: [{file: otters.txt}]`."""
    keys = item if isinstance(item, dict) else ()
    return next((key for key in keys if means(key, Role.ITEM_KEY)), "")
