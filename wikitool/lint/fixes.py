"""`lint --fix`: repair what is certain, then report what is left."""

from collections.abc import Sequence

from wikitool.defaults import LISTED_FINDINGS
from wikitool.lint.published import work_tree_scope
from wikitool.lint.report import Report, chosen_rules, lint
from wikitool.lint.rule import Rule
from wikitool.lint.runner import run_rules
from wikitool.wiki.diffs import diff_of
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import chosen_paths
from wikitool.wiki.plan import Plan

# One fix can uncover work for another, as when repaired frontmatter turns out to lack a title.
_MOST_ROUNDS = 4


def fix(
    wiki: WikiHandle,
    pages: Sequence[str] = (),
    *,
    rules: Sequence[str] = (),
    unsafe: bool = False,
    dry_run: bool = False,
    only_new: bool = False,
    strict: bool = False,
    limit: int = LISTED_FINDINGS,
) -> Report:
    with wiki.writing(dry_run) as plan:
        chosen = None
        if pages:
            chosen = set(filter(plan.before.is_page, chosen_paths(plan.before, pages)))
        for _ in range(_MOST_ROUNDS):
            state = plan.after
            _fix_once(wiki, plan, chosen_rules(wiki.settings, rules), chosen, unsafe)
            if plan.after is state:
                break
        report = lint(
            wiki,
            pages,
            rules=rules,
            only_new=only_new,
            strict=strict,
            limit=limit,
            snapshot=plan.after,
        )
        report.diff = diff_of(plan) if dry_run else ""
        report.fixed = plan.commit("lint --fix")
    return report


def _fix_once(
    wiki: WikiHandle, plan: Plan, rules: list[Rule], chosen: set[str] | None, unsafe: bool
) -> None:
    for rule in rules:
        if rule.fix and (rule.fix.is_safe or unsafe):
            scope = work_tree_scope(wiki, plan.after)
            flaws = run_rules(scope._replace(paths=chosen), [rule]).get(rule.name, [])
            if paths := sorted({flaw.path for flaw in flaws}):
                for path, data in rule.fix.changes(scope, paths).items():
                    plan.write(path, data)
                if rule.fix.keeps_verdicts and scope.snapshot.audit_records:
                    from wikitool.claims.audit.moves import carry_over_links

                    carry_over_links(plan, scope.snapshot, zip(paths, paths, strict=True))
