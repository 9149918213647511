"""Give new pages their lines in a hand-written index, or say where those belong."""

import posixpath
from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from wikitool.claims.claim import claims_in
from wikitool.claims.contexts import readable
from wikitool.edit.documents import save_page
from wikitool.edit.house.lines import example, opening_lines, title_of
from wikitool.edit.house.majority import commonest, mostly, spread, usual
from wikitool.edit.house.names import written_link
from wikitool.edit.house.samples import MOST_SAMPLED, all_summaries, pages_in
from wikitool.git.work_tree import ignoring_rules
from wikitool.lazy import regex
from wikitool.lint.generated.summaries import index_files
from wikitool.page.fields import SUMMARY_FIELDS
from wikitool.page.links import Link
from wikitool.page.model import Page
from wikitool.page.names import fold, stem
from wikitool.page.spellings import Role, means
from wikitool.page.targets import LinkKind
from wikitool.result import some
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.link_text import spell
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import description_of

# An item or a row that is one link, and at most one text after it: `- **[[Otter]]** — It floats.`
_ENTRY = regex(
    r"(?P<start>(?:[-*+→] |\| ?)\**)"
    r"(?:\[\[[^\[\]|]+(?P<bar>\\?\|)?[^\[\]]*\]\]|\[[^\[\]]+\]\(\S+\))(?P<bold>\**)"
    r"(?:(?P<gap> *[-–—:：|]+ *)[^|\n]*?[^|\s])?(?P<end> *\||)\s*"
)
_BEFORE_AN_ENTRY = regex(r"[\W\d_]*?\[(?:\[|[^\[\]]*\]\(<?)")  # A link in a sentence is no entry.
_HUBS = ("_index.md", "catalog.md", "readme.md")  # Indexes too, if they list a folder's pages.
_MARKUP = regex(r"[\[\]<|`]")
_REMARK = regex(r"\s\([^()]*\)[\s|]*$")
_TOTAL = regex(r"(?i)(\d+) (?:pages|articles|entries)|(?:pages|articles|entries)\**:[* ]+(\d+)")
_PLAIN_SHARE = 0.8  # Of a folder's entries. With fewer in one section, the place takes judgement.
_LONGEST_SUMMARY = 200

_Note = tuple[str, str]  # A note's words before and after the list of pages that it is about.


class _Entry(NamedTuple):
    link: Link
    page: str  # The page that it lists.
    section: int  # -1 above the first heading.


def list_in_indexes(wiki: WikiHandle, plan: Plan, new_pages: Mapping[str, str]) -> list[str]:
    """Plan the lines, and return notes. `new_pages` maps each path to its description, if any."""
    before = plan.before
    own = _hand_written_indexes(before)
    hubs = [path for name in _HUBS for path in before.files_named(name) if before.is_page(path)]
    if not (new_pages and (own or hubs)):
        return []
    after = plan.after
    paths = [path for path in (*own, *hubs) if after.has_bytes(path)]
    # The index is published, and must not tell of a page that stays in this clone.
    private = {each.path for each in ignoring_rules(wiki.git, list(new_pages))}
    pages = [path for path in new_pages if after.is_page(path) and path not in (*paths, *private)]
    # An index speaks for its own folder, and for those below.
    above = {
        page: [path for path in paths if page.startswith(path[: path.rfind("/") + 1])]
        for page in pages
    }
    indexes = {path: _Index(plan, path) for path in sorted(set().union(*above.values()))}
    notes: dict[_Note, list[str]] = {}
    for page in pages:
        nearby = [indexes[path] for path in above[page]]
        due = [
            index
            for index in nearby
            if index.lists_its_peers(page) or index.empty_section_for(page)
        ]
        if not due and not any(page in index.pages for index in nearby):
            # An `index.md` that lists no page is a site's home page.
            catalogues = (index for index in nearby if index.path in own and index.by_folder)
            due = sorted(catalogues, key=lambda index: len(index.path))[-1:]
        for index in (each for each in due if page not in each.pages):
            notes.setdefault(index.add(page, new_pages[page]), []).append(page)
    for index in indexes.values():
        index.save()
    return [f"{start} {some(named, 10)}{end}" for (start, end), named in notes.items()]


def unlist(plan: Plan, page: str) -> list[str]:
    """Take out of hand-written indexes the lines that list only this page. Returns notes."""
    before, notes = plan.before, []
    for path in _hand_written_indexes(before):
        index = before.page(path)
        reached = {link: before.resolver.resolve(link.target, path).path for link in index.links}
        shared = {link.line for link in reached if reached[link] != page}
        own = {link.line for link in reached if _is_an_entry(index, link)} - shared
        if own and not index.unreadable:
            rows = enumerate(index.text.split("\n"), 1)
            save_page(plan, path, "\n".join(row for number, row in rows if number not in own))
            notes.append(f"removed its line from {path}")
    return notes


def _hand_written_indexes(snapshot: Snapshot) -> list[str]:
    return [path for path in index_files(snapshot) if path not in snapshot.roles.histories]


def _is_an_entry(index: Page, link: Link) -> bool:
    before = index.text[index.text.rfind("\n", 0, link.start) + 1 : link.start]
    return not link.holder and bool(_BEFORE_AN_ENTRY.fullmatch(before))


class _Index:
    def __init__(self, plan: Plan, path: str) -> None:
        self._plan, self._snapshot, self.path = plan, plan.after, path
        self._page = page = self._snapshot.page(path)
        self._summaries = plan.before.view(all_summaries).union(
            self._snapshot.sources, self._snapshot.summaries
        )
        self._rows = page.text.split("\n")
        self._added: dict[int, list[str]] = {}  # By the number of rows above them.
        self.pages: set[str] = set()  # All that it links to.
        self.by_folder: dict[str, list[_Entry]] = {}
        starts = [section.start for section in page.sections]
        for link in (each for each in page.links if not each.holder and each.name):
            self.pages.add(listed := self._snapshot.resolver.resolve(link.target, path).path)
            if self._snapshot.is_page(listed) and _is_an_entry(page, link):
                entry = _Entry(link, listed, bisect_right(starts, link.start) - 1)
                self.by_folder.setdefault(posixpath.dirname(listed), []).append(entry)

    def entries_like(self, path: str) -> list[_Entry]:
        """The entries for pages in this page's folder and of its kind: summary, or not."""
        in_folder = self.by_folder.get(posixpath.dirname(path), [])
        is_a_summary = path in self._summaries
        return [entry for entry in in_folder if (entry.page in self._summaries) == is_a_summary]

    def lists_its_peers(self, path: str) -> bool:
        """Whether the index lists half or more of the page's peers, and so aims to be complete."""
        listed = {entry.page for entry in self.entries_like(path)}
        beside = pages_in(self._plan.before, posixpath.dirname(path)) if listed else []
        peers = [p for p in beside if (p in self._summaries) == (path in self._summaries)]
        return bool(listed) and 2 * len(listed) >= len(peers)

    def empty_section_for(self, path: str) -> int | None:
        """The row of a heading that is named after the page's folder, and has nothing below it."""
        page, folder = self._page, fold(posixpath.basename(posixpath.dirname(path)))
        for section in page.sections:
            if (
                fold(section.title) == folder
                and not page.text[section.text_start : section.end].strip()
            ):
                return page.line_at(section.start)
        return None

    def add(self, path: str, description: str) -> _Note:
        """Plan the page's line if its place and form are clear; else say where it belongs."""
        entries = self.entries_like(path)
        heading = None if entries else self.empty_section_for(path)
        if heading:
            models = [entry for each in self.by_folder.values() for entry in each]
            form = self._usual_form(models)
            if not form or form.start.startswith("|"):  # A row needs a table's header above it.
                return self._advice(path, [])
        else:
            models = self._in_its_section(path, entries)
            if not (self.lists_its_peers(path) and (form := self._usual_form(models))):
                return self._advice(path, models or entries)
        summary = ""
        if form.gap:
            found = description or self._summary_of(path)
            is_waiting = any(each.is_waiting for each in self._snapshot.outline(path).echoes)
            if found == "" and is_waiting:
                return f"{self.path} gets a line for", " with the edit that writes its text"
            if not found:
                return self._advice(path, [] if heading else models)
            summary = _on_one_line(found)
        link = self._link(models, path, form.bar)
        line = f"{form.start}{link}{form.bold}{form.gap}{summary}{form.end}"
        if heading:
            gap = [""] * (not self._rows[models[0].link.line - 2].strip())
            self._added.setdefault(heading, gap).append(line)
        else:
            self._insert(models, line)
        return f"added a line to {self.path} for", ""

    def _in_its_section(self, path: str, entries: list[_Entry]) -> list[_Entry]:
        """The entries in the section that is named like a tag of the page, or that has most."""
        tags = set(map(fold, self._snapshot.page(path).tags))
        tagged = {entry.section for entry in entries if fold(self._title_of(entry)) in tags}
        section = min(tagged) if len(tagged) == 1 else commonest(e.section for e in entries)
        models = [entry for entry in entries if entry.section == section]
        in_the_section, listed = {e.page for e in models}, {e.page for e in entries}
        is_plain = len(tagged) == 1 or len(in_the_section) >= _PLAIN_SHARE * len(listed)
        return models if is_plain else []

    def _title_of(self, entry: _Entry) -> str:
        return self._page.sections[entry.section].title if entry.section >= 0 else ""

    def save(self) -> None:
        if self._added:
            end = self._page.newline.removesuffix("\n")
            rows = list(map(self._recounted, self._rows))
            if max(self._added) == len(rows):  # Its last line has no line end.
                rows[-1:] = [rows[-1] + end, ""]
            for at, lines in sorted(self._added.items(), reverse=True):
                rows[at:at] = [line + end for line in lines]
            save_page(self._plan, self.path, "\n".join(rows))

    def _recounted(self, row: str) -> str:
        """Keep a total such as `7 pages` true, if it was the number of pages listed."""
        if "[" in row or row.startswith("#") or not (total := _TOTAL.search(row)):
            return row
        listed = len({entry.page for each in self.by_folder.values() for entry in each})
        added = sum(bool(line) for lines in self._added.values() for line in lines)
        start, end = total.span(total.lastindex or 0)
        return f"{row[:start]}{listed + added}{row[end:]}" if row[start:end] == str(listed) else row

    def _insert(self, models: list[_Entry], line: str) -> None:
        """Plan the line in its alphabetical place if the models are sorted, or else below them."""
        from wikitool.edit.house.order import order_of

        key = order_of(list(map(self._row, models)))
        later = [entry for entry in models if key and key(self._row(entry)) > key(line)]
        lines = self._added.setdefault(
            later[0].link.line - 1 if later else self._end_of(models), []
        )
        lines.append(line)
        if key:
            lines.sort(key=key)

    def _end_of(self, models: list[_Entry]) -> int:
        """How many rows there are up to the end of the last entry's sublist."""
        at = models[-1].link.line
        while at < len(self._rows) and self._rows[at][:1] in (" ", "\t") and self._rows[at].strip():
            at += 1
        return at

    def _advice(self, path: str, models: list[_Entry]) -> _Note:
        advice = "; add a line to it"
        if models:
            last = models[-1]
            advice += f", with {self._link(models, path, bar='')}"
            if titles := [f'"{t}"' for t in dict.fromkeys(map(self._title_of, models)) if t]:
                which = "the section" if len(titles) == 1 else "the fitting one of the sections"
                advice += f", in {which} {some(titles, 8)}"
            advice += f", like line {last.link.line}: {example(self._row(last).rstrip())}"
        return f"{self.path} is written by hand, and does not list", advice

    def _link(self, models: list[_Entry], path: str, bar: str) -> str:
        """A link to the page, spelled like the models'. With a `bar`, a wikilink gets a label."""
        (link, listed, _), resolver = models[-1], self._snapshot.resolver
        title = _on_one_line(title_of(self._snapshot.page(path)) or stem(path))
        answers = [resolver.resolve(each.link.target, self.path).answer for each in models]
        are_by_title = link.kind == LinkKind.WIKILINK and usual(answers) == "loose"
        name = spell(link, (self.path, listed), (self.path, path), resolver) or stem(path)
        titled = resolver.resolve(link.target._replace(name=title), self.path).path
        if are_by_title and titled == path:
            name = title
        return written_link(link.kind, name + (bar and bar + title), title)

    def _summary_of(self, path: str) -> str | None:
        """What the page says to describe itself: empty if unwritten, None if it has no place."""
        page = self._snapshot.page(path)
        if own := description_of(self._snapshot.outline(path), self._snapshot.settings):
            return own
        places = [line.value for line in opening_lines(page) if means(line.label, Role.ABSTRACT)]
        places += ["" for key in SUMMARY_FIELDS if key in page.fields]
        for section in (each for each in page.sections if means(each.title, Role.ABSTRACT)):
            inside = (c for c in claims_in(page) if section.start < c.start < section.end)
            places.append(next((claim.shown_words for claim in inside), ""))
        return next(filter(None, places), "") if places else None

    def _usual_form(self, models: list[_Entry]) -> "_Form | None":
        """The form of most of these entries, if wikitool can write a line in it."""
        rows = [self._row(entry) for entry in spread(models, MOST_SAMPLED)]
        # Only the writer can give what stands in brackets after each summary, such as a count.
        if self._page.unreadable or mostly(map(_REMARK.search, rows)):
            return None
        matches = map(_ENTRY.fullmatch, rows)
        return usual([match and _Form(**match.groupdict("")) for match in matches])

    def _row(self, entry: _Entry) -> str:
        return self._rows[entry.link.line - 1]


class _Form(NamedTuple):
    """The parts of `_ENTRY` that every line of one list shares."""

    start: str
    bar: str  # If a wikilink has a label.
    bold: str
    gap: str  # Before the summary; empty if there is none.
    end: str


def _on_one_line(text: str) -> str:
    """Clip a text, and strip what would make a link, a tag or a new cell in the index."""
    text = _MARKUP.sub("", readable(text))
    return text if len(text) <= _LONGEST_SUMMARY else f"{text[:_LONGEST_SUMMARY]}…"
