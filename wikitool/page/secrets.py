"""Find credentials in text, and keep them out of what is printed or stored.

Every page and every message passes through here, so a pattern is compiled and run only after a
substring test says that it could match. Each pattern is bounded or possessive, which keeps the
scan linear.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikitool.lazy import regex

MASK = "***"


class Secret(NamedTuple):
    line: int
    kind: str
    fingerprint: str


class _Span(NamedTuple):
    start: int
    end: int
    kind: str


def find_secrets(text: str, is_markup: bool = False) -> list[Secret]:
    """Every credential in `text`, in order. A fingerprint names one without revealing it."""
    secrets = []
    line, counted_to = 1, 0
    for start, end, kind in _markup_spans(text) if is_markup else _spans(text):
        line += text.count("\n", counted_to, start)
        counted_to = start
        secrets.append(Secret(line, kind, fingerprint(text[start:end])))
    return secrets


def markup_tokens(markup: str) -> set[str]:
    """The values in a web page's markup that look like session tokens, but may be harmless."""
    kinds = ("JSON web token", "assigned secret", "session token")
    return {markup[start:end] for start, end, kind in _markup_spans(markup) if kind in kinds}


def redact(text: str) -> str:
    """`text` without URL userinfo, credential-like query values or secrets. JSON stays valid."""
    if "://" in text:
        text = _USERINFO.sub("://", text)
    if "=" in text and ("?" in text or "://" in text):
        text = _PARAMETER.sub(_mask_parameter, text)
    return _mask_secrets(text)


def public_url(url: str) -> str:
    """`url` without its credentials, but otherwise as it was written."""
    url = _USERINFO.sub("://", re.sub(r"^([^/]*://)[^/?#]*@", r"\1", url))
    url, _, fragment = url.partition("#")
    url, _, query = url.partition("?")
    for mark, parameters in (("?", query), ("#", fragment)):
        if kept := "&".join(filter(_is_public_parameter, parameters.split("&"))):
            url += mark + kept
    return _mask_secrets(url)


# A password may hold a slash that nobody escaped; digits after the colon are a port instead.
_USERINFO = regex(
    r"""://(?:[^\s/?#"\\]+@"""
    r"""|[^\s/?#"\\:@\[]{1,256}+:(?![0-9]+\b)[^\s"\\@]{1,256}+@(?=[\w\[]))"""
)
_PARAMETER = regex(r"""([?&#;])([\w.-]{1,64}+)=[^\s&#"'<>\\)\]]++""")
_CREDENTIAL_NAME = regex(
    r"(?:^|[_.-])(?:key|sig|auth|authorization|jwt|pass|pwd|sid)$"
    r"|(?:token|secret|password|passwd|signature|credentials?|sessionid|session_id"
    r"|apikey|accesskey|authkey|accesskeyid)$"
)


def _is_credential_name(name: str) -> bool:
    return _CREDENTIAL_NAME.search(name.lower()) is not None


def _is_public_parameter(parameter: str) -> bool:
    name, equals, _ = parameter.partition("=")
    return not (equals and _is_credential_name(name)) and not _spans(parameter)


def _mask_parameter(match: re.Match[str]) -> str:
    return f"{match[1]}{match[2]}={MASK}" if _is_credential_name(match[2]) else match[0]


def _mask_secrets(text: str) -> str:
    kept, position = [], 0
    for start, end, _ in _spans(text):
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]])


def fingerprint(secret: str) -> str:
    import hashlib

    # A key block keeps its fingerprint when git changes its line ends.
    data = secret.replace("\r\n", "\n").encode("utf-8", "replace")
    return hashlib.sha256(data).hexdigest()[:12]


def _spans(text: str, further: Iterable[_Span] = ()) -> list[_Span]:
    """Where the secrets are, without overlaps; the most specific kind comes first and wins."""
    # One byte per character, so offsets carry over; bytes are far quicker to search and fold.
    as_ascii = text.encode("ascii", "replace")
    found = [
        *_private_keys(text),
        *_tokens(text, as_ascii),
        *_url_passwords(text),
        *_assignments(text, as_ascii.lower()),
        *further,
    ]
    spans: list[_Span] = []
    for span in sorted(found, key=lambda span: span.start):
        if span.kind != "private key" and _EXAMPLE.search(text[span.start : span.end]):
            continue
        if not spans or span.start >= spans[-1].end:
            spans.append(span)
        elif span.end > spans[-1].end:
            spans[-1] = spans[-1]._replace(end=span.end)
    return spans


# A kind, the substrings that pre-select it, and its regex. All match 16 or more characters.
_TOKEN_SHAPES = (
    ("AWS access key", ("AKIA", "ASIA"), r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{30,}+"),
    ("GitHub token", ("github_pat_",), r"github_pat_\w{40,}+"),
    ("GitLab token", ("glpat-", "gldt-", "glrt-", "glptt-"), r"gl(?:pat|dt|rt|ptt)-[\w-]{20,}+"),
    ("Slack token", ("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{10,}+"),
    ("Slack webhook", ("hooks.slack.com/",), r"(?<=/services/)T[A-Z0-9]++/B[A-Z0-9]++/\w{20,}+"),
    ("Anthropic key", ("sk-ant-",), r"sk-ant-[\w-]{20,}+"),
    ("OpenAI key", ("sk-",), r"sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}+|[A-Za-z0-9]{20,}+)"),
    ("Google key", ("AIza",), r"AIza[\w-]{35,}+"),
    ("Google OAuth secret", ("GOCSPX-", "ya29."), r"(?:GOCSPX-|ya29\.)[\w-]{24,}+"),
    ("Stripe key", ("k_live_", "k_test_"), r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+"),
    ("Stripe webhook secret", ("whsec_",), r"whsec_[A-Za-z0-9]{24,}+"),
    ("npm token", ("npm_",), r"npm_[A-Za-z0-9]{36,}+"),
    ("PyPI token", ("pypi-Ag",), r"pypi-Ag[\w-]{40,}+"),
    ("Hugging Face token", ("hf_",), r"hf_[A-Za-z0-9]{30,}+"),
    ("SendGrid key", ("SG.",), r"SG\.[\w-]{22}\.[\w-]{43,}+"),
    ("age key", ("AGE-SECRET-KEY-1",), r"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
    ("JSON web token", (".eyJ",), r"(?<![_-])eyJ[\w-]{8,}+\.eyJ[\w-]{4,}+\.[\w-]{8,}+"),
)
# Example keys in manuals contain these, and real keys practically never do.
_EXAMPLE = regex(r"EXAMPLE|[xX]{12}|(?i:your[_-]?(?:\w+[_-])?(?:api|key|token|secret))")
# A token starts a word, or follows an escape as in JSON (\n) or a URL (%3D).
_TOKEN_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_BY_NEEDLE = {
    needle: (kind, regex(_TOKEN_START + shape, re.ASCII))
    for kind, needles, shape in _TOKEN_SHAPES
    for needle in needles
}
_TOKEN_BYTES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-./"
_OUTLINE = bytes(ord("x" if byte in _TOKEN_BYTES else " ") for byte in range(256))
_LONG_WORD = b"x" * 16


def _tokens(text: str, as_ascii: bytes) -> Iterator[_Span]:
    outline, long_words, end = as_ascii.translate(_OUTLINE) + b" ", [], 0
    while (start := outline.find(_LONG_WORD, end)) >= 0:
        end = outline.find(b" ", start)
        long_words.append((start, end))
    suspects = " ".join([text[start:end] for start, end in long_words])
    for needle in filter(suspects.__contains__, _BY_NEEDLE):
        kind, pattern = _BY_NEEDLE[needle]
        for start, end in long_words:
            if text.find(needle, start, end) >= 0:
                yield from (_Span(*m.span(), kind) for m in pattern.finditer(text, start, end))


# The header alone is no secret: key material must follow it.
_PRIVATE_KEY = regex(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?=(?:\r?\n|\\[nr])(?:[\s>]|\\[nr]){0,80}+[A-Za-z0-9+/]| ?[A-Za-z0-9+/]{32})"
    r"(?:[A-Za-z0-9+/=\s:,.>()]|\\[nr/]|-(?!----)){1,16000}+(?:-----END [A-Z0-9 ]{1,50}-----)?"
)


def _private_keys(text: str) -> Iterator[_Span]:
    if "PRIVATE KEY" in text:
        yield from (_Span(*m.span(), "private key") for m in _PRIVATE_KEY.finditer(text))


_URL_PASSWORD = regex(r"""://([^\s/?#"\\:@\[]{0,256}+):([^\s/?#"\\]{1,256})@(?=[\w\[])""")
_PLACEHOLDER = regex(
    r"(?i)^(?:[$<{\[(]|%\w+%$|%\(|%s$|[x*.…]+$)"
    r"|^(?:(?:my|your|the|db|api|access)[_-]?)?(?:pass(?:word|wd)?|pwd?|secret|token|key)$"
    r"|^change[_-]?(?:me|it)$"
)


def _url_passwords(text: str) -> Iterator[_Span]:
    if "@" in text and "://" in text:
        for match in _URL_PASSWORD.finditer(text):
            if match[1] != match[2] and not _PLACEHOLDER.search(match[2]):
                yield _Span(*match.span(2), "password in a URL")


_ASSIGNED_VALUE = (
    rb"""(?:\\?["'`]|\*\*)?[ \t]{0,40}+(?:=>|:=|[:=])(?:\*\*)?[ \t]{0,40}+(?:\\?["'`])?"""
    rb"""([^\s"'`\\,;<>()\[\]{}?&|]{12,512}+)"""
)
# Each starts with its needle, which lets the regex engine skip ahead to it.
_SECRET_NAMES = {
    b"key": regex(rb"key(?:(?<=apikey)|(?<=api key)|(?<=[ts]key)|(?<=[_-]key))" + _ASSIGNED_VALUE),
    b"secret": regex(rb"secret" + _ASSIGNED_VALUE),
    b"token": regex(rb"token" + _ASSIGNED_VALUE),
    b"passw": regex(rb"passw(?:or)?d" + _ASSIGNED_VALUE),
    b"bearer ": regex(rb"bearer ([\w.~+/=-]{20,512}+)"),
}
_SECRET_KEY_NAME = regex(
    rb"(?:api|access|secret|private|account|client|encryption|signing|master).?$"
)


def _assignments(text: str, lowered: bytes) -> Iterator[_Span]:
    for needle, pattern in _SECRET_NAMES.items():
        if (first := lowered.find(needle)) < 0:
            continue
        for match in pattern.finditer(lowered, first):
            before = lowered[max(0, match.start() - 12) : match.start()]
            value = text[match.start(1) : match.end(1)].rstrip(".")
            if needle == b"key" and not _SECRET_KEY_NAME.search(before):
                continue
            if needle == b"token" and _is_gate_token(before, value):
                continue
            if _looks_random(value):
                yield _Span(match.start(1), match.start(1) + len(value), "assigned secret")


# Scripts write a quote mark as it is, or escaped for JSON, HTML or a URL.
_QUOTE = r"""(?:\\{0,7}["'`]|&quot;|&#34;|&#39;|&#x2[27];|%22|\\u0022|\\x22)"""
# As in `sessionId: "…"`, `setItem("jwt", "…")`, `name="csrf-token" content="…"` and `?sid=…`.
_SESSION_VALUE = regex(
    r"(?i)(?:token|secret|session|sess|sid|auth|authorization|jwt|[cx]srf|cookie)"
    r"(?:[_-]?(?:id|key))?"
    rf"(?:{_QUOTE}?\s{{0,40}}+(?:[:=,]|%3A|\]\s?=|[^<>]{{0,80}}?\b(?:content|value)=)"
    rf"\s{{0,40}}+{_QUOTE}|=)(?:bearer |basic )?"
    r"((?:[a-z0-9_.~+/=:|-]|%(?!22)|\\/){16,}+)"
)


def _markup_spans(markup: str) -> list[_Span]:
    """Like `_spans`, with session tokens added. Google keys in markup are public, and left out."""
    values = (match for match in _SESSION_VALUE.finditer(markup) if _looks_random(match[1]))
    spans = _spans(markup, (_Span(*match.span(1), "session token") for match in values))
    return [span for span in spans if span.kind != "Google key"]


def _is_gate_token(before: bytes, value: str) -> bool:
    """The gate's own `token: HEX` is meant to be shown, and to be copied into hand-off notes."""
    return not re.search(rb"[\w-]$", before) and bool(re.fullmatch(r"[0-9a-f]{24,32}", value))


def _looks_random(value: str) -> bool:
    """Tell `q8Zr2LmX0vTb` from a name, a path or a placeholder such as `YOUR_API_KEY_2`."""
    if len(value) < 12 or "://" in value or value.startswith(("$", "./", "~/")):
        return False
    if value.isalpha() and len(value) < 24:
        return False
    # Words and numbers are long runs of one class of character; random text keeps switching.
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", value)
    if len(runs) < 4 or sum(map(len, runs)) / len(runs) > 3.4:
        return False
    pieces = re.split(r"[-_./:]", value)
    if all(re.fullmatch(r"[A-Z]?[a-z]*[0-9]*|[A-Z]*[0-9]*|[0-9]+[a-zA-Z]", p) for p in pieces):
        return False
    shares = [count / len(value) for count in Counter(value).values()]
    return -sum(share * math.log2(share) for share in shares) >= 3.0
