"""Keep the words of a stated claim when a page that it links to gets another name."""

from wikitool.claims.claim import Claim
from wikitool.claims.contexts import readable
from wikitool.page.model import Page
from wikitool.page.paragraphs import Kind
from wikitool.page.splice import apply_edits
from wikitool.page.targets import LinkKind


def with_the_owners_words(old: Page, new: Page, stated: list[Claim]) -> str:
    """`new` is `old` with other targets in its links. `[[Lutra]]` becomes `[[Lutra|Otter]]`."""
    edits = []
    for was, now in zip(old.links, new.links, strict=True) if stated else ():
        claim = next((each for each in stated if each.start <= was.start < each.end), None)
        is_bare = was.kind == LinkKind.WIKILINK and old.text.startswith("]]", was.anchor_end)
        if claim and is_bare and not was.holder:
            before = readable(f"[[{old.text[was.start : was.anchor_end]}]]")
            if before != readable(f"[[{new.text[now.start : now.anchor_end]}]]"):
                bar = "\\|" if claim.kind is Kind.ROW else "|"
                edits.append((now.anchor_end, now.anchor_end, bar + before))
    return apply_edits(new.text, edits)
