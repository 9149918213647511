"""Notice when a server answers "200 OK" with something other than the document asked for."""

import html
import re
from urllib.parse import urlsplit

from wikitool.sources.formats import Extracted
from wikitool.sources.formats.registry import promised_kind
from wikitool.sources.formats.sniff import suffix_of
from wikitool.sources.sameness import share_kept

# In seconds. A page that waits longer before it redirects is meant to be read.
_LONGEST_WAIT = 10
# An interstitial page, such as a login form or a cookie notice, is shorter than this.
_SHORT_TEXT = 1500
_A_LITTLE, _HALF, _NEARLY_ALL = 0.25, 0.5, 0.8  # Shares of the stored version's words.
_PASSWORD_FIELD = rb"""(?i)<input[^<>]{0,300}type\s*=\s*["']?password"""
_SECONDS_AND_URL = r"""(?i)\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)"""
_LOGIN_FORM = "it looks like a form to log in"
_WALL_PATH = r"(?i)\b(?:log-?in|sign[-_]?in|sso|auth|consent|captcha|subscribe|paywall|404|error)\b"
_INTERSTITIALS = {
    "a check for robots": r"just a moment|captcha|are you a (?:human|robot)|unusual traffic"
    r"|you are (?:a )?human|checking your browser|access denied|attention required",
    "a page that needs JavaScript": r"(?:enable|turn on|requires?|needs?) javascript"
    r"|javascript is (?:required|disabled|not available)|\Aloading\W*\Z",
    "an error page": r"(?:page|file|article|404)\W{1,3}(?:was )?not found|no longer available"
    r"|page (?:does not|doesn.t) exist|temporarily unavailable|internal server error|bad gateway"
    r"|service (?:is )?unavailable|too many requests|(?:down for|under) maintenance|403 forbidden",
    "a request to log in or subscribe": r"(?:log|sign) ?in to (?:continue|read|view|your)"
    r"|please (?:log|sign) ?in|subscribe to (?:continue|read)|forgot (?:your )?password",
    "a request for consent": r"before you continue|accept (?:all )?cookies",
    "a page that only redirects": r"\Aredirecting|being redirected|if you are not redirected",
}


def refresh_target(data: bytes, header: str | None) -> str | None:
    """Where a `Refresh` header or tag soon redirects to, in Latin-1 like a `Location` header."""
    head = data[:16_384].decode("latin-1")
    # A browser with scripts skips <noscript>, whose target only asks to have them switched on.
    head = re.sub(r"(?is)<!--.*?(?:-->|\Z)|<(noscript|script)\b.*?(?:</\1|\Z)", "", head)
    is_html = re.match(r"(?:\xef\xbb\xbf)?\s*<", head)
    for tag in re.findall(r"(?i)<meta\s[^<>]*>", head) if is_html else ():
        content = re.search(r"""(?is)content\s*=\s*(?:(["'])(.*?)\1|([^\s>]+))""", tag)
        if content and re.search(r"""(?i)http-equiv\s*=\s*["']?refresh""", tag):
            header = header or html.unescape(content[2] or content[3] or "")
    refresh = re.match(_SECONDS_AND_URL, header or "")
    return refresh[2].strip() if refresh and int(refresh[1]) <= _LONGEST_WAIT else None


def doubt_of_new_version(
    asked_url: str, final_url: str, old: Extracted, new: Extracted, markup: bytes
) -> str:
    """Why a refreshed page may not be the stored document; empty if nothing suggests that.

    It is stricter than `doubt_of_page`: nobody watches a refresh, and the old text is known.
    """
    kept, is_short = share_kept(old, new), len(new.article) < _SHORT_TEXT
    as_a_page = new._replace(kind="html") if is_short and old.kind != new.kind else new
    cause = doubt_of_page(asked_url, final_url, as_a_page, markup)
    cause = cause or (_interstitial(new.article, new) if is_short else "")
    # The document itself may speak of cookies, or have moved to a site's front page.
    if cause and kept < _NEARLY_ALL and not (_interstitial(old.text, old) and kept > _HALF):
        return cause
    # Terms of use can make a login page long. A page with a login box at its side keeps its words.
    if kept < _HALF and re.search(_PASSWORD_FIELD, markup):
        return _LOGIN_FORM
    has_shrunk = is_short and 2 * len(new.article) < len(old.article)
    if kept < _A_LITTLE and (has_shrunk or old.kind != new.kind or old.title != new.title):
        return "the answer has hardly a word of the document"
    return ""


def doubt_of_page(asked_url: str, final_url: str, page: Extracted, markup: bytes) -> str:
    """Why a fetched page may not be what was asked for; empty if nothing suggests that."""
    if page.kind != "html":
        return ""
    asked, final = urlsplit(asked_url).path, urlsplit(final_url).path
    if wanted := promised_kind(suffix_of(asked)):
        return f"the server sent a web page, not a {wanted} file"
    was_turned_away = re.search(_WALL_PATH, final) and not re.search(_WALL_PATH, asked)
    if was_turned_away or (asked.strip("/") and not final.strip("/") and "index." not in asked):
        return f"the server redirected to {final_url.partition('?')[0]}"
    if len(page.article) >= _SHORT_TEXT:
        return ""
    return _LOGIN_FORM if re.search(_PASSWORD_FIELD, markup) else _interstitial(page.article, page)


def _interstitial(text: str, page: Extracted) -> str:
    for name, wording in _INTERSTITIALS.items():
        if any(re.search(wording, each, re.IGNORECASE) for each in (text, page.title or "")):
            return f"it looks like {name}"
    return ""
