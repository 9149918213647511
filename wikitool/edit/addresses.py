"""Find the page and the section that a name such as `PAGE#Heading` means."""

from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.anchors import Anchors
from wikitool.page.model import Page
from wikitool.page.names import file_name, fold, squash
from wikitool.page.sections import find_sections
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot

# In `C# notes` and `C#`, the sign belongs to a word.
_BEFORE_A_HEADING = regex(r"#(?=[^\s#])")
_MOST_SIGNS = 10


class Address(NamedTuple):
    page: str
    heading: str = ""


def read_address(snapshot: Snapshot, name: str) -> Address:
    """Split off the heading. A page's name may hold a `#`, so the longest such name wins."""
    name = name.strip()
    if "#" not in name or name in snapshot.files:
        return Address(name)
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2]
    signs = [at for at, character in enumerate(name) if character == "#"][:_MOST_SIGNS]
    for end in (len(name), *reversed(signs)):
        if _is_exact_name(snapshot, name[:end]):
            heading = name[end:].lstrip("# ")
            if end < len(name) and not heading:
                hint = "name one after the `#`, or leave the `#` out to mean the whole page"
                raise WikiError("no-such-section", f"{name!r} names no heading", hint)
            return Address(name[:end], heading)
    sign = _BEFORE_A_HEADING.search(name)
    return Address(name[: sign.start()], name[sign.end() :]) if sign else Address(name)


def _is_exact_name(snapshot: Snapshot, name: str) -> bool:
    """A loose match will not do: by it, `Otter#Diet` is the page `Otter Diet`."""
    resolver = snapshot.resolver
    if name in snapshot.files or resolver.pages_named(name):
        return True
    if "#" not in name:
        return False
    titled = snapshot.outlines(snapshot.pages_titled(squash(name)))
    titles = {fold(title) for _, outline in titled for title in outline.face.titles}
    return fold(name) in titles or bool(resolver.pages_named(file_name(name)))


def section_number(path: str, page: Page, heading: str) -> int | None:
    """The one section that has this heading, or that `Parent#Child` or a GitHub slug picks."""
    found = find_sections(page.sections, heading)
    if len(found) > 1:
        slug = Anchors(page).slug_of(page.sections.index(found[0]))
        message = f"{path} has {len(found)} sections named {heading!r}"
        hint = f"write `Parent#{heading}`; or count them: `{slug}-0`, `{slug}-1`"
        raise WikiError("ambiguous-section", message, hint)
    if found:
        return page.sections.index(found[0])
    # An anchor forgives punctuation, but to an edit `C#` is not `C++`.
    anchors = Anchors(page)
    number = anchors.heading_of(heading)
    if number is None:
        first = anchors.heading_of(heading.removesuffix("-0"))
        return first if first is not None and heading == f"{anchors.slug_of(first)}-0" else None
    last = heading.rpartition("#")[2]
    is_named = last and find_sections([page.sections[number]], last)
    return number if is_named or heading == anchors.slug_of(number) else None


def existing_section(path: str, page: Page, heading: str, advice: str = "") -> int:
    if (number := section_number(path, page, heading)) is None:
        titles = some([section.title[:40] for section in page.sections], 12) or "none"
        hint = f"{advice}the page has: {titles}"
        raise WikiError("no-such-section", f"{path} has no section {heading!r}", hint)
    return number
