"""The chapters of an EPUB, in reading order."""

import posixpath
import re
from urllib.parse import unquote

from wikitool.formats.decoding import declared_encoding, decode
from wikitool.formats.extracted import Extracted, encrypted, paragraphs
from wikitool.formats.package import Package


def read_epub(package: Package) -> Extracted:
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
    text = paragraphs(_chapter(package.read(path)) for path in spine)
    return Extracted(text, "epub", book.findtext("{*}metadata/{*}title"))


def _encrypted_paths(package: Package) -> set[str]:
    """Books without DRM list their obfuscated fonts here too."""
    if "META-INF/encryption.xml" not in package.names:
        return set()
    references = package.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _chapter(data: bytes) -> str:
    from wikitool.formats.html import read_html

    markup, _ = decode(data, declared=declared_encoding(data))
    # To an HTML parser, XHTML's <title/> is never closed and swallows the chapter.
    markup = re.sub(r"<(?:title|script|style|a)\b[^<>]*/>", "", markup)
    return read_html(markup, keep_chrome=True).text
