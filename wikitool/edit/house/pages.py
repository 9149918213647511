"""Make a new page like those beside it: their fields in their order, and their first lines."""

import posixpath
import re
from collections import Counter
from datetime import UTC, date, datetime

from wikitool.edit.house.habits import (
    commonest,
    is_only_a_record,
    naming,
    other_pages,
    peers,
    spread,
    usual,
)
from wikitool.edit.house.lines import UsualLines, closing_lines, opening_lines, source_list
from wikitool.edit.house.names import named, spelled_like
from wikitool.lazy import lazy, regex
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, Value
from wikitool.page.frontmatter import COMMENT_OPENING
from wikitool.page.limits import Limits
from wikitool.page.model import Page, parse
from wikitool.page.names import stem
from wikitool.page.outline import Cited
from wikitool.page.source_names import is_an_address
from wikitool.page.spellings import Role, means
from wikitool.page.splice import apply_edits
from wikitool.page.targets import LinkKind
from wikitool.page.yaml_text import Text, render
from wikitool.wiki.snapshot import Snapshot

_SOURCE_PREFIX = regex(r"(?i)source(?: ?[:—–-] |[-_])")
_DATED_FIELD = regex(r"(?i)creat|updat|modif|ingest|added|synthesi[sz]ed|compiled")
# These say where a page belongs. Another value, such as a confidence, is not ours to give.
_KIND_FIELDS = ("type", "category", "kind")
_RECORD_FIELDS = {"raw", "sha256", "resource", "origin", "origin_folder", "encoding"}
_SHARED_FIELDS = ("language", "lang", "layout")


class Likeness:
    """What the pages round a new one have in common."""

    def __init__(self, snapshot: Snapshot, folder: str, is_a_source: bool) -> None:
        self._snapshot = snapshot
        self._folder = folder
        self._is_a_source = is_a_source
        paths = peers(snapshot, folder, is_a_source)
        self._are_peers = bool(paths)  # Otherwise it is the first of its kind.
        pages = (
            (path, snapshot.page(path)) for path in spread(paths or snapshot.view(other_pages))
        )
        self._models = {path: page for path, page in pages if not page.unreadable}

    @property
    def name_prefix(self) -> str:
        if is_only_a_record(self._folder):  # It must leave its name to a page on its subject.
            return named("Source - X", naming(self._snapshot, is_a_source=True))[:-1]
        return self._prefix([stem(path) for path in self._models])

    @property
    def first_section(self) -> str:
        """The heading under which a summary's text starts."""
        firsts = [
            next((each.title for each in page.sections if each.level == 2), None)
            for page in self._models.values()
        ]
        return (self._are_peers and usual(firsts)) or "Summary"

    @property
    def has_frontmatter(self) -> bool:
        bare = [not _own_fields(page) for page in self._models.values()]
        return not usual(bare)

    @property
    def gap(self) -> str:
        """The empty line below the frontmatter, if there usually is one."""
        starts = [page.body.startswith(("\n", "\r\n")) for page in self._models.values()]
        return "\n" if usual(starts) else ""

    @property
    def quoted_keys(self) -> set[str]:
        """The fields whose values usually stand in quotes. Those of a record are like most."""
        quoted: dict[str, list[bool]] = {}
        for tree in (page.tree for page in self._models.values() if page.tree):
            for key, value in tree.entries():
                styles = (node.style for node in value.children or [value])
                quoted.setdefault(str(key.value), []).extend(style == '"' for style in styles)
        keys = {key for key, uses in quoted.items() if usual(uses)}
        return keys | _RECORD_FIELDS if usual([key in keys for key in self.keys]) else keys

    @property
    def dashes(self) -> dict[str, str]:
        """For each list that usually has a line to an item, how such a line starts."""
        starts: dict[str, list[str]] = {}
        for page in self._models.values():
            for key, value in page.tree.entries() if page.tree else ():
                if isinstance(value.value, list) and value.children:
                    before = page.text[: value.children[0].start].rpartition("\n")[2]
                    is_dashed = before.strip() == "-"
                    starts.setdefault(str(key.value), []).append(before if is_dashed else "")
        return {key: dash for key, uses in starts.items() if (dash := usual(uses))}

    def fields(
        self, path: str, title: str, kind: str, description: str, raw: str
    ) -> dict[str, Value]:
        """Those that most pages have, and that can be filled in without judgement."""
        found: dict[str, Value] = {}
        for key in self.keys:
            values = [page.fields[key] for page in self._models.values() if key in page.fields]
            texts = [value for value in values if isinstance(value, str)]
            is_a_list = 2 * len(texts) < len(values)
            if key == "title":
                found[key] = Text(self._prefix(texts) + title)
            elif key in _KIND_FIELDS and not is_a_list:
                found[key] = Text(self._kind(key, texts, kind))
            elif key in _SHARED_FIELDS and (shared := usual(texts)):
                found[key] = Text(shared)
            elif key in SUMMARY_FIELDS and description:
                found[key] = Text(description)
            elif (key in DATE_FIELDS or _DATED_FIELD.search(key)) and texts:
                found[key] = _now_like(texts[0])
            elif raw and means(key, Role.FIELD) and (name := self._raw_in_field(key, path, raw)):
                found[key] = [Text(name)] if is_a_list else Text(name)
            elif is_a_list:
                found[key] = []
        return found

    @lazy
    def keys(self) -> list[str]:
        """The fields that most pages have, in their usual order."""
        orders = [_own_fields(page) for page in self._models.values()]
        uses = Counter(key for order in orders for key in order)
        ordered = dict.fromkeys([*(commonest(orders) or ()), *uses])
        return [key for key in ordered if 2 * uses[key] > len(orders)]

    def heading(self, title: str) -> str:
        """Empty if the others do not open with their titles."""
        titles = [_heading(page) for page in self._models.values()]
        return f"# {self._prefix(titles)}{title}" if usual([bool(t) for t in titles]) else ""

    def raw_line(self, path: str, raw: str) -> str:
        """The line that names a source's raw file, if the others have one."""
        return usual([self._raw_line(model, path, raw) for model in self._peers if raw]) or ""

    @lazy
    def opening(self) -> UsualLines:
        return UsualLines([opening_lines(page, _text_start(page)) for page in self._peers.values()])

    @lazy
    def closing(self) -> UsualLines:
        return UsualLines([closing_lines(page.body) for page in self._peers.values()])

    @lazy
    def source_list(self) -> tuple[str, list[str]] | None:
        return source_list(list(self._peers.values()))

    @property
    def sections(self) -> list[str]:
        """The headings that nearly all of them have."""
        titles = (
            dict.fromkeys(each.title for each in page.sections if each.level == 2)
            for page in self._peers.values()
        )
        uses = Counter(title for own in titles for title in own)
        return [title for title, n in uses.items() if n > 1 and n >= 0.8 * len(self._peers)]

    @property
    def _peers(self) -> dict[str, Page]:
        return self._models if self._are_peers else {}

    def _prefix(self, names: list[str]) -> str:
        """What marks a summary's name or title, as in `source-otters`."""
        marks = [mark[0] if (mark := _SOURCE_PREFIX.match(name)) else "" for name in names]
        return (self._is_a_source and usual(marks)) or ""

    def _kind(self, key: str, values: list[str], kind: str) -> str:
        is_open = key != "type" or self._is_a_source  # Otherwise the type was asked for.
        if self._are_peers and is_open and (value := usual(values)):
            return value
        folders = {posixpath.basename(posixpath.dirname(path)) for path in self._models}
        return posixpath.basename(self._folder) if is_open and values[0] in folders else kind

    def _raw_in_field(self, key: str, path: str, raw: str) -> str | None:
        names = []
        for model, page in self._models.items():
            for cited in (each for each in page.citations if each.in_frontmatter):
                is_here = cited.target.name in str(page.fields.get(key))
                if is_here and (name := self._raw_like(cited, model, path, raw)):
                    names.append(f"[[{name}]]" if cited.target.kind == LinkKind.WIKILINK else name)
        return commonest(names)

    def _raw_line(self, model: str, path: str, raw: str) -> str | None:
        page = self._models[model]
        for cited in (c for c in page.citations if c.covers_the_page and not c.in_frontmatter):
            line = page.text.split("\n")[cited.line - 1].rstrip()
            is_labelled = re.search("[:：]", line.partition(cited.target.name)[0])
            if is_labelled and (name := self._raw_like(cited, model, path, raw)):
                return line.replace(cited.target.name, name)
        return None

    def _raw_like(self, cited: Cited, model: str, path: str, raw: str) -> str | None:
        reached = self._snapshot.resolver.resolve(cited.target, model).path
        if is_an_address(cited.target.name) or not self._snapshot.is_raw(reached):
            return None
        return spelled_like(cited.target, reached, raw, path)


class Likenesses(dict[tuple[str, bool], Likeness]):
    """By folder, and by whether the page is a source's. One batch may make hundreds of pages."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, place: tuple[str, bool]) -> Likeness:
        self[place] = Likeness(self._snapshot, *place)
        return self[place]


def in_quotes(text: str, keys: set[str], limits: Limits) -> str:
    """The page, with the plain values of these fields between double quotes."""
    tree = parse(text, limits).tree
    values = [value for key, value in tree.entries() if key.value in keys] if tree else []
    nodes = [node for value in values for node in value.children or [value]]
    plain = [node for node in nodes if isinstance(node.value, str) and not node.style]
    return apply_edits(text, [(n.start, n.end, render(n.value, quote='"')) for n in plain])


def in_dashed_lists(text: str, dashes: dict[str, str], limits: Limits) -> str:
    """The page, with a line to each item of these lists."""
    tree = parse(text, limits).tree
    edits = []
    for key, value in tree.entries() if tree else ():
        if isinstance(value.value, list) and (dash := dashes.get(str(key.value))):
            items = "".join(f"\n{dash}{text[item.start : item.end]}" for item in value.children)
            edits += [(key.end, value.end, f":{items}")] if items else []
    return apply_edits(text, edits)


def _heading(page: Page) -> str:
    first = page.sections[0] if page.sections else None
    opens = first and first.level == 1 and not page.text[page.body_start : first.start].strip()
    return first.title if first and opens else ""


def _text_start(page: Page) -> int:
    return page.sections[0].text_start if _heading(page) else page.body_start


def _own_fields(page: Page) -> tuple[str, ...]:
    """A record in a comment says nothing of the wiki's style."""
    return () if page.text.startswith(COMMENT_OPENING) else tuple(page.fields)


def _now_like(model: str) -> str:
    if "T" not in model:
        return date.today().isoformat()
    now = datetime.now(UTC).isoformat(timespec="milliseconds" if "." in model else "seconds")
    return Text(now.replace("+00:00", "Z"))
