"""The model's part in a search. It never downloads, and never embeds more than a few passages."""

from collections.abc import Collection
from contextlib import suppress
from heapq import nlargest
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from wikitool.errors import WikiError
from wikitool.result import plural
from wikitool.search.entries import source_versions
from wikitool.search.semantic.files import ModelFiles, local_model
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.search.semantic.model import Model
    from wikitool.search.semantic.shelf import Nearest, Shelf

_FEW_PASSAGES = 40  # A second or two.
_MIXED_PAGES = 100
_MODELS_WEIGHT = 0.4
_MODELS_WEIGHT_ALONE = 0.85  # When the words can do little, as for a question in another language.
_STANDING_OUT = 0.5


class Kind(NamedTuple):
    """Pages, or sources. They have a file of vectors each, since sources are embedded apart."""

    noun: str
    versions: dict[str, str]
    command: str

    def file(self, wiki: WikiHandle, model: ModelFiles) -> Path:
        return wiki.own_state / "cache" / f"vectors-{self.noun}s-{model.identity}"


def kinds_of(snapshot: Snapshot, raw: bool) -> list[Kind]:
    kinds = [Kind("page", snapshot.revisions, "wikitool index embed")]
    if raw:
        kinds.append(Kind("source", source_versions(snapshot), "wikitool index embed --raw"))
    return kinds


class Meaning:
    """The model and the vectors that are ready now. `warnings` says what is missing."""

    def __init__(self, wiki: WikiHandle, snapshot: Snapshot, raw: bool) -> None:
        self.warnings: list[str] = []
        self._model: Model | None = None
        self._shelves: list[Shelf] = []
        try:
            found = local_model(wiki)
            if found is None:
                message = f"the model {snapshot.settings.search_model} is not at hand"
                raise WikiError("no-model", message, "`wikitool index embed` downloads it")
            for kind in kinds_of(snapshot, raw):
                self._open(wiki, snapshot, kind, found)
        except WikiError as error:
            self._do_without(error)

    def compare(self, question: str, among: Collection[str] | None) -> "Comparison | None":
        """None if the model can say nothing on this question."""
        try:
            vector = self._model.of_query(question) if self._model else None
        except WikiError as error:
            self._do_without(error)
            return None
        if vector is None:
            return None
        comparison = Comparison([shelf.nearest(vector) for shelf in self._shelves], among)
        return comparison if comparison.cosines else None

    def _open(self, wiki: WikiHandle, snapshot: Snapshot, kind: Kind, found: ModelFiles) -> None:
        file, waiting = kind.file(wiki, found), len(kind.versions)
        if file.exists() or waiting <= _FEW_PASSAGES:  # Else loading the model would gain nothing.
            from wikitool.search.semantic.model import load_model
            from wikitool.search.semantic.shelf import Shelf

            self._model = load_model(snapshot.settings.search_model, found, threads=1)
            shelf = Shelf(snapshot, kind.versions, self._model, file)
            if len(shelf.missing_keys()) <= _FEW_PASSAGES:
                with suppress(OSError):  # With nowhere to keep vectors, the pages go on waiting.
                    shelf.embed(progress=lambda *_: None)
            self._shelves.append(shelf)
            waiting = len(shelf.waiting())
        if waiting:
            verb = "waits" if waiting == 1 else "wait"
            self.warnings.append(
                f"{plural(waiting, kind.noun)} {verb} for `{kind.command}`; "
                "until then, new text is found by its words alone"
            )

    def _do_without(self, error: WikiError) -> None:
        self._model = None
        self.warnings = [f"searched by words alone, since {error.message}; {error.hint}"]


class Comparison:
    """How near each file is to one question."""

    def __init__(self, nearest: "list[Nearest]", among: Collection[str] | None) -> None:
        self._nearest = nearest
        self._all = {path: cosine for each in nearest for path, cosine in each.cosines.items()}
        allowed = self._all if among is None else filter(self._all.__contains__, among)
        best = nlargest(_MIXED_PAGES, allowed, key=lambda path: (self._all[path], path))
        self.cosines = {path: self._all[path] for path in best}

    def mixed(self, by_words: dict[str, float], words_can_tell: bool) -> dict[str, float]:
        """A weighted sum of the scores by words and by meaning, each scaled from 0 to 1."""
        ranked = sorted(by_words.values(), reverse=True)
        # In a short list, the worst page that holds a word still beats those that hold none.
        least = ranked[_MIXED_PAGES - 1] if len(ranked) >= _MIXED_PAGES else 0
        words = _scaled(by_words, least)
        meanings = _scaled(self.cosines, min(self.cosines.values()))
        weight = _MODELS_WEIGHT if words_can_tell else _MODELS_WEIGHT_ALONE
        scores = {}
        for path in words.keys() | meanings.keys():
            of_words = words.get(path, 0)
            # A page that the model has not read must not fall behind for that.
            of_meaning = meanings.get(path, 0) if path in self._all else of_words
            scores[path] = (1 - weight) * of_words + weight * of_meaning
        return scores

    def stands_out(self) -> bool:
        """Whether the nearest page is far nearer than most. No fixed cosine suits every model."""
        usual = median(self._all.values())
        return max(self.cosines.values()) - usual > _STANDING_OUT * (1 - usual)

    def lines_of(self, path: str) -> range:
        holding = (each.lines_of(path) for each in self._nearest if path in each.cosines)
        return next(holding, range(0))


def _scaled(scores: dict[str, float], least: float) -> dict[str, float]:
    spread = max(scores.values(), default=least) - least
    return {path: max(0, score - least) / spread if spread else 1 for path, score in scores.items()}
