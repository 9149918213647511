"""What the pages round a new one have in common: their fields, their title and their sections."""

import posixpath
from collections import Counter

from wikitool.edit.house.draft import Draft
from wikitool.edit.house.habits import (
    commonest,
    now_like,
    other_pages,
    peers,
    spread,
    usual,
    usual_order,
)
from wikitool.edit.house.lines import UsualLines, closing_lines, leading
from wikitool.edit.house.names import spelled_like, written_link
from wikitool.lazy import lazy, regex
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, Value, as_list, text_of
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.new_page import with_frontmatter
from wikitool.page.outline import Cited
from wikitool.page.source_names import is_an_address
from wikitool.page.spellings import Role, means
from wikitool.page.splice import Edit, apply_edits
from wikitool.page.yaml_text import Text, render
from wikitool.page.yaml_tree import Node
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
        pages = ((p, snapshot.page(p)) for p in spread(paths or snapshot.view(other_pages)))
        self._models = {path: page for path, page in pages if not page.unreadable}
        self.peers = self._models if paths else {}

    # The name and the text

    def name(self, plain: str) -> str:
        return self._marked(plain, [stem(path) for path in self._models])

    def heading(self, title: str) -> str:
        """Empty if the others do not open with their titles."""
        titles = [_heading(page) for page in self._models.values()]
        return f"# {self._marked(title, titles)}" if usual([bool(t) for t in titles]) else ""

    def _marked(self, plain: str, models: list[str]) -> str:
        """With what marks a summary's name or title, as in `source-otters` or `Otters Summary`."""
        marks = [match.groups("") for name in models if (match := _SOURCE_MARKS.fullmatch(name))]
        around = usual(marks) if self._is_a_source else None
        return plain.join(around) if around else plain

    @property
    def first_section(self) -> str:
        """The heading under which a summary's text starts."""
        return usual([next(iter(titles), None) for titles in self._section_titles]) or "Summary"

    @property
    def sections(self) -> list[str]:
        """The headings that nearly all of them have."""
        uses = Counter(title for titles in self._section_titles for title in titles)
        return [title for title, n in uses.items() if n > 1 and n >= 0.8 * len(self.peers)]

    @lazy
    def _section_titles(self) -> list[dict[str, None]]:
        pages = self.peers.values()
        return [{each.title: None for each in page.sections if each.level == 2} for page in pages]

    @lazy
    def opening(self) -> UsualLines:
        texts = (page.text[_text_start(page) :] for page in self.peers.values())
        return UsualLines([leading(text.split("\n"))[0] for text in texts])

    @lazy
    def closing(self) -> UsualLines:
        return UsualLines([closing_lines(page.body) for page in self.peers.values()])

    def raw_line(self, draft: Draft) -> str:
        """The line that names a source's raw file, if the others have one."""

        def like(model: str) -> str | None:
            for cited in self._citations(model, in_frontmatter=False):
                line = self._models[model].text.split("\n")[cited.line - 1].rstrip()
                label = _LABEL.match(line)
                if label and (name := self._file_like(cited, model, draft)):
                    link = written_link(cited.target.kind, name, posixpath.basename(name))
                    return label[0] + (f"`{link}`" if line[label.end() :][:1] == "`" else link)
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
        if key in SUMMARY_FIELDS:
            return Text(draft.description)
        if key in DATE_FIELDS or _DATED_FIELD.search(key):
            return now_like(models[0]) if models and models[0][:4].isdigit() else ""
        if means(key, Role.PUBLISHED) and models and models[0][:4].isdigit():
            return text_of(draft.record, "published") if self._is_a_source else now_like(models[0])
        if key in ("slug", "id") and usual([m in map(stem, self._models) for m in models]):
            return Text(stem(draft.path))
        if key == "sha256" or (key == "raw" and "sha256" in self.keys):
            return text_of(draft.record, key)
        if not (draft.raw and means(key, Role.FIELD, Role.ADDRESS)):
            return ""
        if usual([is_an_address(model.partition(" ")[0]) for model in models]):
            return Text(draft.address)
        names = [
            written_link(cited.target.kind, name, draft.title)
            for model, page in self._models.items()
            for cited in self._citations(model, in_frontmatter=True)
            if cited.target.name in str(page.fields.get(key))
            if (name := self._file_like(cited, model, draft))
        ]
        # The files that the others name may all be missing.
        is_of_files = means(key, Role.FIELD) and usual(["." in model[-6:] for model in models])
        return Text(commonest(names) or (draft.raw if is_of_files else ""))

    def _kind(self, key: str, models: list[str], kind: str) -> str:
        if key == "type" and not self._is_a_source:  # It was asked for.
            return kind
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
        body = body and body.rstrip("\n") + "\n"
        if not fields:  # A rule at its top must not be taken for frontmatter.
            return ("\n" * body.startswith("---") + body).replace("\n", newline)
        gaps = [page.body.startswith(("\n", "\r\n")) for page in self._models.values()]
        has_a_gap = usual(gaps)
        gap = "\n" if body and has_a_gap else ""
        page = with_frontmatter(fields, gap + body, self._snapshot.settings.limits)
        edits: list[Edit] = []
        for key, value in page.tree.entries() if page.tree else ():
            models = self._nodes.get(str(key.value), [])
            items = [each for _, node in models for each in node.children or [node]]
            quote = '"' if usual([each.style for each in items if each.value]) == '"' else ""
            texts = [
                render(node.value, quote=quote)
                if quote and isinstance(node.value, str)
                else page.text[node.start : node.end]
                for node in (value.children if isinstance(value.value, list) else [value])
            ]
            dash = usual([_dash_before(model, node) for model, node in models if node.children])
            if not isinstance(value.value, list):
                written = f" {texts[0]}" if value.value or quote else ""
            elif dash and texts:
                written = "".join(f"\n{dash}{text}" for text in texts)
            else:
                written = f" [{', '.join(texts)}]"
            edits.append((key.end, value.end, f":{written}"))
        return apply_edits(page.text, edits).replace("\n", newline)

    @lazy
    def _nodes(self) -> dict[str, list[tuple[Page, Node]]]:
        found: dict[str, list[tuple[Page, Node]]] = {}
        for page in self._models.values():
            for key, value in page.tree.entries() if page.tree else ():
                found.setdefault(str(key.value), []).append((page, value))
        return found


class Likenesses(dict[tuple[str, bool], Likeness]):
    """By folder, and by whether the page is a source's. One batch may make hundreds of pages."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, place: tuple[str, bool]) -> Likeness:
        self[place] = Likeness(self._snapshot, *place)
        return self[place]


def _file_key(item: Value) -> str:
    """As in `sources: [{file: otters.txt}]`."""
    keys = item if isinstance(item, dict) else ()
    return next((key for key in keys if means(key, Role.ITEM_KEY)), "")


def _dash_before(page: Page, items: Node) -> str:
    """How a list's lines start; empty if it stands in brackets."""
    before = page.text[: items.children[0].start].rpartition("\n")[2]
    return before if before.strip() == "-" else ""


def _heading(page: Page) -> str:
    first = page.sections[0] if page.sections else None
    opens = first and first.level == 1 and not page.text[page.body_start : first.start].strip()
    return first.title if first and opens else ""


def _text_start(page: Page) -> int:
    return page.sections[0].text_start if _heading(page) else page.body_start
