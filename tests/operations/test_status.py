"""`status` says what a publish would count, though it rebuilds nothing."""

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
