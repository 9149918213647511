"""`mv`: rename or move a page, a section, another file or a folder."""

import posixpath

from wikitool.claims.citations import citing_pages, source_at, summary_pages
from wikitool.edit.addresses import read_address
from wikitool.edit.documents import open_page, save_page, splicing
from wikitool.edit.house.samples import root_of
from wikitool.edit.outcome import Done, Edited, listed, run_edit
from wikitool.edit.page_sources import naming_anew
from wikitool.edit.paths import named_folder, new_file, new_folder
from wikitool.edit.relink import Relinker
from wikitool.edit.source_record import record_in, set_record
from wikitool.edit.split import NewPage
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.lint.links import is_entry_page
from wikitool.page import names
from wikitool.page.splice import set_field
from wikitool.page.yaml_text import Text
from wikitool.result import plural
from wikitool.wiki.attributes import forget_bytes, keep_bytes
from wikitool.wiki.backlinks import pages_linking_to
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_file
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.source_records import is_source_record, record_path

_UNDECODED_BYTE = regex(r"[\udc80-\udcff]")  # As Python keeps it in a file's name.


def mv(wiki: WikiHandle, old: str, new: str, dry_run: bool = False) -> Edited:
    return run_edit(wiki, "mv", dry_run, lambda plan: [move(plan, old, new)])


def move(plan: Plan, old_name: str, new_name: str, details: NewPage | None = None) -> Done:
    snapshot = plan.after
    if (address := read_address(snapshot, old_name)).heading:
        from wikitool.edit.sections import move_section

        return move_section(plan, address, new_name, details or NewPage())
    if details and any(details):
        message = "`type` and `description` are for the page that a section moves to"
        raise WikiError("bad-edit", message, "change a page's fields with `touch`")
    if "#" in new_name.rstrip("#"):
        wanted = read_address(snapshot, new_name)
        if wanted.heading and snapshot.resolver.pages_named(wanted.page):
            hint = 'use `merge`, or move a section: "PAGE#Heading"'
            raise WikiError("bad-move", f"a whole page cannot become {new_name!r}", hint)
    return _move_files(plan, old_name, new_name)


def _move_files(plan: Plan, old_name: str, new_name: str) -> Done:
    snapshot = plan.after
    old = named_folder(snapshot, old_name)
    title = ""
    if old:
        new = new_folder(snapshot, old, new_name)
        moves = {p: new + p[len(old) :] for p in sorted(snapshot.files) if p.startswith(f"{old}/")}
        inner = {posixpath.dirname(path) for path in moves} | {old}
        folders = {folder: new + folder[len(old) :] for folder in inner}
    else:
        old = find_file(snapshot, old_name)
        new, title = new_file(snapshot, old, new_name)
        moves, folders = {old: new}, {}
    _check_moves(snapshot, moves, is_folder=bool(folders))
    for source, target in moves.items():
        if source in snapshot.roles.generated:  # It may meet the index of a folder that exists.
            plan.write(target, None)
        plan.move(source, target)
    if title and snapshot.is_page(old):
        _retitle(plan, snapshot, old, new, title)
    _follow_sources(plan, snapshot, moves)
    relinker = Relinker(plan, snapshot, {**folders, **moves})
    mended = {*relinker.rewrite_all(), *_rename_in_citations(plan, snapshot, moves)}
    notes = listed("links left in sources, which are never edited", relinker.left_in_sources())
    summary = f"moved {old} to {new}; links mended in {plural(len(mended), 'file')}"
    if snapshot.is_page(old) and root_of(snapshot, old) != root_of(snapshot, new):
        indexes = [p for p in pages_linking_to(snapshot, [old]) if is_entry_page(snapshot, p)]
        notes += listed("it has left its root; move its line out of", indexes)
    if folders:
        staying = _unlisted_in(plan, old)
        misnamed = [path for path in staying if _UNDECODED_BYTE.search(path)]
        notes += listed("hidden files stay behind", [p for p in staying if p not in misnamed])
        notes += listed("these stay behind, as their names are not UTF-8; rename them", misnamed)
    return Done(summary, new, notes, restructured=True, gone=(*{old, *moves},))


def _rename_in_citations(plan: Plan, snapshot: Snapshot, moves: dict[str, str]) -> list[str]:
    """Mend the citations that name a moved raw file without a link. Returns the pages changed."""
    raws = {old: new for old, new in moves.items() if snapshot.is_raw(old)}
    citing: set[str] = set()
    for raw in raws:
        source = source_at(snapshot, raw)[0]
        citing.update(snapshot.view(citing_pages).get(source, ()))
        citing.update((source, snapshot.view(summary_pages).get(raw, "")))
    changed = []
    for path in sorted(filter(snapshot.is_page, citing)):
        page = plan.after.page(path)
        if not page.unreadable and (text := naming_anew(snapshot, path, page, raws)) != page.text:
            save_page(plan, path, text)
            changed.append(path)
    return changed


def _unlisted_in(plan: Plan, folder: str) -> list[str]:
    """What a wiki does not list: hidden files and folders, and other repositories.

    They are not moved, since one that git ignores in its place could be published from another.
    """
    listed_folders = {posixpath.dirname(path) for path in plan.before.files}
    for each in list(listed_folders):
        while each := posixpath.dirname(each):
            listed_folders.add(each)
    found = []
    for each in sorted(f for f in listed_folders if f"{f}/".startswith(f"{folder}/")):
        for entry in sorted((plan.root / each).iterdir()):
            path = f"{each}/{entry.name}"
            is_empty = entry.is_dir() and not any(entry.iterdir())
            if path not in plan.before.files and path not in listed_folders and not is_empty:
                found.append(path)
    return found


def _check_moves(snapshot: Snapshot, moves: dict[str, str], is_folder: bool) -> None:
    for old, new in moves.items():
        rivals = [_staying_at(snapshot, new, moves), old if old == new else None]
        root = root_of(snapshot, new)
        is_renamed = names.stem(old) != names.stem(new) or root != root_of(snapshot, old)
        if snapshot.is_page(old) and is_renamed:
            named = snapshot.resolver.pages_named(names.stem(new))
            rivals += [path for path in named if path != old and path.startswith(root)]
        if is_folder and old in snapshot.roles.generated and rivals[0] in snapshot.roles.generated:
            continue
        if taken := next(filter(None, rivals), None):
            hint = "choose another name, or join the pages with `wikitool merge`"
            raise WikiError("name-taken", f"{taken} exists already", hint)
        if is_source_record(old):
            raise WikiError("bad-move", f"{old} is a source's record", "move its raw file instead")
        if old in snapshot.roles.generated and not is_folder:
            raise WikiError("bad-move", f"{old} is generated", "move the pages instead")
        if any(is_in(old) != is_in(new) for is_in in (snapshot.is_page_path, snapshot.is_raw)):
            hint = "keep pages in a page root, and sources in a source root"
            raise WikiError("bad-move", f"{old} cannot move to {new}", hint)
        new_folders = [part for part in new.split("/")[:-1] if part not in old.split("/")]
        if bad := [part for part in new_folders if names.file_name(part) != part]:
            hint = f"try {names.file_name(bad[0])!r}"
            raise WikiError("bad-name", f"a link or Windows cannot hold the name {bad[0]!r}", hint)


def _staying_at(snapshot: Snapshot, path: str, moves: dict[str, str]) -> str | None:
    """The file that lies at this path, in any case, and is not moving away."""
    namesakes = snapshot.files_named(names.fold(posixpath.basename(path)))
    in_place = (each for each in namesakes if names.fold(each) == names.fold(path))
    return next((each for each in in_place if each not in moves), None)


def _retitle(plan: Plan, snapshot: Snapshot, old: str, new: str, title: str) -> None:
    """Keep a `title` field or first heading that mirrored the old name in step."""
    if snapshot.outline(old).unreadable:
        return
    page, old_name = open_page(plan, new, allow_invalid=True), names.stem(old)
    if page.text_of("title") and names.file_name(page.text_of("title")) == old_name:
        with splicing(new):
            page = set_field(page, "title", Text(title))
    text = page.text
    first = page.sections[:1]
    if first and first[0].level == 1 and names.file_name(first[0].title) == old_name:
        key = names.anchor_key(first[0].title)
        linking = snapshot.outlines([old, *pages_linking_to(snapshot, [old])])
        anchors = (link.anchor for _, each in linking for link in each.links if link.anchor)
        if key not in map(names.anchor_key, anchors):
            at = first[0].start
            text = text[:at] + text[at:].replace(first[0].title, title, 1)
    save_page(plan, new, text)


def _follow_sources(plan: Plan, snapshot: Snapshot, moves: dict[str, str]) -> None:
    """Update the record of each source whose page, raw file, OCR text or older version moves."""
    if all(map(snapshot.is_page, moves)) and not snapshot.recorded_apart:
        return
    for page, source in snapshot.sources.items():
        for file in filter(moves.__contains__, source.files):
            if snapshot.sha256s([file])[file] != source.files[file]:
                hint = f'first run `wikitool sources restore "{file}"`'
                raise WikiError("raw-modified", f"{file} was edited", hint)
            forget_bytes(plan, file)
            keep_bytes(plan, moves[file])
        named = {"raw": source.raw, "ocr": source.ocr}
        if (record := record_in(snapshot, page)) != page:  # No link is mended in such a record.
            named["page"] = page if page != source.raw else ""
            named["supersedes"] = source.supersedes.name if source.supersedes else ""
            if source.raw in moves:
                plan.move(record, record := record_path(moves[source.raw]))
        if fields := {field: moves[file] for field, file in named.items() if file in moves}:
            set_record(plan, moves.get(record, record), fields)
