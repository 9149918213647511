"""A page's links and pictures, as HTML."""

import base64
import re
from html import escape
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.links import scan_text
from wikitool.page.model import Page
from wikitool.page.names import anchor_key
from wikitool.page.targets import Target
from wikitool.web import addresses
from wikitool.web.render.diagrams import diagram
from wikitool.web.render.marks import Marks, claim_marks, has_evidence, judged_claims
from wikitool.web.render.sanitiser import element, opening
from wikitool.web.site import Site
from wikitool.wiki.blobs import TooLarge

_WEB = regex(r"(?:https?://|mailto:|tel:)\S", re.IGNORECASE)
_INLINE_PICTURE = regex(r"data:image/(?:png|jpeg|gif|webp);base64,")
_PAGE_NUMBER = regex(r"page[= ]?(\d{1,6})", re.IGNORECASE)
_SIZE = regex(r"(?:^|\|)\s*(\d{1,4})(?:x\d{1,4})?\s*$")
_LARGEST_EMBED = 2**18
_LARGEST_SVG = 2 * 2**20
_WHY_DEAD = {
    "missing": "No page has this name yet",
    "ambiguous": "Several pages have this name",
}


class Embedded(NamedTuple):
    """A page that is shown inside another, with its own links and marks."""

    page: Page
    links: "Links"
    marks: Marks
    revision: str
    evidence: str | None  # The URL of its Evidence view.


class Links:
    """Writes links for a review: they lead nowhere and embed nothing. `SiteLinks` resolves them."""

    def file_of(self, target: Target) -> str:
        return ""

    def wikilink_tags(self, target: Target, anchor: str = "") -> tuple[str, str]:
        """The start and end tags of a link within the wiki."""
        return self.markdown_link_tags(target.name)

    def markdown_link_tags(self, destination: str, title: str = "") -> tuple[str, str]:
        """The start and end tags of a Markdown link, which may lead anywhere."""
        return opening("span", "inert-link", title=destination), "</span>"

    def picture(self, destination: str, label: str) -> str:
        """A Markdown image."""
        start, end = self.markdown_link_tags(destination)
        return start + element("span", "absent-picture", escape(label or destination)) + end

    def media(self, path: str, label: str) -> str | None:
        """A picture, sound or film. As in Obsidian, a label may end in a width."""
        return None

    def embedded(self, path: str) -> Embedded | None:
        return None

    def diagram(self, code: str) -> str | None:
        """A review shows a diagram's code, since a picture of it can leave words out."""
        return None

    def safe_value(self, attribute: str, value: str) -> str | None:
        """The value to give an `href`, `src` or `id` in a page's own HTML, or None to drop it."""
        return None


class SiteLinks(Links):
    """Resolves the links of the file at `path`. `top` leads from the view to the site's root."""

    def __init__(self, site: Site, path: str, top: str) -> None:
        self.site = site
        self.path = path
        self.top = top

    def file_of(self, target: Target) -> str:
        return self.site.resolve(target, self.path).path

    def wikilink_tags(self, target: Target, anchor: str = "") -> tuple[str, str]:
        resolution = self.site.resolve(target, self.path)
        if url := self.url_of(resolution.path, anchor):
            return opening("a", self._classes(resolution.path), href=url), "</a>"
        if why := _WHY_DEAD.get(resolution.answer):
            return opening("span", "dead-link", title=why), "</span>"
        classes = f"unshown-link {self._classes(resolution.path)}".strip()
        return opening("span", classes, title="This file is not part of the site"), "</span>"

    def markdown_link_tags(self, destination: str, title: str = "") -> tuple[str, str]:
        if url := _web_url(destination):
            return opening("a", "to-web", href=url, title=title or None), "</a>"
        found = _target_and_anchor(destination)
        return self.wikilink_tags(*found) if found else ("<span>", "</span>")

    def url_of(self, path: str, anchor: str = "") -> str | None:
        snapshot = self.site.snapshot
        number = _PAGE_NUMBER.fullmatch(anchor)
        if number and addresses.suffix_of(path) == ".pdf" and self.site.shows_file(path):
            return addresses.url(self.top, self.site.file_address(path), f"page={number[1]}")
        if place := anchor and self._place_in_source(path, anchor):
            return addresses.url(self.top, *place)
        address = self.site.address_of(path) if path else None
        if address is None:
            return None
        fragment = ""
        if anchor and snapshot.is_page(path):
            known = set(map(addresses.element_id, snapshot.outline(path).face.anchors))
            # `A#B` is a heading under a heading, unless it is one heading such as `C# basics`.
            tried = map(addresses.element_id, (anchor, anchor.rpartition("#")[2]))
            fragment = next((each for each in tried if each in known), "")
        return addresses.url(self.top, address, fragment)

    def picture(self, destination: str, label: str) -> str:
        """A remote image becomes a link, since loading it would tell its host who is reading."""
        if _INLINE_PICTURE.match(destination):
            return opening("img", src=destination, alt=label)
        found = _target_and_anchor(destination)
        if found and (shown := self.media(self.file_of(found[0]), label)):
            return shown
        return super().picture(destination, label)

    def embedded(self, path: str) -> Embedded | None:
        site = self.site
        site.trail.read.update(filter(site.snapshot.is_page, [path]))  # Even if it is too large.
        if not site.snapshot.is_page(path) or site.snapshot.outline(path).size > _LARGEST_EMBED:
            return None
        revision, page = site.read_page(path)
        claims = judged_claims(site, path, page)
        url = addresses.url(self.top, addresses.evidence(path))
        evidence = url if has_evidence(site, claims) else None
        links = SiteLinks(site, path, self.top)
        return Embedded(page, links, claim_marks(claims), revision[:12], evidence)

    def diagram(self, code: str) -> str:
        return diagram(code, self.site)

    def media(self, path: str, label: str) -> str | None:
        suffix = addresses.suffix_of(path)
        if source := self._picture_source(path):
            size = _SIZE.search(label)
            alt = _SIZE.sub("", label)
            return opening("img", src=source, alt=alt, width=size and size[1], loading="lazy")
        if suffix in (*addresses.SOUNDS, *addresses.FILMS) and self.site.shows_file(path):
            tag = "audio" if suffix in addresses.SOUNDS else "video"
            source = addresses.url(self.top, self.site.file_address(path))
            return element(tag, "", "", src=source, controls="", preload="none")
        return None

    def safe_value(self, attribute: str, value: str) -> str | None:
        if attribute == "id":
            return addresses.element_id(value)
        if attribute == "href" and (url := _web_url(value)):
            return url
        if not (found := _target_and_anchor(value)):
            return None
        path = self.file_of(found[0])
        return self.url_of(path, found[1]) if attribute == "href" else self._picture_source(path)

    def _place_in_source(self, path: str, anchor: str) -> tuple[str, str] | None:
        """Where an anchor points in a source's text. A heading of the source's page goes first."""
        snapshot, raw = self.site.snapshot, path
        if path in snapshot.sources and snapshot.is_page(path):
            raw = snapshot.sources[path].raw
            if anchor_key(anchor) in snapshot.outline(path).face.anchors:
                return None
        if not self.site.shows_source(raw):
            return None
        source = self.site.source_text(raw)
        span = source.span_named(anchor)
        return span and source.place_of(span.start)

    def _classes(self, path: str) -> str:
        """A link to a page gets a preview, and one to a source opens its claim's evidence."""
        snapshot = self.site.snapshot
        is_source = snapshot.is_raw(path) or path in snapshot.sources
        names = {"to-page": snapshot.is_page(path), "to-source": is_source}
        return " ".join(name for name, applies in names.items() if applies)

    def _picture_source(self, path: str) -> str | None:
        suffix = addresses.suffix_of(path)
        if suffix not in (*addresses.PICTURES, ".svg") or not self.site.shows_file(path):
            return None
        if suffix != ".svg":
            return addresses.url(self.top, self.site.file_address(path))
        # An SVG is inlined: in an `img` it runs no script, and there is no URL to open it alone.
        self.site.trail.read.add(path)
        try:
            data = self.site.snapshot.read_within(path, _LARGEST_SVG)
        except (TooLarge, OSError):
            return None
        self.site.file_address(path)  # An export checks every linked file for secrets.
        return f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}"


def _web_url(destination: str) -> str | None:
    if destination.startswith(("www.", "//")):
        return f"https://{destination.removeprefix('//')}"
    return destination if _WEB.match(destination) else None


def _target_and_anchor(destination: str) -> tuple[Target, str] | None:
    """Parse a destination with the link scanner, so that it means here what it does to lint."""
    links = scan_text(f"[](<{destination}>)")
    return (links[0].target, links[0].anchor) if links else None
