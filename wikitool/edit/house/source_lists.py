"""Name sources in a page's text as its neighbours do, or not at all.

A neighbour's entry is a model only if it starts with a link, a file's name or an address. One such
as `Zoo Institute, 2025` is for the writer to copy.
"""

import posixpath
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from wikitool.claims.citations import source_at, summarised_sources, summary_pages
from wikitool.edit.house.draft import Draft
from wikitool.edit.house.lines import BULLET, stated_address, title_of
from wikitool.edit.house.majority import commonest, usual
from wikitool.edit.house.names import bare_name, spelled_like, written_link
from wikitool.lazy import regex
from wikitool.page.model import Page, parse
from wikitool.page.secrets import public_url
from wikitool.page.sections import Section
from wikitool.page.source_names import ENDINGS, is_an_address
from wikitool.page.spellings import heads_sources
from wikitool.page.targets import LinkKind, Target
from wikitool.wiki import raw_names
from wikitool.wiki.snapshot import Snapshot

_NAME = regex(
    r"\[\[(?P<wikilink>[^\[\]|#]+)[^\[\]|]*(?P<bar>\|[^\[\]]*)?\]\]"
    r"|\[(?P<label>[^\[\]]+)\]\(<?(?P<markdown>[^<>()]+)>?\)"
    rf"|(?P<tick>`?)(?P<bare>https?://[^\s`]+(?<![,;.])|[^\[\]`,;:]+?\.(?:{ENDINGS})\b|[\w/-]+$)"
    r"(?P=tick)"
)
_NUMBERED = regex(r"(?m)^\d+\. ")
_HEAD_BYTES = 6000


class SourceNames(NamedTuple):
    """The names by which one source may be cited. Each is empty if the source has none."""

    raw: str
    page: str
    address: str
    title: str


def sources_of(snapshot: Snapshot, draft: Draft) -> list[SourceNames]:
    if draft.raw:
        return [SourceNames(draft.raw, draft.path, draft.address, draft.title)]
    return [source_names(snapshot, name, draft.path) for name in draft.sources]


def source_names(snapshot: Snapshot, written: str, citing: str) -> SourceNames:
    """The names of the source that an item of the page's `sources` refers to."""
    match = _NAME.match(written)
    target = _target(match.groupdict()) if match else Target(LinkKind.BARE_NAME, written)
    address = target.name if is_an_address(target.name) else ""
    if address:
        path = next(iter(raw_names.at_address(snapshot, address)), "")
    else:
        path = snapshot.resolver.resolve(target, citing).path
    summarised = summarised_sources(snapshot, path) if path in snapshot.summaries else ()
    source, raw = summarised[0] if len(summarised) == 1 else source_at(snapshot, path)
    pages = (path, source, snapshot.view(summary_pages).get(raw, ""))
    page = next(filter(snapshot.is_page, pages), "")
    is_text = raw.endswith((".md", ".txt")) and snapshot.has_bytes(raw)
    head = parse(snapshot.read(raw)[:_HEAD_BYTES].decode(errors="ignore") if is_text else "")
    recorded = snapshot.sources[source].resource if source in snapshot.sources else ""
    address = address or recorded or public_url(stated_address(head.text))
    return SourceNames(
        raw, page, address, title_of(head) or (page and title_of(snapshot.page(page)))
    )


def _target(parts: Mapping[str, str]) -> Target:
    if parts["markdown"]:
        name = parts["markdown"]
        return Target(LinkKind.MARKDOWN, name if is_an_address(name) else unquote(name))
    kind = LinkKind.WIKILINK if parts["wikilink"] else LinkKind.BARE_NAME
    return Target(kind, parts["wikilink"] or parts["bare"])


def entries_like(
    snapshot: Snapshot, models: Mapping[str, str], sources: Iterable[SourceNames], path: str
) -> list[str]:
    """An entry for each source in the form of the `models`; none if any cannot be named so.

    `models` maps the paths of some pages to one entry of each.
    """
    entries = []
    for source in sources:
        spellings = [_entry_like(snapshot, *model, source, path) for model in models.items()]
        entries.append(usual([each for each in spellings if each is not None]) or "")
    return entries if all(entries) else []


def _entry_like(
    snapshot: Snapshot, citing: str, entry: str, source: SourceNames, path: str
) -> str | None:
    """Name `source` as `entry` names another: empty if impossible, None if `entry` is dead."""
    if not (match := _NAME.match(entry)):
        return ""
    model = _target(match.groupdict())
    if is_an_address(model.name):
        name = source.address
    elif reached := snapshot.resolver.resolve(model, citing).path:
        meant = source.page if snapshot.is_page(reached) else source.raw
        name = meant and spelled_like(model, reached, meant, path)
    else:
        return None
    shown = match["label"] or match["bar"] or ""
    label = _label_like(shown.lstrip("|"), model.name, name, source.title)
    if not name or (shown and not label):
        return ""
    if match["tick"]:
        return f"`{name}`"
    if model.kind == LinkKind.MARKDOWN and is_an_address(name):
        return f"[{label}]({name})"
    return written_link(model.kind, f"{name}|{label}" if match["bar"] else name, label)


def _label_like(shown: str, model: str, name: str, title: str) -> str:
    """A link shows a part of its file's name, a word such as "original", or else a title."""
    for part in (str, posixpath.basename, bare_name):
        if shown == part(model):
            return part(name)
    return shown if heads_sources(shown) else title.replace("[", "(").replace("]", ")")


def has_a_remark(entry: str) -> bool:
    """Whether an entry holds more than the names of sources."""
    return any(character.isalpha() for character in _NAME.sub("", entry))


def list_section(page: Page) -> Section | None:
    """The section that lists the page's sources."""
    lists = [each for each in page.sections if each.level > 1 and heads_sources(each.title)]
    return lists[-1] if lists else None


class SourceList(NamedTuple):
    """The form of a section that lists sources."""

    heading: str
    bullet: str
    models: dict[str, str]  # The first entry of each page, without its bullet.

    def written(self, entries: list[str], earlier: str = "") -> str:
        """The entries as lines. `earlier` is the text of the list that they continue."""
        if self.bullet[:1].isdigit():
            numbered = enumerate(entries, len(_NUMBERED.findall(earlier)) + 1)
            return "\n".join(f"{number}. {entry}" for number, entry in numbered)
        return ("\n" if self.bullet else "\n\n").join(self.bullet + each for each in entries)


def usual_source_list(pages: Mapping[str, Page]) -> SourceList | None:
    """The form of these pages' lists of sources, if most have one."""
    headings, rows = [], {}
    for path, page in pages.items():
        section = list_section(page)
        if section and (text := page.text[section.text_start : section.end].strip()):
            headings.append(f"{'#' * section.level} {section.title}")
            rows[path] = text.partition("\n")[0].rstrip()
    if 2 * len(rows) <= len(pages):
        return None
    bullet = usual([mark[0] if (mark := BULLET.match(row)) else "" for row in rows.values()]) or ""
    models = {path: row.removeprefix(bullet) for path, row in rows.items()}
    return SourceList(commonest(headings) or "", bullet, models)
