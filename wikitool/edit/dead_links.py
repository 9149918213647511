"""`relink`: point every dead link of one name at a page."""

from collections.abc import Iterator

from wikitool.edit.addresses import existing_section, read_address
from wikitool.edit.documents import open_page, save_page
from wikitool.edit.outcome import Done
from wikitool.edit.relink import cannot_relink, retargeted
from wikitool.errors import WikiError
from wikitool.page.anchors import Anchors
from wikitool.page.links import Link
from wikitool.page.names import anchor_key, fold, mentioned_names
from wikitool.page.outline import Occurrence
from wikitool.page.targets import LinkKind, wikilink
from wikitool.result import plural
from wikitool.wiki.backlinks import pages_linking_to
from wikitool.wiki.link_text import place_of, spell
from wikitool.wiki.lookup import find_file
from wikitool.wiki.other_files import as_document, links_in_file, other_documents
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot


def relink(plan: Plan, name: str, to: str) -> Done:
    """With `PAGE#Heading` for the name, all links to that heading change, dead or not."""
    snapshot = plan.after
    wanted, address = _Wanted(snapshot, name), read_address(snapshot, to)
    target = find_file(snapshot, address.page)
    places, heading = None, 0
    if address.heading:
        destination = snapshot.page(target)
        places = Anchors(destination)
        heading = existing_section(target, destination, address.heading)
    count, paths = 0, list(wanted.files())
    for path in paths:
        page = as_document(path, open_page(plan, path, allow_invalid=True))
        targets, anchors = {}, {}
        for link in [link for link in page.all_links if wanted.fits(link, path)]:
            is_a_path = link.kind == LinkKind.MARKDOWN
            model = link._replace(name=".md") if is_a_path and not link.name else link
            old = (path, place_of(model, path) if is_a_path else link.name)
            targets[link] = spell(model, old, (path, target), snapshot.resolver) or ""
            if places and link.kind != LinkKind.BARE_NAME:
                anchors[link] = places.spell(heading, like=link) or ""
            elif wanted.heading:
                anchors[link] = ""
            if not targets[link]:
                raise cannot_relink(path, link)
        save_page(plan, path, retargeted(snapshot, path, page, targets, anchors).text)
        count += len(targets)
    if not count:
        hint = "`wikitool lint --rule broken-link` lists them; `merge` joins two pages that exist"
        raise WikiError("no-such-link", f"no dead link names {name!r}", hint)
    summary = f"pointed {plural(count, 'link')} in {plural(len(paths), 'file')} at {target}"
    return Done(summary, target)


class _Wanted:
    """The links that a name stands for."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self._snapshot = snapshot
        name, self.heading = read_address(snapshot, name)
        self._name = name.removeprefix("[[").removesuffix("]]").strip()
        if not self._name:
            raise WikiError("bad-edit", "`relink` names no link", "give the name in the dead links")
        self._page = self.heading and snapshot.resolver.resolve(wikilink(self._name), "").path

    def files(self) -> Iterator[str]:
        """The files that hold such a link, without the logs, which record the past."""
        snapshot = self._snapshot
        names = mentioned_names([self._name, f"{self._name}.md", self._name.removesuffix(".md")])
        pages = set(snapshot.pages_mentioning(names))
        if snapshot.is_page(self._page):
            pages.update([self._page, *pages_linking_to(snapshot, [self._page])])
        for path, outline in snapshot.outlines(sorted(pages)):
            if any(self.fits(link, path) for link in outline.links):
                yield path
        for path in other_documents(snapshot):
            is_log = path in snapshot.roles.histories
            if not is_log and any(self.fits(link, path) for link in links_in_file(snapshot, path)):
                yield path

    def fits(self, link: Link | Occurrence, path: str) -> bool:
        if self.heading and anchor_key(link.anchor) != anchor_key(self.heading):
            return False
        answer, file, _ = self._snapshot.resolver.resolve(link.target, path)
        if self._page:
            return file == self._page
        spelled, name = (fold(each).removesuffix(".md") for each in (link.target.name, self._name))
        return answer in ("missing", "ambiguous") and f"/{spelled}".endswith(f"/{name}")
