"""Several files fit a link equally well, even after preferring the page's own folder."""

from collections.abc import Iterator

from wikitool.lint.links import links_resolved_as
from wikitool.lint.rule import Flaw, Rule
from wikitool.page.outline import Outline
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    for link, resolution in links_resolved_as(snapshot, path, outline, "ambiguous"):
        message = f"{link.target.shown} fits {some(list(resolution.candidates), 3)}"
        yield Flaw(link.line, message, "put the folder in the link", link.target.subject)


RULE = Rule(
    "ambiguous-link",
    "error",
    reason=__doc__,
    example={
        "kb/River.md": "Home of the [[Otter]].\n",
        "kb/animals/Otter.md": "An animal.\n",
        "kb/boats/Otter.md": "A boat.\n",
    },
    check_page=check,
    moves_with_its_line=True,
)
