"""A footnote or a `sources` entry names nothing, or names an index or log.

A numbered footnote mark without its text is one too.
"""

from collections.abc import Iterator

from wikitool.layout import root_listings
from wikitool.lint.rule import Flaw, Rule
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    action = "cite a source from `wikitool sources list`, or ingest it first"
    for target, line, *_ in [cited for cited in outline.citations if cited.required]:
        resolution = snapshot.resolver.resolve(target, path)
        is_no_source = resolution.answer == "missing" or resolution.path in snapshot.view(_listings)
        if is_no_source:
            yield Flaw(line, f"{target.shown} is not a source", action, target.subject, target.name)
    if not outline.unreadable:
        for label, line in outline.undefined_marks:
            message = f"the footnote [^{label}] has no text"
            yield Flaw(line, message, "write the footnote, or remove its mark", label)


def _listings(snapshot: Snapshot) -> set[str]:
    roles = snapshot.roles
    return {*roles.generated, *roles.histories, *root_listings(snapshot.settings.pages[0])}


RULE = Rule(
    "broken-citation",
    "error",
    reason=__doc__,
    example={"kb/Otter.md": "Otters use tools.[^1]\n\n[^1]: [[Source - Never Ingested]]\n"},
    check_page=check,
    moves_with_its_line=True,
)
