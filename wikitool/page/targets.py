"""What a link asks for, before anyone has looked for it."""

from enum import StrEnum
from typing import NamedTuple

from wikitool.page.names import fold, stem


class LinkKind(StrEnum):
    WIKILINK = "wikilink"  # [[Otter]]
    MARKDOWN = "markdown"  # [text](otter.md), or an HTML attribute
    BARE_NAME = "bare name"  # sources: [otter-notes]
    PATH = "path"  # A card of a canvas, which names its file from the top of the vault.


class Target(NamedTuple):
    """A link's kind and the name in it. The name is empty in a link to the page's own heading."""

    kind: LinkKind
    name: str

    @property
    def shown(self) -> str:
        """How a message spells the link."""
        if self.kind == LinkKind.MARKDOWN:
            return f"({self.name})"
        if self.kind == LinkKind.BARE_NAME:
            return f"`{self.name}`"
        return f"[[{self.name}]]"

    @property
    def subject(self) -> str:
        """The name without its folders, which change when the page moves."""
        return fold(stem(self.name.rstrip("/")))


def wikilink(name: str) -> Target:
    return Target(LinkKind.WIKILINK, name)
