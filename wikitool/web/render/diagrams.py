"""Mermaid diagrams as pictures. Inside an `img`, an SVG runs no script and loads nothing."""

import base64
import hashlib
import math
from html import escape

from wikitool.web.render.sanitiser import element, opening
from wikitool.web.site import Site

_LONGEST = 20_000
_LONGEST_ALT = 2000


def diagram(code: str, site: Site) -> str:
    """A diagram's HTML, from a cached drawing. If it cannot be drawn, its code and a remark."""
    catalog = site.snapshot.catalog
    key = hashlib.sha256(code.encode(errors="replace")).hexdigest()
    svg = catalog.memo("diagram", key) if len(code) <= _LONGEST else ""
    if svg is None:
        from wikitool.web.render.mermaid_process import svg_of

        if (svg := svg_of(code)) is None:
            site.trail.is_repeatable = False
        else:
            catalog.save_memos("diagram", {key: svg})
    if picture := svg and _picture(svg):
        return element("div", "diagram", picture)
    remark = element("small", "undrawn-why", "This diagram could not be drawn. Its code:")
    return element("div", "undrawn", f"{remark}<pre><code>{escape(code)}</code></pre>")


def _picture(svg: str) -> str:
    """An `img` tag that holds the SVG, or nothing if a browser would show a broken picture."""
    from lxml import etree

    try:
        root = etree.fromstring(svg.encode(), etree.XMLParser(resolve_entities=False))
        _, _, width, height = map(float, root.get("viewBox", "").split())
    except (etree.XMLSyntaxError, ValueError):
        return ""
    if not (0 < width < math.inf and 0 < height < math.inf):
        return ""
    etree.strip_elements(root, "{*}style")
    words = " ".join(" ".join(root.itertext()).split())[:_LONGEST_ALT]
    return opening(
        "img",
        src=f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}",
        alt=f"Diagram: {words}",
        width=round(width),
        height=round(height),
    )
