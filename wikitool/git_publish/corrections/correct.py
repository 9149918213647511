"""`correct`: publish the owner's word on a claim, with its record, as one approved commit."""

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from wikitool.claims.checks.corrected_claim import NAME as CORRECTED_CLAIM
from wikitool.claims.corrections.descriptions import wrong_descriptions
from wikitool.claims.corrections.record import Correction, Record, as_file, path_of, version_of
from wikitool.claims.corrections.standing import Corrections, title_of
from wikitool.claims.verdicts import CLAIM_FINDINGS, judged_claims
from wikitool.edit.corrections.request import Meant, Request, checked, has_words, meant
from wikitool.edit.corrections.rewrite import rewritten
from wikitool.errors import ApprovalNeeded, GitError, WikiError
from wikitool.git.history import APPROVAL_TRAILER
from wikitool.git.stage import tree_with
from wikitool.git.work_tree import ignoring_rules
from wikitool.git_publish.feedback import checked_reason
from wikitool.git_publish.gate import approval
from wikitool.git_publish.gate.assessment import Gate
from wikitool.git_publish.gate.changeset import Changeset, by_its_own_settings
from wikitool.git_publish.push.decision import Addition, Newest, catch_up, push_one_commit
from wikitool.git_publish.push.loop import Delivered
from wikitool.page.model import Page, parse
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.search.near_claims import NamedClaim
from wikitool.wiki.git_tree import GitTree
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_page
from wikitool.wiki.snapshot import Snapshot

Act = Literal["replaced", "struck out", "vouched", "added", "settled"]
# After these errors, the claim may still be found in unpublished work.
_NOT_THERE = ("not-published", "no-such-text", "no-such-dispute", "no-such-section")


@dataclass
class Corrected(Delivered):
    act: Act = "replaced"
    path: str = ""
    line: int = 0
    old: list[str] = field(default_factory=list)
    new: str = ""
    record: str = ""
    is_unpublished: bool = False  # The claim is unpublished, so only its record was pushed.
    was_recorded: bool = False  # An earlier call made this very correction.
    still_saying: list[NamedClaim] = field(default_factory=list)  # Other claims with the mistake.


class Order(NamedTuple):
    """The arguments of one call of `correct`."""

    page: str
    request: Request
    reason: str

    @property
    def arguments(self) -> list[str]:
        old, new, section, settles = self.request
        words = ["correct", self.page, *(["--old", old] if old else []), "--new", new]
        words += ["--section", section] if section else []
        words += ["--settle"] if settles else []
        return [*words, "--reason", self.reason]


def order_of(
    page: str,
    old: str | None,
    new: str | None,
    reason: str,
    section: str = "",
    settle: bool = False,
) -> Order:
    reason = checked_reason(reason).encode(errors="replace").decode()
    return Order(page, checked(old, new, section, settle), reason)


def correct(
    wiki: WikiHandle, order: Order, key: Path | None = None, dry_run: bool = False
) -> Corrected:
    """Publish a correction. In a wiki with approvers, `key` signs it."""
    result = Corrected(dry_run=dry_run)
    job = _Correcting(wiki, order, key, result)
    with wiki.lock():
        push_one_commit(wiki, job.compose, result, may_start_a_branch=True)
        if result.error and result.error.code == "conflict":  # Only without a remote.
            message = f"{result.path} has unpublished changes to that claim; nothing was changed"
            hint = "publish them or take them back, then run this command again"
            result.error = GitError("conflict", message, hint)
        if result.was_recorded and not dry_run:  # The earlier call may have died after its push.
            catch_up(wiki, result)
        if job.ahead and not result.error and not dry_run:
            _rewrite_in_the_clone(wiki, job.ahead, result)
        if result.old and not result.error and not dry_run:
            result.still_saying = _still_saying(wiki.snapshot(), result.record)
    return result


class _Correcting:
    def __init__(self, wiki: WikiHandle, order: Order, key: Path | None, result: Corrected) -> None:
        self._wiki = wiki
        self._order = order
        self._key = key
        self._result = result
        self.ahead: Correction | None = None  # Set if the corrected claim is unpublished.
        # These stay the same after a lost race, so that the signature stays valid.
        self._now = datetime.now(UTC)
        self._record_path = path_of(f"{self._now:%Y%m%d}-{os.urandom(4).hex()}")

    def compose(self, newest: Newest) -> Addition:
        wiki, result, request = self._wiki, self._result, self._order.request
        published, on_disk = by_its_own_settings(wiki, wiki.tree(newest.commit)), wiki.snapshot()
        path = result.path = _page_named(published, on_disk, self._order.page)
        self.ahead, result.is_unpublished = None, False
        if earlier := _unfinished_correction(published, on_disk, path, request):
            self.ahead, result.is_unpublished = earlier, True
            return self._already_recorded(earlier)
        if published.is_page(path):
            try:
                return self._correct_page(published, on_disk, path)
            except WikiError as error:
                if error.code not in _NOT_THERE or not on_disk.is_page(path):
                    raise
        _require_unpublished_work(wiki, newest, on_disk, path, request)
        result.is_unpublished = True
        return self._correct_page(published, on_disk, path)

    def _correct_page(self, published: GitTree, on_disk: Snapshot, path: str) -> Addition:
        request, is_unpublished = self._order.request, self._result.is_unpublished
        state = on_disk if is_unpublished else published
        page = state.page(path)
        if page.unreadable:
            message = f"{path}:{page.unreadable.line}: {page.unreadable.message}"
            raise WikiError("unreadable-page", message, "save it as UTF-8 text, and publish it")
        corrections = state.view(Corrections)
        try:
            edited = on_disk.page(path) if on_disk.is_page(path) else page
            wanted = meant(request, path, page, edited)
        except WikiError:
            if earlier := _earlier_correction(corrections, path, page, request):
                return self._already_recorded(earlier)
            raise
        ordinals = {claim.ordinal for claim in wanted.claims}
        stated = [s for s in corrections.stated.on(path, page) if s.claim.ordinal in ordinals]
        if not wanted.old and ordinals and ordinals == {each.claim.ordinal for each in stated}:
            return self._already_recorded(stated[0].correction)
        replaces: dict[str, list[str]] = {}
        for each in stated if wanted.old else ():
            replaces.setdefault(each.correction.name, []).append(each.key)
        record = replace(self._record(path, page, wanted), replaces=replaces)
        return self._addition(published, page, Correction(self._record_path, record), wanted)

    def _record(self, path: str, page: Page, wanted: Meant) -> Record:
        return Record(
            page=path,
            by=os.environ.get("GIT_AUTHOR_NAME") or self._wiki.git.config.get("user.name", ""),
            date=f"{self._now:%Y-%m-%dT%H:%M:%S.%fZ}",
            reason=self._order.reason,
            old=wanted.old,
            new=wanted.new,
            title=title_of(path, page),
            section=wanted.section,
            dispute="settled" if self._order.request.settles else "",
        )

    def _addition(
        self, published: GitTree, page: Page, correction: Correction, wanted: Meant
    ) -> Addition:
        result, record, path = self._result, correction.record, correction.record.page
        edit = rewritten(page, path, correction)
        assert edit, "the claims were found in this very page"
        data = edit.page.text.encode()
        if len(data) > published.settings.limits.page_bytes:
            raise WikiError("too-large", f"{path} would be too large", "split the page first")
        self._report(correction)
        result.line = edit.line
        result.act = "added" if not wanted.claims else result.act
        record, files = replace(record, claims=edit.keys), {path: data}
        if result.is_unpublished:
            record = replace(record, ahead_of=version_of(published.tree.entries.get(path)))
            self.ahead, files = Correction(correction.path, record), {}
        files[correction.path] = as_file(record)
        wiki, base = self._wiki, published.tree.name
        changes = wiki.tree(tree_with(wiki.git, base, files)).changes_since(base)
        # The subject goes into the log, which the site shows.
        message = f"Record the owner's word on {' '.join(stem(path).split())}"
        return Addition(message, {c.path: c.new for c in changes}, approval=self._approval)

    def _already_recorded(self, earlier: Correction) -> Addition:
        self._report(earlier)
        self._result.was_recorded = True
        return Addition("")

    def _report(self, correction: Correction) -> None:
        result, record = self._result, correction.record
        result.record, result.new = correction.path, redact(record.new)
        result.old = [redact(each) for each in record.old]
        if record.dispute or not record.old:
            result.act = "settled" if record.dispute else "vouched"
        else:
            result.act = "replaced" if record.new else "struck out"

    def _approval(self, changeset: Changeset, gate: Gate) -> dict[str, str]:
        """The approval's trailers. The owner's call needs no token: it names the whole change."""
        if self._result.dry_run:
            return {APPROVAL_TRAILER: gate.digest}
        if trailers := approval.approval_trailers(self._wiki, changeset, gate, gate.digest):
            return trailers
        if self._key is None:
            message = "this wiki's corrections must be signed; nothing was pushed"
            hint = f"a person runs:\n  {signed_command(self._order)}"
            raise ApprovalNeeded("signature-needed", message, hint)
        approval.sign_for_later(self._wiki, changeset, gate, self._key, dry_run=False)
        return approval.approval_trailers(self._wiki, changeset, gate, gate.digest)


def signed_command(order: Order) -> str:
    command, page, *options = order.arguments
    return f"{shlex.join(['wikitool', command, page])} --key KEY {shlex.join(options)}"


def _page_named(published: Snapshot, on_disk: Snapshot, name: str) -> str:
    try:
        return find_page(published, name)
    except WikiError:
        return find_page(on_disk, name)


def _require_unpublished_work(
    wiki: WikiHandle, newest: Newest, on_disk: Snapshot, path: str, request: Request
) -> None:
    """Refuse if the claim is only in this clone because its page is ignored or out of date."""
    if ignoring_rules(wiki.git, [path]):
        message = f"git ignores {path}, and a record would publish its words"
        raise WikiError("not-published", message, "edit it by hand")
    shared = wiki.tree(newest.position.published)
    if shared.entries.get(path) not in (None, wiki.tree(newest.commit).entries.get(path)):
        try:
            meant(request, path, parse(shared.read(path) or b""), on_disk.page(path))
        except WikiError:
            return
        message = f"someone has published a change to that claim of {path}"
        raise WikiError("no-such-text", message, "run `wikitool sync`, and read it again")


def _unfinished_correction(
    published: Snapshot, on_disk: Snapshot, path: str, request: Request
) -> Correction | None:
    """The record of this same call, if it was pushed and the call died before writing the page."""
    if not on_disk.is_page(path):
        return None
    page, corrections = on_disk.page(path), published.view(Corrections)
    waiting = [
        each
        for each in corrections.all
        if each.record.ahead_of and each.record.page == path and each.name not in page.text
        if corrections.stated.keys_of(each) == each.record.claims
    ]
    with suppress(WikiError):
        wanted = meant(request, path, page, page) if waiting else None
        for each in waiting:
            if wanted and (each.record.old, each.record.new) == (wanted.old, wanted.new):
                return each
    return None


def _rewrite_in_the_clone(wiki: WikiHandle, correction: Correction, result: Corrected) -> None:
    """Correct the unpublished page on disk, in a way that `undo` cannot take back."""
    path = correction.record.page
    with wiki.writing() as plan:
        if not plan.before.is_page(path) or not (
            edit := rewritten(plan.before.page(path), path, correction)
        ):
            result.warnings.append(f"{path} has changed meanwhile, and was left as it is")
            return
        plan.write(path, edit.page.text.encode())
        plan.commit("correct", undoable=False)


def _earlier_correction(
    corrections: Corrections, path: str, page: Page, request: Request
) -> Correction | None:
    """The record of the same correction, if it is still in force, as after a repeated call."""
    holding = {each.correction.name for each in corrections.stated.on(path, page)}

    def has(texts: list[str], words: str) -> bool:
        return any(has_words(text, words) for text in texts)

    for each in corrections.all:
        record = each.record
        has_the_old = has([*record.old, " ".join(record.old)], request.old)
        if record.page != path or not (has_the_old if request.old else record.dispute):
            continue
        has_the_new = each.name in holding and has([record.new], request.new)
        if has_the_new if request.new else not record.new:
            return each
    return None


def _still_saying(snapshot: Snapshot, record: str) -> list[NamedClaim]:
    rows = snapshot.table(CLAIM_FINDINGS).where("rule = ?", CORRECTED_CLAIM)
    descriptions = [
        NamedClaim(
            "heading" if each.heading_line else "description",
            each.path,
            each.heading_line or 1,
            redact(each.text),
        )
        for each in wrong_descriptions(snapshot)
        if each.record == record
    ]
    return descriptions + [
        NamedClaim.of(each.path, each.claim)
        for each in judged_claims(snapshot, sorted({row.path for row in rows}))
        if any((doubt.kind, doubt.source) == (CORRECTED_CLAIM, record) for doubt in each.doubts)
    ]
