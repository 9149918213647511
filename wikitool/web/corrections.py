"""Correct a claim, vouch for it or settle a dispute, from the Evidence view.

The form holds the claim's words as they were shown, so it cannot change a different claim.
"""

from wikitool.errors import WikiError
from wikitool.git_publish.corrections.correct import Order, correct, order_of, signed_command
from wikitool.page.names import stem
from wikitool.result import Result, some
from wikitool.web import addresses
from wikitool.web.desk import Desk
from wikitool.web.outcomes import Form, Outcome, outcome_view
from wikitool.web.owner_wording import Problem
from wikitool.web.signing import signing_of
from wikitool.web.view import View

_HEADINGS = {"replaced": "Corrected", "struck out": "Struck out", "settled": "Settled"}
_ACCOUNTS = {
    "replaced": "The claim has your words now, and no agent can change them unasked.",
    "struck out": "The claim is gone, and no agent can publish it again unasked.",
    "settled": "Your side stands alone, and no agent can bring the other back unasked.",
}
_VOUCHED = "The claim is your word now, and no agent can change it unasked."
_PUBLISH_FIRST = "Approve the waiting work under Review, and then send this again."
# The terminal's messages for these errors name command-line options, so the browser has its own.
_REFUSALS = {
    "no-reason": ("Say why", "Your reason is kept with the correction, where the agent reads it."),
    "no-words": ("Give the right words", "To remove the claim, choose “Strike it out”."),
    "cannot-edit": (
        "Those words do not fit there",
        "Write whole sentences, from a capital to a full stop, with no heading or list.",
    ),
    "not-published": (
        "Git ignores this page",
        "A record would publish its words. Edit it by hand.",
    ),
    "conflict": ("The agent has changed this claim", _PUBLISH_FIRST),
    "no-such-dispute": ("This dispute is settled", "Go back to the page, and read it again."),
    "no-such-text": ("The claim has changed meanwhile", "Go back to the page, and read it again."),
    "ambiguous-text": (
        "These words stand twice under one heading",
        "Flag the claim, so that the agent removes one of them.",
    ),
    "signature-needed": ("This must be signed", "Nothing was published yet."),
}


def decide_on_a_claim(desk: Desk, form: Form) -> Outcome:
    order = _order(form)
    result = correct(desk.wiki(), order)
    heading, account = _HEADINGS.get(result.act, "Vouched for"), _ACCOUNTS.get(result.act, _VOUCHED)
    if result.is_unpublished:
        account += " The page has it now, and the rest of the waiting work is still unpublished."
    if pages := list(dict.fromkeys(stem(each.path) for each in result.still_saying)):
        account += f" The old thing is still said on {some(pages, 10)}."
        account += " Such a claim is marked as doubtful, and the agent is told to mend each."
    return Outcome(result, heading, account, command=order.arguments, page=result.path)


def after_a_refusal(desk: Desk, form: Form, error: WikiError) -> View | None:
    if error.code not in _REFUSALS:
        return None
    must_sign = error.code == "signature-needed"
    problem = Problem(*_REFUSALS[error.code], may_try_again=not must_sign)
    signing = signing_of(desk.wiki(), signed_command(_order(form))) if must_sign else None
    outcome = Outcome(Result(error=error), page=form["page"])
    return outcome_view(addresses.CORRECT, outcome, form, problem=problem, signing=signing)


def _order(form: Form) -> Order:
    act, claim, typed = form["act"], form["claim"], form.get("new", "")
    if act == "replace" and not typed.strip():
        raise WikiError("no-words", "the right words are missing", "")
    old, new = {"replace": (claim, typed), "strike": (claim, "")}.get(act, (None, claim))
    return order_of(form["page"], old, new, form["reason"], form["section"], act == "settle")
