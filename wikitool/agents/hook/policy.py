"""What an agent may not do by itself. About everything else the hook has no opinion."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from wikitool.agents.hook.edits import Edit, edits_of
from wikitool.agents.hook.guarded import GuardedWiki, configured_wiki, find_wiki
from wikitool.agents.permissions import PERSONS_FLAGS, persons_act
from wikitool.agents.shell.programs import TEXT_OPTIONS, Invocation, as_invocation, pushed_folder
from wikitool.agents.shell.syntax import commands


class Action(NamedTuple):
    cwd: str
    shell: str | Sequence[str]
    files: list[str]  # Those that an edit tool would change.
    mcp_tool: str | None = None  # One of wikitool's own.


class HookVerdict(NamedTuple):
    reason: str  # For the agent, when the call is refused.
    question: str | None = None  # For the person, if they may allow the call.


_PUSH = HookVerdict(
    "`git push` skips the wiki's checks and its gate. Run `wikitool publish -m MESSAGE`."
)


def judge(action: Action) -> HookVerdict | None:
    found = commands(action.shell)
    edits = [Edit(path) for path in action.files]
    edits += [edit for command in found for edit in edits_of(command)]
    pushes = [folder for command in found if (folder := pushed_folder(command))]
    # Refusals come first, so that a yes to one part of a line cannot let another through.
    if edits or pushes:
        home = find_wiki(action.cwd)
        for path in dict.fromkeys(path for edit in edits for path in _real_paths(action, edit)):
            if refusal := _judge_edit(path, home):
                return refusal
        for folder in (_absolute(action, folder) for folder in pushes):
            if configured_wiki(folder) or (home and home.pushes_from(folder)):
                return _PUSH
    calls = [call for command in found if (call := as_invocation(command))]
    return _leave_to_a_person({call: act for call in calls if (act := _persons_act(call))})


def _absolute(action: Action, path: str) -> str:
    path = os.path.join(action.cwd, os.path.expanduser(_storable(path)))
    return os.path.abspath(_storable(path))


def _storable(path: str) -> str:
    """Replace NULs and lone surrogates, on which the file system's functions raise."""
    return path.replace("\0", "?").encode(errors="replace").decode()


def _real_paths(action: Action, edit: Edit) -> list[str]:
    path = _absolute(action, edit.path)
    if edit.copied and os.path.isdir(path):
        return [os.path.realpath(os.path.join(path, _storable(name))) for name in edit.copied]
    folder, name = os.path.split(path)
    path = os.path.join(os.path.realpath(folder), name)
    return [os.path.realpath(path) if edit.follows_link else path]


def _judge_edit(path: str, home: GuardedWiki | None) -> HookVerdict | None:
    for wiki in filter(None, (configured_wiki(os.path.dirname(path)), home)):
        if source := wiki.as_source(path):
            return HookVerdict(
                f"{source} is among the wiki's sources, which are never edited. Add one with "
                "`wikitool ingest FILE`, replace one with `wikitool ingest FILE --supersedes ID`, "
                "or drop one with `wikitool sources remove ID`."
            )
        if record := wiki.as_correction(path):
            return HookVerdict(
                f"{record} keeps the owner's corrections, which only a person may write, with "
                "`wikitool correct`. If one is wrong, tell them."
            )
        if generated := wiki.as_generated(path):
            remedy = {
                "log.md": "`wikitool publish -m MESSAGE` adds its lines",
                "provenance.md": "`wikitool sources rebuild-index` writes it",
            }.get(os.path.basename(path), "`wikitool index rebuild` writes it")
            return HookVerdict(f"{generated} is generated: {remedy}. Edit the pages instead.")
    return None


def _persons_act(call: Invocation) -> str | None:
    if call.arguments in (("--help",), ("-h",)):
        return None
    flags = set()
    words = iter(call.arguments)
    for word in words:
        if word in TEXT_OPTIONS:
            next(words, None)
        elif word.startswith("$"):
            # An expansion that the line does not define could be `--confirm` too.
            flags |= {flag for _, flag in PERSONS_FLAGS}
        else:
            flags.add(word.partition("=")[0])
    return persons_act(call.command, flags)


def _leave_to_a_person(acts: dict[Invocation, str]) -> HookVerdict | None:
    if not acts:
        return None
    effect = " and ".join(sorted(set(acts.values())))
    line = " && ".join(map(_command_line, acts))
    return HookVerdict(
        f"this {effect}, which only a person may do. Stop and ask them to run: {line}",
        f"Allow `{line}`? It {effect}.",
    )


def _command_line(call: Invocation) -> str:
    import shlex

    folder = [] if call.folder == "." else ["-C", os.path.expanduser(_storable(call.folder))]
    session = ["--session", call.session] if call.session else []
    return shlex.join(["wikitool", *folder, *session, *call.command.split(), *call.arguments])
