"""An editor takes no lock, so a file can be saved by hand at any moment of an operation."""

import os

import pytest

NAMES = ("Bank", "Dam", "Weir")


@pytest.fixture
def linked(wiki):
    wiki.page("Otter")
    for name in NAMES:
        wiki.page(name, "[[Otter]]")
    return wiki


def path_of(name):
    return f"kb/concepts/{name}.md"


def append_when_replacing(monkeypatch, wiki, **victims):
    """Append a line to a page's victim, just after wikitool has first replaced that page."""
    replace = os.replace

    def replace_and_edit(source, target):
        replace(source, target)
        for name in victims.pop(os.path.basename(target).removesuffix(".md"), ()):
            wiki.write(path_of(name), wiki.read(path_of(name)) + "By hand.\n")

    monkeypatch.setattr(os, "replace", replace_and_edit)


@pytest.mark.parametrize(("moment", "victim"), [("Bank", "Weir"), ("applying", "Otter")])
def test_an_edit_before_a_files_turn_stops_the_whole_move(linked, monkeypatch, moment, victim):
    expected = linked.contents()
    expected[path_of(victim)] += b"By hand.\n"
    append_when_replacing(monkeypatch, linked, **{moment: [victim]})
    assert linked.json("mv", "Otter", "Lutra", code=2)["error"]["code"] == "changed-meanwhile"
    assert linked.contents() == expected
    linked.run("mv", "Otter", "Lutra")
    assert "By hand." in linked.read(path_of(victim.replace("Otter", "Lutra")))


def test_edits_before_and_after_a_files_turn_both_survive(linked, monkeypatch):
    append_when_replacing(monkeypatch, linked, Bank=["Bank", "Weir"])
    error = linked.json("mv", "Otter", "Lutra", code=1)["error"]
    assert path_of("Weir") in error["message"] and "made in the other files" in error["message"]
    assert linked.read(path_of("Bank")).endswith("[[Lutra]]\nBy hand.\n")
    assert linked.read(path_of("Weir")).endswith("[[Otter]]\nBy hand.\n")
    assert linked.read(path_of("Dam")).endswith("[[Lutra]]\n")


def test_an_edit_during_a_roll_back_survives(linked, monkeypatch):
    append_when_replacing(monkeypatch, linked, Dam=["Weir"], reverting=["Dam"])
    linked.run("mv", "Otter", "Lutra", code=None)
    assert all(linked.read(path_of(name)).endswith("By hand.\n") for name in ("Dam", "Weir"))


def test_an_edit_during_undo_survives_and_is_reported(linked, monkeypatch):
    linked.run("mv", "Otter", "Lutra")
    append_when_replacing(monkeypatch, linked, Bank=["Weir"])
    undone = linked.json("undo")
    assert linked.read(path_of("Weir")).endswith("[[Lutra]]\nBy hand.\n")
    assert path_of("Weir") in undone["notes"][0] and path_of("Weir") not in undone["changed"]
    assert linked.read(path_of("Dam")).endswith("[[Otter]]\n")
