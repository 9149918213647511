"""Words for what surrounds a result: its warnings, its error and the budget."""

from typing import Any

from wikitool.commands.calls import Reply
from wikitool.wiki.settings import DEFAULT_CEILING
from wikitool.wording import json_of

_MOST_WARNINGS = 20


def reply_json(reply: Reply) -> dict[str, Any]:
    """The one object of `--json`, which is also an MCP tool's structured content."""
    data: dict[str, Any] = {"ok": reply.error is None}
    if reply.result:
        data |= json_of(reply.result)
    data["budget"] = _budget_json(reply)
    if reply.warnings:
        data["warnings"] = reply.warnings
    if reply.error:
        data["error"] = reply.error.as_json()
        data["next"] = data.get("next") or reply.error.hint
    return data


def remarks_of(reply: Reply) -> str:
    """What goes with the result's text: warnings, the error and the budget's notice."""
    lines = [f"warning: {warning}" for warning in reply.warnings[:_MOST_WARNINGS]]
    if (more := len(reply.warnings) - _MOST_WARNINGS) > 0:
        lines.append(f"warning: and {more} more, listed by --json")
    if reply.error:
        lines += [f"error: {reply.error.message}", f"hint: {reply.error.hint}"]
    if reply.budget and reply.budget.notice:
        lines.append(f"budget: {reply.budget.notice}")
    return "\n".join(lines)


def _budget_json(reply: Reply) -> dict[str, Any]:
    if reply.budget is None:
        return {"calls": 0, "ceiling": DEFAULT_CEILING}
    data: dict[str, Any] = {"calls": reply.budget.calls, "ceiling": reply.budget.ceiling}
    if reply.budget.notice:
        data["notice"] = reply.budget.notice
    return data
