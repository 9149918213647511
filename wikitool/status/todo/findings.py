"""The tasks that follow from lint's findings: wrong claims, errors and wanted pages."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from wikitool.claims.verdicts import grounds_of
from wikitool.layout import lies_in_a_raw_folder
from wikitool.lint.findings import first_findings
from wikitool.lint.habits import without_habits
from wikitool.lint.rule import Flaw, Rule
from wikitool.lint.rules import RULES, broken_link
from wikitool.lint.runner import Flaws, active_rules, run_rules
from wikitool.page.names import squash
from wikitool.page.spellings import Role, means
from wikitool.result import plural
from wikitool.status.todo.kind import Item, Kind, command
from wikitool.status.waiting import Parked
from wikitool.wiki.lookup import near_name
from wikitool.wiki.resolver import PICTURES


class _Findings(Kind):
    rules: tuple[str, ...] = ()

    def takes(self, rule: Rule) -> bool:
        return rule.name in self.rules

    def flaws(self) -> Flaws:
        rules = list(filter(self.takes, active_rules(self.snapshot.settings)))
        return run_rules(self.scope, rules)

    def items(self) -> Iterator[Item]:
        for rule, flaws in self.flaws().items():
            distinct: dict[tuple[str, str], Flaw] = {}
            for flaw in sorted(flaws, key=lambda flaw: (flaw.path, flaw.line)):
                distinct.setdefault((flaw.path, flaw.subject), flaw)
            for (path, subject), flaw in distinct.items():
                yield Item(path, flaw.line, f"{rule}\0{path}\0{subject}", [path], 0, rule, flaw)

    def text(self, item: Item) -> str:
        (finding,) = first_findings({item.group: [item.data]}, self.snapshot)
        return f"{finding.rule}: {finding.message} -> {finding.action}"

    def facts(self, item: Item) -> object:
        if RULES[item.group].check_claim:
            return grounds_of(self.snapshot, item.path, item.group, item.data.subject)
        return "" if item.data.subject else self.snapshot.versions.get(item.path)


class Contradicted(_Findings):
    name = "contradicted"
    rules = ("claim-contradicted", "corrected-claim")


class Outdated(_Findings):
    name = "outdated"
    rules = ("superseded-source", "retracted-source")

    def flaws(self) -> Flaws:
        """Only outdated claims. `lint --fix` moves the citations that still hold."""
        rules = filter(self.takes, active_rules(self.snapshot.settings))
        return run_rules(self.scope, [rule._replace(check_wiki=None) for rule in rules])

    def command(self, items: list[Item]) -> str:
        return command("claims", [item.path for item in items], "--support", "doubtful")


class Unsupported(_Findings):
    name = "unsupported"
    rules = ("claim-unsupported",)


class Errors(_Findings):
    """The lint errors that no other kind covers, and that are no habit of an adopted wiki."""

    name = "lint-error"

    def takes(self, rule: Rule) -> bool:
        others = (*Contradicted.rules, *Outdated.rules, *Unsupported.rules)
        return rule.severity_in(self.snapshot.settings) == "error" and rule.name not in others

    def flaws(self) -> Flaws:
        flaws = super().flaws()
        if links := flaws.pop(broken_link.RULE.name, ()):
            flaws[broken_link.RULE.name] = [flaw for flaw in links if _asks_for_a_file(flaw)]
        return without_habits(self.snapshot, flaws)[0]

    def command(self, items: list[Item]) -> str:
        paths = [item.path for item in items]
        if all(map(self._can_be_shown, paths)):
            return command("show", paths)
        return command("lint", paths, "--rule", items[0].group)

    def _can_be_shown(self, path: str) -> bool:
        outline = self.snapshot.outline(path) if self.snapshot.is_page(path) else None
        return outline is not None and not outline.unreadable and not outline.secrets


class WantedPages(_Findings):
    name = "wanted-page"
    rules = (broken_link.RULE.name,)

    def items(self) -> Iterator[Item]:
        links = self.flaws().get(broken_link.RULE.name, ())
        for wanted in broken_link.wanted_pages(f for f in links if not _asks_for_a_file(f)):
            # Either the page is written, or the pages that want it are turned to another.
            first = wanted.links[0]
            yield Item(first.path, first.line, first.subject, (), wanted.pages, data=wanted)

    def text(self, item: Item) -> str:
        near = near_name(self.snapshot, item.data.name)
        hint = f" (near: {near})" if near else ""
        return f"[[{item.data.name}]] is wanted by {plural(item.data.pages, 'page')}{hint}"

    def facts(self, item: Item) -> object:
        return sorted({link.path for link in item.data.links})

    def is_parked(self, item: Item, parked: Parked) -> bool:
        is_written = squash(_as_words(item.data.name)) in parked.names
        return is_written or parked.changed.issuperset(link.path for link in item.data.links)

    def command(self, items: list[Item]) -> str:
        first, *others = dict.fromkeys(_as_words(item.data.name) for item in items)
        also = [f"--also={name}" for name in others]
        return command("search", [first], *also, "--raw", "--limit", "3")


def _asks_for_a_file(link: Flaw) -> bool:
    """Whether a broken link is to a picture or a source, so that writing a page would not help."""
    name = link.missing.lower().removesuffix(".md")
    is_attachment = "." in name and means(name.rpartition(".")[2], Role.FILE_ENDING)
    is_nameless = not any(map(str.isalnum, name.rpartition("/")[2]))
    return is_attachment or is_nameless or name.endswith(PICTURES) or lies_in_a_raw_folder(name)


def _as_words(name: str) -> str:
    return PurePosixPath(name).name.removesuffix(".md").replace('"', " ")
