"""A link names no file. Targets are ranked by how many pages want them.

A near name is offered as a hint. No fix follows it, strips the link or makes a stub, since each of
those would be a guess.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikitool.lint.links import links_resolved_as
from wikitool.lint.rule import Flaw, Rule, by_place
from wikitool.page.outline import Outline
from wikitool.page.targets import LinkKind
from wikitool.wiki.snapshot import Snapshot


class WantedPage(NamedTuple):
    """A name that leads nowhere, and the links that use it."""

    name: str
    links: list[Flaw]

    @property
    def pages(self) -> int:
        return len({link.path for link in self.links})


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    # Dead citations, and bare names, are left to `broken-citation`.
    cited = {(each.target, each.line) for each in outline.citations if each.required}
    for link, _ in links_resolved_as(snapshot, path, outline, "missing"):
        target, line = link.target, link.line
        if target.kind != LinkKind.BARE_NAME and (target, line) not in cited:
            action = "create the page or mend the link"
            yield Flaw(line, f"{target.shown} leads nowhere", action, target.subject, target.name)


def wanted_pages(broken_links: Iterable[Flaw]) -> list[WantedPage]:
    """The missing pages, first those that the most pages link to."""
    groups: dict[str, list[Flaw]] = {}
    for flaw in by_place(list(broken_links)):
        groups.setdefault(flaw.subject, []).append(flaw)
    wanted = [WantedPage(links[0].missing, links) for links in groups.values()]
    return sorted(wanted, key=lambda each: (-each.pages, each.links[0].subject))


def ranked(flaws: list[Flaw]) -> list[Flaw]:
    return [link for wanted in wanted_pages(flaws) for link in wanted.links]


RULE = Rule(
    "broken-link",
    "error",
    reason=__doc__,
    example={"kb/Otter.md": "It eats the [[Sea Urchin]].\n"},
    check_page=check,
    ranked=ranked,
    moves_with_its_line=True,
)
