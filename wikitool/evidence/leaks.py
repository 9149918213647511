"""Secrets in a file of any format."""

from wikitool.evidence.texts import text_of
from wikitool.page.decoding import decode
from wikitool.page.secrets import BROWSER_KINDS, Secret, find_secrets
from wikitool.wiki.snapshot import Snapshot


def secrets_in_stored_file(snapshot: Snapshot, path: str, data: bytes) -> list[Secret]:
    """`publish` and `export` both ask this, so that neither lets out what the other refuses."""
    is_document = snapshot.is_raw(path) or data.startswith((b"%PDF", b"PK\3\4"))
    is_document = is_document and not path.endswith((".md", ".txt"))
    return secrets_in_file(data, text_of(snapshot, path, data).text if is_document else "")


def secrets_in_file(data: bytes, derived_text: str) -> list[Secret]:
    """Both are read: compression hides text from the bytes, and a reader skips an HTML script."""
    own_text = decode(data)[0] or data.decode("latin-1")
    found = find_secrets(own_text)
    if derived_text == own_text:
        return found
    if found and derived_text and _is_web_page(data):
        found = [secret for secret in found if secret.kind not in BROWSER_KINDS]
    seen = {secret.fingerprint for secret in found}
    return found + [each for each in find_secrets(derived_text) if each.fingerprint not in seen]


def _is_web_page(data: bytes) -> bool:
    from wikitool.formats.sniff import sniff

    return sniff(data, "") == "html"
