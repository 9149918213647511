"""The text holds what looks like a key, token or password. The finding never shows it.

What git has published is hard to take back. So `ingest` applies this rule to sources, and `publish`
to every outgoing file, commit and message. To allow a false alarm, add its fingerprint to
`[secrets] allow`.
"""

from collections.abc import Iterator

from wikitool.lint.rule import Flaw, Rule
from wikitool.page.outline import Outline
from wikitool.page.secrets import Secret
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

# In two parts, or this file would itself look as if it held a key.
_MADE_UP_TOKEN = "ghp_" + "aB3dE5fG7hJ9kL2mN4pQ6rS8tU1vW0xYzQw9"


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    return map(secret_flaw, outline.secrets)


def secret_flaw(secret: Secret, path: str = "") -> Flaw:
    action = (
        f'remove it; if it is harmless, add "{secret.fingerprint}" to [secrets] allow in '
        "wikitool.toml"
    )
    message = f"holds a secret ({secret.kind})"
    return Flaw(secret.line, message, action, secret.fingerprint, path=path)


def is_allowed(settings: Settings, flaw: Flaw) -> bool:
    return flaw.subject in settings.allowed_secrets


RULE = Rule(
    "secret",
    "error",
    reason=__doc__,
    holds_in_templates=True,
    example={"kb/Deploy.md": f"Log in with {_MADE_UP_TOKEN}.\n"},
    check_page=check,
    is_excused=is_allowed,
    moves_with_its_line=True,
)
