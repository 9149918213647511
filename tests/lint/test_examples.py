"""Each rule carries an example, which the reference shows."""

import pytest

from wikitool.lint.rules import RULES


def with_example(folder, rule):
    for path, text in rule.example.items():
        file = folder.write(path, text)
        if text.startswith("(a symlink to "):
            file.unlink()
            file.symlink_to(text.removeprefix("(a symlink to ").removesuffix(")\n"))
    return folder


@pytest.mark.parametrize("name", RULES)
def test_a_rules_example_breaks_it(folder, name):
    assert RULES[name].name == name
    assert with_example(folder, RULES[name]).findings(name)


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if rule.fix])
def test_a_rules_fix_mends_its_example(folder, name):
    with_example(folder, RULES[name]).run("lint", "--fix", code=None)
    assert bool(folder.findings(name)) != RULES[name].fix.is_safe
    folder.run("lint", "--fix", "--unsafe", code=None)
    assert not folder.findings(name)


@pytest.mark.parametrize(
    "name",
    [
        "Otter (conflicted copy 2026-03-04).md",
        "Otter (Laptop's conflicted copy 2026-03-04).md",
        "Otter (Conflicted copy phone 202603041200).md",
        "Otter.sync-conflict-20260304-120000-ABCDEFG.md",
        "Otter_conflict-20260304-120000.md",
        "Otter [Conflict].md",
    ],
)
def test_a_conflicted_copy_is_named_with_its_original(folder, name):
    folder.write(f"kb/{name}", "Text.")
    folder.write("kb/Otter (conflict with fisheries).md", "Text.")
    (finding,) = folder.findings("conflicted-copy")
    assert finding["path"] == f"kb/{name}"
    assert finding["message"].endswith("conflicted copy of kb/Otter.md")
