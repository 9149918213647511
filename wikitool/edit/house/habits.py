"""Whether a wiki has a style of its own, and its habits in folders, names, links and dates."""

import posixpath
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime

from wikitool.edit.house.majority import commonest, mostly, spread, usual
from wikitool.edit.house.names import bare_name, naming_of
from wikitool.edit.house.samples import MOST_SAMPLED, other_pages, peers, summary_pages
from wikitool.page.names import squash, stem, stems
from wikitool.page.targets import LinkKind, Target
from wikitool.page.yaml_text import Plain
from wikitool.wiki import raw_names
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.settings import FEWEST_PAGES_OF_A_STYLE
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import description_of

_LINKS_A_PAGE = 5


def has_a_style(snapshot: Snapshot) -> bool:
    """Whether to follow the wiki's own style. `init` records that by writing `[house]`."""
    if snapshot.is_set_up:
        return snapshot.settings.house is not None
    pages = len(snapshot.view(other_pages)) + len(snapshot.view(summary_pages))
    return pages >= FEWEST_PAGES_OF_A_STYLE


def summaries_share_names(snapshot: Snapshot) -> bool:
    """Whether most summaries have the name of a raw file, as `otters.md` for `otters.pdf`."""

    def shares(path: str) -> bool:
        return bool(raw_names.with_stem(snapshot, stem(path))) or any(
            squash(bare_name(target.name)) == squash(stem(path))
            and not snapshot.is_page(snapshot.resolver.resolve(target, path).path)
            for target in snapshot.outline(path).face.summarised
        )

    return mostly(map(shares, spread(snapshot.view(summary_pages))))


def peers_are_described(snapshot: Snapshot, path: str) -> bool:
    """Whether the pages beside this one have descriptions. In wikitool's own style, all should."""
    beside = peers(snapshot, posixpath.dirname(path), False) if has_a_style(snapshot) else []
    outlines = snapshot.outlines(beside)
    return not mostly(not description_of(each, snapshot.settings) for _, each in outlines)


def hand_written_log(snapshot: Snapshot) -> str:
    """The log that the wiki's owner keeps, in a page root or elsewhere; empty if there is none."""
    logs = [
        path
        for path in (snapshot.files_named("log.md") if has_a_style(snapshot) else ())
        if not (snapshot.is_raw(path) or snapshot.is_page(path))
        if path not in snapshot.roles.generated and path not in snapshot.symlinks
    ]
    return min(logs, key=lambda path: path not in snapshot.roles.histories, default="")


def now_like(model: str) -> str:
    """Today's date, with the time if the model has one."""
    if ":" not in model:
        return date.today().isoformat()
    if "T" not in model:
        precision = "seconds" if model.count(":") > 1 else "minutes"
        return Plain(datetime.now().isoformat(" ", precision))
    written = datetime.now(UTC).isoformat(timespec="milliseconds" if "." in model else "seconds")
    return Plain(written.replace("+00:00", "Z"))


def folders_of(snapshot: Snapshot, pages: Iterable[str]) -> list[str]:
    """Each page's folder, relative to the first page root."""
    return [posixpath.dirname(path.removeprefix(snapshot.settings.home)) or "." for path in pages]


def summary_folder(snapshot: Snapshot) -> str:
    """The folder that holds most summaries; empty if there are none."""
    return commonest(folders_of(snapshot, snapshot.view(summary_pages))) or ""


def naming(snapshot: Snapshot, is_a_source: bool, folder: str | None = None) -> str:
    """How to name a new page's file: as the settings say, else like its peers, else like all."""
    house = snapshot.settings.house
    if not has_a_style(snapshot):
        return "title"
    if recorded := house and (house.source_names if is_a_source else house.names):
        return recorded
    beside = peers(snapshot, folder or "", is_a_source) if is_a_source or folder is not None else []
    return naming_of(stems(beside)) or naming_of(stems(snapshot.view(other_pages))) or "title"


def page_links(snapshot: Snapshot) -> Iterator[tuple[Target, Resolution]]:
    """A sample of the links between pages, each with the page that it reaches."""
    pages = snapshot.view(other_pages) or snapshot.view(summary_pages)
    for path, outline in snapshot.outlines(spread(pages)):
        in_text = [link for link in outline.links if link.line >= outline.body_line]
        for link in (each for each in in_text[:_LINKS_A_PAGE] if each.target.name):
            if snapshot.is_page((reached := snapshot.resolver.resolve(link.target, path)).path):
                yield link.target, reached


def loose_link_share(snapshot: Snapshot) -> float:
    """The share of links that name a page by its title, as `[[Sea Otter]]` for `sea-otter.md`."""
    links = page_links(snapshot) if has_a_style(snapshot) else ()
    answers = [reached.answer for _, reached in links]
    return answers.count("loose") / max(len(answers), 1)


def link_style(snapshot: Snapshot) -> str:
    """The settings' link style; before set-up, that of most links between pages."""
    if snapshot.is_set_up or "links" in snapshot.settings.given or not has_a_style(snapshot):
        return snapshot.settings.links
    kinds = [target.kind for target, _ in page_links(snapshot)]
    return "markdown" if usual(kinds) == LinkKind.MARKDOWN else "wikilink"


def raw_folder(snapshot: Snapshot, suffix: str) -> str:
    """Where most raw files of this type lie. A folder with a digit is for one year or source."""
    alike = [raw for raw in snapshot.raw_files if raw.endswith(suffix)] or snapshot.raw_files
    folder = usual([posixpath.dirname(raw) for raw in spread(alike, MOST_SAMPLED)])
    is_general = folder and not any(character.isdigit() for character in folder)
    return folder if folder and is_general and has_a_style(snapshot) else snapshot.settings.raw[0]


def raw_stems(snapshot: Snapshot) -> list[str]:
    """A sample of the raw files' names, without folders and extensions."""
    raws = spread(snapshot.raw_files, MOST_SAMPLED) if has_a_style(snapshot) else []
    return list(map(bare_name, raws))


def raw_naming(snapshot: Snapshot) -> str:
    return naming_of(snapshot.view(raw_stems)) or naming(snapshot, is_a_source=True)
