"""What the zipped XML formats share: marking their parts, and handing them to anydoc."""

import re
from collections.abc import Callable

from wikitool.sources.formats.blocks import Block
from wikitool.sources.formats.office.model import document_blocks
from wikitool.sources.formats.package import Element, Package, xml_bytes

# Below this much XML, anydoc needs a few hundred megabytes at worst.
_SAFE_XML_BYTES = 1_500_000
# OpenDocument can repeat a row or a cell in a few bytes.
_REPEATED = rb'-repeated="\d{3}'


def marked_blocks(
    package: Package, kind: str, parts: str, mark: Callable[[str, Element], None]
) -> list[Block]:
    """Read the package after `mark` has changed each part whose name matches `parts`."""
    changed = {}
    for name in package.matching(parts):
        root = package.xml(name)
        mark(name, root)
        changed[name] = xml_bytes(root)
    may_be_vast = package.size_of(r".*\.(xml|rels)") > _SAFE_XML_BYTES or any(
        re.search(_REPEATED, part) for part in changed.values()
    )
    return document_blocks(package.with_parts(changed), kind, may_be_vast=may_be_vast)


def ooxml_title(package: Package) -> str | None:
    if "docProps/core.xml" not in package.names:
        return None
    title: str | None = package.xml("docProps/core.xml").findtext("{*}title")
    return None if title == "PowerPoint Presentation" else title


def new_element(element: Element, name: str) -> Element:
    """A new element in the namespace of `element`, not yet in the tree."""
    return element.makeelement(element.tag[: element.tag.find("}") + 1] + name)


def new_text(near: Element, text: str) -> Element:
    element = new_element(near, "t")
    element.text = text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return element


def new_run(near: Element, text: str) -> Element:
    run = new_element(near, "r")
    run.append(new_text(near, text))
    return run


def name_of(element: Element) -> str:
    return str(element.tag.rpartition("}")[2])


def unwrap(element: Element) -> None:
    """Put its children in its place. Text between elements is not kept."""
    for child in list(element):
        element.addprevious(child)
    element.getparent().remove(element)


def choose_alternatives(root: Element) -> None:
    """OOXML writes new features twice, the second time for older programs. Keep the fuller one."""
    for alternatives in reversed(root.findall(".//{*}AlternateContent")):
        alternatives[:] = max(alternatives, key=_text_length, default=())
        unwrap(alternatives)


def _text_length(element: Element) -> int:
    return sum(len((each.text or "").strip()) for each in element.iter("{*}t"))
