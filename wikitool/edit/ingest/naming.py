"""Name a new source, its raw file and its page in the wiki's style, and unlike anything else."""

import os
import posixpath
import re
from collections.abc import Collection

from wikitool.edit.house import habits
from wikitool.edit.house.majority import mostly
from wikitool.edit.house.names import bare_name, dated_like, free_name, named
from wikitool.page import names
from wikitool.sources.reader import Options, Read
from wikitool.wiki.snapshot import Snapshot

_ID_START = "Source - "
_LONGEST_TITLE = 80
_BESIDE_A_SITE = r" [-–—·•»/:]+ | ?[|｜] ?"


class Names:
    """Hands out free names. Those of the paths in `absent` are taken too, though not here."""

    def __init__(self, snapshot: Snapshot, options: Options, absent: Collection[str]) -> None:
        self._snapshot, self._options = snapshot, options
        self._ids = {names.fold(names.stem(path)) for path in absent if not snapshot.is_raw(path)}
        recorded = (file for source in snapshot.sources.values() for file in source.files)
        paths = {*snapshot.raw_files, *recorded, *absent}
        self._paths = set(map(names.fold, paths.union(map(posixpath.dirname, paths))))

    def title(self, read: Read) -> str:
        """A source's title. In wikitool's own style the file's name wins, being short to cite."""
        content = read.content
        file_stem = posixpath.splitext(os.fsencode(content.name).decode(errors="replace"))[0]
        is_styled = habits.has_a_style(self._snapshot)
        own = (headline(read) if is_styled else read.extracted.title or "")[:_LONGEST_TITLE]
        is_unnamed = content.resource or not content.name or is_styled
        choices = (own, file_stem) if is_unnamed else (file_stem,)
        titles = (self._options.title, self._older_title(), *choices)
        title = next(filter(str.strip, titles), read.sha256[:12])
        return " ".join(title.split()).removeprefix(_ID_START)

    def _older_title(self) -> str:
        """The superseded version's id, without the number that it got for sharing that title."""
        if not self._snapshot.is_page(self._options.supersedes):
            return ""
        numbered = names.stem(self._options.supersedes)
        plain = re.sub(r" \d+$", "", numbered)
        return plain if plain in map(names.stem, self._snapshot.sources) else numbered

    def raw_path(self, read: Read, title: str) -> str:
        stem, suffix = posixpath.splitext(read.name)[0], suffix_of(read.name)
        if habits.has_a_style(self._snapshot):
            is_a_file = read.content.name and not read.content.resource
            stem = self._stem_like_the_others(stem if is_a_file else "", title)
        elif self._options.title or not read.content.name:
            stem = _as_a_slug(title)
        stem = named(stem, self._snapshot.view(habits.raw_naming))
        stem = dated_like(stem, self._snapshot.view(habits.raw_stems))
        if names.fold(stem) in names.INSTRUCTION_NAMES:
            stem += "-source"
        return self.free_path(f"{habits.raw_folder(self._snapshot, suffix)}/{stem}", suffix)

    def _stem_like_the_others(self, own: str, title: str) -> str:
        """A file keeps its name, unless that is a mere number or must serve its summary too."""
        snapshot = self._snapshot
        if not _has_letters(own):
            are_numbers = mostly(not _has_letters(each) for each in snapshot.view(habits.raw_stems))
            return own if own and are_numbers else title.partition(": ")[0]
        if names.squash(own) == names.squash(title):
            return title
        is_short_for_it = names.squash(names.undated(own)) in names.squash(title)
        is_renamed = self._options.title and snapshot.view(habits.summaries_share_names)
        return title if is_renamed and not is_short_for_it else own

    def free_path(self, stem: str, suffix: str) -> str:
        """A raw file's path, with a number after the stem if that is taken."""
        naming = self._snapshot.view(habits.raw_naming)
        return free_name(stem, naming, lambda s: names.fold(s + suffix) in self._paths) + suffix

    def page_and_title(self, folder: str, title: str, raw: str) -> tuple[str, str]:
        snapshot = self._snapshot
        if habits.has_a_style(snapshot):
            from wikitool.edit.house.page_style import style_in

            naming = habits.naming(snapshot, is_a_source=True)
            words = bare_name(raw) if snapshot.view(habits.summaries_share_names) else title
            plain = named(words, naming)
            wanted = style_in(snapshot, folder, True).name(plain)
            # A page on the source's subject often has its name, and links must tell the two apart.
            is_reserved = names.fold(wanted) in names.RESERVED_NAMES | names.INSTRUCTION_NAMES
            on_its_subject = set(snapshot.resolver.pages_named(wanted)) - snapshot.sources.keys()
            if wanted == plain and (is_reserved or on_its_subject):
                wanted = named(f"{words} (source)", naming)
            source_id = free_name(wanted, naming, self._is_an_id)
        else:
            wanted = names.file_name(_ID_START + title)
            source_id = names.allocate(wanted, self._is_an_id)
            title = _ID_START + title if source_id == wanted else source_id
        return posixpath.join(folder, f"{source_id}.md"), title

    def version_page(self, page: str, number: int) -> str:
        """A free path for an earlier version of a source page, such as `Otters v1.md`."""
        own = names.stem(page)
        name = names.allocate(f"{own}{' ' if ' ' in own else '-'}v{number}", self._is_an_id)
        return posixpath.join(posixpath.dirname(page), f"{name}.md")

    def take(self, path: str) -> None:
        if self._snapshot.is_raw(path):
            self._paths.add(names.fold(path))
        else:
            self._ids.add(names.fold(names.stem(path)))

    def _is_an_id(self, name: str) -> bool:
        return names.fold(name) in self._ids or bool(self._snapshot.resolver.pages_named(name))


def headline(read: Read) -> str:
    """A document's own title. Where a web page's adds the site's name to its heading, that."""
    title = " ".join((read.extracted.title or "").split())
    headings = read.extracted.outline if read.extracted.kind == "html" else ()
    wanted = {names.squash(each.title) for each in headings if each.level == 1}
    for gap in re.finditer(_BESIDE_A_SITE, title):
        start, end = title[: gap.start()], title[gap.end() :]
        # Some sites have their own name as the heading, and that is mostly the shorter end.
        for part in (start, end) if len(end) > len(start) else (start,):
            if names.squash(part) in wanted:
                return part
    return title


def suffix_of(name: str) -> str:
    suffix = posixpath.splitext(name)[1]
    return f".{names.file_name(suffix)[:20]}" if suffix.strip(". ") else ""


def _has_letters(name: str) -> bool:
    return any(map(str.isalpha, re.sub(r"(?<=\d)v\d+$", "", name)))  # As in `2606.01234v2`.


def _as_a_slug(title: str) -> str:
    return re.sub(r"[\s-]+", "-", title.lower())
