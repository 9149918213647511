"""`index embed`: fetch the model if need be, and embed what is new."""

from collections.abc import Callable
from dataclasses import dataclass

from wikitool.errors import WikiError
from wikitool.layout import SETTINGS_FILE
from wikitool.result import Result
from wikitool.search.semantic import files
from wikitool.search.semantic.meaning import kinds_of
from wikitool.wiki.handle import WikiHandle


@dataclass
class Embedded(Result):
    model: str
    downloaded: bool  # Whether the hub was asked for the model; in a dry run, would be.
    embedded: int  # Passages; in a dry run, those that wait.
    passages: int
    dry_run: bool


def embed(
    wiki: WikiHandle,
    *,
    raw: bool = False,
    may_download: bool,
    dry_run: bool = False,
    progress: Callable[[int, int, str], None] = lambda done, total, path: None,
) -> Embedded:
    """Embed the new passages. No lock is held, so other calls go on with the vectors so far."""
    name = wiki.settings.search_model
    if not name:
        hint = f'add [search] model = "Xenova/all-MiniLM-L6-v2", or another, to {SETTINGS_FILE}'
        raise WikiError("no-model", "the settings name no model", hint)
    found = files.local_model(wiki)
    result = Embedded(name, downloaded=found is None, embedded=0, passages=0, dry_run=dry_run)
    if found is None:
        if not may_download:
            hint = "`wikitool index embed` downloads it; run that in a shell, or ask a person to"
            raise WikiError("no-model", f"the model {name} is not at hand", hint)
        if dry_run:
            return result
        found = files.download(wiki)
    from wikitool.search.semantic.model import load_model
    from wikitool.search.semantic.shelf import Shelf

    model, snapshot = load_model(name, found, threads=0), wiki.snapshot()
    for kind in kinds_of(snapshot, raw):
        shelf = Shelf(snapshot, kind.versions, model, kind.file(wiki, found))
        result.passages += shelf.passages
        if dry_run:
            result.embedded += len(shelf.missing_keys())
        else:
            result.embedded += shelf.embed(progress)
            shelf.drop_unused()
    return result
