"""The tools that change nothing."""

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult

from wikitool import defaults
from wikitool.claims.listing import list_claims
from wikitool.commands.mcp.server import Server
from wikitool.edit.ingest import records
from wikitool.edit.ingest.outline import outline_source
from wikitool.git_publish.history import history as published_history
from wikitool.git_publish.proposals.listing import list_proposals
from wikitool.git_publish.review import model as reviewing
from wikitool.git_publish.review.proposal import review_proposal
from wikitool.git_publish.review.since import review_since
from wikitool.lint import report
from wikitool.search import context as gathering
from wikitool.search.query.filters import Filter
from wikitool.search.query.list_pages import list_pages as find_pages
from wikitool.search.rivals import list_rivals
from wikitool.search.search import search as search_wiki
from wikitool.search.show import show as show_pages
from wikitool.search.suggestions import suggestions
from wikitool.status import status as standing
from wikitool.status.todo import listing as tasks
from wikitool.wording import forms_of


def add_tools(server: Server) -> None:
    @server.offer
    def status(ctx: Context) -> CallToolResult:
        """Where work stands: unpublished changes, the gate, unfinished ingests, notes, budget."""
        return server.answer(
            "status", ctx, lambda call: standing.status(call.wiki, call.budget.latest)
        )

    @server.offer
    def todo(
        ctx: Context, kind: str = "", limit: int = defaults.LISTED_TASKS, declined: bool = False
    ) -> CallToolResult:
        """What to do next, ranked. Do the first task, publish, and ask again."""
        return server.answer(
            "todo",
            ctx,
            lambda call: tasks.todo(call.wiki, kinds=[kind], limit=limit, declined=declined),
        )

    @server.offer
    def search(
        ctx: Context,
        query: str,
        also: tuple[str, ...] = (),
        limit: int = defaults.SEARCH_HITS,
        type: str = "",
        tags: tuple[str, ...] = (),
        where: tuple[str, ...] = (),
        links_to: tuple[str, ...] = (),
        raw: bool = False,
        lexical: bool = False,
        outdated: bool = False,
    ) -> CallToolResult:
        """Rank pages for a plain question; quotes mean a phrase. `also` holds more queries, and
        `raw` adds the sources' text. Filters as in list."""
        only = Filter(type, tags, where, links_to)
        return server.answer(
            "search",
            ctx,
            lambda call: search_wiki(
                call.wiki,
                [query, *also],
                limit=limit,
                only=only,
                raw=raw,
                lexical=lexical,
                outdated=outdated,
            ),
        )

    def list_pages(
        ctx: Context,
        type: str = "",
        tags: tuple[str, ...] = (),
        where: tuple[str, ...] = (),
        links_to: tuple[str, ...] = (),
        sort: str = "",
        fields: tuple[str, ...] = (),
        limit: int = defaults.LISTED_PAGES,
    ) -> CallToolResult:
        """List pages. `where`: K=V, K!=V, K<V, K>V, K, !K on fields. `sort`: K or -K."""
        only = Filter(type, tags, where, links_to)
        return server.answer(
            "list",
            ctx,
            lambda call: find_pages(call.wiki, only, sort=sort, fields=fields, limit=limit),
        )

    list_pages.__name__ = "list"  # Defined under that name, it would hide the type.
    server.offer(list_pages)

    @server.offer
    def show(
        ctx: Context,
        pages: list[str],
        tokens: int = defaults.SHOW_TOKENS,
        offset: int = 0,
    ) -> CallToolResult:
        """Read pages (a name, a path or PAGE#HEADING) with revisions and backlinks. A source page
        comes with its text."""
        return server.answer(
            "show",
            ctx,
            lambda call: show_pages(call.wiki, pages, tokens, offset, wording=forms_of),
        )

    @server.offer
    def context(
        ctx: Context,
        query: str,
        tokens: int = defaults.CONTEXT_TOKENS,
        pins: tuple[str, ...] = (),
        raw: bool = False,
        lexical: bool = False,
        outdated: bool = False,
    ) -> CallToolResult:
        """The best passages for a question that fit `tokens`, with citations. Pins come whole."""
        return server.answer(
            "context",
            ctx,
            lambda call: gathering.context(
                call.wiki,
                query,
                tokens,
                pins,
                raw,
                lexical=lexical,
                outdated=outdated,
                wording=forms_of,
            ),
        )

    @server.offer
    def claims(
        ctx: Context,
        pages: tuple[str, ...] = (),
        support: str = "",
        source: str = "",
        matching: str = "",
        suggest: bool = False,
        rivals: bool = False,
        limit: int = defaults.LISTED_CLAIMS,
    ) -> CallToolResult:
        """List claims. `support`: confirmed, stated, quoted, cited, doubtful or uncited.
        `suggest` offers passages for apply's cite. `rivals` lists pairs that may conflict."""
        if rivals:
            is_filtered = any((support, source, matching, suggest))
            return server.answer(
                "claims",
                ctx,
                lambda call: list_rivals(call.wiki, pages, limit=limit, is_filtered=is_filtered),
            )
        return server.answer(
            "claims",
            ctx,
            lambda call: list_claims(
                call.wiki,
                pages,
                supports=[support],
                source=source,
                matching=matching,
                suggest=suggestions if suggest else None,
                limit=limit,
            ),
        )

    @server.offer
    def lint(
        ctx: Context,
        pages: tuple[str, ...] = (),
        rules: tuple[str, ...] = (),
        new: bool = False,
        strict: bool = False,
        limit: int = defaults.LISTED_FINDINGS,
    ) -> CallToolResult:
        """Check links, fields, citations and quotations. `new`: only since the last publish."""
        return server.answer(
            "lint",
            ctx,
            lambda call: report.lint(
                call.wiki, pages, rules=rules, only_new=new, strict=strict, limit=limit
            ),
        )

    @server.offer
    def sources(ctx: Context, outline: str = "", limit: int | None = None) -> CallToolResult:
        """List the sources, who cites each, and its verified quotations; or, for the id given as
        `outline`, its sections as cited, skipped or open."""
        if outline:
            most = defaults.LISTED_SECTIONS if limit is None else limit
            return server.answer(
                "sources outline", ctx, lambda call: outline_source(call.wiki, outline, most)
            )
        most = defaults.LISTED_SOURCES if limit is None else limit
        return server.answer(
            "sources list", ctx, lambda call: records.list_sources(call.wiki, most)
        )

    @server.offer
    def review(ctx: Context, message: str = "", since: str = "") -> CallToolResult:
        """Show the unpublished changes as their approver will; or published ones `since` WHEN."""
        if since:
            return server.answer("review", ctx, lambda call: review_since(call.wiki, since))
        return server.answer("review", ctx, lambda call: reviewing.review(call.wiki, message))

    @server.offer
    def history(ctx: Context, page: str = "", since: str = "") -> CallToolResult:
        """List publishes. `since` WHEN: a commit, a date, 7d or seen."""
        return server.answer("history", ctx, lambda call: published_history(call.wiki, page, since))

    @server.offer
    def proposals(ctx: Context, id: str = "") -> CallToolResult:
        """List the parked changes that wait for a person, or show one."""
        if id:
            return server.answer("proposal show", ctx, lambda call: review_proposal(call.wiki, id))
        return server.answer("proposal list", ctx, lambda call: list_proposals(call.wiki))
