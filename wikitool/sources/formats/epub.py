"""The chapters of an EPUB, in reading order."""

import html
import posixpath
import re
from functools import cache, partial
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from wikitool.sources.formats.blocks import Block, assemble, image
from wikitool.sources.formats.charset import declared_encoding, decode
from wikitool.sources.formats.extracted import Extracted, Original, encrypted
from wikitool.sources.formats.html.css import style_sheets
from wikitool.sources.formats.html.visible import visible_blocks
from wikitool.sources.formats.package import Package


def read_epub(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    root = package.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    book = package.xml(root)
    paths = {
        item.attrib["id"]: _resolve(root, item.attrib["href"])
        for item in book.iterfind("{*}manifest/{*}item")
    }
    # Each chapter is read once, however often the spine repeats it.
    spine = dict.fromkeys(
        paths[ref.attrib["idref"]] for ref in book.iterfind("{*}spine/{*}itemref")
    )
    if not _encrypted_paths(package).isdisjoint(spine):
        raise encrypted()

    @cache
    def sheet_at(path: str) -> str | None:
        return package.read(path).decode(errors="replace") if path in package.names else None

    def linked_sheet(chapter: str, link: str) -> str | None:
        return sheet_at(_resolve(chapter, link))

    blocks: list[Block] = []
    for path in spine:
        if re.search(r"(?i)\.(?:png|jpe?g|gif|webp)$", path):
            blocks.append(Block(image("")))
            continue
        chapter = LexborHTMLParser(_as_html(package.read(path)))
        sheets = style_sheets(chapter, partial(linked_sheet, path))
        blocks += [each.block for each in visible_blocks(chapter, sheets=sheets)]
    return assemble(blocks, "epub")._replace(title=book.findtext("{*}metadata/{*}title"))


def _encrypted_paths(package: Package) -> set[str]:
    """The members that are encrypted. Books without DRM list their obfuscated fonts here too."""
    if "META-INF/encryption.xml" not in package.names:
        return set()
    references = package.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _resolve(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link)))


def _as_html(xhtml: bytes) -> str:
    """Rewrite XHTML for an HTML parser, which knows no CDATA, prefixes or self-closing <sup/>."""
    markup = decode(xhtml, declared=declared_encoding(xhtml) or "utf-8").text
    markup = re.sub(
        r"(?s)<!\[CDATA\[(.*?)(?:\]\]>|\Z)", lambda data: html.escape(data[1], False), markup
    )
    markup = re.sub(r"(</?)(?:m|mml|math|svg|html|xhtml):", r"\1", markup)
    return re.sub(r"<(?!br\b)(\w++)([^<>]*)/>", r"<\1\2></\1>", markup)
