"""What `init` can tell about an existing wiki."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from wikitool.edit.house.citing import ways_of_citing
from wikitool.edit.house.habits import has_a_style, link_style, naming, summary_folder
from wikitool.edit.house.majority import spread
from wikitool.edit.kept_fields import commonest_field
from wikitool.lint.generated.expected import hand_written, has_its_own_index, possible_files
from wikitool.lint.generated.summaries import listed_summaries
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS
from wikitool.search.query.habits import folders_by_type
from wikitool.wiki.obsidian import template_folders
from wikitool.wiki.settings import DEFAULT_TYPES, House, PageType, is_inner_path
from wikitool.wiki.snapshot import Snapshot

_SAMPLED_PAGES = 200
# Only the languages of Latin script need telling apart; each has words that the others lack.
_COMMON_WORDS = {
    "en": "the and that with this from which are",
    "de": "der und nicht ist das für von wird",
    "fr": "les des est dans pour une qui sur",
    "es": "los las del por una como más pero",
    "it": "che della per sono gli nel non più",
    "pt": "não uma são dos mais pelo também às",
    "nl": "het een van zijn niet voor wordt ook",
    "sv": "och att är för inte till från också",
    "da": "og af ikke til også blev være hvor",
    "fi": "ja että ovat myös kuin joka mutta oli",
    "tr": "ve bir için ile olarak daha olan çok",
    "pl": "się nie jest oraz przez które jako że",
    "id": "yang dan dengan untuk dari adalah tidak ini",
}
_SCRIPTS = {
    "ja": ("\u3040", "\u30ff"),
    "ko": ("\uac00", "\ud7af"),
    "zh": ("\u4e00", "\u9fff"),
    "ru": ("\u0400", "\u04ff"),
    "th": ("\u0e00", "\u0e7f"),
    "ar": ("\u0600", "\u06ff"),
    "hi": ("\u0900", "\u097f"),
    "el": ("\u0370", "\u03ff"),
}


class Detected(NamedTuple):
    pages: tuple[str, ...]
    raw: tuple[str, ...]
    page_count: int
    language: str
    date_field: str
    summary_field: str
    types: dict[str, str]  # The folder of each type that is not built in, or lies elsewhere.
    templates: tuple[str, ...]
    links: str
    house: House | None  # None if it has too few pages to have a style.
    has_sources: bool
    hand_written: list[str]
    to_generate: list[str]  # What the first publish will add.
    unused_rules: list[str]  # Those about a habit that no page has.


def detect(snapshot: Snapshot, root: Path) -> Detected:
    settings, pages = snapshot.settings, snapshot.roles.pages
    house = _house(snapshot)  # First, since it fills the catalog that the rest reads.
    summary_field = commonest_field(snapshot, SUMMARY_FIELDS)
    habits = {
        "missing-description": summary_field or snapshot.view(listed_summaries),
        "uncited-page": any(
            each.citations or each.cites_the_web for _, each in snapshot.outlines(pages)
        ),
    }
    is_generated = house is None or house.generated_files
    generated = possible_files(snapshot, set()) if is_generated else {}
    folders = dict(snapshot.view(folders_by_type))
    if house and (folder := summary_folder(snapshot)):
        folders["source"] = folder
    return Detected(
        pages=settings.pages,
        raw=settings.raw,
        page_count=len(pages),
        language=_language(snapshot),
        date_field=commonest_field(snapshot, DATE_FIELDS) or DATE_FIELDS[0],
        summary_field=summary_field or SUMMARY_FIELDS[0],
        types={
            name: folder
            for name, folder in sorted(folders.items())
            if DEFAULT_TYPES.get(name) != PageType(folder) and is_inner_path(folder)
        },
        templates=settings.templates or template_folders(root, settings.pages),
        links=link_style(snapshot),
        house=house,
        has_sources=bool(snapshot.raw_files),
        hand_written=list(hand_written(snapshot).values()),
        to_generate=sorted(generated.keys() - snapshot.files),
        unused_rules=[rule for rule, is_used in habits.items() if not is_used],
    )


def _house(snapshot: Snapshot) -> House | None:
    if not has_a_style(snapshot):
        return None
    return House(
        names=naming(snapshot, is_a_source=False),
        source_names=naming(snapshot, is_a_source=True),
        cite=ways_of_citing(snapshot),
        generated_files=not has_its_own_index(snapshot),
    )


def _language(snapshot: Snapshot) -> str:
    """The language of the Latin text, if there is much; else that of the commonest script."""
    outlines = snapshot.outlines(spread(snapshot.roles.pages, _SAMPLED_PAGES))
    sample = [path for path, outline in outlines if not outline.unreadable]
    text = " ".join(snapshot.read(path)[:4000].decode(errors="ignore") for path in sample).lower()
    words, characters = Counter(text.split()), Counter(text)
    votes = {code: sum(words[w] for w in common.split()) for code, common in _COMMON_WORDS.items()}
    latin = max(votes, key=votes.__getitem__)
    written = {
        code: sum(n for c, n in characters.items() if a <= c <= b)
        for code, (a, b) in _SCRIPTS.items()
    }
    if written["ja"] * 5 > written["zh"]:  # Japanese is written with Han characters too.
        written["ja"] += written["zh"]
    other = max(written, key=written.__getitem__)
    # About one word in eight is a common one, and a word has six letters.
    return other if written[other] > 100 * votes[latin] else latin
