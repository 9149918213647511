"""An exported site leaves the machine, so `export` refuses the secrets that `publish` refuses."""

from collections.abc import Iterable

from wikitool.errors import ChecksFailed
from wikitool.lint.rules import secret
from wikitool.page.secrets import Secret
from wikitool.result import some
from wikitool.sources.leaks import secrets_in_stored_file
from wikitool.web.export.file_answers import answers_about
from wikitool.wiki.snapshot import Snapshot


class SecretCheck:
    """Checks each file once, as it lies on disk."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._checked: set[str] = set()

    def refuse_secrets_in(self, paths: Iterable[str]) -> None:
        unchecked = sorted(set(paths) - self._checked)
        if not unchecked or secret.RULE.severity_in(self._snapshot.settings) != "error":
            return
        answers = answers_about(self._snapshot, unchecked, "holds a secret", _holds_a_secret)
        found = [(path, each) for path in answers if answers[path] for each in self._secrets(path)]
        if found:
            places = some([f"{path}:{each.line}" for path, each in found])
            hint = f"in {found[0][0]}, {secret.secret_flaw(found[0][1]).action}"
            raise ChecksFailed("secret", f"the site would show a secret: {places}", hint)
        self._checked.update(unchecked)

    def _secrets(self, path: str) -> list[Secret]:
        snapshot = self._snapshot
        try:
            data = snapshot.read(path)
        except OSError:  # Then the site cannot show it either.
            return []
        found = secrets_in_stored_file(snapshot, path, data)
        allowed = snapshot.settings.allowed_secrets
        return [each for each in found if each.fingerprint not in allowed]


def _holds_a_secret(snapshot: Snapshot, path: str, data: bytes) -> str:
    """Answer only yes or no, since the answer is cached and must not hold the secret."""
    return "yes" if secrets_in_stored_file(snapshot, path, data) else ""
