"""`status` says what a publish would count, though it rebuilds nothing."""

import os

import pytest


def edit_an_index(wiki):
    wiki.write("kb/index.md", wiki.read("kb/index.md") + "A line by hand.\n")
    wiki.page("Dam", "Other words.")


def rebuild_then_take_back(wiki):
    wiki.page("Beaver", folder="entities")
    wiki.run("index", "rebuild")
    (wiki.root / "kb/entities/Beaver.md").unlink()
    wiki.page("Dam", "Other words.")


def add_an_ignored_page(wiki):
    wiki.write(".git/info/exclude", "Private.md\n")
    wiki.page("Private")
    wiki.write("work/note.md", "A note.")


def rename_a_hand_written_index(wiki):
    wiki.write("kb/index.md", "# Home\n\nStart at [[Otter]].\n")
    wiki.publish()
    wiki.git("mv", "kb/index.md", "kb/Home.md")


def edit_in_a_sparse_checkout(wiki):
    wiki.git("sparse-checkout", "set", "work")
    wiki.write("work/note.md", "A note.")


def edit_a_page_that_git_takes_as_unchanged(wiki):
    wiki.git("update-index", "--assume-unchanged", "kb/concepts/Dam.md")
    wiki.page("Dam", description="Another line for the index.")
    wiki.write("work/note.md", "A note.")


CHANGES = [
    lambda wiki: None,
    lambda wiki: wiki.page("Beaver", folder="entities"),
    lambda wiki: wiki.run("mv", "Dam", "Weir"),
    lambda wiki: (wiki.page("Beaver"), wiki.commit()),
    lambda wiki: wiki.write("kb/index.md", "Somebody's own index.\n"),
    lambda wiki: (wiki.root / "kb/concepts/INDEX.md").unlink(),
    edit_an_index,
    rebuild_then_take_back,
    add_an_ignored_page,
    rename_a_hand_written_index,
    edit_in_a_sparse_checkout,
    edit_a_page_that_git_takes_as_unchanged,
]


@pytest.mark.parametrize("change", CHANGES)
def test_it_counts_as_a_review_does(wiki, change):
    wiki.page("Dam", "See [[Otter]].")
    wiki.page("Otter")
    wiki.publish()
    change(wiki)
    keys = ("counted", "work", "generated", "token")
    status, review = (wiki.json(command)["gate"] for command in ("status", "review"))
    assert [status[key] for key in keys] == [review[key] for key in keys]


def test_an_unchanged_file_that_git_would_not_add_is_no_failure(wiki):
    path = wiki.page("Otter")
    wiki.publish()
    wiki.git("config", "core.autocrlf", "true")
    wiki.git("config", "core.safecrlf", "true")
    os.utime(wiki.root / path, (1, 1))
    assert wiki.json("status")["gate"]["counted"] == []
