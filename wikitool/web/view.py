"""`View`, which is a template with its values, and the HTML that it gives."""

import secrets
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wikitool.errors import WikiError
from wikitool.web import addresses, owner_wording
from wikitool.web.site import Site

STATIC = Path(__file__).parent / "static"
TEMPLATES = Path(__file__).parent / "templates"
# Only the site's own files may load, and no script or style inside a page counts as one.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "media-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'"
)
_STATUS_BY_CODE = {"no-such-view": 404, "no-such-page": 404, "read-only": 403}
_STATUS_BY_EXIT_CODE = {1: 409, 2: 400, 3: 409, 5: 502}


class View(NamedTuple):
    address: str
    template: str
    values: dict[str, Any]


def html_of(site: Site, view: View, **more: object) -> bytes:
    top = addresses.top_from(view.address)
    template = environment().get_template(f"{view.template}.html.j2")
    common = {"site": site, "top": top, "url": partial(addresses.url, top), "version": ""}
    return template.render(common | view.values | more).encode(errors="replace")


def status_of(error: WikiError) -> int:
    """Return the HTTP status of the view that shows an error."""
    return _STATUS_BY_CODE.get(error.code) or _STATUS_BY_EXIT_CODE.get(error.exit_code, 500)


@cache
def environment() -> Environment:
    found = Environment(
        loader=FileSystemLoader([TEMPLATES, STATIC]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.globals |= {"addresses": addresses, "policy": POLICY, "form_id": secrets.token_hex}
    found.globals["words"] = owner_wording
    found.filters["counted"] = owner_wording.counted
    return found
