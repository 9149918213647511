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
    """The secrets that a push would add. One in a changed file's published version is not new."""
    wiki, changes = changeset.candidate, changeset.changes
    scanned: dict[str | None, list[Secret]] = {None: []}

    def held_by(path: str, entry: str | None) -> list[Secret]:
        if entry not in scanned:
            scanned[entry] = secrets_in_stored_file(wiki, path, wiki.tree.read_entry(str(entry)))
        return scanned[entry]

    found = [(path, secret) for path, _, new in changes for secret in held_by(path, new)]
    found += [("commit message", secret) for secret in find_secrets(message)]
    versions = written_by(changeset.git, [commit.id for commit in outgoing], changeset.prefix)
    history = [(commit, path, s) for commit, path, entry in versions for s in held_by(path, entry)]
    history += [(c.id, "commit message", s) for c in outgoing for s in find_secrets(c.message)]
    if not found and not history:
        return []
    ignored = set(wiki.settings.allowed_secrets)
    if not outgoing or outgoing[0].parents:  # On the first push, every secret is new.
        ignored.update(s.fingerprint for path, old, _ in changes for s in held_by(path, old))
    flaws = [secret_flaw(s, path) for path, s in found if s.fingerprint not in ignored]
    ignored.update(secret.fingerprint for _, secret in found)
    for commit, path, secret in history:
        if secret.fingerprint not in ignored:
            ignored.add(secret.fingerprint)
            flaws.append(_flaw_in_history(secret, path, commit, outgoing[0]))
    return flaws


def _flaw_in_history(secret: Secret, path: str, commit: str, first_unpushed: Commit) -> Flaw:
    way_out = "rewrite the history without it"
    if first_unpushed.parents:
        reset = f"git reset --soft {first_unpushed.parents[0][:10]}"
        way_out = f"drop it from the unpushed commits: `{reset}` keeps your files"
        way_out += "; then publish again"
    allowance = f'add "{secret.fingerprint}" to [secrets] allow in {SETTINGS_FILE}'
    flaw, action = secret_flaw(secret, path), f"{way_out}; if it is harmless, {allowance}"
    return flaw._replace(message=f"{flaw.message} in commit {commit[:10]}", action=action)
