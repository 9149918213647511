"""A footnote, a `sources` entry or another citation names nothing, or names an index or log.

A numbered footnote mark without its text is one too, and so are lines past the end of a source.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from wikitool.layout import lies_in_a_raw_folder, root_listings
from wikitool.lint.rule import Flaw, Rule
from wikitool.page.outline import Outline
from wikitool.sources.texts import read_source
from wikitool.wiki import raw_names
from wikitool.wiki.snapshot import Snapshot


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    action = "cite a source from `wikitool sources list`, or ingest it first"
    for cited in [cited for cited in outline.citations if cited.required]:
        target, line = cited.target, cited.line
        resolution = snapshot.resolver.resolve(target, path)
        is_missing = resolution.answer == "missing" and not (
            (cited.covers_the_page and len(raw_names.with_stem(snapshot, target.name)) == 1)
            or raw_names.in_folder(snapshot, target.name)
        )
        if is_missing or resolution.path in snapshot.view(_listings):
            # For a missing raw file, a page of a like name is no help.
            wanted = "" if lies_in_a_raw_folder(target.name) else target.name
            yield Flaw(line, f"{target.shown} is not a source", action, target.subject, wanted)
        elif cited.is_in_prose and cited.anchor and snapshot.is_raw(resolution.path):
            lines = snapshot.view(_line_counter)(resolution.path)
            if 0 < lines < max(map(int, re.findall(r"\d+", cited.anchor))):
                message = f"{resolution.path} has no {cited.anchor}: it ends at line {lines}"
                yield Flaw(line, message, "cite the lines that say it", target.subject)
    if not outline.unreadable:
        for label, line in outline.undefined_marks:
            message = f"the footnote [^{label}] has no text"
            yield Flaw(line, message, "write the footnote, or remove its mark", label)


def _line_counter(snapshot: Snapshot) -> Callable[[str], int]:
    """A cached function that gives the number of lines in a raw file's text, or 0."""
    return cache(lambda raw: len(read_source(snapshot, raw).only_text().text.splitlines()))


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
