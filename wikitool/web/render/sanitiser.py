"""The last step of rendering, after which nothing in a page can run, load or imitate the app.

A page may hold HTML of its own, mixed in with what the renderer writes. If it could set a class, it
could draw the mark of a verified claim. So the renderer signs its attributes with a random word,
and the sanitiser keeps a class, an id or an address only if it is signed.
"""

import re
import secrets
from collections import Counter
from collections.abc import Callable
from html import escape, unescape

import nh3
from markupsafe import Markup

from wikitool.lazy import regex

DEEPEST_NESTING = 100

_SIGNATURE = secrets.token_hex(8)
_SIGNED = {"class", "id", "href", "src", "aria-label", "lang"}
_SIGNED |= {"data-claim", "data-evidence", "data-note", "data-revision"}
_PLAIN = {"title", "alt", "width", "height", "align", "colspan", "rowspan", "start", "open"}
_PAGE_TAGS = set(
    """a abbr b blockquote br caption center cite code dd del details dfn div dl dt em figcaption
    figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s samp small span strong
    sub summary sup table tbody td tfoot th thead tr u ul var wbr""".split()  # noqa: SIM905
)
_BLOCKS = set(
    """blockquote caption center dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p
    pre summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_NEED_NO_END = {"br", "dd", "dt", "hr", "img", "li", "p", "td", "th", "tr", "wbr"}
_MATHML_TAGS = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom
    mprescripts mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder
    munderover"""
_MATHML_ATTRIBUTES = """accent accentunder columnspan depth display displaystyle fence form
    largeop linethickness lspace mathvariant maxsize minsize movablelimits notation rspace
    scriptlevel stretchy symmetric voffset"""
_TAG_START = regex(r"<(?=/?([A-Za-z][^\s/>]{0,20}))")
_ADDRESS_OR_ID = regex(
    r"""(?<=\s)(href|src|id|name)=(?:"([^"<>]*)"|'([^'<>]*)'|([^\s"'<>]+))(?=[^<>]{0,2000}>)"""
)


def opening(tag: str, classes: str = "", **attributes: str | int | None) -> str:
    """A start tag whose attributes survive `sanitised`. `data_x` stands for `data-x`."""
    named = {"class": classes or None} | {k.replace("_", "-"): v for k, v in attributes.items()}
    written = (signed(name, str(value)) for name, value in named.items() if value is not None)
    return "<" + " ".join([tag, *written]) + ">"


def element(tag: str, classes: str, html: str, **attributes: str | int | None) -> str:
    return f"{opening(tag, classes, **attributes)}{html}</{tag}>"


def own_html(html: str, safe_value: Callable[[str, str], str | None]) -> str:
    """Prepare a page's raw HTML. `safe_value` rewrites each address or id, or drops it.

    An unknown tag is shown as it is written, since it is more often `List<T>` than markup.
    """

    def rewritten(match: re.Match[str]) -> str:
        name = "id" if match[1] == "name" else match[1]
        value = safe_value(name, unescape(match[match.lastindex or 0]))
        return signed(name, value) if value else ""

    html = _TAG_START.sub(lambda tag: "<" if tag[1].lower() in _PAGE_TAGS else "&lt;", html)
    return _ADDRESS_OR_ID.sub(rewritten, html)


class Nesting:
    """Counts a page's own open tags, since the sanitiser slows with the square of their number."""

    def __init__(self) -> None:
        self._open: Counter[str] = Counter()

    def allows(self, html: str) -> bool:
        for tag in _TAG_START.finditer(html):
            name = tag[1].lower()
            if name in _PAGE_TAGS and name not in _NEED_NO_END:
                step = -1 if html.startswith("/", tag.end()) else 1
                self._open[name] = max(0, self._open[name] + step)
                if self._open[name] > DEEPEST_NESTING:
                    return False
        return True


def sanitised(html: str) -> Markup:
    return Markup(_CLEANER.clean(html.encode(errors="replace").decode()))


def sanitised_line(html: str) -> Markup:
    """Like `sanitised`, but drop block tags too: they would close the surrounding element."""
    return Markup(_LINE_CLEANER.clean(html.encode(errors="replace").decode()))


def signed(name: str, value: str) -> str:
    """An attribute that survives `sanitised`."""
    # The signature goes last, so that the sanitiser still sees an address's scheme.
    return f'{name}="{escape(value)}{_SIGNATURE if name in _SIGNED else ""}"'


def _if_signed(tag: str, name: str, value: str) -> str | None:
    if name not in _SIGNED:
        return value
    return value.removesuffix(_SIGNATURE) if value.endswith(_SIGNATURE) else None


def _cleaner(tags: set[str]) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags={*tags, *_MATHML_TAGS.split(), "audio", "button", "video"},
        attributes={
            "*": {*_SIGNED, *_PLAIN, *_MATHML_ATTRIBUTES.split()},
            "audio": {"controls", "preload"},
            "button": {"tabindex", "type"},
            "img": {"loading"},
            "video": {"controls", "preload"},
        },
        attribute_filter=_if_signed,
        url_schemes={"data", "http", "https", "mailto", "tel"},
        link_rel=None,
    )


_CLEANER = _cleaner(_PAGE_TAGS)
_LINE_CLEANER = _cleaner(_PAGE_TAGS - _BLOCKS)
