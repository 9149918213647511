"""`lint --fix`. One run settles: each step leaves nothing new for an earlier one."""

from collections.abc import Callable, Sequence

from wikitool.edit.documents import open_page, save_page
from wikitool.edit.outcome import diff_of
from wikitool.edit.relink import links_of
from wikitool.edit.spelling import retarget, spell
from wikitool.generated.expected import outdated
from wikitool.generated.rebuild import committable, write_generated
from wikitool.lint.registry import RULES, Scope
from wikitool.lint.report import Report, chosen_paths, lint
from wikitool.page.echoes import echoes
from wikitool.page.frontmatter import Document, parse
from wikitool.page.links import BARE_NAME, WIKILINK
from wikitool.page.masking import mask
from wikitool.page.names import stem
from wikitool.page.repair import repaired
from wikitool.page.splice import CannotSplice, apply_edits, set_field
from wikitool.page.yaml_text import Text
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot


def fix(
    wiki: WikiHandle,
    pages: Sequence[str],
    *,
    unsafe: bool,
    dry_run: bool,
    only_new: bool,
    strict: bool,
    limit: int,
) -> Report:
    """Repair what is certain, then report what is left."""
    with wiki.writing(dry_run) as plan:
        chosen = chosen_paths(plan.before, pages) if pages else plan.before.pages.keys()
        for name, repair in _REPAIRS.items():
            rule, state = RULES[name], plan.after
            if rule.severity_in(wiki.settings) == "off" or (rule.fix == "unsafe" and not unsafe):
                continue
            for path in dict.fromkeys(hit.path for hit in rule.check(Scope(state))):
                if path in chosen and state.pages[path].is_readable:
                    save_page(
                        plan, path, repair(state, path, open_page(plan, path, allow_invalid=True))
                    )
        is_indexed = wiki.settings.configured or plan.before.roles.generated
        if is_indexed and not pages and RULES["stale-index"].severity_in(wiki.settings) != "off":
            write_generated(plan, outdated(committable(wiki, plan.after), None))
        report = lint(
            wiki, pages, only_new=only_new, strict=strict, limit=limit, snapshot=plan.after
        )
        report.diff = diff_of(plan) if dry_run else ""
        report.fixed = plan.commit("lint --fix")
    return report


def _repair_frontmatter(wiki: Snapshot, path: str, page: Document) -> str:
    return repaired(page, wiki.settings.limits).text


def _remove_echoes(wiki: Snapshot, path: str, page: Document) -> str:
    body = page.body
    while spans := echoes(body, mask(body)):
        body = apply_edits(body, [(start, end, "") for start, end in spans])
    text = page.text[: page.body_start] + body
    # Without its first line, a page must not come to open with what looks like frontmatter.
    result = parse(text, wiki.settings.limits)
    return text if (result.header, result.problem) == (page.header, page.problem) else page.text


def _fill_title(wiki: Snapshot, path: str, page: Document) -> str:
    kind = wiki.settings.types.get(page.text_of("type"))
    if page.fields.get("title") or "title" not in (
        *wiki.settings.required,
        *(kind.required if kind else ()),
    ):
        return page.text
    try:
        return set_field(page, "title", Text(stem(path)), wiki.settings.limits).text
    except CannotSplice:
        return page.text


def _tighten_links(wiki: Snapshot, path: str, page: Document) -> str:
    links = links_of(page)
    targets = {}
    for link in links:
        answer, target, _ = wiki.resolver.resolve(link.key, path)
        if answer != "loose" or link.kind == BARE_NAME:
            continue
        if not (spelled := spell(link, (path, target), (path, target), wiki.resolver)):
            continue
        text = str(link.holder.value) if link.holder else page.text
        rest = text[link.end : text.find("]]", link.end)]
        if link.kind == WIKILINK and "|" not in rest:
            line = text[text.rfind("\n", 0, link.start) + 1 : link.start]
            pipe = "\\|" if line.lstrip("> \t").startswith("|") else "|"
            link, spelled = (
                link._replace(end=link.end + len(rest)),
                f"{spelled}{rest}{pipe}{link.target}",
            )
        targets[link] = spelled
    result = parse(retarget(page, targets), wiki.settings.limits)

    def reached(document: Document) -> list[str]:
        return [wiki.resolver.resolve(link.key, path).path for link in links_of(document)]

    is_intact = reached(result) == reached(page) and bool(result.problem) == bool(page.problem)
    return result.text if is_intact else page.text


_REPAIRS: dict[str, Callable[[Snapshot, str, Document], str]] = {
    "invalid-frontmatter": _repair_frontmatter,
    "missing-field": _fill_title,
    "prompt-echo": _remove_echoes,
    "loose-link": _tighten_links,
}
