"""One counted file, as a reviewer needs to see it."""

from enum import StrEnum
from typing import NamedTuple

from wikitool.claims.citations import source_pages
from wikitool.claims.differences import differences
from wikitool.claims.explanations import explained
from wikitool.claims.rows import Quotation
from wikitool.claims.verdict import Doubt, Judged, Support
from wikitool.claims.versions import raw_of, versions_before
from wikitool.git.trees import Change
from wikitool.git_publish.review.word_diff import Hunk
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


class NewClaim(NamedTuple):
    line: int
    text: str
    support: Support
    derived: bool
    quotations: list[str]
    doubts: list[Doubt]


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
    source: str = ""  # For a source's page, raw files and record, the path of that page.
    part: Part = Part.CHANGED


class Version(NamedTuple):
    """A file on both sides of a change, as a reviewer is shown it."""

    change: Change
    old: str
    new: str
    is_page: bool
    remark: str  # What the two texts do not show, such as a change of mode.


def as_new_claim(snapshot: Snapshot, judged: Judged, in_full: bool) -> NewClaim:
    """Redact a claim for a review. `in_full` also finds the source's own figure, which is slow."""
    quotations = [redact(backing.quotation) for backing in judged.backing if backing.quotation]
    doubts = [
        doubt._replace(subject=redact(doubt.subject), passage=redact(doubt.passage))
        for doubt in (explained(snapshot, judged) if in_full else judged.doubts)
    ]
    line, text = judged.claim.line, redact(judged.claim.text)
    return NewClaim(line, text, judged.support, judged.is_derived, quotations, doubts)


def version_of(snapshot: GitTree, kind: str, change: Change) -> Version:
    path = change.path
    data = [snapshot.tree.read_entry(entry) if entry else b"" for entry in (change.old, change.new)]
    remark = ""
    if kind == "added" and (earlier := _version_before(snapshot, path)):
        old, new, remark = _changed_passages(snapshot, earlier, path)
    elif snapshot.is_raw(path) and kind in ("added", "deleted"):
        shown, remark = _preview(snapshot, path, data[0] or data[1])
        old, new = ("", shown) if kind == "added" else (shown, "")
    elif b"\0" in data[0] + data[1]:
        old, new, remark = "", "", f"binary: {len(data[0])} bytes before, {len(data[1])} after"
    else:
        old, new = (redact(side.decode(errors="backslashreplace")) for side in data)
        if old != new and old.replace("\r\n", "\n") == new.replace("\r\n", "\n"):
            remark = "only the line ends change"
    remark = "; ".join(filter(None, (_mode_remark(change), remark)))
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    return Version(change, old, new, snapshot.is_page_path(path), remark)


def _changed_passages(snapshot: Snapshot, earlier: str, raw: str) -> tuple[str, str, str]:
    """What a source's new version drops, what it adds, and a remark."""
    changed = differences(snapshot, earlier, raw)
    old, new = [], []
    for each in changed[:_MOST_PASSAGES]:
        old.append(f"{each.place}: {each.after} {each.dropped[:_SOURCE_PREVIEW]}")
        new.append(f"{each.place}: {each.after} {each.added[:_SOURCE_PREVIEW]}")
    remark = f"a new version of {earlier}: {plural(len(changed), 'passage')} changed"
    longest = max((len(side) for each in changed for side in each[2:]), default=0)
    if len(changed) > _MOST_PASSAGES or longest > _SOURCE_PREVIEW:
        remark += "; `wikitool sources diff` shows them whole"
    return "\n\n".join(old), "\n\n".join(new), remark


def _preview(snapshot: Snapshot, raw: str, data: bytes) -> tuple[str, str]:
    """The start of a source's text, and a remark."""
    text, problem = text_of(snapshot, raw, data)
    shown, remark = redact(text[:_SOURCE_PREVIEW]), f"a source of {len(data)} bytes"
    if len(text) > len(shown):
        remark += f", of which the first {_SOURCE_PREVIEW} characters are shown"
    return shown, f"{remark}; {problem}" if problem else remark


def _version_before(snapshot: Snapshot, raw: str) -> str:
    """The raw file that this one supersedes, if both have a text to compare."""
    page = snapshot.view(source_pages).get(raw)
    earlier = versions_before(snapshot, page) if page and raw_of(snapshot, page) == raw else []
    both = [raw_of(snapshot, earlier[0]), raw] if earlier else []
    return both[0] if both and not any(raw_text(snapshot, each).problem for each in both) else ""


def as_new_quotation(
    snapshot: Snapshot, quotation: Quotation, claims: list[NewClaim]
) -> NewQuotation:
    """A quotation with the words around it in the source, which may change its meaning."""
    texts = snapshot.view(_flat_texts)
    if quotation.raw not in texts:
        texts[quotation.raw] = " ".join(raw_text(snapshot, quotation.raw).text.split())
    flat = texts[quotation.raw]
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


def _flat_texts(snapshot: Snapshot) -> dict[str, str]:
    """A per-snapshot cache of sources' texts, with whitespace collapsed."""
    return {}


def _mode_remark(change: Change) -> str:
    old, new = (entry[:6] if entry else "100644" for entry in (change.old, change.new))
    names = {"100755": "executable", "120000": "a symlink", "160000": f"a submodule ({change.new})"}
    if change.new is None or (old == new and new != "160000"):
        return ""
    return f"now {names.get(new, 'a plain file')}"


def uncited_lines(old: str, new: str, claims: list[NewClaim]) -> list[int]:
    """The first line of each uncited paragraph whose words, links aside, are not in `old`."""
    known = "".join(filter(str.isalnum, _LINK.sub("", old)))
    covered = {claim.line for claim in claims if claim.support != Support.UNCITED}
    lines = []
    for block in parse(new).blocks:
        letters = "".join(filter(str.isalnum, _LINK.sub("", block.text)))
        weight = len(letters.encode())  # A Chinese character says as much as several letters.
        is_prose = not block.text.lstrip().startswith(("<!--", "```"))
        own_lines = range(block.line, block.line + block.text.count("\n") + 1)
        is_cited = "[^" in block.text or not covered.isdisjoint(own_lines)
        if is_prose and weight >= _FEWEST_CLAIM_LETTERS and not is_cited and letters not in known:
            lines.append(block.line)
    return lines
