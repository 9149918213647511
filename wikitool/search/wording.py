"""Words for `search`, `show`, `context` and `index embed`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from wikitool.page.names import stem
from wikitool.result import plural
from wikitool.search.rival_wording import RIVALS, bearing_lines
from wikitool.wording import Wording
from wikitool.wording.escaping import fenced
from wikitool.wording.lines import counted_list

if TYPE_CHECKING:
    from wikitool.search.context import Context, Excerpt
    from wikitool.search.search import Answer, Found
    from wikitool.search.semantic.embed import Embedded
    from wikitool.search.show import Pages, Shown
    from wikitool.search.standing import Label

_MOST_OFFERED = 3


def _what_to_try(result: Found | Context) -> str:
    if result.raw:
        return "try other words, or say that the wiki does not cover it"
    return "try other words, or --raw for the sources' text"


def _remarks(result: Found | Context, answer: Answer | Context, has_hits: bool) -> list[str]:
    """Notes on spelling and coverage. They come before the hits, since they qualify them."""
    lines = [
        f"no page has {typed!r}; searched for {meant!r}"
        for typed, meant in answer.corrected.items()
    ]
    if not has_hits:
        lines.append(f"no hits; {_what_to_try(result)}")
    elif not answer.covered:
        lines.append(f"the wiki probably holds no answer; {_what_to_try(result)}")
    return lines


def _found(found: Found) -> str:
    lines = []
    for answer in found.results:
        if len(found.results) > 1:
            lines.append(f"query: {answer.query}")
        lines += _remarks(found, answer, bool(answer.hits))
        for hit in answer.hits:
            heading = f" # {hit.heading}" if hit.heading else ""
            warning = " (untrusted source text)" if hit.path in found.untrusted else ""
            warning += "".join(f" ({each})" for each in (hit.notice, *hit.labels) if each)
            lines += [f"{hit.path}:{hit.line}{heading}{warning}", f"  {hit.snippet}"]
    return "\n".join(lines)


def _after_search(found: Found) -> str:
    answered = [answer for answer in found.results if answer.hits]
    best = list(dict.fromkeys(answer.hits[0].path for answer in answered))
    if not best:
        return _what_to_try(found)
    command = shlex.join(["wikitool", "show", *best[:_MOST_OFFERED]])
    is_covered = any(answer.covered for answer in answered)
    return command if is_covered else f"{_what_to_try(found)}; for the nearest, {command}"


def _pages(result: Pages) -> str:
    continuations = [f"cut; next: {command}" for command in result.cut]
    return "\n".join([*map(_shown, result.pages), *continuations])


def _after_show(result: Pages) -> str | None:
    """Repeating a command here would take room from the pages, which must fit a token limit."""
    return "run what `cut` lists" if result.cut else None


def _shown(page: Shown) -> str:
    lines = [f"=== {page.address} rev {page.rev}" if page.rev else f"=== {page.address}"]
    if page.backlinks:
        names = [stem(path) for path in page.backlinks]
        lines.append(f"backlinks: {counted_list(names, page.backlink_count)}")
    lines += [page.notice] if page.notice else []
    lines += map(_label, page.labels)
    if more := page.label_count - len(page.labels):
        lines.append(f"{plural(more, 'further claim')} in doubt or disputed: see `wikitool claims`")
    text, offers = page.text.removesuffix("\n"), bearing_lines(page.bears_on or [])
    return "\n".join([*lines, fenced(text) if page.untrusted else text, *offers])


def _label(label: Label) -> str:
    return f"{label.label}, line {label.line}: {label.text}"


def _context(result: Context) -> str:
    parts = _remarks(result, result, bool(result.pages or result.cut))
    parts += map(_excerpt, result.pages)
    if result.cut:
        parts.append(f"cut: passages of {result.cut} pages; next: {result.next}")
    return "\n\n".join(parts)


def _after_context(result: Context) -> str | None:
    if result.covered:
        return None
    return _what_to_try(result) + (f"; for more, {result.next}" if result.next else "")


def _excerpt(page: Excerpt) -> str:
    parts, heading = [], ""
    for passage in page.passages:
        if passage.heading not in (heading, page.title):
            parts.append(f"## {passage.heading}")
        heading = passage.heading
        parts.append("\n".join([passage.text, *passage.citations, *map(_label, passage.labels)]))
    text = "\n\n".join(parts)
    lines = [f"# {page.title} ({page.path})"]
    lines += [page.notice] if page.notice else []
    if page.published:
        dates = (f"[[{name}]] {day}" for name, day in page.published.items())
        lines.append(f"published: {', '.join(dates)}")
    if page.sources:
        lines.append(f"sources: {', '.join(page.sources)}")
    return "\n".join([*lines, fenced(text) if page.untrusted else text])


def _embedded(result: Embedded) -> str:
    if result.dry_run and result.downloaded:
        return f"would download {result.model}, and embed every page"
    verb = "would embed" if result.dry_run else "embedded"
    return f"{verb} {result.embedded} of {plural(result.passages, 'passage')} with {result.model}"


def _has_a_source(result: Pages | Context) -> bool:
    return any(page.untrusted for page in result.pages)


WORDINGS = {
    "Embedded": Wording(_embedded),
    "Found": Wording(_found, _after_search, lambda found: bool(found.untrusted)),
    "Pages": Wording(_pages, _after_show, _has_a_source),
    "Rivals": RIVALS,
    "Context": Wording(_context, _after_context, _has_a_source),
}
