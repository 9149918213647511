"""`wikitool.toml`: every key is optional, and an unknown one is only a warning."""

import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from wikitool.errors import WikiError
from wikitool.layout import DAILY_LOGS, SETTINGS_FILE, detect_roots, prefix_of
from wikitool.page.decoding import decode
from wikitool.page.limits import Limits

FORMAT = 1
DEFAULT_THRESHOLD = 10
DEFAULT_BANDS = {"simple": (5, 15), "complex": (20, 35)}
DEFAULT_CEILING = 60
FEWEST_PAGES_OF_A_STYLE = 5  # Fewer show no habit yet.
_WRITTEN_BY_INIT = {"language", "gate", "budget"}


class PageType(NamedTuple):
    folder: str
    required: tuple[str, ...] = ()
    template: str = ""


DEFAULT_TYPES = {
    "concept": PageType("concepts"),
    "entity": PageType("entities"),
    "synthesis": PageType("syntheses"),
    "source": PageType("sources"),
}


NAMINGS = ("title", "kebab", "snake", "joined")  # Sea Otter, sea-otter, sea_otter, SeaOtter
CITINGS = ("field", "list", "marker", "aside", "link", "footnote")


class House(NamedTuple):
    """An adopted wiki's own style. What is left empty is learnt from its pages."""

    names: str
    source_names: str
    cite: tuple[str, ...]
    generated_files: bool  # Whether to add any beside a hand-written index.


class Settings(NamedTuple):
    configured: bool  # Whether there is a settings file, even one that only names the roots.
    given: tuple[str, ...]  # The keys and tables at its top.
    pages: tuple[str, ...]
    raw: tuple[str, ...]
    templates: tuple[str, ...]  # Folders of page templates, such as Obsidian's.
    links: str  # What wikitool writes: "wikilink" or "markdown".
    language: str
    required: tuple[str, ...]
    date_field: str  # Empty: whichever known field a page has.
    summary_field: str
    search_model: str  # A hub's name for it, or a folder. Empty: search by words alone.
    types: dict[str, PageType]
    house: House | None  # If set, a new page imitates those beside it.
    threshold: int
    unreviewed: int  # 0: no limit.
    approvers: str
    audit_required: bool
    bands: dict[str, tuple[int, int]]
    ceiling: int
    measured: dict[str, str]  # For each kind, where its band came from.
    lint: dict[str, str]
    limits: Limits
    allowed_secrets: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def home(self) -> str:
        """The prefix of the first page root, where new and generated files go."""
        return prefix_of(self.pages[0])

    @property
    def raw_prefixes(self) -> tuple[str, ...]:
        return tuple(map(prefix_of, self.raw))

    @property
    def are_from_init(self) -> bool:
        return self.house is not None or _WRITTEN_BY_INIT.issubset(self.given)

    @property
    def allow_other_tools(self) -> bool:
        """Whether another tool's rules for agents may lie among the pages, and its logs may grow.

        Only the settings decide this, so that the gate sees any change of it.
        """
        return not self.configured or self.house is not None

    @property
    def has_daily_logs(self) -> bool:
        return DAILY_LOGS in self.raw and self.allow_other_tools

    def is_template(self, path: str) -> bool:
        return any(path.startswith(f"{folder}/") for folder in self.templates)


def read_settings(data: bytes | None, top_folders: Iterable[str]) -> Settings:
    """Parse the settings file; without one, or without roots in it, the roots are detected."""
    top = _Table(_parse(data) if data is not None else {}, "", [])
    if top.get("format", _COUNT, FORMAT) > FORMAT:
        message = f"{SETTINGS_FILE} is in a newer format than {FORMAT}, the newest this one knows"
        raise WikiError("newer-format", message, "upgrade wikitool")
    detected_pages, detected_raw = detect_roots(top_folders)
    gate, budget, lint, limits = map(top.table, ("gate", "budget", "lint", "limits"))
    measured = budget.table("measured")
    settings = Settings(
        configured=data is not None,
        given=tuple(sorted(top.values)),
        pages=_roots(top.get("pages", _ROOTS, detected_pages)),
        raw=_roots(top.get("raw", _SOURCE_ROOTS, detected_raw)),
        templates=_roots(top.get("templates", _FOLDERS, ())),
        links=top.get("links", _LINK_STYLE, "wikilink"),
        language=top.get("language", _TEXT, "en"),
        required=tuple(top.get("required", _TEXTS, ())),
        date_field=top.get("date_field", _TEXT, ""),
        summary_field=top.get("summary_field", _TEXT, ""),
        search_model=top.table("search").get("model", _MODEL, ""),
        types=_types(top.table("types")),
        house=_house(top.table("house")) if "house" in top.values else None,
        threshold=gate.get("threshold", _COUNT, DEFAULT_THRESHOLD),
        unreviewed=gate.get("unreviewed", _COUNT, 0),
        approvers=_normalised(gate.get("approvers", _PATH, "")),
        audit_required=top.table("audit").get("required", _FLAG, False),
        bands={kind: tuple(budget.get(kind, _BAND, band)) for kind, band in DEFAULT_BANDS.items()},
        ceiling=budget.get("ceiling", _COUNT, DEFAULT_CEILING),
        measured={kind: measured.get(kind, _TEXT, "") for kind in DEFAULT_BANDS},
        lint={rule: lint.get(rule, _SEVERITY, "") for rule in lint.values},
        limits=Limits(*(limits.get(key, _COUNT, v) for key, v in Limits()._asdict().items())),
        allowed_secrets=tuple(top.table("secrets").get("allow", _TEXTS, ())),
        warnings=(),
    )
    for root in settings.pages:
        if prefix_of(root).startswith(settings.raw_prefixes):
            raise _invalid(f"the page root {root!r} lies in a source root")
    unknown = (f"{SETTINGS_FILE}: unknown key `{key}`; ignored" for key in top.unknown_keys())
    return settings._replace(warnings=tuple(unknown))


class _Shape(NamedTuple):
    description: str
    fits: Callable[[Any], bool]


def _is_count(value: Any) -> bool:
    return type(value) is int and value > 0


def is_inner_path(value: Any) -> bool:
    if not isinstance(value, str) or not value.isprintable() or re.match(r"[/\\]|.:|$", value):
        return False
    return not {"..", ".git"} & set(_normalised(value).lower().split("/"))


def _are_roots(value: Any) -> bool:
    if not isinstance(value, list) or not value or not all(map(is_inner_path, value)):
        return False
    return all(_normalised(root).split("/")[0] != "work" for root in value)


_TEXT = _Shape("text in quotes", lambda value: isinstance(value, str))
_TEXTS = _Shape("a list of texts", lambda v: isinstance(v, list) and all(map(_TEXT.fits, v)))
_FLAG = _Shape("true or false", lambda value: isinstance(value, bool))
_COUNT = _Shape("a whole number above 0", _is_count)
_PATH = _Shape("a path inside the wiki", is_inner_path)
_ROOTS = _Shape('a list of folders in the wiki and outside work/, such as ["kb"]', _are_roots)
_SOURCE_ROOTS = _Shape(
    'a list of subfolders of the wiki outside work/, such as ["raw"]',
    lambda value: _are_roots(value) and "." not in _roots(value),
)
_FOLDERS = _Shape(
    'a list of folders in the wiki, such as ["Templates"]',
    lambda value: isinstance(value, list) and all(map(is_inner_path, value)),
)
_LINK_STYLE = _Shape('"wikilink" or "markdown"', lambda value: value in ("wikilink", "markdown"))
_MODEL = _Shape(
    'a hub name or a folder, such as "Xenova/all-MiniLM-L6-v2"',
    lambda value: isinstance(value, str) and value.isprintable(),
)
_BAND = _Shape(
    "two whole numbers, [low, high]",
    lambda v: isinstance(v, list) and len(v) == 2 and all(map(_is_count, v)) and v[0] <= v[1],
)
_SEVERITY = _Shape('"error", "warning" or "off"', lambda v: v in ("error", "warning", "off"))
_NAMING = _Shape(f"one of {', '.join(NAMINGS)}", lambda value: value in NAMINGS)
_CITING = _Shape(
    f"a list of some of {', '.join(CITINGS)}",
    lambda value: isinstance(value, list) and all(each in CITINGS for each in value),
)
_TABLE = _Shape("a table", lambda value: isinstance(value, dict))


class _Table:
    """A TOML table that validates each key as it is read, and can list the unread ones."""

    def __init__(self, values: dict[str, Any], name: str, all_tables: list["_Table"]) -> None:
        self.values = values
        self._name = name
        self._read: set[str] = set()
        self._all_tables = all_tables
        all_tables.append(self)

    def get(self, key: str, shape: _Shape, default: Any) -> Any:
        self._read.add(key)
        if key in self.values and not shape.fits(self.values[key]):
            raise _invalid(f"`{self._name}{key}` must be {shape.description}")
        return self.values.get(key, default)

    def table(self, key: str) -> "_Table":
        return _Table(self.get(key, _TABLE, {}), f"{self._name}{key}.", self._all_tables)

    def unknown_keys(self) -> list[str]:
        return [t._name + key for t in self._all_tables for key in t.values if key not in t._read]


def _parse(data: bytes) -> dict[str, Any]:
    text, unreadable = decode(data)
    if unreadable:
        raise _invalid(f"the file {unreadable[1]}; save it as UTF-8")
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise _invalid(str(error)) from None


def _types(table: _Table) -> dict[str, PageType]:
    types = dict(DEFAULT_TYPES)
    for name in table.values:
        entry = table.table(name)
        types[name] = PageType(
            _normalised(entry.get("folder", _PATH, types[name].folder if name in types else name)),
            tuple(entry.get("required", _TEXTS, ())),
            _normalised(entry.get("template", _PATH, "")),
        )
    return types


def _house(table: _Table) -> House:
    return House(
        names=table.get("names", _NAMING, ""),
        source_names=table.get("source_names", _NAMING, ""),
        cite=tuple(table.get("cite", _CITING, ())),
        generated_files=table.get("generated_files", _FLAG, True),
    )


def _roots(roots: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_normalised, roots)))


def _normalised(path: str) -> str:
    return path and posixpath.normpath(path.replace("\\", "/"))


def _invalid(problem: str) -> WikiError:
    hint = f"mend {SETTINGS_FILE}; every key is optional, so removing the line also works"
    return WikiError("invalid-settings", f"{SETTINGS_FILE}: {problem}", hint)
