"""Choose the folder and the file name of a new page."""

import posixpath
import unicodedata

from wikitool.edit.house import habits, samples
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.house.majority import commonest
from wikitool.edit.house.names import dated_like, free_name, named
from wikitool.errors import WikiError
from wikitool.layout import KEPT_SUFFIX, prefix_of
from wikitool.page import names
from wikitool.result import some
from wikitool.wiki.plan import Plan
from wikitool.wiki.settings import DEFAULT_TYPES
from wikitool.wiki.snapshot import Snapshot


def path_for_title(plan: Plan, folder: str | None, title: str, kind: str) -> str:
    """The path of a page that is named after its title. Without a folder, its type decides."""
    before = plan.before
    if not title:
        raise WikiError("bad-name", "the title is empty", "give the page a title")
    if folder is None:
        folder = page_folder(plan, kind)
        _check_script(before, folder, title)
    naming = habits.naming(before, kind == "source", folder)
    name = named(title, naming)
    if has_a_style(before):
        name = dated_like(name, names.stems(samples.peers(before, folder, kind == "source")))
    return free_path(plan.after, folder, name, title, naming)


def folder_and_title(plan: Plan, given: str, kind: str) -> tuple[str | None, str]:
    """Split a page root or a folder with pages off the title. `TCP/IP` is only a title."""
    snapshot = plan.before
    start, _, title = given.rpartition("/")
    if start in snapshot.settings.pages:
        below = page_folder(plan, kind).removeprefix(snapshot.settings.home.rstrip("/"))
        return (start if title.endswith(".md") else start + below), title
    is_rooted = given.startswith(tuple(f"{root}/" for root in snapshot.settings.pages))
    folder = start if is_rooted else snapshot.settings.home + start
    is_a_folder = start and (is_rooted or samples.pages_in(snapshot, folder))
    if not (is_a_folder or ("/" in given and title.endswith(".md"))):
        return None, given
    stem = names.file_name(title.removesuffix(".md"))
    is_usable = all(names.file_name(part) == part for part in start.split("/"))
    if not is_usable or snapshot.is_raw(given) or not snapshot.is_page_path(f"{folder}/{stem}.md"):
        hint = f"give a title, or a path in {some(list(snapshot.settings.pages))}"
        raise WikiError("bad-name", f"no page can lie at {given}", hint)
    return folder, title


def _check_script(snapshot: Snapshot, folder: str, title: str) -> None:
    """A wiki with a root for each language must not get a Russian page among its English ones."""

    def scripts(text: str) -> set[str]:
        return {unicodedata.name(each, "").partition(" ")[0] for each in text if each.isalpha()}

    def fits(pages: list[str]) -> bool:
        titles = "".join(each.face.title or names.stem(p) for p, each in snapshot.outlines(pages))
        return scripts(title) <= scripts(titles)

    roots = snapshot.settings.pages
    if len(roots) < 2 or not has_a_style(snapshot) or fits(snapshot.view(samples.other_pages)):
        return
    for root in roots[1:]:
        if (pages := samples.pages_of_its_root(snapshot, root)) and fits(pages):
            twin = posixpath.join(root, folder.removeprefix(roots[0]).lstrip("/"), "NAME.md")
            model = posixpath.basename(pages[0])
            message = f"pages with titles like {title!r} are in {root}, not in {roots[0]}"
            hint = f"give the path {twin}, named like {model}, and a body that opens with `# TITLE`"
            raise WikiError("bad-name", message, hint)


def free_path(snapshot: Snapshot, folder: str, name: str, title: str, naming: str = "") -> str:
    """A path whose name is free in its page root. Another root may have the page's translation.

    Without a `naming`, the writer chose the name, and it gets no number.
    """
    check_name(name)

    def in_its_root(paths: list[str]) -> list[str]:
        root = samples.root_of(snapshot, f"{folder}/")
        return [path for path in paths if samples.root_of(snapshot, path) == root]

    def namesakes(name: str) -> list[str]:
        return in_its_root(snapshot.resolver.pages_named(name))

    if not namesakes(name):
        return posixpath.join(folder, f"{name}.md")
    # `C?` and `C*` are two titles with one file name; the second gets a number.
    for path, outline in snapshot.outlines(namesakes(name)):
        if not naming or named(outline.face.title, naming) != name:
            raise exists_already(path)
    titled = in_its_root([*namesakes(name), *snapshot.pages_titled(names.squash(title))])
    for path, outline in snapshot.outlines(titled):
        if names.fold(outline.face.title) == names.fold(title):
            raise exists_already(path)
    numbered = free_name(name, naming, lambda each: bool(namesakes(each)))
    return posixpath.join(folder, f"{numbered}.md")


def page_folder(plan: Plan, kind: str) -> str:
    """Where a new page of this type goes. Empty for the top of the wiki."""
    folder = _folder_for(plan.rearranged, kind)
    return f"{plan.before.settings.home}{prefix_of(folder)}".rstrip("/")


def _folder_for(snapshot: Snapshot, kind: str) -> str:
    """The folder that the settings name or that is in use; else where such pages lie already."""
    settings, is_styled = snapshot.settings, has_a_style(snapshot)
    own = settings.types[kind].folder if kind in settings.types else ""
    if own and (kind not in DEFAULT_TYPES or own != DEFAULT_TYPES[kind].folder):
        return own
    if kind == "source" and is_styled and (folder := habits.summary_folder(snapshot)):
        return folder
    if own and samples.pages_in(snapshot, settings.home + own):
        return own
    from wikitool.search.query.habits import folders_by_type

    if kind in (learnt := snapshot.view(folders_by_type)):
        return learnt[kind]
    if is_styled and kind != "source":
        in_use = habits.folders_of(snapshot, snapshot.view(samples.other_pages))
        plurals = (kind, f"{kind}s", f"{kind}es", f"{kind[:-1]}ies")
        if folder := next((each for each in in_use if each.lower() in plurals), ""):
            return folder
        # A concept is the most general kind of page, and a flat wiki has one place for all.
        if in_use and (kind == "concept" or (own and set(in_use) == {"."})):
            return str(commonest(in_use))
    if own:
        return own
    known = some(list(dict.fromkeys([*settings.types, *learnt])), 20)
    hint = f"use one of {known}; or add [types.NAME] to wikitool.toml"
    raise WikiError("unknown-type", f"there is no page type {kind!r}", hint)


def check_name(name: str) -> None:
    folded = names.fold(name)
    if folded in names.RESERVED_NAMES or f"{folded}.md".endswith(KEPT_SUFFIX):
        reason = "generated files"
    elif name.upper() == name and folded in names.INSTRUCTION_NAMES:
        reason = "agents' instructions"
    else:
        return
    hint = f'choose a longer name, such as "{name} (concept)"'
    raise WikiError("reserved-name", f"the name {name!r} is reserved for {reason}", hint)


def exists_already(path: str) -> WikiError:
    hint = "extend it with `wikitool apply`, or choose another title"
    return WikiError("page-exists", f"{path} exists already", hint)
