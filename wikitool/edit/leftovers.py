"""After files have moved, find the lines that still name them in a syntax that we do not mend.

Such a line may be a Hugo shortcode, a Dataview query, an Obsidian base or `mkdocs.yml`. The bare
name in a sentence is not one.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from urllib.parse import quote, unquote

import ahocorasick

from wikitool.layout import is_audit_record, is_correction_record
from wikitool.lazy import regex
from wikitool.page.links import ATTACHMENT
from wikitool.page.model import Page, parse
from wikitool.page.names import fold, quote_path
from wikitool.page.targets import wikilink
from wikitool.wiki.blobs import TooLarge
from wikitool.wiki.catalog.records import Measure
from wikitool.wiki.other_files import CANVAS_SUFFIX, MARKDOWN_SUFFIXES, as_document
from wikitool.wiki.roles import INSTRUCTIONS
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import PAGES

_URL = regex(r"://[^\s<>\"')\]]*|…/.*")  # Or a source's origin outside the repository.
_WIKILINK = regex(r"\[\[[^\[\]\n:|]*\]\]")
# Dendron and GitHub's wikis write the label first: `[[label|name]]`.
_LABEL_FIRST = regex(r"\[\[([^\[\]\n|]+)\|\s*([^\[\]\n|#]+?)\s*(?:#[^\[\]\n|]*)?\]\]")
_MARKDOWN_LINK = regex(r"\]\([^/{}()\n][^{}()\n]*\.md[#)]")
_SIGN_OF_A_NAME = regex(r"[/`{]|\[\[|<<|\(\(|\.[a-zA-Z]\w")
_CODE_SIGNS = ("`", "~~~", "\n    ", "\n\t", "<!--", "$$")
_TEMPLATE_TAG = regex(r"\{[{%]")
_WIKI_STYLE = ("[[", "<<", "((", ":`", "}`")
_PROSE_SUFFIXES = (*MARKDOWN_SUFFIXES, CANVAS_SUFFIX)
_LONGEST_CONTEXT = 500
_MOST_WORDS_BEFORE = 8


class _OldFile:
    def __init__(self, path: str) -> None:
        self.path = fold(path)
        name, suffix = posixpath.splitext(posixpath.basename(path))
        self.suffix = fold(suffix)
        endings = "|".join(map(re.escape, filter(None, (self.suffix, ".html"))))
        # Each way to write the name without its suffix, and the pattern of it as a whole word.
        self.spellings = {
            spelling: regex(rf"(?<![\w-]){re.escape(spelling)}({endings})?(?![\w-]|\.\w)")
            for spelling in _spellings(name)
        }


def lines_naming(snapshot: Snapshot, old_paths: Collection[str]) -> list[str]:
    """`PATH:LINE` for each line of the wiki's text files that names one of these files."""
    gone = [_OldFile(path) for path in old_paths if path not in snapshot.files]
    if not gone:
        return []
    files_spelt_in = _name_finder(gone)
    found = []
    for path, text in sorted(_suspect_texts(snapshot)):
        is_prose = path.endswith(_PROSE_SUFFIXES)
        named = [
            old
            for old in files_spelt_in(text)
            if _is_in(snapshot, text, old, is_prose) or _follows_a_label(snapshot, path, text, old)
        ]
        if named:
            found += [f"{path}:{line}" for line in _lines_in(snapshot, path, named)]
    return found


def unread_pages(snapshot: Snapshot) -> list[str]:
    """The pages in which a link may have been overlooked. Too large ones are searched anyway."""
    unreadable = {page.path for page in snapshot.table(PAGES).where("is_readable = 0")}
    return sorted(unreadable.difference(snapshot.too_large_pages))


def _spellings(name: str) -> set[str]:
    """A name as it is, and percent-encoded in the two ways that links are written."""
    return {fold(name), fold(quote_path(name)), fold(quote(name, errors="replace"))}


def _name_finder(files: list[_OldFile]) -> Callable[[str], set[_OldFile]]:
    """Finds all the files' names in one pass over a text, since a folder may hold thousands."""
    names = ahocorasick.Automaton()
    for old in files:
        for spelling in old.spellings:
            names.add_word(spelling, [*names.get(spelling, ()), old])
    names.make_automaton()
    return lambda text: {old for _, namesakes in names.iter(text) for old in namesakes}


def _suspect_texts(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    for path, lines in snapshot.measures(_SUSPECT_LINES).items():
        if lines:
            yield path, lines.decode()
    for path in snapshot.roles.others:
        is_not_ours = snapshot.is_raw(path) or path.startswith(INSTRUCTIONS)
        # A record names the page as it was called then, and must not be mended.
        is_not_ours = is_not_ours or is_correction_record(path) or is_audit_record(path)
        if not (is_not_ours or ATTACHMENT.search(path) or path in snapshot.symlinks):
            with suppress(OSError, TooLarge):
                if b"\0" not in (data := snapshot.read_page(path)):
                    yield path, fold(data.decode(errors="replace"))


def _suspect_lines(page: Page) -> bytes:
    """The few lines that could name any file. The catalog keeps them, so no page is read twice."""
    text = _URL.sub("", page.text)
    # Telling a link from one in code costs more than keeping both, in the pages that have code.
    has_code = any(sign in text for sign in _CODE_SIGNS)
    if not has_code:
        text = _MARKDOWN_LINK.sub("", _WIKILINK.sub("", text))
    lines = filter(_SIGN_OF_A_NAME.search, text.split("\n"))
    return fold("\n".join(lines)).encode(errors="replace")


_SUSPECT_LINES = Measure("suspect lines", _suspect_lines)


def _lines_in(snapshot: Snapshot, path: str, gone: list[_OldFile]) -> Iterator[int]:
    text = snapshot.read(path).decode(errors="replace")
    is_prose = path.endswith(_PROSE_SUFFIXES)
    sound: dict[int, list[str]] = {}  # By line, the names in links that arrive.
    for link in as_document(path, parse(text)).all_links if is_prose else ():
        if link.name and snapshot.resolver.resolve(link.target, path).path:
            sound.setdefault(link.line, []).extend(_spellings(link.name))
    for number, line in enumerate(_URL.sub("", fold(text)).split("\n"), 1):
        if any(_follows_a_label(snapshot, path, line, old) for old in gone):
            yield number
            continue
        for name in sorted(sound.get(number, ()), key=len, reverse=True):
            # Twice, since a link's label may repeat its target.
            line = re.sub(rf"""(?<=[\[(<"' ]){re.escape(name)}""", "…", line, count=2)
        if any(_is_in(snapshot, line, old, is_prose) for old in gone):
            yield number


def _follows_a_label(snapshot: Snapshot, path: str, text: str, old: _OldFile) -> bool:
    """Whether a link has the file's name after its bar, and not as the label of another target."""
    resolve = snapshot.resolver.resolve
    return any(
        snapshot.files_named("dendron.yml") or resolve(wikilink(label), path).answer == "missing"
        for first, name in _LABEL_FIRST.findall(text)
        if name.rpartition("/")[2] in old.spellings and not resolve(wikilink(name), path).path
        if (label := first.partition("#")[0].strip(" \\"))
    )


def _is_in(snapshot: Snapshot, line: str, old: _OldFile, is_prose: bool) -> bool:
    """Whether the text names the old file: by its path, with its suffix, or set off as a name."""
    for pattern in [pattern for name, pattern in old.spellings.items() if name in line]:
        namesakes = snapshot.files_named(posixpath.basename(old.path))
        for match in pattern.finditer(line):
            context = line[max(0, match.start() - _LONGEST_CONTEXT) : match.start()]
            before = context.rpartition("\n")[2]
            after = line[match.end() : match.end() + 1]
            if before.endswith("/"):
                depth = _folders_named(before, old.path)
                if any(_folders_named(before, p) >= max(depth, 1) for p in namesakes):
                    continue
                if match[1] or depth or after.startswith(("/", ")", '"', "#")):
                    return True
            elif match[1]:
                if not _ends_a_longer_name(snapshot, before, match[0]):
                    return True
            elif not namesakes and _is_set_off(before, after, is_prose, is_folder=not old.suffix):
                return True
    return False


def _folders_named(before: str, path: str) -> int:
    """How many of the path's folders, from the innermost, stand before the name."""
    before = fold(unquote(before))
    folders, depth = fold(unquote(path)).split("/")[:-1], 0
    while depth < len(folders) and before.endswith("/".join(folders[-depth - 1 :]) + "/"):
        depth += 1
    return depth


def _ends_a_longer_name(snapshot: Snapshot, before: str, name: str) -> bool:
    """`Sea Otter.md` does not name `Otter.md`."""
    starts = [word.start() for word in re.finditer(r"\w+", before)][-_MOST_WORDS_BEFORE:]
    return any(snapshot.files_named(before[start:] + name) for start in starts)


def _is_set_off(before: str, after: str, is_prose: bool, is_folder: bool) -> bool:
    """Whether a name without its suffix is marked as a file's, and is not just a word."""
    if is_folder and after.startswith("/"):
        return True
    if not after.startswith(tuple("]>)`\"'#|")):
        return False
    is_quoted = before.endswith(('"', "'")) and (not is_prose or _TEMPLATE_TAG.search(before))
    return bool(is_quoted) or before.endswith(_WIKI_STYLE)
