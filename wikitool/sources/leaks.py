"""Secrets in a file of any format."""

import re
from collections.abc import Container

from wikitool.page.decoding import decode
from wikitool.page.secrets import MASK, Secret, find_secrets, fingerprint, markup_tokens
from wikitool.sources.texts import text_of
from wikitool.wiki.snapshot import Snapshot


def secrets_in_stored_file(snapshot: Snapshot, path: str, data: bytes) -> list[Secret]:
    """The scan that `publish` and `export` share, so that both refuse the same files."""
    is_document = snapshot.is_raw(path) or data.startswith((b"%PDF", b"PK\3\4"))
    is_document = is_document and not path.endswith((".md", ".txt"))
    return secrets_in_file(data, text_of(snapshot, path, data).text if is_document else "")


def secrets_in_file(data: bytes, derived_text: str) -> list[Secret]:
    """Scan both the bytes and the text: compression hides text, and a reader skips scripts."""
    own_text = decode(data)[0] or data.decode("latin-1")
    opens_with_a_tag = re.match(r"\W*<(?!\?)", own_text[:200])
    if derived_text == own_text or not (derived_text or opens_with_a_tag):
        return find_secrets(own_text)
    from wikitool.sources.formats.sniff import sniff

    # A part of a web page may open with any tag.
    kind = sniff(data, "page.html" if derived_text and opens_with_a_tag else "")
    found = find_secrets(own_text, is_markup=kind == "html")
    further = find_secrets(derived_text or own_text)
    if kind in ("email", "mbox"):
        further += find_secrets(_scripts_in_mail(data), is_markup=True)
    seen = {secret.fingerprint for secret in found}
    return found + [secret for secret in further if secret.fingerprint not in seen]


def _scripts_in_mail(data: bytes) -> str:
    """The `<script>` elements of a message, such as an MHTML page, whose encoding hides them."""
    from email import message_from_bytes

    parts = (p for p in message_from_bytes(data).walk() if p.get_content_subtype() == "html")
    markup = b"".join(p for part in parts if isinstance(p := part.get_payload(decode=True), bytes))
    return b"\n".join(re.findall(rb"(?is)<script\b.*?(?:</script|\Z)", markup)).decode("latin-1")


def without_tokens(page: bytes, text: str, allowed: Container[str]) -> bytes:
    """A saved web page, with the tokens that it hides in its markup blanked out.

    Nothing tells a visitor's session token from one that the site hands to everybody, and most
    pages hold some, so a page is not refused for them. A secret in the `text` that the page shows
    stays, for the scan to refuse.
    """
    markup = page.decode("latin-1")  # Tokens are ASCII, and this keeps every other byte.
    tokens = {token for token in markup_tokens(markup) if fingerprint(token) not in allowed}
    if not tokens:
        return page
    import ahocorasick

    # A script may repeat a token under a name that gives nothing away.
    finder = ahocorasick.Automaton()
    for token in tokens:
        finder.add_word(token, token)
    finder.make_automaton()
    shown = {token for _, token in finder.iter(text)}
    found = sorted((end + 1 - len(t), end + 1) for end, t in finder.iter(markup) if t not in shown)
    kept, position = [], 0
    for start, end in found:
        if start >= position:
            kept.append(page[position:start])
        position = max(position, end)
    return MASK.encode().join([*kept, page[position:]])
