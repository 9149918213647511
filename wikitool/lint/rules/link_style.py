"""With `links = "markdown"`, a link that GitHub cannot follow.

That is a wikilink, or a Markdown link that finds its file by name and not by its path.
`--fix --unsafe` converts them. An embedded page becomes a plain link, since Markdown has no other.
"""

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikitool.lint.rule import Flaw, Rule, page_fix
from wikitool.page.outline import Outline
from wikitool.page.targets import LinkKind, Target
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    if snapshot.settings.links != "markdown":
        return
    for target, line in dict.fromkeys((e.target, e.line) for e in outline.links if e.is_checked):
        if _is_lost_on_github(snapshot, path, target):
            message = f"GitHub cannot follow {target.shown}"
            yield Flaw(line, message, "run `wikitool lint --fix --unsafe`", target.subject)


def _is_lost_on_github(snapshot: Snapshot, path: str, target: Target) -> bool:
    file = snapshot.resolver.resolve(target, path).path
    if not file or target.kind != LinkKind.MARKDOWN:
        return bool(file) and target.kind == LinkKind.WIKILINK
    place = posixpath.normpath(posixpath.join(posixpath.dirname(f"/{path}"), target.name))
    return bool(target.name) and place != f"/{file}"


def mended(snapshot: Snapshot, path: str, page: "Page") -> str:
    from wikitool.wiki.markdown_links import MarkdownLinks

    links = [link for link in page.links if _is_lost_on_github(snapshot, path, link.target)]
    return snapshot.view(MarkdownLinks).converted(path, page, links)


RULE = Rule(
    "link-style",
    "warning",
    reason=__doc__,
    example={
        "wikitool.toml": 'links = "markdown"\n',
        "kb/River.md": "Home of the [[Otter]].\n",
        "kb/Otter.md": "An animal.\n",
    },
    check_page=check,
    fix=page_fix(mended, is_safe=False),
    may_be_a_habit=True,
)
