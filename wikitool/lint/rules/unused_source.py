"""No page cites an ingested source, so its ingest is unfinished. Superseded ones are exempt."""

from collections.abc import Iterator

from wikitool.claims.citations import unused_sources
from wikitool.lint.rule import Flaw, Rule, Scope


def check(scope: Scope) -> Iterator[Flaw]:
    action = "cite it, or run `wikitool sources remove`"
    for page in unused_sources(scope.snapshot):
        yield Flaw(1, "no page cites this source", action, path=page)


RULE = Rule(
    "unused-source",
    "warning",
    reason=__doc__,
    example={
        "wikitool.toml": "format = 1\n",
        "kb/Source - Census.md": "---\ntype: source\nraw: raw/census.txt\n---\n",
    },
    check_wiki=check,
)
