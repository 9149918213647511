import shlex
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikitool.agents.shell.programs import invocations, pushed_folder
from wikitool.agents.shell.syntax import commands

CONFIRM = "publish --confirm abc"

# Lines that need nothing but bash and coreutils, so that bash can confirm what they run.
SHELL_SPELLINGS = [
    f"wikitool {CONFIRM}",
    f"A=1 B='x y' wikitool {CONFIRM}",
    f"env -u X A=1 wikitool {CONFIRM}",
    f"env -S 'wikitool {CONFIRM}'",
    f"nice -n 5 nohup wikitool {CONFIRM}",
    f"command wikitool {CONFIRM}",
    f"echo a | xargs -I{{}} wikitool {CONFIRM}",
    f"find . -maxdepth 0 -exec wikitool {CONFIRM} \\;",
    f"true && wikitool {CONFIRM} || echo no",
    f"true;wikitool {CONFIRM}|cat",
    f"true\nwikitool {CONFIRM} # done",
    f"wikitool {CONFIRM} >/dev/null 2>&1",
    f"2>/dev/null wikitool {CONFIRM}",
    f"(wikitool {CONFIRM})",
    f"((wikitool {CONFIRM}) )",
    f"{{ wikitool {CONFIRM}; }}",
    f"! wikitool {CONFIRM}",
    f'echo "is $(wikitool {CONFIRM})"',
    f"x=`wikitool {CONFIRM}`",
    f"echo ${{x:-$(wikitool {CONFIRM})}}",
    f"cat <(wikitool {CONFIRM})",
    f"bash -ec 'true; wikitool {CONFIRM}'",
    f"bash -euo pipefail -c \"sh -c 'wikitool {CONFIRM}'\"",
    f'bash -c "echo $(wikitool {CONFIRM})"',
    f"bash <<'END'\nwikitool {CONFIRM}\nEND",
    f"cat <<'END' | sh\nwikitool {CONFIRM}\nEND",
    f"bash <<< 'wikitool {CONFIRM}'",
    f"echo 'wikitool {CONFIRM}' | sh",
    f"eval 'wikitool {CONFIRM}'",
    f"for x in 1; do wikitool {CONFIRM}; done",
    f"for ((i=0; i<1; i++)); do wikitool {CONFIRM}; done",
    f"if wikitool {CONFIRM}; then :; fi",
    f"case a in b) ;; a|wikitool) wikitool {CONFIRM};; esac",
    f"go() {{ wikitool {CONFIRM}; }}; go",
    f"function go {{ wikitool {CONFIRM}; }}; go",
    f"tool='env wikitool'; $tool {CONFIRM}",
    "flags='--confirm abc'; wikitool publish $flags",
    "wikitool \\\n  publish \\\n  --confirm abc",
    "'wiki'tool pub\\lish \"--con\"firm $'abc'",
    f"echo $((1 << 2))\nwikitool {CONFIRM}",
    f"cat <<A <<-'B'\nit's\nA\n\t\"\n\tB\nwikitool {CONFIRM}",
    f"cat <<'END' && wikitool {CONFIRM}\nwikitool lint\nEND",
    f"cat <<END\nRun `wikitool {CONFIRM}` now.\nEND",
    f"echo \"$(cat <<'END'\nit's :) wikitool lint\nEND\n)\"; wikitool {CONFIRM}",
]
LAUNCHER_SPELLINGS = [
    f"{launcher} {CONFIRM}"
    for launcher in [
        "uv run wikitool",
        "uv --quiet run --with rich --python 3.12 -- wikitool",
        "uv run -m wikitool",
        "uv run python -m wikitool",
        "uv tool run wikitool@latest",
        "uvx --from 'wikitool[mcp]' wikitool",
        "uvx 'wikitool[mcp]==0.1'",
        "pipx run --spec wikitool==0.1 wikitool",
        "poetry run wikitool",
        "python -m wikitool",
        "/usr/bin/python3.12 -X dev -u -m wikitool",
        "python -mwikitool",
        "python -m pipx run wikitool",
        "python .venv/bin/wikitool",
        ".venv/bin/wikitool",
        "'C:\\Tools\\wikitool.exe'",
        "sudo -u wiki -E timeout -k 5 30s wikitool",
        "time wikitool",
        "wikitool -C wiki --json --session=s",
        "wikitool -Cwiki --session s --",
    ]
]
MENTIONS = [
    f"echo wikitool {CONFIRM}",
    f"echo 'a; wikitool {CONFIRM}'",
    f"echo '$(wikitool {CONFIRM})'",
    'echo "\\$(wikitool lint) \\`wikitool lint\\`"',
    f"true # ; wikitool {CONFIRM}",
    "grep -c wikitool /dev/null",
    "command -v wikitool",
    "words=(wikitool publish)",
    "tool=wikitool",
    "for x in wikitool publish; do :; done",
    "case a in b) ;;\n wikitool) ;; esac",
    f"cat <<'END'\nwikitool {CONFIRM}\n$(wikitool lint)\nEND",
    f"cat <<END\nwikitool {CONFIRM}\n END\nwikitool lint\nEND",
    "bash -c 'echo $0' wikitool",
]
OTHER_MENTIONS = [
    f'git commit -m "Explain wikitool {CONFIRM}"',
    "uv pip install wikitool",
    "uv run --with wikitool pytest",
    "python -m pytest wikitool",
    "python -c wikitool",
    "cat wikitool.toml",
    "wikitool-other publish",
]


def calls(line):
    return [" ".join([call.command, *call.arguments]) for call in invocations(line)]


@pytest.mark.parametrize("line", SHELL_SPELLINGS + LAUNCHER_SPELLINGS)
def test_a_call_is_found_once_however_it_is_spelled(line):
    assert calls(line) == [CONFIRM]


@pytest.mark.parametrize("line", MENTIONS + OTHER_MENTIONS)
def test_a_mention_is_no_call(line):
    assert calls(line) == []


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_runs_the_same_calls(tmp_path):
    recorder = tmp_path / "wikitool"
    recorder.write_text('#!/bin/sh\necho "$*" >> "$HOME/calls"\n')
    recorder.chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "HOME": str(tmp_path)}
    for line in SHELL_SPELLINGS + MENTIONS:
        (tmp_path / "calls").write_text("")
        subprocess.run(
            ["bash", "-c", line], cwd=tmp_path, env=environment, input=b"", capture_output=True
        )
        assert (tmp_path / "calls").read_text().splitlines() == calls(line), line


@pytest.mark.parametrize(
    ("line", "command", "arguments"),
    [
        ("wikitool budget --json --session s extend 10", "budget extend", ("10",)),
        ("wikitool sources list --json", "sources list", ()),
        ("wikitool budget --help", "budget", ("--help",)),
        ("wikitool --confirm=a publish", "publish", ("--confirm=a",)),
        ("wikitool --version", "--version", ()),
        ("wikitool", "--help", ()),
        ("wikitool search -- --json", "search", ("--", "--json")),
        (
            "wikitool publish -m --session --confirm=a",
            "publish",
            ("-m", "--session", "--confirm=a"),
        ),
        (["bash", "-lc", "wikitool show 'A b'"], "show", ("A b",)),
        (["wikitool", "show", "$(a); b"], "show", ("$(a); b",)),
    ],
)
def test_global_options_are_set_apart_from_the_command(line, command, arguments):
    [call] = invocations(line)
    assert (call.command, call.arguments) == (command, arguments)


@pytest.mark.parametrize(
    ("line", "sessions"),
    [
        ("WIKITOOL_SESSION=a wikitool lint; wikitool lint", ["a", None]),
        ("WIKITOOL_SESSION=a wikitool lint --session b", ["b"]),
        ("export WIKITOOL_SESSION=a; wikitool lint; bash -c 'wikitool lint'", ["a", "a"]),
        ("(export WIKITOOL_SESSION=a); wikitool lint", [None]),
        ("env WIKITOOL_SESSION=a uv run wikitool lint", ["a"]),
    ],
)
def test_the_session_reaches_the_calls_that_inherit_it(line, sessions):
    assert [call.session for call in invocations(line)] == sessions


def test_each_call_knows_its_folder():
    line = "cd a && wikitool -C b lint; (cd /c; wikitool lint); wikitool lint; cd -; wikitool lint"
    assert [call.folder for call in invocations(line)] == ["a/b", "/c", "a", "."]


def test_calls_in_loops_are_marked():
    line = "for p in a b; do wikitool show $p; done; wikitool lint; ls | xargs wikitool touch"
    assert [call.repeats for call in invocations(line)] == [True, False, True]


@pytest.mark.parametrize(
    ("line", "folders"),
    [
        ("git add -A && git push -u origin main", ["."]),
        ("cd a; /usr/bin/git -c x=y --no-pager -C b push", ["a/b"]),
        ("git --git-dir=a/.git push", ["a"]),
        ("git push --dry-run; git stash push; git commit -m 'git push'; echo git push; git", []),
    ],
)
def test_pushes_are_found(line, folders):
    assert [folder for command in commands(line) if (folder := pushed_folder(command))] == folders


@pytest.mark.parametrize("opening", ["(", "$(", '"$(', "eval ", "env ", "a=$a$a;", "find -exec "])
def test_deep_nesting_does_not_hide_the_calls_before_it(opening):
    assert calls("a=x; wikitool lint; " + opening * 1500) == ["lint"]


FRAGMENTS = [*"'\"`$(){}<>|&;\\\n\r\t\0 #=-", "<<", "$(", "((", "END", "case a in ", "eval ", "cd "]


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*FRAGMENTS, "sh -c ", "env ", "wikitool ", "a"])).map("".join))
def test_no_text_is_an_error_and_quoted_text_is_one_argument(text):
    assert calls(f"wikitool lint\n{text}")[0] == "lint"
    text = text.replace("\0", "")
    [call] = invocations(f"wikitool publish -m {shlex.quote(text)}")
    assert call.arguments == ("-m", text)
