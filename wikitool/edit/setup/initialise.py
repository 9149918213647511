"""`init`: make a wiki, or adopt one without changing a page."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from wikitool import layout
from wikitool.claims.audit.store import adopt_verdicts
from wikitool.edit.setup import agent_files
from wikitool.edit.setup.detection import Detected, detect
from wikitool.edit.setup.settings_file import completed
from wikitool.errors import GitError, WikiError
from wikitool.git.commit import commit, has_identity, stand_in_identity
from wikitool.git.refs import commit_id
from wikitool.git.repository import create_repository
from wikitool.git.stage import Stage, match_index
from wikitool.git.trees import committed_paths
from wikitool.git.work_tree import is_ignored, tracked_paths
from wikitool.lint.generated.expected import outdated
from wikitool.lint.generated.rebuild import write_generated
from wikitool.result import Result, some
from wikitool.wiki import attributes
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.roles import PURPOSE_FILE
from wikitool.wiki.settings import read_settings
from wikitool.wiki.work_tree import WorkTree

_TEMPLATE = Path(__file__).parents[2] / "templates" / "wikitool.toml.j2"
_NOT_NOTES = ("README.md", "LICENSE.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")


@dataclass
class Initialised(Result):
    detected: Detected | None  # None for a new wiki.
    written: list[str]
    commit: str | None
    dry_run: bool
    needs_publish: bool = False  # The wiki has a history of its own, so nothing was committed.


def init(folder: Path, dry_run: bool = False) -> Initialised:
    """Running it again finishes what is missing, and refreshes unedited agent files."""
    if folder.exists() and not folder.is_dir():
        raise WikiError("not-a-folder", f"{folder} is a file", "name a folder")
    if dry_run and not folder.exists():
        import tempfile

        with tempfile.TemporaryDirectory() as scratch:
            return init(Path(scratch), dry_run)
    folder.mkdir(parents=True, exist_ok=True)
    wiki = WikiHandle(folder)
    with wiki.writing(dry_run) as plan:
        is_new = all(path in _NOT_NOTES for path in plan.before.roles.pages)
        detected = None if is_new or plan.before.is_set_up else detect(plan.before, wiki.root)
        edited = _plan_files(wiki, plan, detected, is_new)
        result = Initialised(detected, plan.commit("init", undoable=False), None, dry_run)
        result.warnings = [f"left as you edited them: {some(edited)}"] if edited else []
        if not dry_run:
            wiki.reload()
            if is_new:
                _make_folders(wiki)
            _commit_first(wiki, result, is_new)
    return result


def _plan_files(wiki: WikiHandle, plan: Plan, detected: Detected | None, is_new: bool) -> list[str]:
    data = plan.read(layout.SETTINGS_FILE)
    if data is None or detected:
        text = _settings_text(wiki, detected)
        data = completed(data, text) if data else text.encode()
        plan.write(layout.SETTINGS_FILE, data)
    settings = read_settings(data, layout.top_folders(str(wiki.root)))
    attributes.add_lines(plan, ".gitignore", attributes.IGNORED)
    # Marking files that git holds already would make a Windows checkout look modified.
    unmarked = [root for root in settings.raw if not tracked_paths(wiki.git, f"{root}/")]
    is_generated = settings.house is None or settings.house.generated_files
    lines = [*map(attributes.source_line, unmarked)]
    lines += attributes.generated_lines(settings) if is_generated else []
    attributes.add_lines(plan, ".gitattributes", lines)
    agent_files.install_pointer(plan)
    if not any(name.lower() == PURPOSE_FILE for name in os.listdir(wiki.root)):
        plan.write(PURPOSE_FILE, _TEMPLATE.with_name(PURPOSE_FILE).read_bytes())
    adopt_verdicts(plan)
    if is_new:
        empty = WorkTree(wiki.root, settings, wiki.catalog)
        missing = {p: data for p, data in outdated(empty, set()).items() if p not in empty.files}
        write_generated(plan, missing)
    return agent_files.install(plan, agent_files.shipped(), settings)


def _settings_text(wiki: WikiHandle, detected: Detected | None) -> str:
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(trim_blocks=True, keep_trailing_newline=True)
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    environment.filters["key"] = _toml_key
    pages = wiki.settings.pages if detected or wiki.settings.pages != (".",) else ("kb",)
    template = environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))
    return template.render(settings=wiki.settings, pages=pages, detected=detected)


def _toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)


def _make_folders(wiki: WikiHandle) -> None:
    settings = wiki.settings
    page_folders = [settings.home + kind.folder for kind in settings.types.values()]
    for folder in (settings.raw[0], "work", *page_folders):
        (wiki.root / folder).mkdir(parents=True, exist_ok=True)


def _commit_first(wiki: WikiHandle, result: Initialised, is_new: bool) -> None:
    """A wiki with a history of its own gets no commit: its next publish takes the new files."""
    if wiki.git.repository is None or is_ignored(wiki.git, layout.SETTINGS_FILE):
        wiki.git = create_repository(wiki.root)
    git = wiki.git
    head = commit_id(git, "HEAD")
    if committed_paths(git, layout.SETTINGS_FILE):
        if not tracked_paths(git, layout.SETTINGS_FILE):  # It died right after its commit.
            match_index(git)
        result.needs_publish = result.detected is not None
        return
    if head and not is_new:
        result.needs_publish = True
        return
    identity = {} if has_identity(git) else stand_in_identity("wikitool init")
    if identity:
        advice = "set user.name and user.email before the first publish"
        result.warnings.append(f"git has no identity; {advice}")
    with Stage(git, head) as stage:
        stage.add_all()
        result.commit, said = commit(stage, "Start the wiki", {}, wiki.lock_file, identity)
    if result.commit is None:
        message = f"a git hook changed the commit:\n{said}"
        raise GitError("hook-changed-commit", message, "run `wikitool init` again")
