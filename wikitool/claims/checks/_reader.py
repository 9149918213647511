"""Shared by the checks that report a second reader's verdict."""

from collections.abc import Iterator

from wikitool.claims.check import Case
from wikitool.claims.verdict import Doubt

_EXAMPLE_RECORD = (
    '{{"type":"verdict","claim":"2b0729f8f5272a41","page":"kb/Otter.md","heading":"",'
    '"text":"The north has otters.","verdict":"{}","reason":"{}","sources":["bdd1ca8136d53667"],'
    '"citations":"4f53cda1","reader":"claude","date":"2026-03-01T02:00:00.000Z"}}\n'
)


def readers_doubt(case: Case, verdict: str) -> Iterator[Doubt]:
    if (reading := case.reading) and reading.verdict == verdict:
        yield case.doubt(
            reading.doubt_kind, reading.source, reading.quotation, reason=reading.reason
        )


def message(finding: str, doubt: Doubt) -> str:
    reason = f": {doubt.reason}" if doubt.reason else ""
    quotation = f' {doubt.source} has "{doubt.passage}"' if doubt.passage else ""
    return f"a second reader found that {finding}{reason}{quotation}"


def example_with(verdict: str, reason: str) -> dict[str, str]:
    return {
        "raw/census.txt": "The north has no otters.\n",
        "kb/Otter.md": "---\nsources: [census.txt]\n---\nThe north has otters.\n",
        "work/audit/20260301-020000-3f9c0a.jsonl": _EXAMPLE_RECORD.format(verdict, reason),
    }
