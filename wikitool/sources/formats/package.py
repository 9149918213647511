"""Read the zipped XML of an Office or EPUB file without trusting it."""

import copy
import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree

from wikitool.sources.formats.extracted import damaged, encrypted, too_complex, unpacks_too_far

Element = Any  # lxml ships no types.

_ENCRYPTED_FLAG = 0x1
# A parsed element takes some hundred bytes of memory, however short its tag.
_MOST_TAGS = 3_000_000
_LARGEST_PART = 128 * 2**20
_DEEPEST_STYLE = 20


class Link(NamedTuple):
    """From one part of an OOXML file to another."""

    id: str
    kind: str  # Such as "comments" or "drawing".
    part: str


class Package:
    """A zip file whose members together stay within a limit."""

    def __init__(self, data: bytes, max_unpacked: int) -> None:
        self._data = data
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        members = self._archive.infolist()
        self.names = {member.filename for member in members}
        if sum(member.file_size for member in members) > max_unpacked:
            raise unpacks_too_far(max_unpacked)
        if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
            raise encrypted()

    def matching(self, pattern: str) -> list[str]:
        return sorted(name for name in self.names if re.fullmatch(pattern, name))

    def size_of(self, pattern: str) -> int:
        return sum(self._archive.getinfo(name).file_size for name in self.matching(pattern))

    def parts(self, pattern: str) -> Iterator[Element]:
        return map(self.xml, self.matching(pattern))

    def holds(self, name: str, pattern: bytes) -> bool:
        return any(self.search(name, pattern))

    def search(self, name: str, pattern: bytes) -> Iterator[re.Match[bytes]]:
        """The matches of a short `pattern` in a member, which is streamed. A match may repeat."""
        with self._archive.open(name) as stream:
            tail = b""
            while piece := stream.read(1 << 20):
                yield from re.finditer(pattern, tail + piece)
                tail = piece[-4000:]

    def read(self, name: str) -> bytes:
        member = self._archive.getinfo(name)
        if member.file_size > _LARGEST_PART:
            raise too_complex(f"{name} in it has over {_LARGEST_PART:,} bytes")
        self._check_size(member)
        return self._archive.read(member)

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))

    def links(self, name: str) -> list[Link]:
        """The links of an OOXML part that lead to another part of the file."""
        folder, file = posixpath.split(name)
        listing = f"{folder}/_rels/{file}.rels"
        links = []
        for each in self.xml(listing).iterfind("{*}Relationship") if listing in self.names else ():
            part = posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/")
            if part in self.names:
                kind = posixpath.basename(each.get("Type", ""))
                links.append(Link(each.get("Id", ""), kind, part))
        return links

    def changed(self, names: Iterable[str], change: Callable[[str, Element], None]) -> bytes:
        """The whole file, after `change` has edited each of these XML parts."""
        parts = {}
        for name in names:
            change(name, root := self.xml(name))
            parts[name] = etree.tostring(root, encoding="utf-8", xml_declaration=True)
        # The library that reads the result does not check the members' sizes.
        for member in self._archive.infolist():
            self._check_size(member)
        if not parts:
            return self._data
        copied = io.BytesIO()
        with zipfile.ZipFile(copied, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in dict.fromkeys(self._archive.namelist()):
                if name in parts:
                    archive.writestr(name, parts[name])
                    continue
                with self._archive.open(name) as old, archive.open(name, "w") as new:
                    shutil.copyfileobj(old, new)
        return copied.getvalue()

    def _check_size(self, member: zipfile.ZipInfo) -> None:
        """Fail if a member is larger than it claims, without holding it in memory."""
        # zipfile cannot bound the output of other methods, and these formats allow none.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged("it uses a compression method that its format does not allow")
        # Ask for one byte more than the claimed size: if it exists, the checksum fails.
        probe = copy.copy(member)
        probe.file_size += 1
        with self._archive.open(probe) as stream:
            while stream.read(1 << 20):
                pass


def parse_xml(data: bytes) -> Element:
    if data.count(b"<") > _MOST_TAGS:
        raise too_complex(f"a part of it has over {_MOST_TAGS:,} tags")
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(data, parser)
    if b"<!ENTITY" in data:
        raise damaged("it defines XML entities, which no office program does")
    return root


def attribute(element: Element | None, name: str) -> str:
    """An attribute by its local name: the strict and the usual OOXML differ in namespaces."""
    pairs = element.attrib.items() if element is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def name_of(element: Element) -> str:
    return str(element.tag.rpartition("}")[2])


def unwrap(element: Element) -> None:
    """Put an element's children in its place. Text between elements is not kept."""
    for child in list(element):
        element.addprevious(child)
    element.getparent().remove(element)


def lineages(
    styles: dict[str, Element], parent_of: Callable[[Element], str]
) -> dict[str, list[Element]]:
    """For each name, its style followed by those that it is based on."""
    found = {name: [style] for name, style in styles.items()}
    for lineage in found.values():
        while len(lineage) < _DEEPEST_STYLE and (parent := parent_of(lineage[-1])) in styles:
            lineage.append(styles[parent])
    return found
