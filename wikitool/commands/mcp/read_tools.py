"""The tools that change nothing."""

from wikitool import defaults
from wikitool.claims.listing import list_claims
from wikitool.commands.calls import Call
from wikitool.commands.mcp.server import Tool
from wikitool.edit.ingest.outline import outline_source
from wikitool.edit.ingest.records import list_sources
from wikitool.git_publish.history import history as list_publishes
from wikitool.git_publish.proposals.listing import list_proposals
from wikitool.git_publish.review.model import review as review_unpublished
from wikitool.git_publish.review.proposal import review_proposal
from wikitool.git_publish.review.since import review_since
from wikitool.lint.report import lint as lint_pages
from wikitool.result import Result
from wikitool.search.context import context as gather_context
from wikitool.search.query.filters import Filter
from wikitool.search.query.list_pages import list_pages
from wikitool.search.rivals import list_rivals
from wikitool.search.search import search as search_wiki
from wikitool.search.show import show as show_pages
from wikitool.search.suggestions import suggestions
from wikitool.status.status import status as status_of
from wikitool.status.todo.listing import todo as list_tasks


def status(call: Call) -> Result:
    """Where work stands: unpublished changes, the gate, unfinished ingests, notes, budget."""
    return status_of(call.wiki, call.budget.latest)


def todo(
    call: Call, kind: str = "", limit: int = defaults.LISTED_TASKS, declined: bool = False
) -> Result:
    """What to do next, ranked. Do the first task, publish, and ask again."""
    return list_tasks(call.wiki, kinds=[kind], limit=limit, declined=declined)


def search(
    call: Call,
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
) -> Result:
    """Rank pages for a plain question; quotes mean a phrase. `also` holds more queries, and
    `raw` adds the sources' text. Filters as in list."""
    queries, only = [query, *also], Filter(type, tags, where, links_to)
    return search_wiki(
        call.wiki, queries, limit=limit, only=only, raw=raw, lexical=lexical, outdated=outdated
    )


def list_(
    call: Call,
    type: str = "",
    tags: tuple[str, ...] = (),
    where: tuple[str, ...] = (),
    links_to: tuple[str, ...] = (),
    sort: str = "",
    fields: tuple[str, ...] = (),
    limit: int = defaults.LISTED_PAGES,
) -> Result:
    """List pages. `where`: K=V, K!=V, K<V, K>V, K, !K on fields. `sort`: K or -K."""
    only = Filter(type, tags, where, links_to)
    return list_pages(call.wiki, only, sort=sort, fields=fields, limit=limit)


def show(
    call: Call, pages: list[str], tokens: int = defaults.SHOW_TOKENS, offset: int = 0
) -> Result:
    """Read pages (a name, a path or PAGE#HEADING) with revisions and backlinks. A source page
    comes with its text."""
    return show_pages(call.wiki, pages, tokens, offset)


def context(
    call: Call,
    query: str,
    tokens: int = defaults.CONTEXT_TOKENS,
    pins: tuple[str, ...] = (),
    raw: bool = False,
    lexical: bool = False,
    outdated: bool = False,
) -> Result:
    """The best passages for a question that fit `tokens`, with citations. Pins come whole."""
    return gather_context(call.wiki, query, tokens, pins, raw, lexical=lexical, outdated=outdated)


def claims(
    call: Call,
    pages: tuple[str, ...] = (),
    support: str = "",
    source: str = "",
    matching: str = "",
    suggest: bool = False,
    rivals: bool = False,
    limit: int = defaults.LISTED_CLAIMS,
) -> Result:
    """List claims. `support`: confirmed, stated, quoted, cited, doubtful or uncited.
    `suggest` offers passages for apply's cite. `rivals` lists pairs that may conflict."""
    if rivals:
        is_filtered = any((support, source, matching, suggest))
        return list_rivals(call.wiki, pages, limit=limit, is_filtered=is_filtered)
    return list_claims(
        call.wiki,
        pages,
        supports=[support],
        source=source,
        matching=matching,
        suggest=suggestions if suggest else None,
        limit=limit,
    )


def lint(
    call: Call,
    pages: tuple[str, ...] = (),
    rules: tuple[str, ...] = (),
    new: bool = False,
    strict: bool = False,
    limit: int = defaults.LISTED_FINDINGS,
) -> Result:
    """Check links, fields, citations and quotations. `new`: only since the last publish."""
    return lint_pages(call.wiki, pages, rules=rules, only_new=new, strict=strict, limit=limit)


def sources(call: Call, outline: str = "", limit: int | None = None) -> Result:
    """List the sources, who cites each, and its verified quotations; or, for the id given as
    `outline`, its sections as cited, skipped or open."""
    if limit is None:
        limit = defaults.LISTED_SECTIONS if outline else defaults.LISTED_SOURCES
    return outline_source(call.wiki, outline, limit) if outline else list_sources(call.wiki, limit)


def review(call: Call, message: str = "", since: str = "") -> Result:
    """Show the unpublished changes as their approver will; or published ones `since` WHEN."""
    return review_since(call.wiki, since) if since else review_unpublished(call.wiki, message)


def history(call: Call, page: str = "", since: str = "") -> Result:
    """List publishes. `since` WHEN: a commit, a date, 7d or seen."""
    return list_publishes(call.wiki, page, since)


def proposals(call: Call, id: str = "") -> Result:
    """List the parked changes that wait for a person, or show one."""
    return review_proposal(call.wiki, id) if id else list_proposals(call.wiki)


TOOLS: list[Tool] = [status, todo, search, list_, show, context, claims, lint, sources]
TOOLS += [review, history, proposals]
