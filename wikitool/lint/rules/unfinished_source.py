"""A source that is too long for one `show` has sections that are neither quoted nor skipped.

One citation does not finish a book. Quote something from each section that matters, and list the
others under `skipped:` in the source page. Bibliographies, tables of contents and indexes are
skipped unasked, and superseded sources are exempt.
"""

import shlex
from collections.abc import Iterator

from wikitool.claims.source_sections import unfinished_sources
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.result import some


def check(scope: Scope) -> Iterator[Flaw]:
    for page, progress in scope.snapshot.view(unfinished_sources).items():
        message = f"has open sections: {len(progress.open)} of {len(progress.sections)}"
        if progress.unknown_skips:
            message += f"; `skipped` names no whole section in {some(progress.unknown_skips, 3)}"
        command = shlex.join(["wikitool", "show", progress.open[0].address])
        yield Flaw(1, message, f"run `{command}`, then quote it or add it to `skipped`", path=page)


RULE = Rule(
    "unfinished-source",
    "warning",
    reason=__doc__,
    example={
        "wikitool.toml": "format = 1\n",
        "raw/book.txt": "A line of a book that no page quotes.\n" * 1000,
        "kb/Source - Book.md": "---\ntype: source\nraw: raw/book.txt\n---\n",
    },
    check_wiki=check,
)
