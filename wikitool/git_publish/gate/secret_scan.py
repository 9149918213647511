"""Look for secrets in everything that a push would send, history included."""

from wikitool.git.history import Commit
from wikitool.git.trees import written_by
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.layout import SETTINGS_FILE
from wikitool.lint.rule import Flaw
from wikitool.lint.rules.secret import secret_flaw
from wikitool.page.secrets import Secret, find_secrets
from wikitool.sources.leaks import secrets_in_stored_file


def secrets_in(changeset: Changeset, outgoing: list[Commit], message: str) -> list[Flaw]:
    """The new secrets. One that the published version of a changed file holds too is not new."""
    scanner = _Scanner(changeset)
    found = [
        (c.path, secret) for c in changeset.changes for secret in scanner.in_entry(c.path, c.new)
    ]
    found += [("commit message", secret) for secret in find_secrets(message)]
    versions = written_by(changeset.git, [commit.id for commit in outgoing], changeset.prefix)
    history = [
        (commit, path, secret)
        for commit, path, entry in versions
        for secret in scanner.in_entry(path, entry)
    ]
    history += [(c.id, "commit message", s) for c in outgoing for s in find_secrets(c.message)]
    if not found and not history:
        return []
    passed = set(changeset.candidate.settings.allowed_secrets)
    if not outgoing or outgoing[0].parents:  # Before the first push, nothing is old debt.
        for change in changeset.changes:
            passed.update(
                secret.fingerprint for secret in scanner.in_entry(change.path, change.old)
            )
    flaws = [
        secret_flaw(secret, path) for path, secret in found if secret.fingerprint not in passed
    ]
    passed.update(secret.fingerprint for _, secret in found)
    for commit, path, secret in history:
        if secret.fingerprint not in passed:
            passed.add(secret.fingerprint)
            flaw = secret_flaw(secret, path)
            start = next(iter(outgoing[0].parents), "")[:10]
            way_out = (
                f"drop it from the unpushed commits: `git reset --soft {start}` keeps your files; "
                "then publish again"
                if start
                else "rewrite the history without it"
            )
            allowance = f'add "{secret.fingerprint}" to [secrets] allow in {SETTINGS_FILE}'
            action = f"{way_out}; if it is harmless, {allowance}"
            flaws.append(
                flaw._replace(message=f"{flaw.message} in commit {commit[:10]}", action=action)
            )
    return flaws


class _Scanner:
    def __init__(self, changeset: Changeset) -> None:
        self._wiki = changeset.candidate
        self._scanned: dict[str, list[Secret]] = {}

    def in_entry(self, path: str, entry: str | None) -> list[Secret]:
        if entry is None:
            return []
        if entry not in self._scanned:
            data = self._wiki.tree.read_entry(entry)
            self._scanned[entry] = secrets_in_stored_file(self._wiki, path, data)
        return self._scanned[entry]
