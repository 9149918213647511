"""After files move, make every link reach the file that it reached before, or its successor."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from posixpath import dirname, join, normpath
from urllib.parse import quote

from wikitool.claims.claim import Claim, claims_in
from wikitool.edit.documents import open_page, save_page
from wikitool.errors import WikiError
from wikitool.page.links import ATTACHMENT, Link
from wikitool.page.model import Page
from wikitool.page.names import fold, mentioned_names, stem
from wikitool.page.targets import LinkKind, Target
from wikitool.wiki.backlinks import link_names
from wikitool.wiki.link_text import is_relative, place_of, relative, retarget, spell
from wikitool.wiki.other_files import CANVAS_SUFFIX, as_document, links_in_file, other_documents
from wikitool.wiki.plan import Plan
from wikitool.wiki.reach import folder_names
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot


def _link_lines_of_sources(snapshot: Snapshot) -> dict[str, str]:
    """Of each Markdown source, the lines that may hold a link, folded. Few sources need parsing."""
    found = {}
    for path in [path for path in snapshot.raw_files if path.endswith(".md")]:
        lines = snapshot.read(path).decode(errors="replace").split("\n")
        found[path] = fold("\n".join(line for line in lines if "]" in line or "<" in line))
    return found


class Relinker:
    """`plan` already holds the moves; `successors` maps each old file or folder to its new path."""

    def __init__(
        self, plan: Plan, before: Snapshot, successors: Mapping[str, str], keeps_words: bool = False
    ) -> None:
        self._plan = plan
        self._before = before
        self._old = before.resolver
        self._new = plan.after.resolver
        self._successors = successors
        self._keeps_words = keeps_words
        # In a page that stays, only a link that holds one of these names can be affected. It may
        # lose its target, or be drawn away by a file or folder that arrives under its name.
        self._names = link_names(before, successors) | link_names(plan.after, successors.values())
        self._names |= folder_names([*successors, *successors.values()])

    def rewrite_all(self, but: str = "") -> list[str]:
        """Mend every writable file, and return those that changed."""
        paths = {old: self._successors.get(old, old) for old in self._suspects() if old != but}
        return mend_files(self._plan, self._before, paths, self.rewritten)

    def rewritten(self, page: Page, old_path: str, path: str) -> Page:
        links = page.all_links
        targets = {link: t for link in links if (t := self._new_target(link, old_path, path))}
        return retargeted(self._before, old_path, page, targets, {}, self._keeps_words)

    def left_in_sources(self) -> list[str]:
        """The links in raw files, which are never edited, that no longer reach their target."""
        names = {fold(each) for old in map(stem, self._successors) for each in (old, quote(old))}
        left = []
        for path, text in self._plan.before.view(_link_lines_of_sources).items():
            if any(name in text for name in names):
                links = links_in_file(self._plan.before, path)
                lost = [link for link in links if self._is_lost(link.target, path, path)]
                left += [f"{path}:{link.line}" for link in lost]
        return left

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
            is_moved = path in moved and path not in too_large and not path.endswith(CANVAS_SUFFIX)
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
        if target.kind == LinkKind.BARE_NAME and not self._before.is_raw(was.path):
            # Nor does Hugo find `cover: img/weir.png` from another folder.
            places = [normpath(join(dirname(page), target.name)) for page in (old_path, path)]
            is_attachment = bool(ATTACHMENT.search(target.name))
            is_path = is_attachment and places[0] == was.path and places[1] != successor
        return is_recased or (is_path and (successor, path) != (was.path, old_path))

    def _new_target(self, link: Link, old_path: str, path: str) -> str | None:
        if self._is_unaffected(link.target, old_path, path):
            return None
        was = self._old.resolve(link.target, old_path)
        if was.path and self._is_lost(link.target, old_path, path):
            new = (path, self._successors.get(was.path, was.path))
            if not (target := spell(link, (old_path, was.path), new, self._new)):
                raise cannot_relink(old_path, link)
            return target
        if not was.path and not was.candidates:
            return kept_place(link, old_path, path, self._successors)
        return None


def mend_files(
    plan: Plan, before: Snapshot, paths: Mapping[str, str], mended: Callable[[Page, str, str], Page]
) -> list[str]:
    """Mend links and keep verdicts. `paths` maps old to new ones; returns those that changed."""
    changed = {}
    for old_path, path in paths.items():
        page = as_document(path, open_page(plan, path, allow_invalid=True))
        if (text := mended(page, old_path, path).text) != page.text:
            save_page(plan, path, text)
            changed[old_path] = path
    if before.audit_records:
        from wikitool.claims.audit.moves import carry_over_links

        carry_over_links(plan, before, changed.items())
    return list(changed.values())


def retargeted(
    snapshot: Snapshot,
    path: str,
    page: Page,
    targets: Mapping[Link, str],
    anchors: Mapping[Link, str],
    keeps_words: bool = False,
) -> Page:
    """The new page, once parsing it has shown that just these links have changed.

    The owner's claims keep their words, and with `keeps_words` all do: `[[Lutra|Otter]]`.
    """
    if not targets and not anchors:
        return page
    claims, labels = _kept_claims(snapshot, path, page, keeps_words), {}
    in_body = [link for link in {*targets, *anchors} if not link.field]
    for link in [e for e in in_body if any(claim.start <= e.start < claim.end for claim in claims)]:
        name, anchor = targets.get(link, link.name), anchors.get(link, link.anchor)
        new = link._replace(name=name, anchor=anchor)
        if (words := link.shown.rpartition("/")[2]) != new.shown.rpartition("/")[2]:
            labels[link] = words
    result = page.with_text(retarget(page, targets, anchors, labels))
    wanted = [
        (Target(link.kind, targets.get(link, link.name)), anchors.get(link, link.anchor))
        for link in page.all_links
    ]
    is_damaged = result.problem and not page.problem
    if is_damaged or wanted != [(link.target, link.anchor) for link in result.all_links]:
        raise cannot_relink(path, next(iter({**targets, **anchors})))
    return result


def _kept_claims(snapshot: Snapshot, path: str, page: Page, keeps_all: bool) -> list[Claim]:
    if snapshot.is_page(path) and snapshot.correction_records and not keeps_all:
        from wikitool.claims.corrections.standing import Corrections

        return [each.claim for each in snapshot.view(Corrections).stated.on(path, page)]
    return claims_in(page) if keeps_all and snapshot.is_page(path) else []


def kept_place(link: Link, old_path: str, path: str, successors: Mapping[str, str]) -> str | None:
    """Respell a relative link that reaches no file: a folder, an outside or unwritten one."""
    if not is_relative(link) or "{" in link.name:
        return None
    place = place_of(link, old_path)
    moved = successors.get(place, place)
    if moved == place_of(link, path):
        return None
    return relative(link, path, moved) + "/" * link.name.endswith("/")


def cannot_relink(path: str, link: Link) -> WikiError:
    message = f"{path}:{link.line}: the link to {link.name!r} cannot be kept; nothing was written"
    return WikiError("cannot-relink", message, "choose a simpler name, or mend that link first")
