"""Find the files that their owner does not want in a site."""

import re
from collections.abc import Collection
from enum import StrEnum
from pathlib import Path

from wikitool.errors import GitError
from wikitool.git.work_tree import ignored_files
from wikitool.lazy import regex
from wikitool.page.decoding import decode
from wikitool.page.model import Page, parse
from wikitool.page.names import composed
from wikitool.sources.gitignore import IgnoreRules
from wikitool.web.export.file_answers import answers_about
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.obsidian import template_folders
from wikitool.wiki.other_files import MARKDOWN_SUFFIXES
from wikitool.wiki.snapshot import Snapshot

_PRIVATE_SETTING = regex(
    r"""^[ \t*-]*["']?(?:
        (?:publish|published|dg-publish|public)["']?[ \t]*[:=]+[ \t]*["']?(?:false|no|off|0)
        | (?:draft|private)["']?[ \t]*[:=]+[ \t]*["']?(?:true|yes|on|1)
    )["',]*[ \t\r]*(?:\#.*)?$""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# YAML or TOML, even if it is unclosed, fenced or below blank lines; or Logseq's properties.
_HEADER = regex(
    r"[\s\ufeff]*+(?:```\w*\s+)?(?:(---|\+\+\+).*?(?:\n\1|\Z)|(?:(?:- )?[\w-]+::[^\n]*\s*)+)",
    re.DOTALL,
)
_TEMPLATE_FOLDER = regex(r"(?:^|/)[\d\W_]*?templates?/", re.IGNORECASE)


class Reason(StrEnum):
    PRIVATE = "private"
    TEMPLATE = "template"
    IGNORED = "ignored"


def private_files(wiki: WikiHandle, snapshot: Snapshot) -> dict[str, Reason]:
    """Each file to leave out, with the reason. Sources and attachments can be among them."""
    settings = snapshot.settings
    # Obsidian's settings may have changed since `init` copied them into wikitool.toml.
    folders = (*settings.templates, *template_folders(wiki.root, settings.pages))
    template_prefixes = tuple(f"{folder}/" for folder in folders)
    type_templates = {kind.template for kind in settings.types.values()}
    found = dict.fromkeys(_ignored(wiki, snapshot.files), Reason.IGNORED)
    markdown = [
        p for p in snapshot.files if p not in found and p.lower().endswith(MARKDOWN_SUFFIXES)
    ]
    for path, reason in answers_about(snapshot, markdown, "privacy", _reason_in_file).items():
        if path in type_templates or path.startswith(template_prefixes):
            found[path] = Reason.TEMPLATE
        elif reason:
            found[path] = Reason(reason)
    return found


def _reason_in_file(snapshot: Snapshot, path: str, data: bytes) -> str:
    page = parse(decode(data)[0], snapshot.settings.limits)
    if snapshot.is_page(path) and _looks_like_template(path, page):
        return Reason.TEMPLATE.value
    return Reason.PRIVATE.value if _is_marked_private(page) else ""


def _is_marked_private(page: Page) -> bool:
    """A header that is not valid YAML is read line by line, so that a typo publishes nothing."""
    if page.fields and not page.problem:
        header = "\n".join(f"{key}: {value}" for key in page.fields for value in page.texts_of(key))
    else:
        match = _HEADER.match(page.text)
        header = match[0].lstrip("\ufeff") if match else ""
    return bool(_PRIVATE_SETTING.search(header))


def _looks_like_template(path: str, page: Page) -> bool:
    """The folder's name alone is not enough: its pages may be about templates."""
    if not _TEMPLATE_FOLDER.search(path):
        return False
    outside_code = page.text[: page.body_start] + page.prose
    return "{{" in outside_code or "<%" in outside_code


def _ignored(wiki: WikiHandle, files: Collection[str]) -> list[str]:
    if _has_repository(wiki):
        # On macOS, git and the disk can spell a name's accents differently.
        listed = set(map(composed, ignored_files(wiki.git)))
        ignored = [path for path in files if composed(path) in listed]
        # A repository that ignores the whole wiki, such as one of dotfiles, is not the wiki's own.
        if len(ignored) < len(files) or not wiki.git.require().prefix:
            return ignored
    return _ignored_without_git(wiki.root, files)


def _has_repository(wiki: WikiHandle) -> bool:
    try:
        return wiki.git.repository is not None
    except GitError as error:
        if error.code == "no-git":
            return False
        raise


def _ignored_without_git(root: Path, files: Collection[str]) -> list[str]:
    rules = IgnoreRules(root)
    rules.read("")
    ignored_folders = {"": False}

    def lies_in_ignored_folder(path: str) -> bool:
        folder = path.rpartition("/")[0]
        if folder not in ignored_folders:
            ignored_folders[folder] = lies_in_ignored_folder(folder) or rules.ignores(f"{folder}/")
            rules.read(folder)
        return ignored_folders[folder]

    return [path for path in files if lies_in_ignored_folder(path) or rules.ignores(path)]
