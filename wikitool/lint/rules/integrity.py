"""Rules on whether a page can be read and may be published."""

from collections.abc import Iterable, Iterator

from wikitool.generated.summaries import is_index
from wikitool.lint.registry import Hit, Scope, defects, rule
from wikitool.page.facts import lines
from wikitool.page.names import fold, fold_all
from wikitool.wiki.work_tree import WorkTree


@rule("invalid-frontmatter", "error", fix="safe")
def invalid_frontmatter(scope: Scope) -> Iterable[Hit]:
    """The frontmatter is bad YAML, repeats a key, is not a mapping or is not closed.

    `--fix` quotes an unquoted colon and turns `related: [[a]], [[b]]` into a list, provided that
    this makes the whole frontmatter valid.
    """
    return defects(scope, "invalid-frontmatter", "run `wikitool lint --fix`, or mend the line")


@rule("unreadable-page", "error", reach="text")
def unreadable_page(scope: Scope) -> Iterator[Hit]:
    """The page or its name is not UTF-8, or it is past the size limit. It is never rewritten."""
    yield from defects(scope, "unreadable-page", "save it as UTF-8 text within the size limit")
    for path in scope.wiki.undecodable if isinstance(scope.wiki, WorkTree) else ():
        if scope.wiki.is_page_path(path):
            yield Hit(path, 1, "its file name is not UTF-8", "rename the file")


@rule("missing-field", "error", fix="safe")
def missing_field(scope: Scope) -> Iterator[Hit]:
    """A field that the settings require, of all pages or of this type, is absent or empty.

    `--fix` fills in `title` from the file name.
    """
    settings = scope.wiki.settings
    required = {name: (*settings.required, *kind.required) for name, kind in settings.types.items()}
    for path, facts in scope.wiki.checked.items() if any(required.values()) else ():
        filled = lines(facts.filled_fields)
        for field in required.get(facts.type, settings.required):
            if field not in filled and facts.is_sound and not is_index(path):
                action = f"run `wikitool touch PAGE --set {field}=VALUE`"
                yield Hit(path, 1, f"has no `{field}`", action, field)


@rule("name-collision", "error", reach="outline")
def name_collision(scope: Scope) -> Iterator[Hit]:
    """Two paths differ only in case or Unicode form, so macOS and Windows can hold only one.

    The same name in two folders is fine; a link that fits both is an `ambiguous-link`.
    """
    files = scope.wiki.files
    if len(set(fold_all(files))) == len(files):
        return
    first: dict[str, str] = {}
    for path in sorted(files):
        other = first.setdefault(fold(path), path)
        if other != path and (scope.wiki.is_page_path(path) or scope.wiki.is_raw(path)):
            message = f"differs from {other} only in case or Unicode form"
            yield Hit(path, 1, message, "rename one with `wikitool mv`, or `wikitool merge` them")


@rule("secret", "error")
def secret(scope: Scope) -> Iterator[Hit]:
    """The text holds what looks like a key, token or password. The finding never shows it.

    `ingest` applies this rule to sources, and `publish` to every outgoing file, commit and message.
    To allow a false alarm, add its fingerprint to `[secrets] allow`.
    """
    for hit in defects(scope, "secret", ""):
        if hit.subject not in scope.wiki.settings.allowed_secrets:
            yield secret_hit(hit.path, hit.line, hit.message, hit.subject)


def secret_hit(path: str, line: int, kind: str, fingerprint: str) -> Hit:
    action = (
        f'remove it; if it is harmless, add "{fingerprint}" to [secrets] allow in wikitool.toml'
    )
    return Hit(path, line, f"holds a secret ({kind})", action, fingerprint)


@rule("conflict-marker", "error")
def conflict_marker(scope: Scope) -> Iterable[Hit]:
    """A merge left its `<<<<<<<` or `>>>>>>>` lines in the page, outside code."""
    return defects(scope, "conflict-marker", "keep the right text and delete the marker lines")
