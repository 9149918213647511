"""Look for secrets in everything that a push would send, history included."""

from collections.abc import Iterator

from wikitool.evidence.leaks import secrets_in_file
from wikitool.evidence.texts import text_of
from wikitool.git_publish.changes import Change
from wikitool.git_publish.proposal import Proposal
from wikitool.lint.registry import Hit
from wikitool.lint.rules.integrity import secret_hit
from wikitool.page.secrets import Secret, find_secrets
from wikitool.wiki.git import literal
from wikitool.wiki.history import Commit

_IN_HISTORY = (
    "drop it from the unpushed commits: `git reset --soft {base}` keeps your files; "
    "then publish again"
)


def secrets_in(proposal: Proposal, outgoing: list[Commit], message: str) -> list[Hit]:
    """A secret that the published version of a changed file holds too is old debt, and passes."""
    scanner = _Scanner(proposal)
    found = [
        (c.path, secret) for c in proposal.changes for secret in scanner.in_entry(c.path, c.new)
    ]
    found += [("commit message", secret) for secret in find_secrets(message)]
    history = [
        (commit, change.path, secret)
        for commit, change in _versions(proposal, outgoing)
        for secret in scanner.in_entry(change.path, change.new)
    ]
    history += [(c.id, "commit message", s) for c in outgoing for s in find_secrets(c.message)]
    if not found and not history:
        return []
    passed = set(proposal.candidate.settings.allowed_secrets)
    if not outgoing or outgoing[0].parents:  # Before the first push, nothing is old debt.
        for change in proposal.changes:
            passed.update(
                secret.fingerprint for secret in scanner.in_entry(change.path, change.old)
            )
    hits = [secret_hit(path, *secret) for path, secret in found if secret.fingerprint not in passed]
    passed.update(secret.fingerprint for _, secret in found)
    for commit, path, secret in history:
        if secret.fingerprint not in passed:
            passed.add(secret.fingerprint)
            hit = secret_hit(path, *secret)
            start = next(iter(outgoing[0].parents), "")[:10]
            way_out = _IN_HISTORY.format(base=start) if start else "rewrite the history without it"
            action = hit.action.replace("remove it", way_out, 1)
            hits.append(
                hit._replace(message=f"{hit.message} in commit {commit[:10]}", action=action)
            )
    return hits


def _versions(proposal: Proposal, outgoing: list[Commit]) -> Iterator[tuple[str, Change]]:
    """Each file that an outgoing commit adds or changes, also against every parent of a merge."""
    if not outgoing:
        return
    options = ("--stdin", "-r", "-z", "--root", "-c", "--raw", "--no-renames", "--no-abbrev")
    ids = "".join(f"{commit.id}\n" for commit in outgoing).encode()
    listed = proposal.git.text("diff-tree", *options, "--", literal(proposal.prefix), stdin=ids)
    fields = iter(listed.split("\0")[:-1])
    commit = ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        parents, parts = len(field) - len(field.lstrip(":")), field.split()
        path, mode, blob = next(fields), parts[parents], parts[2 * parents + 1]
        if mode.startswith("100"):
            yield commit, Change(path[len(proposal.prefix) :], None, f"{mode} blob {blob}")


class _Scanner:
    def __init__(self, proposal: Proposal) -> None:
        self._wiki = proposal.candidate
        self._scanned: dict[str, list[Secret]] = {}

    def in_entry(self, path: str, entry: str | None) -> list[Secret]:
        if entry is None:
            return []
        if entry not in self._scanned:
            data = self._wiki.tree.read_entry(entry)
            is_document = self._wiki.is_raw(path) or data.startswith((b"%PDF", b"PK\3\4"))
            is_document = is_document and not path.endswith((".md", ".txt"))
            derived = text_of(self._wiki, path, data).text if is_document else ""
            self._scanned[entry] = secrets_in_file(data, derived)
        return self._scanned[entry]
