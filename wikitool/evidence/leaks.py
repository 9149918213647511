"""Secrets in a file of any format."""

from wikitool.page.decoding import decode
from wikitool.page.secrets import Secret, find_secrets


def secrets_in_file(data: bytes, derived_text: str) -> list[Secret]:
    """Both are read: compression hides text from the bytes, and a reader skips an HTML script."""
    own_text = decode(data)[0] or data.decode("latin-1")
    found = find_secrets(own_text)
    if derived_text != own_text:
        seen = {secret.fingerprint for secret in found}
        found += [secret for secret in find_secrets(derived_text) if secret.fingerprint not in seen]
    return found
