"""Park and publish audit verdicts with their pages, since they quote claims and sources."""

from collections.abc import Collection

from wikitool.claims.records import Judgement, Line, as_file, lines_in
from wikitool.layout import is_audit_record
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.tree import Tree


def set_apart(wiki: WikiHandle, records: Collection[str], pages: Collection[str]) -> list[str]:
    """Split the audit records so that verdicts on `pages` have files of their own; return those."""
    apart = []
    with wiki.writing() as plan:
        for path in records:
            on_pages: list[Line] = []
            others: list[Line] = []
            for line in lines_in(plan.read(path) or b""):
                is_on_pages = isinstance(line, Judgement) and line.page in pages
                (on_pages if is_on_pages else others).append(line)
            if on_pages and others:
                plan.write(path, as_file(others))
                path = f"{path.removesuffix('.jsonl')}-{len(others)}.jsonl"
                plan.write(path, as_file(on_pages))
            apart += [path] if on_pages else []
        plan.commit("publish", undoable=False)
    return apart


def verdicts_on(pages: Collection[str], proposed: Tree, published: Tree) -> dict[str, bytes]:
    """The files of verdicts that a proposal adds, with only the lines on these pages."""
    files = {}
    for path in filter(is_audit_record, proposed.entries.keys() - published.entries.keys()):
        lines = lines_in(proposed.read(path) or b"")
        if kept := [each for each in lines if isinstance(each, Judgement) and each.page in pages]:
            files[path] = as_file(kept)
    return files
