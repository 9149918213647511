"""What a rule is, and what it is given."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from wikitool.claims.check import Check
from wikitool.page.outline import Outline
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page

Severity = Literal["error", "warning"]


class Baseline(NamedTuple):
    """The published state, and the paths whose content has changed or gone since."""

    published: Snapshot
    modified: list[str]


class Scope(NamedTuple):
    """The state that is checked, and what only git can say about it."""

    snapshot: Snapshot
    # Asking git costs time, so these are called only by the rules that need them.
    baseline: Callable[[], Baseline | None] = lambda: None
    ignored: Callable[[], list[str]] = list
    # If set, only the flaws in these files are wanted. A check may use that to do less.
    paths: Collection[str] | None = None
    # The findings of `paths` in a past state are not kept, or they would push out the present ones.
    is_past: bool = False


class Flaw(NamedTuple):
    """What a check found. A check of one page leaves `path` for the runner to fill in."""

    line: int
    message: str
    action: str
    # A key without line numbers or wording, by which old flaws are told from new ones.
    subject: str = ""
    missing: str = ""  # The name that a dead link asks for.
    lacks_sources: bool = False  # What was not found may be in a source that is not stored.
    path: str = ""


class Fix(NamedTuple):
    """`changes` takes the files that have the flaw, and gives their new bytes; None removes one."""

    changes: Callable[[Scope, list[str]], Mapping[str, bytes | None]]
    is_safe: bool = True  # Otherwise it needs `--unsafe`.
    keeps_verdicts: bool = False  # It only moves links, so what the audit found still holds.


def by_place(flaws: list[Flaw]) -> list[Flaw]:
    return sorted(flaws, key=lambda flaw: (flaw.path, flaw))


class Rule(NamedTuple):
    """A rule has one check or more. Use the first kind that will do, since it is rerun least.

    check_claim  is a file in `claims/checks`. The judge runs it on each claim with a source.
    check_page   reads one page's outline, the settings, and the `Face` of what its links reach.
                 It runs again when one of those changes.
    check_wiki   reads anything, and runs on every lint. It should ask the snapshot's tables.
    """

    name: str
    severity: Severity
    reason: str | None  # For the rule reference: the docstring of the rule's file.
    example: Mapping[str, str]  # Files that break the rule. The reference shows it; a test runs it.
    check_claim: Check | None = None
    check_page: Callable[[Snapshot, str, Outline], Iterable[Flaw]] | None = None
    check_wiki: Callable[[Scope], Iterable[Flaw]] | None = None
    asks_git: bool = False  # Whether `check_wiki` calls the scope's `baseline` or `ignored`.
    fix: Fix | None = None
    is_excused: Callable[[Settings, Flaw], bool] | None = None
    ranked: Callable[[list[Flaw]], list[Flaw]] = by_place
    # An old flaw of this kind stays old when its line moves to another page, as in a merge.
    moves_with_its_line: bool = False
    # Templates are incomplete by design, so only rules that protect the repository apply to them.
    holds_in_templates: bool = False
    # If it fires on many pages of an adopted wiki, that is the wiki's style: see `lint.habits`.
    may_be_a_habit: bool = False
    # Counts the pages with that style, if the rule does not report them all.
    pages_with_the_habit: Callable[[Snapshot], int] | None = None

    @classmethod
    def for_check(cls, check: Check) -> "Rule":
        return cls(*check[:4], check_claim=check, moves_with_its_line=True)

    def severity_in(self, settings: Settings) -> str:
        return settings.lint.get(self.name, self.severity)


def page_fix(mended: "Callable[[Snapshot, str, Page], str]", is_safe: bool = True) -> Fix:
    """A fix from a function that gives a page's new text. Unreadable pages are left alone."""

    def changes(scope: Scope, paths: list[str]) -> dict[str, bytes]:
        snapshot = scope.snapshot
        pages = ((path, snapshot.page(path)) for path in paths)
        texts = {path: mended(snapshot, path, page) for path, page in pages if not page.unreadable}
        encoded = {path: text.encode() for path, text in texts.items()}
        limit = snapshot.settings.limits.page_bytes
        return {path: data for path, data in encoded.items() if len(data) <= limit}

    return Fix(changes, is_safe)
