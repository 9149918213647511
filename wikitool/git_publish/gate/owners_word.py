"""Changes to what the owner stated, which need approval at any count.

`correct` approves its own commit. Only git's objects are read here, and no catalog.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Set

from wikitool.claims.corrections.record import Correction, record_in, version_of
from wikitool.claims.corrections.stated import StatedClaims
from wikitool.git.trees import Change, is_regular_file
from wikitool.layout import has_marker, is_correction_record
from wikitool.page.hidden_elements import hidden_spans
from wikitool.page.mask import mask_code
from wikitool.page.model import Page, parse
from wikitool.page.secrets import redact
from wikitool.wiki.roles import assign_roles, visible_paths
from wikitool.wiki.tree import Tree

_LONGEST_QUOTED = 80


def overruled(tree: Tree, changes: list[Change], approved: Set[str]) -> dict[str, str]:
    """The reasons, each with its path, why `changes` overrule the owner. `tree` is their result.

    `approved` are the files that the same range adds with approval, as a pull request may.
    """
    reasons = {}
    for path, old, new in (change for change in changes if is_correction_record(change.path)):
        verb = "alters" if old and new else "adds" if new else "removes"
        reasons[f"{verb} {path}, the record of an owner's correction"] = path
    corrections = list(_corrections(tree))
    old_entries = {change.path: change.old for change in changes}
    before = _StatedSide(
        tree, corrections, lambda path: old_entries.get(path, tree.entries.get(path)), changes
    )
    after = _StatedSide(tree, corrections, tree.entries.get, changes)
    _expect_new_claims(corrections, changes, approved, before, after)
    for lost in before.counts - after.counts:
        path, words = before.places[lost]
        reasons[f'alters, disputes or removes what the owner stated in {path}: "{words}"'] = path
    for gained in after.counts - before.counts:
        record, key, is_set_aside = gained
        # A claim that arrives with its new record, or is only no longer set aside, is no reason.
        if before.counts[gained] or old_entries.get(record, True):
            path, words = after.places[gained]
            if not before.counts[record, key, not is_set_aside]:
                reasons[f'gives the owner\'s word to a further claim in {path}: "{words}"'] = path
    return reasons


def _expect_new_claims(
    corrections: list[Correction],
    changes: list[Change],
    approved: Set[str],
    before: "_StatedSide",
    after: "_StatedSide",
) -> None:
    """Add to `before` the claims that an approved record expects an unapproved change to bring.

    If the change lacks one, it then shows as lost. Such a record was published ahead of its page,
    or follows an unapproved change in this range.
    """
    old_entries = {change.path: change.old for change in changes}
    for correction in corrections:
        record = correction.record
        if record.page not in old_entries or not (record.ahead_of or correction.path in approved):
            continue
        is_due = record.ahead_of in ("", version_of(old_entries[record.page]))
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
        if is_regular_file(entry) and (record := record_in(tree.read_entry(entry))):
            yield Correction(path, record)


class _StatedSide:
    """The stated claims of the changed pages, before or after the change.

    Each is keyed by its record, its own key, and whether it is set aside (disputed or hidden).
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
        if not is_regular_file(entry) or not path.endswith(".md"):
            return None
        data = self._tree.read_entry(entry)
        paths = visible_paths([path], settings)
        roles = assign_roles(paths, (), settings, lambda _: has_marker(data))
        return parse(data, settings.limits) if roles.pages else None
