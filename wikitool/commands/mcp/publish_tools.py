"""The tools that work on git's history.

No argument of `publish` holds a token: only the person confirms, through the client.
"""

from contextlib import suppress
from typing import Annotated, cast

from mcp.server.elicitation import AcceptedElicitation, ElicitationResult
from mcp.server.mcpserver import Context, Elicit, Resolve
from pydantic import BaseModel, Field

from wikitool.commands.calls import Call
from wikitool.commands.mcp.server import Server, Tool
from wikitool.errors import ApprovalNeeded
from wikitool.git_publish import publication
from wikitool.git_publish.gate.summary import why_it_stops
from wikitool.git_publish.revert import revert as revert_commit
from wikitool.git_publish.sync import sync as sync_clone
from wikitool.git_publish.wording import counted_file_lines
from wikitool.result import Result


class Question(BaseModel):
    token: str = ""  # Empty when there is nothing to ask.
    text: str = ""


class Answer(BaseModel):
    approve: bool = Field(description="Publish exactly these changes")


# The SDK may run the next two more than once for a call, so they write nothing and count nothing.
def question(ctx: Context, message: str, propose: bool, dry_run: bool) -> Question:
    asks = ctx.client_capabilities and ctx.client_capabilities.elicitation
    if dry_run or propose or not asks or (asks.form is None and asks.url is not None):
        return Question()
    # The publish itself will meet any failure again, and say so.
    with suppress(Exception), cast(Server, ctx.mcp_server).calling("publish", ctx) as call:
        return _question_on(call, message)
    return Question()


def answer(asked: Annotated[Question, Resolve(question)]) -> Elicit[Answer] | Answer:
    return Elicit(asked.text, Answer) if asked.token else Answer(approve=False)


def _question_on(call: Call, message: str) -> Question:
    if call.budget.status().is_spent:
        return Question()
    result = publication.publish(call.wiki, message, dry_run=True)
    gate = result.gate
    # A dialog cannot sign. Where a signature is needed, the refusal names the command for it.
    if not isinstance(result.error, ApprovalNeeded) or not gate or gate.needs_signature:
        return Question()
    lines = [
        f"Publish to {result.destination or 'this repository'}? {why_it_stops(gate)}.",
        *counted_file_lines(gate),
        gate.account,
        f"`wikitool review` shows the changes. Token {gate.token}.",
    ]
    return Question(token=str(gate.token), text="\n".join(lines))


def publish(
    call: Call,
    message: str,
    asked: Annotated[Question, Resolve(question)],
    answered: Annotated[ElicitationResult[Answer], Resolve(answer)],
    no_push: bool = False,
    propose: bool = False,
    dry_run: bool = False,
) -> Result:
    """Rebuild the indexes, check, commit and push. A mass update needs a person's approval;
    if nobody is there, `propose` parks it."""
    is_approved = isinstance(answered, AcceptedElicitation) and answered.data.approve
    # The token is the one that the person was shown, so a later edit voids it.
    token = asked.token if is_approved else None
    result = publication.publish(
        call.wiki, message, confirm=token, push=not no_push, dry_run=dry_run, propose=propose
    )
    if asked.token and not is_approved and isinstance(result.error, ApprovalNeeded):
        refusal = "the person did not approve; nothing was pushed"
        result.error = ApprovalNeeded("declined", refusal, "ask them what to change")
    return result


def sync(call: Call, dry_run: bool = False) -> Result:
    """Bring in upstream's work, and keep yours on top."""
    return sync_clone(call.wiki, dry_run)


def revert(call: Call, commit: str, dry_run: bool = False) -> Result:
    """Prepare the inverse of a publish, to be published like any change."""
    return revert_commit(call.wiki, commit, dry_run)


TOOLS: list[Tool] = [publish, sync, revert]
