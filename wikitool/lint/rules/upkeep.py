"""Rules on what makes a wiki harder to use as it grows."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from wikitool.generated.expected import outdated
from wikitool.generated.summaries import listed_summaries
from wikitool.lint.registry import Hit, Scope, defects, rule
from wikitool.lint.rules.links import is_entry_page
from wikitool.page.sketch import overlap

_DUPLICATE_OVERLAP = 0.7
_IDENTICAL_OVERLAP = 0.93
_TEMPLATE_FROM = 4
_BANDS = [slice(at, at + 3) for at in range(0, 24, 3)]
_BUCKET_SIZE = 8

_Buckets = dict[bytes, list[tuple[str, int]]]


@rule("duplicate-page", "warning", reach="text")
def duplicate_page(scope: Scope) -> Iterator[Hit]:
    """A page shares about 70% or more of its word triples with another.

    Only pages whose MinHash sketches agree in a whole band are compared. Source pages, and texts of
    under 27 words, are exempt. Where four or more pages are alike they share a template, and only
    those that are all but identical are reported.
    """
    bands: list[tuple[slice, _Buckets]] = [(band, {}) for band in _BANDS]
    families: dict[str, list[tuple[str, float]]] = {}
    for path, facts in scope.wiki.pages.items():
        if not (sketch := facts.sketch) or facts.source_json:
            continue
        number = int.from_bytes(sketch)
        if twin := _twin(bands, sketch, number):
            families.setdefault(twin[0], []).append((path, twin[1]))
            continue
        entry = (path, number)
        for band, buckets in bands:
            # A band that many pages share is boilerplate, and must not make the search quadratic.
            if len(bucket := buckets.setdefault(sketch[band], [])) < _BUCKET_SIZE:
                bucket.append(entry)
    action = "read both; if they have one subject, `wikitool merge` them"
    for first, family in families.items():
        least = _IDENTICAL_OVERLAP if len(family) + 1 >= _TEMPLATE_FROM else _DUPLICATE_OVERLAP
        message = f"is nearly the same as {first}"
        yield from (Hit(path, 1, message, action) for path, share in family if share >= least)


def _twin(
    bands: list[tuple[slice, _Buckets]], sketch: bytes, number: int
) -> tuple[str, float] | None:
    for band, buckets in bands:
        for path, other in buckets.get(sketch[band], ()):
            if (share := overlap(number, other)) >= _DUPLICATE_OVERLAP:
                return path, share
    return None


@rule("missing-description", "warning")
def missing_description(scope: Scope) -> Iterator[Hit]:
    """A page has no one-line summary for the index, in a field or in a hand-written index."""
    field = scope.wiki.settings.summary_field or "description"
    listed = scope.wiki.view(listed_summaries)
    message, action = f"has no `{field}`", f"run `wikitool touch PAGE --set {field}=TEXT`"
    for path, facts in scope.wiki.checked.items():
        is_described = facts.description or facts.source_json or path in listed
        if not is_described and facts.is_sound and not is_entry_page(path):
            yield Hit(path, 1, message, action)


@rule("stale-page", "warning")
def stale_page(scope: Scope) -> Iterator[Hit]:
    """A page's `stale_after` date has come or, without one, its date is over a year old.

    `[limits] stale_days` sets the age. Only ISO dates are read, and source pages are exempt.
    """
    today = date.today()
    days = min(scope.wiki.settings.limits.stale_days, today.toordinal() - 1)
    oldest = (today - timedelta(days)).isoformat()
    for path, facts in scope.wiki.checked.items():
        if facts.stale_after:
            if _is_iso(facts.stale_after) and facts.stale_after[:10] <= today.isoformat():
                action = "check it against its sources, then set a later `stale_after`"
                yield Hit(path, 1, f"went stale on {facts.stale_after}", action)
        elif facts.updated < oldest and _is_iso(facts.updated) and not facts.source_json:
            action = "check it against its sources, then `wikitool touch` it"
            yield Hit(path, 1, f"was last updated on {facts.updated}", action)


def _is_iso(text: str) -> bool:
    return text[:4].isdigit() and text[4:5] == text[7:8] == "-"


@rule("stale-index", "warning", fix="safe", reach="outline")
def stale_index(scope: Scope) -> Iterator[Hit]:
    """An index or `provenance.md` is not what a rebuild writes. Hand-written ones are exempt."""
    if scope.wiki.settings.configured or scope.wiki.roles.generated:
        for path in outdated(scope.wiki.changed(dict.fromkeys(scope.ignored())), None):
            action = "publish rebuilds it; or run `wikitool index rebuild`"
            yield Hit(
                path, 1, "is out of date" if path in scope.wiki.files else "is missing", action
            )


@rule("oversized-page", "warning")
def oversized_page(scope: Scope) -> Iterator[Hit]:
    """A page is past `[limits] long_page_bytes` (64 KB), and costs an agent much to read."""
    limit = scope.wiki.settings.limits.long_page_bytes
    for path, facts in scope.wiki.checked.items():
        if facts.size > limit and facts.is_readable and not is_entry_page(path):
            yield Hit(path, 1, f"is {facts.size // 1024} KB long", "split it into linked pages")


@rule("prompt-echo", "warning", fix="safe")
def prompt_echo(scope: Scope) -> Iterable[Hit]:
    """A line is wikitool's own text: an unfilled placeholder, or an echoed `next:` or budget line.

    `--fix` removes such lines, outside code, and nothing else.
    """
    return defects(scope, "prompt-echo", "replace the line, or run `wikitool lint --fix`")
