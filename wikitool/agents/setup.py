"""`agent setup`: write what a client's plan asks for."""

from dataclasses import dataclass

from wikitool.agents.clients import plan_client
from wikitool.edit.setup import agent_files
from wikitool.lint.generated.expected import hand_written
from wikitool.result import Result
from wikitool.wiki.attributes import generated_patterns
from wikitool.wiki.diffs import diff_of
from wikitool.wiki.handle import WikiHandle


@dataclass
class SetUp(Result):
    client: str
    changed: list[str]
    edited: list[str]
    limits: list[str]
    diff: str
    dry_run: bool


def set_up(wiki: WikiHandle, client: str, mcp: bool = False, dry_run: bool = False) -> SetUp:
    settings = wiki.settings
    with wiki.writing(dry_run) as plan:
        shipped = agent_files.shipped()
        edited = agent_files.install(plan, shipped, settings)
        agent_files.install_pointer(plan)
        skill_paths = [path for path in shipped if path.startswith("skills/")]
        skills = {path.removeprefix("skills/"): plan.read(path) or b"" for path in skill_paths}
        # A rule on a hand-written index would lock the agent out of somebody's work.
        kept = {f"/{path}" for path in hand_written(plan.before).values()}
        has_own_indexes = any(path.endswith("/INDEX.md") for path in kept)
        patterns = [
            p
            for p in generated_patterns(settings)
            if p not in kept and not (has_own_indexes and "*" in p)
        ]
        wanted = plan_client(client, plan.read, skills, settings.pages, settings.raw, patterns, mcp)
        for path, data in wanted.settings.items():
            plan.write(path, data)
        # A skills folder that is a link to the wiki's own needs no copies.
        copies = {p: data for p, data in wanted.copies.items() if not _is_linked_inside(wiki, p)}
        edited += agent_files.install(plan, copies, settings)
        diff = diff_of(plan) if dry_run else ""
        return SetUp(client, plan.commit("agent setup"), edited, wanted.limits, diff, dry_run)


def _is_linked_inside(wiki: WikiHandle, path: str) -> bool:
    real = (wiki.root / path).resolve()
    return real != wiki.root / path and real.is_relative_to(wiki.root) and real.exists()
