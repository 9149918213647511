"""A pattern that was kept on disk is the one that `re.compile` makes."""

import re
import sys

import pytest

from wikitool import patterns

CASES = [(r"(?P<word>[^\W\d\u3040-\u9fff]++) (?i:мая|(May))\Z", 0), ("é+", re.I), (rb"\0(a)", re.S)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(patterns, "_BYTECODE", str(tmp_path / "patterns.pyc"))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    return tmp_path


def are_right():
    pairs = [(patterns.compiled(*case), re.compile(*case)) for case in CASES]
    return all(a == b and a.groupindex == b.groupindex for a, b in pairs)


def test_a_second_use_only_reads(folder):
    assert are_right()
    written = {file: file.stat().st_ino for file in folder.iterdir()}
    assert are_right()
    assert len(written) == len(CASES)
    assert written == {file: file.stat().st_ino for file in folder.iterdir()}


@pytest.mark.parametrize("damage", [lambda data, other: data[:-9], lambda data, other: other])
def test_a_damaged_file_or_that_of_another_pattern_is_replaced(folder, damage):
    assert are_right()
    first, second, _ = folder.iterdir()
    sound = first.stat().st_size
    first.write_bytes(damage(first.read_bytes(), second.read_bytes()))
    assert are_right()
    assert first.stat().st_size == sound


def test_nothing_is_written_where_bytecode_is_not(folder, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert are_right() and not list(folder.iterdir())
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    folder.rmdir()
    assert are_right() and not folder.exists()
