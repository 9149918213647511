"""One counted file, as a reviewer needs to see it."""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from wikitool.claims.citations import source_pages
from wikitool.claims.differences import differences
from wikitool.claims.rows import Quotation
from wikitool.claims.verdict import Judged, Support
from wikitool.claims.versions import raw_of, versions_before
from wikitool.git.trees import Change
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.review.claims import NewClaim, as_new_claim
from wikitool.git_publish.review.word_diff import Hunk, word_diff
from wikitool.lazy import regex
from wikitool.page.model import parse
from wikitool.page.secrets import redact
from wikitool.result import plural
from wikitool.sources.texts import raw_text, text_of
from wikitool.wiki.git_tree import GitTree
from wikitool.wiki.snapshot import Snapshot

_SOURCE_PREVIEW = 1500
_MOST_PASSAGES = 40
_SURROUNDINGS = 80
_FEWEST_CLAIM_LETTERS = 30
_LINK = regex(r"\[\[[^\]]*\]\]|\[[^\]]*\]\([^)]*\)")


class NewQuotation(NamedTuple):
    line: int
    text: str
    source: str
    status: str
    passage: str
    place: str
    claims: list[NewClaim]  # The new claims that rest on it.


class Part(StrEnum):
    """The parts of a review, in their order."""

    CHANGED = "changed"
    NEW = "new"
    CONFIRMED = "confirmed"
    SOURCES = "sources"
    APPROVED = "approved"  # Published, and each time with a person's approval.

    @property
    def is_brief(self) -> bool:
        """Whether an entry takes one line until the reader asks for more."""
        return self not in (Part.CHANGED, Part.NEW)


class File(NamedTuple):
    path: str
    change: str
    old_path: str | None
    remark: str
    words_before: int
    words_lost: int
    hunks: list[Hunk]
    quotations: list[NewQuotation]
    uncited: list[int]  # The lines of new paragraphs that nothing covers.
    claims: list[NewClaim]  # New or changed.
    source: str = ""  # For a source's page and its raw files, the path of that page.
    part: Part = Part.CHANGED


class Context(NamedTuple):
    """What the rest of the change tells about one file."""

    quoted: list[Quotation]
    fresh: list[Judged]  # Its new or changed claims.
    taken_from: list[Change]  # The pages that some of its claims came from.
    given_to: list[Change]  # Those that some went to.


def describe(
    changeset: Changeset,
    kind: str,
    change: Change,
    origin: str | None,
    context: Context,
    in_full: bool,
) -> File:
    """Short of `in_full`, it holds enough to rank the file, and none of the texts to show."""
    snapshot, path = changeset.candidate, change.path
    claims = [as_new_claim(snapshot, judged, in_full) for judged in context.fresh]
    is_covered = snapshot.is_page(path) and all(c.support != Support.UNCITED for c in claims)
    if not in_full and kind == "added" and (is_covered or snapshot.is_raw(path)):
        return File(path, kind, origin, "", 0, 0, [], [], [], claims)  # Its text would add nothing.
    old, new, remarks = _texts(snapshot, kind, change)
    old_words = Counter(old.split() if kind != "added" else ())  # An earlier version is kept.
    lost = old_words - Counter(new.split())
    for other in context.given_to:
        before, after, _ = _texts(snapshot, "modified", other)
        lost -= Counter(after.split()) - Counter(before.split())
    known = "\n".join(
        [old, *(_texts(snapshot, "modified", each)[0] for each in context.taken_from)]
    )
    flat_known = " ".join(known.split())
    is_prose = snapshot.is_page(path) and snapshot.outline(path).face.type != "source"
    in_use = {text for claim in claims for text in claim.quotations}
    return File(
        path=path,
        change=kind,
        old_path=origin,
        remark="; ".join(remarks),
        words_before=old_words.total(),
        words_lost=lost.total(),
        hunks=word_diff(old, new) if in_full else [],
        quotations=[
            _new_quotation(snapshot, each, claims)
            for each in context.quoted
            if each.text not in flat_known or each.text in in_use
        ],
        uncited=_uncited(known, new, claims) if is_prose else [],
        claims=claims,
    )


def shown_texts(snapshot: GitTree, kind: str, change: Change) -> tuple[str, str]:
    """A file's whole text before and after, as its hunks were made from it."""
    return _texts(snapshot, kind, change)[:2]


def _texts(snapshot: GitTree, kind: str, change: Change) -> tuple[str, str, list[str]]:
    """Both sides as they are shown, and remarks on what they do not show."""
    data = [snapshot.tree.read_entry(entry) if entry else b"" for entry in (change.old, change.new)]
    old, new = (redact(side.decode(errors="backslashreplace")) for side in data)
    remarks = _mode_remarks(change)
    if kind == "added" and (earlier := _version_before(snapshot, change.path)):
        changed = differences(snapshot, earlier, change.path)
        shown_changes = changed[:_MOST_PASSAGES]
        old, new = (
            "\n\n".join(
                f"{each.place}: {each.after} {side[:_SOURCE_PREVIEW]}" for each, side in sides
            )
            for sides in (
                [(each, each.dropped) for each in shown_changes],
                [(each, each.added) for each in shown_changes],
            )
        )
        is_cut = changed[_MOST_PASSAGES:] or any(
            len(side) > _SOURCE_PREVIEW for each in changed for side in each[2:]
        )
        cut = "; `wikitool sources diff` shows them whole" if is_cut else ""
        remarks.append(
            f"a new version of {earlier}: {plural(len(changed), 'passage')} changed{cut}"
        )
    elif snapshot.is_raw(change.path) and kind in ("added", "deleted"):
        text, problem = text_of(snapshot, change.path, data[0] or data[1])
        shown = redact(text[:_SOURCE_PREVIEW])
        cut = f", of which the first {_SOURCE_PREVIEW} characters are shown" * (
            len(text) > len(shown)
        )
        remarks.append(
            f"a source of {len(data[0] or data[1])} bytes{cut}" + (problem and f"; {problem}")
        )
        old, new = ("", shown) if kind == "added" else (shown, "")
    elif b"\0" in data[0] + data[1]:
        remarks.append(f"binary: {len(data[0])} bytes before, {len(data[1])} after")
        old = new = ""
    elif old != new and old.replace("\r\n", "\n") == new.replace("\r\n", "\n"):
        remarks.append("only the line ends change")
    return old.replace("\r\n", "\n"), new.replace("\r\n", "\n"), remarks


def _version_before(snapshot: Snapshot, raw: str) -> str:
    """The raw file that this one supersedes, if both have a text to compare."""
    page = snapshot.view(source_pages).get(raw)
    earlier = versions_before(snapshot, page) if page and raw_of(snapshot, page) == raw else []
    both = [raw_of(snapshot, earlier[0]), raw] if earlier else []
    return both[0] if both and not any(raw_text(snapshot, each).problem for each in both) else ""


def _new_quotation(
    snapshot: Snapshot, quotation: Quotation, claims: list[NewClaim]
) -> NewQuotation:
    """With the words around it, which may turn its meaning."""
    flat = snapshot.view(_FlatTexts)[quotation.raw]
    passage = quotation.passage or quotation.problem
    if quotation.passage and (at := flat.find(quotation.passage)) >= 0:
        end = at + len(quotation.passage) + _SURROUNDINGS
        before = flat[max(0, at - _SURROUNDINGS) : at]
        passage = "…" * (at > _SURROUNDINGS) + before + flat[at:end] + "…" * (end < len(flat))
    return NewQuotation(
        quotation.line,
        quotation.text,
        quotation.raw,
        quotation.status,
        redact(passage),
        quotation.place,
        [claim for claim in claims if quotation.text in claim.quotations],
    )


class _FlatTexts(dict[str, str]):
    def __init__(self, snapshot: Snapshot) -> None:
        self._wiki = snapshot

    def __missing__(self, raw: str) -> str:
        self[raw] = flat = " ".join(raw_text(self._wiki, raw).text.split())
        return flat


def _mode_remarks(change: Change) -> list[str]:
    old, new = (entry[:6] if entry else "100644" for entry in (change.old, change.new))
    names = {"100755": "executable", "120000": "a symlink", "160000": f"a submodule ({change.new})"}
    if change.new is None or (old == new and new != "160000"):
        return []
    return [f"now {names.get(new, 'a plain file')}"]


def _uncited(old: str, new: str, claims: list[NewClaim]) -> list[int]:
    """A paragraph is a new claim if its words, links aside, were not there before."""
    known = "".join(filter(str.isalnum, _LINK.sub("", old)))
    covered = {claim.line for claim in claims if claim.support != Support.UNCITED}
    lines = []
    for block in parse(new).blocks:
        letters = "".join(filter(str.isalnum, _LINK.sub("", block.text)))
        weight = len(letters.encode())  # A Chinese character says as much as several letters.
        is_claim = weight >= _FEWEST_CLAIM_LETTERS and not block.text.lstrip().startswith(
            ("<!--", "```")
        )
        own_lines = range(block.line, block.line + block.text.count("\n") + 1)
        is_cited = "[^" in block.text or not covered.isdisjoint(own_lines)
        if is_claim and not is_cited and letters not in known:
            lines.append(block.line)
    return lines
