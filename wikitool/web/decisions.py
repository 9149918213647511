"""What a person can decide in the browser. A decision is a function and a row of `DECISIONS`.

A form carries the token of the review above it, and is refused if a file has changed since.
`outcomes.py` gives every refusal its words, and a form that keeps what was typed.
"""

from collections.abc import Callable
from typing import NamedTuple

from wikitool.claims.claim import claims_in
from wikitool.errors import ApprovalNeeded, WikiError
from wikitool.git.position import locate
from wikitool.git.work_tree import is_ignored
from wikitool.git_publish.feedback import checked_reason, flag
from wikitool.git_publish.gate.assessment import assess
from wikitool.git_publish.gate.changeset import drafted
from wikitool.git_publish.history import mark_seen
from wikitool.git_publish.proposals.accept import accept, reject
from wikitool.git_publish.publication import publish
from wikitool.git_publish.sync import sync
from wikitool.web import addresses
from wikitool.web.cards import shortened
from wikitool.web.corrections import after_a_refusal, decide_on_a_claim
from wikitool.web.desk import Desk
from wikitool.web.outcomes import Form, Outcome
from wikitool.web.owner_wording import counted
from wikitool.web.view import View
from wikitool.web.views import review
from wikitool.web.views.evidence import check_unchanged
from wikitool.wiki.handle import WikiHandle

_LONGEST_EXCERPT = 200


class Decision(NamedTuple):
    """A form's handlers. Each takes the desk, the form, and the address's variable parts."""

    address: str  # Where its form is sent.
    decide: Callable[..., Outcome]
    # Also takes the error, and may return a more helpful view of it than `outcome_view` does.
    refusal_view: Callable[..., View | None] = lambda *arguments, **parts: None


def _publish(desk: Desk, form: Form) -> Outcome:
    """Approve the unpublished work. Without a token, push the commits that wait."""
    wiki, token, message = desk.wiki(), form.get("token"), form["message"]
    with wiki.lock():
        # `publish` would accept the token of an approved but unpushed commit, and then also publish
        # any small change made since, which the person has not read.
        with drafted(wiki, locate(wiki.git), "", read_only=True) as draft:
            gate = assess(draft.changeset)
        if gate.pending and gate.token != token:
            raise ApprovalNeeded("wrong-token", "these are not the changes that were read", "")
        result = publish(wiki, message, confirm=token, push="keep" not in form)
    command = ["publish", "-m", message]
    if result.pushed:
        return Outcome(result, "Published", f"It is on {result.destination} now.", command=command)
    if result.commit:
        return Outcome(result, "Committed", "It is saved here, and not pushed.", command=command)
    return Outcome(result, "Nothing was waiting", "All is published already.", command=command)


def _decide_proposal(desk: Desk, form: Form, name: str) -> Outcome:
    reason = form.get("reason", "").strip()
    if form["decision"] == "reject":
        account = "Nothing of it is published. The agent reads your reason when it next works."
        command = ["proposal", "reject", name, "--reason", reason]
        return Outcome(reject(desk.wiki(), name, reason), "Rejected", account, command=command)
    without = form.getlist("without")
    result = accept(desk.wiki(), name, form["token"], without, reason if without else "")
    command = ["proposal", "accept", name, "--confirm", form["token"]]
    command += [word for path in without for word in ("--without", path)]
    command += ["--reason", reason] if without and reason else []
    account = f"You approved {counted(len(result.gate.counted) if result.gate else 0, 'file')}."
    heading = "Published in part" if without else "Published"
    return Outcome(result, heading, account, result.left_out, command)


def _mark_seen(desk: Desk, form: Form) -> Outcome:
    result = mark_seen(desk.wiki(), form["commit"])
    heading = "Already marked as seen" if result.was_seen else "Marked as seen"
    account = "Catch up now starts after what you have read."
    return Outcome(result, heading, account, command=["review", "--mark-seen", form["commit"]])


def _update(desk: Desk, form: Form) -> Outcome:
    result = sync(desk.wiki())
    account = f"{counted(len(result.changed), 'file')} changed here. Your own work is kept."
    return Outcome(result, "This copy is up to date", account)


def _flag(desk: Desk, form: Form) -> Outcome:
    wiki, path = desk.wiki(), desk.page_at(form["page"].removesuffix(".md"))
    if is_ignored(wiki.git, path):
        message = f"a flag would publish the name of {path}, which git ignores"
        raise WikiError("ignored-page", message, "edit the page, or tell the agent yourself")
    claim = _claim_named(wiki, path, form["revision"], form.get("claim", -1, int))
    result = flag(wiki, path, f"{checked_reason(form['note'])} {claim}")
    return Outcome(result, "Flagged", "The agent reads your note when it next works.")


def _claim_named(wiki: WikiHandle, path: str, revision: str, number: int) -> str:
    """Identify a claim in a flag's note. The note is pushed, so it quotes only published words."""
    blob, page = wiki.snapshot().read_revision(path)
    check_unchanged(blob, page, revision, number)
    claim = claims_in(page)[number]
    published = wiki.tree(locate(wiki.git).published).read(path) or b""
    is_published = page.text[claim.start : claim.end].encode(errors="replace") in published
    words = f": “{shortened(claim.text, _LONGEST_EXCERPT)}”" if is_published else ""
    return f"(claim {claim.id}, line {claim.line}{words})"


DECISIONS = [
    Decision(addresses.REVIEW, _publish, review.after_a_refused_publish),
    Decision(addresses.proposal("<name>"), _decide_proposal, review.after_a_refused_proposal),
    Decision(addresses.CATCH_UP, _mark_seen),
    Decision(addresses.UPDATE, _update),
    Decision(addresses.FLAG, _flag),
    Decision(addresses.CORRECT, decide_on_a_claim, after_a_refusal),
]
