"""`survey`: describe a folder of would-be sources, so that one call can plan its ingest."""

import hashlib
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from wikitool.errors import WikiError
from wikitool.page.secrets import redact
from wikitool.result import Result, some
from wikitool.sources.formats import Unreadable, extract
from wikitool.sources.formats.registry import READABLE_KINDS
from wikitool.sources.formats.sniff import HEAD_BYTES, suffix_of
from wikitool.sources.units import Bundle, File, content_kind, count_items, list_folder

_T = TypeVar("_T")

_HISTOGRAM_ROWS = 12
_SAMPLE_NAMES = 20
_LIST_ROWS = 8
_MOST_SNIFFED = 5000
_NAME_LENGTH = 120
_README_LENGTH = 400
_CONTAINERS = ("mbox", "zip", "notebook")
_CONTAINER_SUFFIXES = (".mbox", ".zip", ".ipynb")
_MANIFESTS = {
    *("pyproject.toml", "setup.py", "requirements.txt", "package.json", "deno.json"),
    *("Cargo.toml", "go.mod", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"),
    *("Gemfile", "composer.json", "mix.exs", "Package.swift", "pubspec.yaml", "stack.yaml"),
    *("CMakeLists.txt", "meson.build", "Makefile", "build.zig"),
}


class Share(NamedTuple):
    name: str
    files: int
    bytes: int


class Entry(NamedTuple):
    path: str
    bytes: int
    kind: str
    ingested: bool


class Repository(NamedTuple):
    manifests: list[str]
    readme: str | None
    readme_start: str


@dataclass
class Survey(Result):
    """Totals are complete. Lists are bounded: a histogram's last row sums up the rest."""

    folder: str
    repository: Repository | None
    files: int
    folders: int
    bytes: int
    # A folder that is one thing counts once; a file that holds many counts for each of them.
    units: int
    ingested: int
    next: str
    # Only for a folder so small that a summary would be longer than its listing.
    listing: list[Entry] | None = None
    whole_folders: list[Bundle] = field(default_factory=list)
    containers: list[Bundle] = field(default_factory=list)
    extensions: list[Share] = field(default_factory=list)
    content_types: list[Share] = field(default_factory=list)
    sniffed: int = 0
    subfolders: list[Share] = field(default_factory=list)
    median_bytes: int = 0
    largest: list[File] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    ingested_names: list[str] = field(default_factory=list)


def survey(folder: Path, ingested: Mapping[str, int]) -> Survey:
    """`ingested` maps the SHA-256 of each known source to its size."""
    if not folder.is_dir():
        hint = "give a folder, or `ingest` a single file"
        raise WikiError("not-a-folder", f"{folder} is not a folder", hint)
    files, folders, whole_folders, skipped, ignored = list_folder(folder)
    sizes = set(ingested.values())
    known = [f.path for f in files if f.bytes in sizes and _sha256(folder / f.path) in ingested]
    sniffed = _evenly(files, _MOST_SNIFFED)
    kinds = {file.path: content_kind(f"{folder}/{file.path}") for file in sniffed}
    containers = _containers(folder, files, kinds)
    repository = _repository(folder, files)
    result = Survey(
        folder=_shown(str(folder)),
        repository=repository,
        files=len(files),
        folders=len(folders),
        bytes=sum(file.bytes for file in files),
        units=len(files) + len(whole_folders) + sum((c.items or 1) - 1 for c in containers),
        ingested=len(known),
        next=_next_step(folder, repository, whole_folders, files, kinds, set(known)),
        whole_folders=_biggest(whole_folders),
        containers=_biggest(containers),
        sniffed=len(sniffed),
    )
    if skipped:
        names = some([_shown(path) for path in skipped])
        result.warnings.append(f"skipped links, special files and unreadable entries: {names}")
    if ignored:
        names = some([_shown(path) for path in ignored])
        result.warnings.append(f"left out what git ignores, as `ingest` does: {names}")
    if len(files) < 5 and len(folders) < 2:
        result.listing = [Entry(_shown(p), size, kinds[p], p in known) for p, size in files]
        return result
    result.extensions = _histogram((suffix_of(f.path) or "(none)", f) for f in files)
    result.content_types = _histogram((kinds[f.path], f) for f in sniffed)
    if folders:
        result.subfolders = _histogram((f.path[: f.path.find("/") + 1] or "./", f) for f in files)
    by_size = sorted(files, key=lambda file: -file.bytes)
    result.median_bytes = by_size[len(files) // 2].bytes if files else 0
    result.largest = [File(_shown(path), size) for path, size in by_size[:3]]
    result.names = [_shown(file.path) for file in _evenly(files, _SAMPLE_NAMES)]
    result.ingested_names = [_shown(path) for path in _evenly(known, 5)]
    return result


def _sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _evenly(items: Sequence[_T], most: int) -> list[_T]:
    """The first, the last and equal steps between; the first few alone would all be alike."""
    if len(items) <= most:
        return list(items)
    return [items[step * (len(items) - 1) // (most - 1)] for step in range(most)]


def _containers(folder: Path, files: list[File], kinds: dict[str, str]) -> list[Bundle]:
    containers = []
    for path, _ in files:
        kind = kinds.get(path)
        if kind is None and path.lower().endswith(_CONTAINER_SUFFIXES):
            kind = content_kind(f"{folder}/{path}")
        if kind in _CONTAINERS:
            containers.append(Bundle(path, kind, count_items(folder / path, kind)))
    return containers


def _repository(folder: Path, files: list[File]) -> Repository | None:
    shallow = sorted((f.path for f in files if f.path.count("/") < 3), key=lambda p: p.count("/"))
    manifests = [
        path
        for path in shallow
        if path.rpartition("/")[2] in _MANIFESTS or path.endswith((".sln", ".gemspec", ".cabal"))
    ]
    if not manifests or ("/" in manifests[0] and not (folder / ".git").exists()):
        return None
    readme = next((path for path in shallow if re.fullmatch(r"(?i)readme(\.\w+)?", path)), None)
    start = _opening(folder / readme) if readme else ""
    return Repository([_shown(path) for path in manifests[:_LIST_ROWS]], readme, start)


def _opening(readme: Path) -> str:
    try:
        with readme.open("rb") as file:
            text = extract(file.read(HEAD_BYTES) + file.readline(HEAD_BYTES), readme.name).text
    except (OSError, Unreadable):
        return ""
    prose = (line for line in redact(text).split("\n") if not re.match(r"\s*(\[?!\[|<)", line))
    return "".join(filter(str.isprintable, " ".join(" ".join(prose).split())))[:_README_LENGTH]


def _next_step(
    folder: Path,
    repository: Repository | None,
    whole_folders: list[Bundle],
    files: list[File],
    kinds: dict[str, str],
    known: set[str],
) -> str:
    def ingest(path: Path) -> str:
        argument = f"./{path}" if str(path).startswith("-") else str(path)
        return f"wikitool ingest {shlex.quote(_printable(argument))}"

    new = {kinds.get(file.path, "text") for file in files if file.path not in known}
    if repository and repository.readme and repository.readme not in known:
        return f"{ingest(folder / repository.readme)}, then only the files that explain the code"
    if new & READABLE_KINDS:
        return ingest(folder)
    if maildir := next((whole for whole in whole_folders if whole.kind == "maildir"), None):
        return ingest(folder / maildir.path)
    if new:
        return f"unpack or convert what is left ({some(sorted(new))}); wikitool cannot read it"
    return "nothing new to ingest here"


def _histogram(named_files: Iterable[tuple[str, File]]) -> list[Share]:
    counts: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    for name, file in named_files:
        counts[name] += 1
        sizes[name] += file.bytes
    ranked = counts.most_common()
    rows = [Share(_shown(name), count, sizes[name]) for name, count in ranked[:_HISTOGRAM_ROWS]]
    if rest := dict(ranked[_HISTOGRAM_ROWS:]):
        rows.append(Share(f"({len(rest)} more)", sum(rest.values()), sum(sizes[n] for n in rest)))
    return rows


def _biggest(bundles: list[Bundle]) -> list[Bundle]:
    ranked = sorted(bundles, key=lambda bundle: (-(bundle.items or 0), bundle.path.count("/")))
    rows = [bundle._replace(path=_shown(bundle.path)) for bundle in ranked[:_LIST_ROWS]]
    if rest := ranked[_LIST_ROWS:]:
        rows.append(Bundle(f"({len(rest)} more)", "other", sum(b.items or 0 for b in rest) or None))
    return rows


def _printable(text: str) -> str:
    """File names can hold line ends, terminal escapes and bytes that are not text."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _shown(path: str) -> str:
    path = _printable(path)
    half = _NAME_LENGTH // 2
    return path if len(path) <= _NAME_LENGTH else f"{path[:half]}…{path[-half:]}"
