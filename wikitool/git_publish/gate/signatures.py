"""Sign and check approvals with `ssh-keygen -Y`."""

import os
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import ApprovalNeeded, WikiError
from wikitool.lazy import regex
from wikitool.wiki.tree import Tree

NAMESPACE = "wikitool-v1"

_TRAILER = regex(r"v1 ([0-9a-f]{32}) ([A-Za-z0-9+/=]+)")


class Signature(NamedTuple):
    nonce: str
    blob: str  # The signature's base64, on one line.

    @classmethod
    def parse(cls, trailer: str) -> "Signature | None":
        match = _TRAILER.fullmatch(trailer)
        return cls(match[1], match[2]) if match else None

    @property
    def trailer(self) -> str:
        return f"v1 {self.nonce} {self.blob}"


def sign(digest: str, key: Path) -> Signature:
    nonce = os.urandom(16).hex()
    # The payload goes on stdin: given a file, ssh-keygen may keep an old signature and exit 0.
    done = _keygen(["sign", "-f", str(key), "-n", NAMESPACE], _payload(digest, nonce))
    if done.returncode:
        message = f"ssh-keygen could not sign: {done.stderr.decode(errors='replace').strip()}"
        raise WikiError("cannot-sign", message, "give --key the path of your private ssh key")
    lines = done.stdout.decode().split("\n")
    return Signature(nonce, "".join(line.strip() for line in lines if "-----" not in line))


def sign_as_approver(digest: str, key: Path, authority: Tree) -> tuple[Signature, str]:
    """A new signature, and its signer's name. A key that is not on the list is refused."""
    signature = sign(digest, key)
    if signer := signer_of(signature, digest, authority):
        return signature, signer
    message = f"that key is not in the published {authority.settings.approvers}"
    raise ApprovalNeeded("unlisted-key", message, "sign with a listed key")


def signer_of(signature: Signature, digest: str, authority: Tree) -> str | None:
    """Who signed this digest, if it was one of the approvers that `authority` lists."""
    allowed_signers = authority.read(authority.settings.approvers) or b""
    with tempfile.TemporaryDirectory(prefix="wikitool-") as folder:
        signers, armoured = Path(folder, "signers"), Path(folder, "signature")
        signers.write_bytes(allowed_signers.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n"))
        body = "\n".join(textwrap.wrap(signature.blob, 70))
        armour = f"-----BEGIN SSH SIGNATURE-----\n{body}\n-----END SSH SIGNATURE-----\n"
        armoured.write_bytes(armour.encode())
        files = ["-f", str(signers), "-s", str(armoured)]
        # `find-principals` only looks the key up; `verify` is what checks the signature.
        for principal in _keygen(["find-principals", *files], b"").stdout.decode().splitlines():
            arguments = ["verify", *files, "-I", principal, "-n", NAMESPACE]
            if _keygen(arguments, _payload(digest, signature.nonce)).returncode == 0:
                return principal
    return None


def _payload(digest: str, nonce: str) -> bytes:
    return f"{digest}\n{nonce}\n".encode()


def _keygen(arguments: list[str], payload: bytes) -> "subprocess.CompletedProcess[bytes]":
    variables = dict(os.environ)
    # Since its input is a pipe, ssh-keygen would ask for a passphrase in a window wherever there is
    # a display, and fail if no program for that is installed.
    if sys.stdin and sys.stdin.isatty() and "SSH_ASKPASS" not in variables:
        variables.setdefault("SSH_ASKPASS_REQUIRE", "never")
    try:
        command = ["ssh-keygen", "-Y", *arguments]
        return subprocess.run(command, input=payload, capture_output=True, env=variables)
    except FileNotFoundError:
        hint = "install OpenSSH 8.2 or later (on Debian, openssh-client)"
        raise WikiError("no-ssh-keygen", "signed approvals need ssh-keygen", hint) from None
