"""Cut a page into the passages that get a vector each."""

import hashlib
from typing import NamedTuple

from wikitool.page.blocks import Block
from wikitool.search.documents import Text
from wikitool.search.entries import visible

_JOINED_CHARACTERS = 1000


class EmbeddedPassage(NamedTuple):
    text: str
    lines: range

    @property
    def key(self) -> int:
        digest = hashlib.blake2b(self.text.encode(errors="replace"), digest_size=8).digest()
        return int.from_bytes(digest, "little")


def passages_of(text: Text) -> list[EmbeddedPassage]:
    """Runs of paragraphs under one heading, each led by the title and that heading.

    The path is no part of them, so a moved page keeps its vectors.
    """
    runs: list[list[Block]] = []
    for block in [] if text.problem else text.blocks():
        if block.text.startswith(("<!--", "[^")):
            continue
        run = runs[-1] if runs else []
        size = sum(len(each.text) for each in (*run, block))
        if run and run[0].heading == block.heading and size <= _JOINED_CHARACTERS:
            run.append(block)
        else:
            runs.append([block])
    title = text.page.text_of("title")
    passages: list[EmbeddedPassage] = []
    for run in runs:
        description = "" if passages else text.description
        parts = dict.fromkeys([title, description, run[0].heading, *(each.text for each in run)])
        words = " ".join(visible("\n".join(parts)).split())
        passages.append(EmbeddedPassage(words, range(run[0].line, run[-1].line + 1)))
    if not passages and (title or text.description):
        return [EmbeddedPassage(f"{title} {text.description}".strip(), range(0))]
    return passages
