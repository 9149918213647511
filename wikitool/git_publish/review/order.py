"""The order in which a person reads the files of a review, and which of them take one line."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from wikitool.git_publish.review.concern import KINDS, Concern
from wikitool.git_publish.review.files import File, Part

_RANKS = {part: rank for rank, part in enumerate(Part)}


class Entry(NamedTuple):
    """A file, or a source's page with its raw files."""

    part: Part
    files: list[File]

    @property
    def first(self) -> File:
        return self.files[0]


def in_order(
    files: list[File],
    attention: list[Concern],
    edited: Collection[str],
    approved: Collection[str],
    is_published: bool,
) -> list[File]:
    """Give each file its part, and sort them. A file with a grave concern never takes one line."""
    rank = {concern.path: number for number, concern in reversed(list(enumerate(attention)))}
    grave = {concern.path for concern in attention if KINDS[concern.kind].is_grave}

    def part_of(group: list[File]) -> Part:
        is_new = all(file.change == "added" for file in group)
        if not any(file.path in grave for file in group):
            if all(file.path in approved for file in group):
                return Part.APPROVED
            if is_new and group[0].path == group[0].source:
                return Part.SOURCES
            if is_published and all(f.path not in edited and _is_confirmed(f) for f in group):
                return Part.CONFIRMED
        return Part.NEW if is_new else Part.CHANGED

    def urgency(entry: Entry) -> tuple[int, int, bool]:
        first = min(rank.get(file.path, len(attention)) for file in entry.files)
        return _RANKS[entry.part], first, entry.first.path not in edited

    entries = sorted((Entry(part_of(group), group) for group in _by_source(files)), key=urgency)
    return [file._replace(part=entry.part) for entry in entries for file in entry.files]


def entries_of(files: Iterable[File]) -> list[Entry]:
    return [Entry(group[0].part, group) for group in _by_source(files)]


def _by_source(files: Iterable[File]) -> list[list[File]]:
    groups: dict[str, list[File]] = {}
    for file in files:
        groups.setdefault(file.source or file.path, []).append(file)
    return [sorted(group, key=lambda file: file.path != file.source) for group in groups.values()]


def _is_confirmed(file: File) -> bool:
    """Whether the file's change only adds claims that a second reader has confirmed."""
    # The one word that it may lose is its modification date.
    only_adds = file.change == "added" or (file.change == "modified" and file.words_lost <= 1)
    supports = {claim.support.value for claim in file.claims}
    return only_adds and not file.remark and supports == {"confirmed"}
