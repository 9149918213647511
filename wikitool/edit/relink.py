"""After files move, make every link reach the file that it reached before, or its successor."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from wikitool.edit.documents import open_page, save_page
from wikitool.edit.spelling import is_relative, place_of, relative, retarget, spell
from wikitool.errors import WikiError
from wikitool.page.decoding import decode
from wikitool.page.facts import lines
from wikitool.page.frontmatter import Document, parse
from wikitool.page.links import Link, scan
from wikitool.page.masking import mask
from wikitool.page.names import fold, stem
from wikitool.wiki.plan import Plan
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot

_CANVAS_FILE = re.compile(rb'("file"\s*:\s*")([^"\\]*)(?=")')


def links_of(page: Document) -> list[Link]:
    return scan(page, mask(page.body))


def other_documents(wiki: Snapshot) -> list[str]:
    """Markdown that is neither a page, a source nor generated: a README, a log, a note."""
    known = {*wiki.roles.pages, *wiki.roles.generated, *wiki.symlinks}
    return sorted(
        p for p in wiki.files if p.endswith(".md") and p not in known and not wiki.is_raw(p)
    )


def links_in_file(wiki: Snapshot, path: str) -> list[Link]:
    return links_of(parse(decode(wiki.read(path))[0], wiki.settings.limits))


class Relinker:
    """`plan` already holds the moves; `successors` maps each old file or folder to its new path."""

    def __init__(self, plan: Plan, before: Snapshot, successors: Mapping[str, str]) -> None:
        self._plan = plan
        self._before = before
        self._old = before.resolver
        self._new = plan.after.resolver
        self._successors = successors

    def rewrite_all(self, but: str = "") -> list[str]:
        """Mend every writable file, and return those that changed."""
        changed = []
        for old_path in [path for path in self._suspects() if path != but]:
            path = self._successors.get(old_path, old_path)
            page = open_page(self._plan, path, allow_invalid=True)
            if (text := self.rewritten(page, old_path, path)) != page.text:
                save_page(self._plan, path, text)
                changed.append(path)
        return changed + self._rewrite_canvases()

    def rewritten(self, page: Document, old_path: str, path: str) -> str:
        links = links_of(page)
        targets = {link: t for link in links if (t := self._new_target(link, old_path, path))}
        if not targets:
            return page.text
        result = parse(retarget(page, targets), self._before.settings.limits)
        wanted = [(link.kind + targets.get(link, link.target), link.anchor) for link in links]
        is_damaged = result.problem and not page.problem
        if is_damaged or wanted != [(link.key, link.anchor) for link in links_of(result)]:
            raise self._impossible(old_path, next(iter(targets)))
        return result.text

    def left_in_sources(self) -> list[str]:
        """The links in raw files, which are never edited, that no longer reach their target."""
        wiki = self._before
        names = {
            fold(spelling) for old in self._successors for spelling in (stem(old), quote(stem(old)))
        }
        left = []
        for path in sorted(p for p in wiki.files if p.endswith(".md") and wiki.is_raw(p)):
            data = wiki.read(path)
            text = fold(data.decode(errors="replace")) if b"[" in data else ""
            if any(name in text for name in names):
                lost = (k for k in links_in_file(wiki, path) if self._is_lost(k.key, path, path))
                left += [f"{path}:{link.line}" for link in lost]
        return left

    def _rewrite_canvases(self) -> list[str]:
        """An Obsidian canvas names its files by their whole paths, in JSON."""

        def follow(match: re.Match[bytes]) -> bytes:
            successor = self._successors.get(match[2].decode(errors="replace"))
            return match[1] + successor.encode() if successor else match[0]

        canvases = (
            p for p in self._before.files if p.endswith(".canvas") and not self._before.is_raw(p)
        )
        changed = []
        for path in (
            self._successors.get(p, p) for p in canvases if p not in self._before.symlinks
        ):
            data = self._plan.read(path) or b""
            if (mended := _CANVAS_FILE.sub(follow, data)) != data:
                self._plan.write(path, mended)
                changed.append(path)
        return changed

    def _suspects(self) -> Iterator[str]:
        wiki = self._before
        for path, facts in wiki.pages.items():
            keys = lines(facts.links)
            if facts.size > wiki.settings.limits.page_bytes:
                keys = [link.key for link in links_in_file(wiki, path)]
            is_moved = path in self._successors and facts.is_readable
            if is_moved or self._loses_any(keys, path):
                yield path
        for path in other_documents(wiki):
            keys = [link.key for link in links_in_file(wiki, path)]
            if path in self._successors or self._loses_any(keys, path):
                yield path

    def _loses_any(self, keys: list[str], old_path: str) -> bool:
        path = self._successors.get(old_path, old_path)
        return any(self._is_lost(key, old_path, path) for key in keys)

    def _is_lost(self, key: str, old_path: str, path: str) -> bool:
        was, now = self._old.resolve(key, old_path), self._new.resolve(key, path)
        if not was.path:
            return was.answer == "outside" and now.answer == "missing"
        target = self._successors.get(was.path, was.path)
        if now not in (Resolution("found", target), Resolution(was.answer, target)):
            return True
        # These still resolve here, but not on GitHub: a change of case, or a stale relative path.
        is_recased = stem(target) != stem(was.path) and stem(key[1:]) == stem(was.path)
        return is_recased or (
            key[0] == "m" and len(key) > 1 and (target, path) != (was.path, old_path)
        )

    def _new_target(self, link: Link, old_path: str, path: str) -> str | None:
        was = self._old.resolve(link.key, old_path)
        if was.path and self._is_lost(link.key, old_path, path):
            new = (path, self._successors.get(was.path, was.path))
            if not (target := spell(link, (old_path, was.path), new, self._new)):
                raise self._impossible(old_path, link)
            return target
        if not was.path and not was.candidates and is_relative(link):
            # A folder, a file beyond the wiki or a page yet to be written: keep the place.
            place = place_of(link, old_path)
            moved = self._successors.get(place, place)
            if moved != place_of(link, path):
                return relative(link, path, moved) + "/" * link.target.endswith("/")
        return None

    def _impossible(self, path: str, link: Link) -> WikiError:
        message = (
            f"{path}:{link.line}: the link to {link.target!r} cannot be kept; nothing was written"
        )
        return WikiError("cannot-relink", message, "choose a simpler name, or mend that link first")
