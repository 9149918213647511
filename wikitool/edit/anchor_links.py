"""After headings have been renamed or moved, make each link reach the place that it reached."""

from collections.abc import Callable, Iterator, Mapping

from wikitool.edit.relink import cannot_relink, kept_place, mend_files, retargeted
from wikitool.page.anchors import Anchors, Spot
from wikitool.page.links import Link
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.outline import Occurrence
from wikitool.page.targets import LinkKind
from wikitool.wiki.backlinks import pages_linking_to
from wikitool.wiki.blobs import TOO_LARGE
from wikitool.wiki.link_text import spell
from wikitool.wiki.other_files import links_in_file, other_documents
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot

Place = tuple[str, Spot]
# Where a place in a page has gone; None if it was deleted.
Successor = Callable[[str, Spot], Place | None]


def anchored_links(
    snapshot: Snapshot, targets: set[str]
) -> Iterator[tuple[str, Link | Occurrence]]:
    """Each link that names a place in one of these pages, with the file that it stands in."""
    pages = sorted(targets.union(pages_linking_to(snapshot, targets)))
    for path in (*pages, *snapshot.too_large_pages, *other_documents(snapshot)):
        is_outlined = snapshot.revisions.get(path, TOO_LARGE) != TOO_LARGE
        for link in snapshot.outline(path).links if is_outlined else links_in_file(snapshot, path):
            if link.anchor and snapshot.resolver.resolve(link.target, path).path in targets:
                yield path, link


def links_lost(
    snapshot: Snapshot, path: str, old: Page, new: Page, successor: Successor | None = None
) -> list[str]:
    """`PATH:LINE` of each link that reaches a place in `old` and none in `new`.

    With a `successor`, a place of the same name does not stand in for one that was deleted.
    Logs record the past, and are left out.
    """
    before, after = Anchors(old), Anchors(new)
    if not successor and before.keys <= after.keys:
        return []
    links = [(file, link) for file, link in anchored_links(snapshot, {path}) if file != path]
    links += [
        (path, link)
        for link in new.all_links
        if link.anchor and snapshot.resolver.resolve(link.target, path).path == path
    ]
    places = (
        f"{file}:{link.line}"
        for file, link in links
        if (spot := before.spot_of(link.anchor)) is not None
        if (successor(path, spot) if successor else after.spot_of(link.anchor)) is None
        if file not in snapshot.roles.histories
    )
    return list(dict.fromkeys(places))


def with_anchors_mended(
    plan: Plan, path: str, old: Page, new: Page, successor: Successor | None = None
) -> tuple[Page, list[str]]:
    """Mend the links to one page's headings, which keep their order unless `successor` is given.

    Returns `new` with its own links mended, and the other files that changed.
    """
    mender = AnchorMender(plan, {path: old}, {path: new}, successor or (lambda *place: place))
    others = mender.mend_others()
    return mender.mended(new, path), others


class AnchorMender:
    """`old` and `new` are the pages whose headings change. `successor` follows each place."""

    def __init__(
        self, plan: Plan, old: Mapping[str, Page], new: Mapping[str, Page], successor: Successor
    ) -> None:
        self._plan = plan
        self._snapshot = plan.after
        self._old = {path: Anchors(page) for path, page in old.items()}
        self._new = {path: Anchors(page) for path, page in new.items()}
        self._successor = successor

    def mend_others(self) -> list[str]:
        """Mend the files other than those pages, and return the ones that changed."""
        resolve = self._snapshot.resolver.resolve
        suspects = {
            path
            for path, link in anchored_links(self._snapshot, set(self._old))
            if self._moved(resolve(link.target, path).path, link.anchor)
        }
        paths = {path: path for path in sorted(suspects.difference(self._old))}
        return mend_files(self._plan, self._snapshot, paths, self.mended)

    def mended(self, page: Page, path: str, lands_in: str = "") -> Page:
        """The page at `path`, with its links spelled for the page that its text `lands_in`."""
        lands_in = lands_in or path
        targets, anchors = {}, {}
        for link in page.all_links:
            was = self._snapshot.resolver.resolve(link.target, path)
            target = was.path
            if place := self._moved(target, link.anchor):
                target, spot = place
                if isinstance(spot, int) and self._new[target].spot_of(link.anchor) != spot:
                    if not (anchor := self._new[target].spell(spot, like=link)):
                        raise cannot_relink(path, link)
                    anchors[link] = anchor
            if target and not self._arrives(link, (path, was.path), (lands_in, target)):
                targets[link] = self._spelled(link, (path, was.path), (lands_in, target))
            elif not (target or was.candidates) and (kept := kept_place(link, path, lands_in, {})):
                targets[link] = kept
        return retargeted(self._snapshot, path, page, targets, anchors)

    def _moved(self, path: str, anchor: str) -> Place | None:
        """Where the anchor's place has gone, unless the anchor still reaches it."""
        spot = self._old[path].spot_of(anchor) if anchor and path in self._old else None
        if spot is None:
            return None
        place = self._successor(path, spot)
        return None if place == (path, self._new[path].spot_of(anchor)) else place

    def _arrives(self, link: Link, old: tuple[str, str], new: tuple[str, str]) -> bool:
        """Whether the link still works. `old` and `new` are each a page and its target."""
        was_in, now_in = (page.rpartition("/")[0] for page, _ in (old, new))
        if link.kind == LinkKind.MARKDOWN and link.name and (was_in, old[1]) != (now_in, new[1]):
            return False  # It may resolve here, but GitHub follows only the exact path.
        return self._snapshot.resolver.resolve(link.target, new[0]).path == new[1]

    def _spelled(self, link: Link, old: tuple[str, str], new: tuple[str, str]) -> str:
        if not link.name:  # It meant its own page, and now needs that page's name.
            link = link._replace(name=stem(old[0]) + ".md" * (link.kind == LinkKind.MARKDOWN))
        if name := spell(link, old, new, self._snapshot.resolver):
            return name
        raise cannot_relink(old[0], link)
