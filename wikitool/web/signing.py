"""Tell a person how to sign a decision. The server reads public keys only, and never signs."""

import base64
import binascii
import hashlib
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wikitool.git.position import locate
from wikitool.git_publish.push.decision import newest_state
from wikitool.lazy import regex
from wikitool.wiki.handle import WikiHandle

_PUBLIC_KEY = regex(r"\b(?:sk-)?(?:ssh|ecdsa)-\S+[ \t]+([A-Za-z0-9+/]+={0,2})")
_NO_KEY_HERE = "PATH_OF_YOUR_PRIVATE_KEY"


class Approver(NamedTuple):
    name: str
    fingerprint: str  # As `ssh-keygen -l` prints it.
    key: Path | None  # Its private key, if that is in the user's .ssh folder.


class Signing(NamedTuple):
    command: str
    approvers: list[Approver]

    @property
    def own(self) -> Approver | None:
        return next((each for each in self.approvers if each.key), None)


def signing_of(wiki: WikiHandle, command: str) -> Signing:
    """Fill the path of the user's listed key into a command that has `--key KEY`."""
    authority = newest_state(wiki, locate(wiki.git)).authority
    listed = (authority.read(authority.settings.approvers) or b"").decode("utf-8-sig", "replace")
    own = dict(_own_keys())
    approvers = [
        Approver(line.split()[0], fingerprint, own.get(fingerprint))
        for line in listed.splitlines()
        if not line.lstrip().startswith("#") and (fingerprint := _fingerprint(line))
    ]
    key = next((shlex.quote(str(each.key)) for each in approvers if each.key), _NO_KEY_HERE)
    return Signing(command.replace(" --key KEY", f" --key {key}", 1), approvers)


def _own_keys() -> Iterator[tuple[str, Path]]:
    for public in sorted((Path.home() / ".ssh").glob("*.pub")):
        with suppress(OSError):
            # Given the public key, ssh-keygen signs with the private key that ssh-agent holds.
            private = public.with_suffix("")
            text = public.read_text(encoding="utf-8", errors="replace")
            yield _fingerprint(text), private if private.exists() else public


def _fingerprint(line: str) -> str:
    if match := _PUBLIC_KEY.search(line):
        with suppress(binascii.Error):
            digest = hashlib.sha256(base64.b64decode(match[1])).digest()
            return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")
    return ""
