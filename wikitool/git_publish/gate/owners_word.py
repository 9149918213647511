"""Changes to what the owner stated, which need approval at any count.

`correct` approves its own commit. Only git's objects are read here, and no catalog.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Set

from wikitool.claims.corrections.record import Correction, record_in, version_of
from wikitool.claims.corrections.stated import StatedClaims
from wikitool.git.trees import Change
from wikitool.layout import has_marker, is_correction_record
from wikitool.page.hidden_elements import hidden_spans
from wikitool.page.mask import mask_code
from wikitool.page.model import Page, parse
from wikitool.page.secrets import redact
from wikitool.wiki.roles import assign_roles, visible_paths
from wikitool.wiki.tree import Tree

_LONGEST_QUOTED = 80


def overruled(tree: Tree, changes: list[Change], approved: Set[str]) -> dict[str, str]:
    """Each as a reason with its path. `changes` lead to `tree`.

    `approved` are the files that the same range adds with approval, as a pull request may.
    """
    reasons = {}
    for path, old, new in (change for change in changes if is_correction_record(change.path)):
        verb = "alters" if old and new else "adds" if new else "removes"
        reasons[f"{verb} {path}, the record of an owner's correction"] = path
    corrections = list(_corrections(tree))
    olds = {change.path: change.old for change in changes}
    before = _Held(tree, corrections, lambda path: olds.get(path, tree.entries.get(path)), changes)
    after = _Held(tree, corrections, tree.entries.get, changes)
    _expect_new_claims(corrections, changes, approved, before, after)
    for lost in before.counts - after.counts:
        path, words = before.places[lost]
        reasons[f'alters, disputes or removes what the owner stated in {path}: "{words}"'] = path
    for gained in after.counts - before.counts:
        # Anything else that it states came with its record, or is no longer set aside.
        if before.counts[gained] or olds.get(gained[0], True):
            path, words = after.places[gained]
            if not before.counts[gained[0], gained[1], not gained[2]]:
                reasons[f'gives the owner\'s word to a further claim in {path}: "{words}"'] = path
    return reasons


def _expect_new_claims(
    corrections: list[Correction],
    changes: list[Change],
    approved: Set[str],
    before: "_Held",
    after: "_Held",
) -> None:
    """Where a record is approved and the change to its page is not, that must bring its claim.

    The record went ahead of unpublished work, or followed an unapproved change in this range.
    """
    olds = {change.path: change.old for change in changes}
    for correction in corrections:
        record = correction.record
        if record.page not in olds or not (record.ahead_of or correction.path in approved):
            continue
        is_due = record.ahead_of in ("", version_of(olds[record.page]))
        for key in before.stated.keys_of(correction):
            plain, disputed = ((correction.path, key, each) for each in (False, True))
            held = disputed if after.counts[disputed] and not record.old else plain
            has_arrived = after.counts[held] and after.places[held][0] == record.page
            if (is_due or has_arrived) and not (before.counts[plain] or before.counts[disputed]):
                before.counts[held] = 1
                before.places[held] = record.page, redact(record.new)[:_LONGEST_QUOTED]


def _corrections(tree: Tree) -> Iterator[Correction]:
    for path in sorted(filter(is_correction_record, tree.entries)):
        entry = tree.entries[path]
        if entry.startswith("100") and (record := record_in(tree.read_entry(entry))):
            yield Correction(path, record)


class _Held:
    """The stated claims of the changed pages on one side, each by its record and key.

    The third part says whether it is set aside: disputed, or hidden from readers.
    """

    def __init__(
        self,
        tree: Tree,
        corrections: list[Correction],
        entry_at: Callable[[str], str | None],
        changes: list[Change],
    ) -> None:
        self._tree = tree
        self._entry_at = entry_at
        self.counts: Counter[tuple[str, str, bool]] = Counter()
        self.places: dict[tuple[str, str, bool], tuple[str, str]] = {}
        self.stated = stated = StatedClaims(corrections, self._page)
        for path in (change.path for change in changes if corrections):
            page = None if tree.settings.is_template(path) else self._page(path)
            if not page or not (found := stated.on(path, page)):
                continue
            hidden = list(hidden_spans(page.body, mask_code))
            for claim, key, correction in found:
                start, end = claim.start - page.body_start, claim.end - page.body_start
                is_hidden = any(low < end and start < high for low, high in hidden)
                held = correction.path, key, bool(claim.dispute) or is_hidden
                self.counts[held] += 1
                self.places[held] = path, redact(claim.shown_words)[:_LONGEST_QUOTED]

    def _page(self, path: str) -> Page | None:
        entry, settings = self._entry_at(path), self._tree.settings
        if not entry or not entry.startswith("100") or not path.endswith(".md"):
            return None
        data = self._tree.read_entry(entry)
        roles = assign_roles(
            visible_paths([path], settings), (), settings, lambda _: has_marker(data)
        )
        return parse(data, settings.limits) if roles.pages else None
