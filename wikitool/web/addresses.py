"""Each view's address, relative to the site's root. The server and the export share them.

Every link is relative, so that a site works from any folder, and the server's secret stays out of
its pages.
"""

import posixpath
import re
import zlib
from urllib.parse import quote

from wikitool.page.names import anchor_key

HOME = "index.html"
BROWSE = "browse.html"
SEARCH = "search.html"
GRAPH = "graph.html"
GRAPH_DATA = "graph.json"
DESK = "desk"  # The part of Home that asks git.
STANDING = "standing"  # Only its notices on how current this clone is.
UPDATE = "update"
REVIEW = "review"
PROPOSALS = "review/proposals"
FLAG = "flag"
CORRECT = "correct"
CATCH_UP = "review/published"

# SVG is left out, since it can hold a script.
PICTURES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
}
SOUNDS = {
    ".flac": "audio/flac",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".wav": "audio/wav",
}
FILMS = {".mov": "video/quicktime", ".mp4": "video/mp4", ".webm": "video/webm"}
_DOWNLOADS = ".doc .docx .epub .odp .ods .odt .ppt .pptx .rtf .xls .xlsx .zip"
# The kinds of file that a browser never runs. Any other is handed out as plain text.
MEDIA_TYPES = {
    **PICTURES,
    **SOUNDS,
    **FILMS,
    **dict.fromkeys(_DOWNLOADS.split(), "application/octet-stream"),
    ".pdf": "application/pdf",
    ".txt": "text/plain; charset=utf-8",
}
_LONGEST_SLUG = 40


def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def page(path: str) -> str:
    return f"page/{path.removesuffix('.md')}.html"


def evidence(path: str) -> str:
    return f"evidence/{path.removesuffix('.md')}.html"


def history(path: str) -> str:
    return f"history/{path.removesuffix('.md')}.html"


def source(raw: str, part: int = 1) -> str:
    return f"source/{raw}/{part}.html"


def scan(raw: str, page_number: int) -> str:
    """A picture of one page of a PDF."""
    return f"scan/{raw}/{page_number}.png"


def file(path: str) -> str:
    """Stored HTML and SVG get `.txt` added, since a static host picks the type by the suffix."""
    return f"file/{path}" if suffix_of(path) in MEDIA_TYPES else f"file/{path}.txt"


def listing(kind: str, name: str = "", part: int = 1) -> str:
    return f"list/{kind}/{slug(name)}/{part}.html"


def slug(name: str) -> str:
    """A folder name that any disk can hold. Its checksum tells `C` from `C++`."""
    words = re.sub(r"[\W_]+", "-", name.lower())[:_LONGEST_SLUG].strip("-")
    return f"{words}-{zlib.crc32(name.encode(errors='replace')):08x}".lstrip("-")


def proposal(proposal_id: str) -> str:
    return f"review/proposal/{proposal_id}"


def element_id(anchor: str) -> str:
    """The HTML id of the heading or block that an anchor names. No heading's id has a hyphen."""
    return f"block-{anchor[1:].lower()}" if anchor.startswith("^") else anchor_key(anchor)


def top_from(address: str) -> str:
    """The relative path from a view up to the site's root."""
    return "../" * address.count("/") or "./"


def url(top: str, address: str, fragment: str = "") -> str:
    return top + quote(address) + (f"#{quote(fragment, safe='=')}" if fragment else "")
