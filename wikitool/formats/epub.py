"""The chapters of an EPUB, in reading order."""

import posixpath
import re
from urllib.parse import unquote

from wikitool.formats.blocks import Block, assemble
from wikitool.formats.charset import declared_encoding, decode
from wikitool.formats.extracted import Extracted, Original, encrypted
from wikitool.formats.html import parse_html, visible_blocks
from wikitool.formats.package import Package


def read_epub(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    root = package.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    book = package.xml(root)
    paths = {
        item.attrib["id"]: posixpath.normpath(
            posixpath.join(posixpath.dirname(root), unquote(item.attrib["href"]))
        )
        for item in book.iterfind("{*}manifest/{*}item")
    }
    # Each chapter is read once, however often the spine repeats it.
    spine = dict.fromkeys(
        paths[ref.attrib["idref"]] for ref in book.iterfind("{*}spine/{*}itemref")
    )
    if not _encrypted_paths(package).isdisjoint(spine):
        raise encrypted()
    blocks = (block for path in spine for block in _chapter(package.read(path)))
    return assemble(blocks, "epub")._replace(title=book.findtext("{*}metadata/{*}title"))


def _encrypted_paths(package: Package) -> set[str]:
    """Books without DRM list their obfuscated fonts here too."""
    if "META-INF/encryption.xml" not in package.names:
        return set()
    references = package.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _chapter(data: bytes) -> list[Block]:
    markup = decode(data, declared=declared_encoding(data) or "utf-8").text
    # To an HTML parser, XHTML's <title/> is never closed and swallows the chapter.
    markup = re.sub(r"<(?:title|script|style|a)\b[^<>]*/>", "", markup)
    return [each.block for each in visible_blocks(parse_html(markup))]
