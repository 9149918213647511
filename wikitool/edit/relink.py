"""After files move, make every link reach the file that it reached before, or its successor."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import quote

from wikitool.edit.documents import open_page, save_page
from wikitool.errors import WikiError
from wikitool.page.decoding import decode
from wikitool.page.limits import Limits
from wikitool.page.links import Link
from wikitool.page.model import Page, parse
from wikitool.page.names import fold, mentioned_names, stem
from wikitool.page.targets import LinkKind, Target
from wikitool.wiki.linking import link_names
from wikitool.wiki.plan import Plan
from wikitool.wiki.reach import folder_names
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.spelling import is_relative, place_of, relative, retarget, spell

_CANVAS_FILE = re.compile(rb'("file"\s*:\s*")([^"\\]*)(?=")')


def other_documents(snapshot: Snapshot) -> list[str]:
    """Markdown that is neither a page, a source nor generated: a README, a log, a note."""
    markdown = [path for path in snapshot.roles.others if path.endswith(".md")]
    others = [p for p in markdown if p not in snapshot.symlinks and not snapshot.is_raw(p)]
    return sorted(others + snapshot.roles.histories)


def links_in_file(snapshot: Snapshot, path: str) -> list[Link]:
    """Of any size, since a link that is overlooked would break in silence."""
    return _links_in(snapshot.read(path), snapshot.settings.limits)


@lru_cache(64)  # Each edit of a batch looks through the same few notes and logs.
def _links_in(data: bytes, limits: Limits) -> list[Link]:
    return parse(decode(data)[0], limits).links


def _link_lines_of_sources(snapshot: Snapshot) -> dict[str, str]:
    """Of each Markdown source, the lines that may hold a link, folded. Few sources need parsing."""
    found = {}
    for path in [path for path in snapshot.raw_files if path.endswith(".md")]:
        lines = snapshot.read(path).decode(errors="replace").split("\n")
        found[path] = fold("\n".join(line for line in lines if "]" in line or "<" in line))
    return found


class Relinker:
    """`plan` already holds the moves; `successors` maps each old file or folder to its new path."""

    def __init__(self, plan: Plan, before: Snapshot, successors: Mapping[str, str]) -> None:
        self._plan = plan
        self._before = before
        self._old = before.resolver
        self._new = plan.after.resolver
        self._successors = successors
        # In a page that stays, only a link that holds one of these names can be affected. It may
        # lose its target, or be drawn away by a file or folder that arrives under its name.
        self._names = link_names(before, successors) | link_names(plan.after, successors.values())
        self._names |= folder_names([*successors, *successors.values()])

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

    def rewritten(self, page: Page, old_path: str, path: str) -> str:
        links = page.links
        targets = {link: t for link in links if (t := self._new_target(link, old_path, path))}
        if not targets:
            return page.text
        result = page.with_text(retarget(page, targets))
        wanted = [(Target(link.kind, targets.get(link, link.name)), link.anchor) for link in links]
        is_damaged = result.problem and not page.problem
        if is_damaged or wanted != [(link.target, link.anchor) for link in result.links]:
            raise self._impossible(old_path, next(iter(targets)))
        return result.text

    def left_in_sources(self) -> list[str]:
        """The links in raw files, which are never edited, that no longer reach their target."""
        names = {
            fold(spelling) for old in self._successors for spelling in (stem(old), quote(stem(old)))
        }
        left = []
        for path, text in self._plan.before.view(_link_lines_of_sources).items():
            if any(name in text for name in names):
                links = links_in_file(self._plan.before, path)
                lost = [link for link in links if self._is_lost(link.target, path, path)]
                left += [f"{path}:{link.line}" for link in lost]
        return left

    def _rewrite_canvases(self) -> list[str]:
        """An Obsidian canvas names its files by their whole paths, in JSON."""

        def follow(match: re.Match[bytes]) -> bytes:
            successor = self._successors.get(match[2].decode(errors="replace"))
            return match[1] + successor.encode() if successor else match[0]

        canvases = (
            p
            for p in self._before.roles.others
            if p.endswith(".canvas") and not self._before.is_raw(p)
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
        """The files that have moved, or in which a link has lost its target."""
        before, moved = self._before, self._successors
        pages = {*before.pages_mentioning(self._names), *filter(before.is_page, moved)}
        for path, outline in before.outlines(sorted(pages)):
            is_moved = path in moved and not outline.unreadable
            if is_moved or self._loses_any((link.target for link in outline.links), path):
                yield path
        too_large = before.too_large_pages
        for path in (*too_large, *other_documents(before)):
            is_moved = path in moved and path not in too_large
            targets = (link.target for link in links_in_file(before, path))
            if is_moved or self._loses_any(targets, path):
                yield path

    def _loses_any(self, targets: Iterable[Target], old_path: str) -> bool:
        path = self._successors.get(old_path, old_path)
        return any(self._is_lost(target, old_path, path) for target in targets)

    def _is_unaffected(self, target: Target, old_path: str, path: str) -> bool:
        return path == old_path and self._names.isdisjoint(mentioned_names([target.name]))

    def _is_lost(self, target: Target, old_path: str, path: str) -> bool:
        if self._is_unaffected(target, old_path, path):
            return False
        was, now = self._old.resolve(target, old_path), self._new.resolve(target, path)
        if not was.path:
            return was.answer == "outside" and now.answer == "missing"
        successor = self._successors.get(was.path, was.path)
        if now not in (Resolution("found", successor), Resolution(was.answer, successor)):
            return True
        # These still resolve here, but not on GitHub: a change of case, or a stale relative path.
        is_recased = stem(successor) != stem(was.path) and stem(target.name) == stem(was.path)
        is_path = target.kind == LinkKind.MARKDOWN and bool(target.name)
        return is_recased or (is_path and (successor, path) != (was.path, old_path))

    def _new_target(self, link: Link, old_path: str, path: str) -> str | None:
        if self._is_unaffected(link.target, old_path, path):
            return None
        was = self._old.resolve(link.target, old_path)
        if was.path and self._is_lost(link.target, old_path, path):
            new = (path, self._successors.get(was.path, was.path))
            if not (target := spell(link, (old_path, was.path), new, self._new)):
                raise self._impossible(old_path, link)
            return target
        if not was.path and not was.candidates and is_relative(link):
            # A folder, a file beyond the wiki or a page yet to be written: keep the place.
            place = place_of(link, old_path)
            moved = self._successors.get(place, place)
            if moved != place_of(link, path):
                return relative(link, path, moved) + "/" * link.name.endswith("/")
        return None

    def _impossible(self, path: str, link: Link) -> WikiError:
        message = (
            f"{path}:{link.line}: the link to {link.name!r} cannot be kept; nothing was written"
        )
        return WikiError("cannot-relink", message, "choose a simpler name, or mend that link first")
