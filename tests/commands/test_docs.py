"""The manual and the agent files say what the code does."""

import re
import shlex
import subprocess
import sys
import tomllib

import click
import pytest
from harness import PROJECT
from skills_ref.validator import validate

from wikitool.commands.cli.main import COMMANDS, cli
from wikitool.edit.setup.agent_files import shipped, with_figures
from wikitool.lint.rules import RULES
from wikitool.wiki.settings import read_settings

DEFAULTS = read_settings(None, ())
AGENT_FILES = [*shipped(), "wikitool/templates/agents.md"]
MANUAL = ["README.md", *sorted(f"docs/{file.name}" for file in PROJECT.glob("docs/*.md"))]


def text_of(path):
    return (PROJECT / path).read_text(encoding="utf-8")


def all_commands(command=cli, words=()):
    yield words, command
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from all_commands(command.get_command(None, name), (*words, name))


def flags_of(command):
    return {"--help", *(flag for option in command.params for flag in option.opts)}


def mistakes(text):
    """The commands and flags that a text names, and that do not exist."""
    known, found = dict(all_commands()), []
    for line in re.findall(
        r"(?:`|^[ $]*)wikitool ([^`\n]+)",
        "\n".join(re.findall(r"(?s)```.*?```|`[^`\n]+`", text)),
        re.MULTILINE,
    ):
        words = (
            re.sub(r"""-C \S+|"[^"]*"|'[^']*'|[#|;] .*""", "", line)
            .replace("[", "")
            .replace("]", "")
            .split()
        )
        path = tuple(words[:2]) if tuple(words[:2]) in known else tuple(words[:1])
        is_half = isinstance(known.get(path), click.Group) and len(words) > 1
        if path not in known or is_half:
            found.append(line)
        else:
            found += [
                word
                for word in words
                if re.match(r"--?\w", word) and word not in flags_of(known[path])
            ]
    return found


@pytest.mark.parametrize("path", [*AGENT_FILES, *MANUAL])
def test_every_command_and_flag_that_is_named_exists(path):
    assert mistakes(text_of(path)) == []
    every_flag = set().union(*(flags_of(command) for _, command in all_commands()))
    assert set(re.findall(r"`(--[a-z-]+)", text_of(path))) <= every_flag | {"--no-verify"}


def test_a_wrong_command_or_flag_would_be_noticed():
    assert mistakes(
        "`wikitool pubish`, `wikitool budget reset`\n```\nwikitool publish --yes\n```"
    ) == ["pubish", "budget reset", "--yes"]


@pytest.mark.parametrize("path", AGENT_FILES)
def test_the_numbers_in_the_agent_files_are_the_codes(path):
    text = text_of(path)
    assert with_figures(text, DEFAULTS) == text
    unmarked = re.sub(r"<!--[a-z-]+-->[^<]*<!--/-->", "", text)
    assert not re.search(r"\d–\d|\b\d\d+ (calls|or more)", unmarked)


def test_the_gates_file_gives_both_limits_and_where_the_band_came_from():
    text = text_of("instructions/gates.md")
    assert all(f"<!--{name}-->" in text for name in ("threshold", "ceiling", "simple", "complex"))
    assert "24, 26, 29 and 30 calls, measured with an earlier tool" in text


@pytest.mark.parametrize("skill", sorted(each.name for each in (PROJECT / "skills").iterdir()))
def test_the_skills_are_valid_as_shipped_and_as_installed(wiki, skill):
    assert validate(PROJECT / "skills" / skill) == validate(wiki.root / "skills" / skill) == []


def test_the_ingest_skills_example_runs(wiki):
    wiki.page("Training Cost")
    wiki.source(
        "Switch Notes",
        "So we route each token to a single expert, and the cost per token stays constant.",
    )
    batch = text_of("skills/wiki-ingest/SKILL.md").split("EOF")[1].removeprefix("'")
    assert [
        f for f in wiki.json("apply", "-", stdin=batch)["findings"] if f["severity"] == "error"
    ] == []


def test_every_command_has_help_with_an_example_that_parses(wiki):
    for words, _ in all_commands():
        example = wiki.run(*words, "--help").out.partition("Example:\n")[2].splitlines()[0]
        assert shlex.split(example)[0] == "wikitool" and mistakes(f"`{example.strip()}`") == []
    assert {file.stem for file in PROJECT.glob("wikitool/commands/cli/*.py")} >= {
        name.replace("-", "_") for name in COMMANDS
    }


def test_the_references_are_current():
    subprocess.run([sys.executable, PROJECT / "tools/docs", "--check"], check=True)


def test_the_documented_settings_are_all_known_and_are_the_defaults():
    text = text_of("docs/format.md").split("```toml")[1].split("```")[0]
    settings = read_settings(text.encode(), ())
    assert not settings.warnings and set(tomllib.loads(text)["limits"]) == set(
        DEFAULTS.limits._fields
    )
    assert all(
        getattr(settings, key) == getattr(DEFAULTS, key)
        for key in ("limits", "threshold", "bands", "ceiling")
    )


def anchors_of(file):
    prose = re.sub(r"(?s)```.*?```", "", file.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", [*MANUAL, "CHANGELOG.md"])
def test_the_manuals_links_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text_of(path))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        file = (PROJECT / path).parent / target if target else PROJECT / path
        assert file.exists(), target
        assert not anchor or anchor in anchors_of(file), f"{target}#{anchor}"


@pytest.mark.parametrize(
    "path", ["README.md", pytest.param("docs/walkthrough.md", marks=pytest.mark.long)]
)
def test_the_examples_run_and_print_what_is_shown(folder, path):
    transcript = "".join(re.findall(r"(?s)```console\n(.*?)```", text_of(path)))
    steps = re.findall(r"(?m)^\$ (.*<<'EOF'\n(?:.*\n)*?EOF|.*)\n((?:(?!\$ ).*\n)*)", transcript)
    script = "".join(f'{command}\necho "=exit $?"\n' for command, _ in steps)
    run = subprocess.run(
        ["sh", "-c", script],
        cwd=folder.root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    results = re.findall(r"(?s)(.*?)=exit (\d+)\n", run.stdout)
    assert len(steps) > 4
    for (command, shown), (output, code) in zip(steps, results, strict=True):
        assert code == (command.partition("# exit ")[2] or "0"), output
        for line in shown.splitlines():
            assert any(
                each == line or (line.endswith("…") and each.startswith(line[:-1]))
                for each in output.splitlines()
            ), output


def python_examples(path):
    return re.findall(r"(?s)```python\n(.*?)```", text_of(path))


def test_the_python_examples_run(wiki):
    code = "\n".join(python_examples("docs/python.md"))
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=wiki.root, capture_output=True, text=True, check=True
    )
    assert "published" in run.stdout and "Sea Otter.md They stay together" in run.stdout


def test_the_rule_in_the_guide_finds_its_example(folder, monkeypatch):
    module = {}
    exec(python_examples("docs/extending.md")[1], module)
    rule = module["RULE"]
    monkeypatch.setitem(RULES, rule.name, rule)
    for path, text in rule.example.items():
        folder.write(path, text)
    assert folder.findings(rule.name)
