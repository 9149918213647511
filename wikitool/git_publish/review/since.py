"""`review --since`: all that was published since then, as one ranked and bounded review."""

from collections import Counter
from dataclasses import dataclass, field

from wikitool.defaults import LISTED_CONCERNS
from wikitool.git.history import commits_between, read_commit
from wikitool.git.refs import is_ancestor
from wikitool.git_publish.gate.assessment import Gate, as_one_change
from wikitool.git_publish.gate.changeset import Changeset, by_its_own_settings
from wikitool.git_publish.gate.counted import counted_since
from wikitool.git_publish.gate.past import Step, steps_of
from wikitool.git_publish.gate.seen import last_seen
from wikitool.git_publish.history import command_to_mark, start_of
from wikitool.git_publish.proposals.known import is_for, open_proposals
from wikitool.git_publish.push.decision import Newest, fetch_if_possible, newest_state
from wikitool.git_publish.review.concern import fair_share
from wikitool.git_publish.review.files import File
from wikitool.git_publish.review.model import ComparedChanges, Review
from wikitool.result import plural
from wikitool.wiki.handle import WikiHandle

# What a bounded review shows of the changes themselves, beside the entries that need attention.
_SHOWN_CHARACTERS = 8000
_MOST_FILES_TRIED = 30
_MOST_BRIEF_FILES = 40
_MOST_EDITS_TRIED = 200
_LONGEST_PIECE = 400
_MOST_CLAIMS_IN_A_SHOWN_FILE = 25


@dataclass
class PublishedReview(Review):
    """Its `command` marks it as seen. `attention` and `files` are cut to the limit."""

    since: str | None = field(kw_only=True)
    since_date: str | None = field(kw_only=True)  # When that commit was made.
    until: str = field(kw_only=True)
    publishes: int = field(kw_only=True)
    approved: int = field(kw_only=True)  # Of those publishes.
    changes: dict[str, int] = field(kw_only=True)  # How many files were added, modified and so on.
    attention_counts: dict[str, int] = field(kw_only=True)  # By kind, and always complete.
    proposals: list[str] = field(kw_only=True)  # The ids of the open ones.
    not_shown: int = field(kw_only=True)  # How many changed files are left out, or shown in part.
    unread_before: int = field(kw_only=True)  # Files changed between the mark and `since`.

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to read. A verdict can need attention without a counted file."""
        return not (self.publishes or self.gate.counted or self.attention)


def review_since(
    wiki: WikiHandle, when: str, limit: int = LISTED_CONCERNS, fetches: bool = True
) -> PublishedReview:
    """Fetch, and review all that was published since `when`. A limit of 0 leaves nothing out."""
    warnings: list[str] = []
    position = fetch_if_possible(wiki, warnings, fetches)
    newest = newest_state(wiki, position)
    start = start_of(wiki, newest, when, warnings)
    if unread := _unread_before(wiki, newest, start):
        warnings.append(
            f"this leaves out earlier, unread changes to {plural(unread, 'file')}, which a new "
            "mark would cover too; `wikitool review --since seen` shows all"
        )
    after = by_its_own_settings(wiki, wiki.tree(newest.commit))
    base = after.tree.similar(start)
    changeset = Changeset(position.destination, base, after, [], set(), newest.authority)
    gate = as_one_change(changeset)
    steps = steps_of(commits_between(wiki.git, start, newest.commit), after.tree, after.catalog)
    _follow_renames(gate, steps)
    compared = ComparedChanges(changeset, gate, steps, in_full=not limit)
    outlines = [compared.file(path, in_full=not limit) for path in compared.paths]
    attention = compared.attention(outlines)
    outlines = compared.in_order(outlines, attention)
    shown = fair_share(attention, limit)
    files, in_part = _files_that_fit(compared, outlines) if limit else (outlines, 0)
    review = compared.as_review(files, shown, [], command_to_mark(newest, newest.commit))
    review.needs_approval, review.gate.token, review.warnings = False, None, warnings
    review.is_unabridged = not limit
    return PublishedReview(
        **vars(review),
        since=start,
        since_date=start and read_commit(wiki.git, start).author.time.isoformat(),
        until=newest.commit,
        publishes=sum(bool(step.changes) for step in steps),
        approved=sum(bool(step.changes) and step.is_approved for step in steps),
        changes=dict(Counter(file.change for file in outlines)),
        attention_counts=dict(Counter(concern.kind for concern in attention)),
        proposals=[p.id for p in open_proposals(wiki.git, position) if is_for(p, position)],
        not_shown=len(outlines) - len(files) + in_part,
        unread_before=unread,
    )


def _unread_before(wiki: WikiHandle, newest: Newest, start: str | None) -> int:
    """How many files changed between the seen mark and `start`: a new mark would cover them too."""
    seen = start and last_seen(newest.commit, newest.authority)
    if not start or not seen or is_ancestor(wiki.git, start, seen):
        return 0
    return len(counted_since(newest.authority, wiki.tree(start), seen))


def _follow_renames(gate: Gate, steps: list[Step]) -> None:
    """Add the renames of single commits, which git misses if the page was also rewritten."""
    origins: dict[str, str] = {}
    for step in steps:
        origins |= {new: origins.pop(old, old) for old, new in step.renames.items()}
    removed = {change.path for change in gate.pending if change.new is None}
    added = {change.path for change in gate.pending if change.old is None}
    followed = {old: new for new, old in origins.items() if old in removed and new in added}
    targets = set(followed.values())
    gate.renames = {old: new for old, new in gate.renames.items() if new not in targets} | followed


def _files_that_fit(compared: ComparedChanges, outlines: list[File]) -> tuple[list[File], int]:
    """The files that fit, and how many of them are shown only in part.

    An edit can reverse what a person has read before, so edits to old claims get their room first.
    Then whole files follow, in their order, and last those that take a line each.
    """
    brief = [file for file in outlines if file.part.is_brief]
    outlines = [file for file in outlines if not file.part.is_brief]
    parts = {file.path: file.part for file in outlines}
    edited = [file.path for file in outlines if file.path in compared.edited][:_MOST_EDITS_TRIED]
    small = [file.path for file in outlines if len(file.claims) <= _MOST_CLAIMS_IN_A_SHOWN_FILE]
    tried = dict.fromkeys(edited + small[:_MOST_FILES_TRIED])
    complete = {path: compared.file(path)._replace(part=parts[path]) for path in tried}
    edits = sorted((_only_edits(complete[path]) for path in edited), key=_size)
    shown: dict[str, File] = {}
    room = _SHOWN_CHARACTERS
    for file in [*edits, *complete.values()]:
        growth = _size(file) - (_size(shown[file.path]) if file.path in shown else 0)
        is_an_edit = file.path in compared.edited
        # While an edit is left out, nothing else takes its room.
        if growth <= room and (is_an_edit or shown.keys() >= compared.edited & parts.keys()):
            shown[file.path] = file
            room -= growth
    in_part = sum(_size(file) < _size(complete[path]) for path, file in shown.items())
    return [*(shown[path] for path in parts if path in shown), *brief[:_MOST_BRIEF_FILES]], in_part


def _only_edits(file: File) -> File:
    """The file without its new passages and its evidence, and with long changes cut short."""
    hunks = [
        hunk._replace(pieces=[piece._replace(text=_cut(piece.text)) for piece in hunk.pieces])
        for hunk in file.hunks
        if any(piece.kind != "added" for piece in hunk.pieces)
    ]
    edits = file._replace(hunks=hunks, quotations=[], claims=[])
    while _size(edits) > _SHOWN_CHARACTERS and len(edits.hunks) > 1:
        edits = edits._replace(hunks=edits.hunks[: len(edits.hunks) // 2])
    return edits if edits.hunks == file.hunks else edits._replace(remark="shown in part")


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_PIECE else f"{text[:_LONGEST_PIECE]} …"


def _size(file: File) -> int:
    texts = [file.path, *(piece.text for hunk in file.hunks for piece in hunk.pieces)]
    texts += [each.text + each.passage for each in file.quotations]
    return sum(map(len, [*texts, *(claim.text for claim in file.claims)]))
