"""The tools that work on git's history.

No argument of `publish` holds a token: only the person confirms, through the client.
"""

from typing import Annotated

from mcp.server.elicitation import AcceptedElicitation, ElicitationResult
from mcp.server.mcpserver import Context, Elicit, Resolve
from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from wikitool.commands.calls import Call
from wikitool.commands.mcp.server import Server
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


def add_tools(server: Server) -> None:
    # The SDK may run these two more than once for a call, so they write nothing and count nothing.
    def question(ctx: Context, message: str, propose: bool, dry_run: bool) -> Question:
        capabilities = ctx.client_capabilities
        asks = capabilities and capabilities.elicitation
        if dry_run or propose or not asks or (asks.form is None and asks.url is not None):
            return Question()
        try:
            return _question(server.new_call("publish", ctx), message)
        except Exception:
            return Question()  # The publish itself will meet this, and say so.

    def answer(asked: Annotated[Question, Resolve(question)]) -> Elicit[Answer] | Answer:
        return Elicit(asked.text, Answer) if asked.token else Answer(approve=False)

    @server.offer
    def publish(
        ctx: Context,
        message: str,
        asked: Annotated[Question, Resolve(question)],
        answered: Annotated[ElicitationResult[Answer], Resolve(answer)],
        no_push: bool = False,
        propose: bool = False,
        dry_run: bool = False,
    ) -> CallToolResult:
        """Rebuild the indexes, check, commit and push. A mass update needs a person's approval;
        if nobody is there, `propose` parks it."""
        is_approved = isinstance(answered, AcceptedElicitation) and answered.data.approve

        def operation(call: Call) -> Result:
            # The token is the one that the person was shown, so a later edit voids it.
            result = publication.publish(
                call.wiki,
                message,
                confirm=asked.token if is_approved else None,
                push=not no_push,
                dry_run=dry_run,
                propose=propose,
            )
            if asked.token and not is_approved and isinstance(result.error, ApprovalNeeded):
                result.error = ApprovalNeeded(
                    "declined",
                    "the person did not approve; nothing was pushed",
                    "ask them what to change",
                )
            return result

        return server.answer("publish", ctx, operation)

    @server.offer
    def sync(ctx: Context, dry_run: bool = False) -> CallToolResult:
        """Bring in upstream's work, and keep yours on top."""
        return server.answer("sync", ctx, lambda call: sync_clone(call.wiki, dry_run))

    @server.offer
    def revert(ctx: Context, commit: str, dry_run: bool = False) -> CallToolResult:
        """Prepare the inverse of a publish, to be published like any change."""
        return server.answer("revert", ctx, lambda call: revert_commit(call.wiki, commit, dry_run))


def _question(call: Call, message: str) -> Question:
    if call.budget.status().is_spent:
        return Question()
    result = publication.publish(call.wiki, message, dry_run=True)
    gate = result.gate
    # A click is no signature; the refusal names the command that makes one.
    if not isinstance(result.error, ApprovalNeeded) or not gate or gate.needs_signature:
        return Question()
    lines = [
        f"Publish to {result.destination or 'this repository'}? {why_it_stops(gate)}.",
        *counted_file_lines(gate),
        gate.account,
    ]
    return Question(
        token=str(gate.token),
        text="\n".join([*lines, f"`wikitool review` shows the changes. Token {gate.token}."]),
    )
