"""The tools that change nothing."""

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import NonNegativeInt

from wikitool import defaults
from wikitool.lint import report
from wikitool.mcp.answering import Desk
from wikitool.operations import status as standing
from wikitool.search import context as gathering
from wikitool.search import finding, showing
from wikitool.sources import records
from wikitool.wording import forms_of


def add_tools(desk: Desk) -> None:
    @desk.tool
    def status(ctx: Context) -> CallToolResult:
        """Where work stands: unpublished changes, the gate, unfinished ingests, notes, budget."""
        return desk.answer(
            "status", ctx, lambda call: standing.status(call.wiki, call.budget.latest)
        )

    @desk.tool
    def search(
        ctx: Context,
        query: str,
        also: tuple[str, ...] = (),
        limit: NonNegativeInt = defaults.SEARCH_HITS,
        type: str = "",
        tags: tuple[str, ...] = (),
        raw: bool = False,
    ) -> CallToolResult:
        """Rank pages for a plain question; quotes mean a phrase. `also` holds more queries, and
        `raw` adds the sources' text."""
        return desk.answer(
            "search",
            ctx,
            lambda call: finding.search(
                call.wiki, [query, *also], limit=limit, kind=type, tags=tags, raw=raw
            ),
        )

    @desk.tool
    def show(
        ctx: Context,
        pages: list[str],
        tokens: int = defaults.SHOW_TOKENS,
        offset: NonNegativeInt = 0,
    ) -> CallToolResult:
        """Read pages (a name, a path or PAGE#HEADING) with revisions and backlinks. A source page
        comes with its text."""
        return desk.answer(
            "show",
            ctx,
            lambda call: showing.show(call.wiki, pages, tokens, offset, wording=forms_of),
        )

    @desk.tool
    def context(
        ctx: Context,
        query: str,
        tokens: int = defaults.CONTEXT_TOKENS,
        pins: tuple[str, ...] = (),
        raw: bool = False,
    ) -> CallToolResult:
        """The best passages for a question that fit `tokens`, with citations. Pins come whole."""
        return desk.answer(
            "context",
            ctx,
            lambda call: gathering.context(call.wiki, query, tokens, pins, raw, wording=forms_of),
        )

    @desk.tool
    def lint(
        ctx: Context,
        pages: tuple[str, ...] = (),
        new: bool = False,
        limit: NonNegativeInt = defaults.LISTED_FINDINGS,
    ) -> CallToolResult:
        """Check links, fields, citations and quotations. `new`: only since the last publish."""
        return desk.answer(
            "lint", ctx, lambda call: report.lint(call.wiki, pages, only_new=new, limit=limit)
        )

    @desk.tool
    def sources(ctx: Context) -> CallToolResult:
        """List the sources, the pages that cite each, and its verified quotations."""
        return desk.answer("sources list", ctx, lambda call: records.list_sources(call.wiki))
