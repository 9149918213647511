"""`rm`: delete pages or sections that nothing links to."""

from collections.abc import Sequence

from wikitool.edit.addresses import read_address
from wikitool.edit.claim_changes import edited_pages
from wikitool.edit.outcome import Done, finish, still_linked
from wikitool.edit.same_figure import MOST_LISTED, Revised, same_figure
from wikitool.errors import WikiError
from wikitool.layout import WORK_PREFIX
from wikitool.page.names import stem
from wikitool.result import some
from wikitool.wiki.backlinks import pages_linking_to
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_page
from wikitool.wiki.other_files import links_in_file, other_documents
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot


def rm(wiki: WikiHandle, names: Sequence[str], dry_run: bool = False) -> Revised:
    with wiki.writing(dry_run) as plan:
        done = remove(plan, names)
        same = same_figure(plan, edited_pages(plan, done))
        edited = finish(wiki, plan, "rm", done)
    return Revised(**vars(edited), same_figure=same[:MOST_LISTED], same_figure_count=len(same))


def remove(plan: Plan, names: Sequence[str]) -> list[Done]:
    headings: dict[str, list[str]] = {}  # An empty one stands for the whole page.
    for name in names:
        address = read_address(plan.after, name)
        headings.setdefault(find_page(plan.after, address.page), []).append(address.heading)
    done = _remove_pages(plan, [path for path, named in headings.items() if "" in named])
    for path, named in headings.items():
        if "" not in named:
            from wikitool.edit.sections import delete_sections

            done.append(delete_sections(plan, path, named))
    return done


def _remove_pages(plan: Plan, paths: list[str]) -> list[Done]:
    if not paths:
        return []
    from wikitool.edit.losses import dropped_text

    snapshot = plan.after
    for path in paths:
        if path in snapshot.sources:
            hint = f'run `wikitool sources remove "{stem(path)}"`'
            raise WikiError("is-a-source", f"{path} is the record of a source", hint)
    if places := _links_to(snapshot, set(paths)):
        raise still_linked(some(paths), places, "use `wikitool merge`")
    done = []
    for path in paths:
        page = snapshot.page(path)
        notes = dropped_text(plan, path, page, page.with_text(""))
        done.append(Done(f"removed {path}", path, notes, restructured=True, gone=(path,)))
    for path in paths:
        plan.write(path, None)
    return done


def _links_to(snapshot: Snapshot, targets: set[str]) -> list[str]:
    """`PATH:LINE` of each link to these pages, but for logs and notes, which record the past."""
    others = set(other_documents(snapshot)).difference(snapshot.roles.histories)
    linking = [*pages_linking_to(snapshot, targets), *snapshot.too_large_pages]
    linking += sorted(path for path in others if not path.startswith(WORK_PREFIX))
    places = (
        f"{path}:{link.line}"
        for path in linking
        if path not in targets
        for link in links_in_file(snapshot, path)
        if snapshot.resolver.resolve(link.target, path).path in targets
    )
    return list(dict.fromkeys(places))
