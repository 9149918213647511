import pytest

from wikitool import Wiki
from wikitool.search.query.values import comparable, compare


@pytest.fixture(scope="module")
def zoo(new_wiki):
    wiki = new_wiki()
    fill(wiki)
    return wiki


def fill(wiki):
    wiki.page("Otter", "Swims in [[River]].", status="draft", updated="2026-02-10", legs=4)
    wiki.page("Heron", "Swims. #fieldwork `#code`", status="Draft", last_updated="9.1.2026", legs=2)
    wiki.page("Krill", "Swims. Issue #12", status="draft", updated="2026-03-01T09:00:00Z", legs=10)
    wiki.page("River", "[[Otter #Diet]]", type="entity", tags="water, place/wet", by="{name: Al}")


def names(wiki, *options):
    return [page["title"] for page in wiki.json("list", *options)["pages"]]


def test_old_drafts_come_oldest_first_with_the_fields_that_chose_them(zoo):
    query = ("--where", "status=draft", "--where", "updated<2026-03-01", "--sort", "updated")
    result = zoo.json("list", "--type", "concept", *query, "--limit", 1)
    fields = {"status": "Draft", "updated": "9.1.2026"}
    assert result["total"] == 2
    assert result["pages"] == [{"path": "kb/concepts/Heron.md", "title": "Heron", "fields": fields}]
    assert zoo.run("list", *query, "--fields", "legs,ghost").out == (
        "kb/concepts/Heron.md  legs=2\nkb/concepts/Otter.md  legs=4\n2 pages\n"
    )


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (("--where", "legs>3"), "Krill Otter"),
        (("--where", "legs <= 4.0"), "Heron Otter"),
        (("--where", "legs!=4"), "Heron Krill River"),
        (("--where", "!status"), "River"),
        (("--where", "status="), "River"),
        (("--where", "by.name=al"), "River"),
        (("--where", "updated=2026-03"), "Krill"),
        (("--where", "updated>February 2026"), "Krill"),
        (("--where", "updated<2027"), "Heron Krill Otter"),
        (("--where", "tags=water"), "River"),
        (("--tag", "#Fieldwork"), "Heron"),
        (("--tag", "place", "--tag", "water"), "River"),
        (("--tag", "code"), ""),
        (("--tag", "12"), ""),
        (("--tag", "diet"), ""),
        (("--links-to", "River"), "Otter"),
        (("--sort", "-legs"), "Krill Otter Heron River"),
        (("--sort", "-title"), "River Otter Krill Heron"),
    ],
)
def test_filters_and_orders(zoo, options, wanted):
    assert names(zoo, *options) == wanted.split()


@pytest.mark.parametrize("condition", ["", "=x", "legs<", "legs=>3", "updated<March"])
def test_a_condition_that_cannot_be_meant_is_refused(zoo, condition):
    assert zoo.json("list", "--where", condition, code=2)["error"]["code"] == "bad-filter"


def test_a_misspelt_field_is_pointed_out(zoo):
    assert "did you mean `status`" in zoo.json("list", "--where", "stauts=draft")["warnings"][0]


@pytest.mark.parametrize(
    "text", ["2026-3-4", "2026/03/04 8:15", "4 March 2026", "Mar 4th, 2026", "2026年3月4日"]
)
def test_dates_compare_as_people_write_them(text):
    assert compare(comparable(text), comparable("2026-03-04")) == 0
    assert compare(comparable(text), comparable("2026-11")) == -1


def test_search_and_the_python_api_take_the_same_filters(zoo):
    hits = zoo.json("search", "swims", "--where", "legs>3", "--links-to", "River")["results"][0]
    assert [hit["path"] for hit in hits["hits"]] == ["kb/concepts/Otter.md"]
    assert [page.title for page in Wiki(zoo.root).list(tags="fieldwork").pages] == ["Heron"]


def test_a_query_opens_only_the_outlines_of_the_pages_that_it_prints(zoo, monkeypatch):
    from wikitool.wiki.snapshot import Snapshot

    names(zoo, "--where", "legs")
    opened, outline = [], Snapshot.outline
    monkeypatch.setattr(Snapshot, "outline", lambda s, p: opened.append(p) or outline(s, p))
    assert names(zoo, "--where", "legs", "--sort", "legs", "--limit", 1) == ["Heron"]
    assert opened == ["kb/concepts/Heron.md"]


def test_retagging_by_a_filter_keeps_the_dates_and_every_other_byte(wiki):
    fill(wiki)
    before = wiki.contents()
    result = wiki.json("touch", "--where", "legs<5", "--add", "tags=old", "--keep-date")
    assert result["changed"] == ["kb/concepts/Heron.md", "kb/concepts/Otter.md"]
    assert {p: data.replace(b"tags: [old]\n", b"") for p, data in wiki.contents().items()} == before
    assert names(wiki, "--tag", "old") == ["Heron", "Otter"]

    wiki.apply({"touch": "*", "tag": "water", "remove": {"tags": "Water"}, "keep_date": True})
    assert "tags: [place/wet]\nby: {name: Al}\n---" in wiki.read("kb/concepts/River.md")
    said = wiki.json("touch", "--tag", "fieldwork", "--remove", "tags=fieldwork")["notes"]
    assert said == ["kb/concepts/Heron.md still has #fieldwork in its text"]


def test_touch_never_takes_every_page_by_default(zoo):
    assert zoo.json("touch", "--set", "a=b", code=2)["error"]["code"] == "bad-usage"
    assert zoo.json("touch", "Otter", "--type", "entity", "--set", "a=b")["changed"] == []


def test_lint_checks_only_the_named_rules(zoo):
    assert list(zoo.json("lint", "--rule", "orphan")["counts"]) == ["orphan"]
    assert "orphan" in zoo.json("lint", "--rule", "orphans", code=2)["error"]["hint"]


@pytest.fixture(scope="module")
def register(new_wiki):
    wiki = new_wiki()
    wiki.page("Ann Lee", aliases="[Annie]")
    wiki.page("A", id="42", version='"1.1"', price="1.50", owner='"[[Ann Lee]]"')
    wiki.page("B", id="0042", version='"1.10"', price="1.5", owner="[[concepts/Ann Lee]]")
    wiki.page("C", id='"42"', version="2", owner='["[Ann](Ann%20Lee.md)"]', tags='["007"]')
    wiki.page("D", "[[Ann Lee]] #हिंदी", id="42e0", owner='"[[A]]"', helper='"[[Annie|her]]"')
    return wiki


@pytest.mark.parametrize(
    ("condition", "wanted"),
    [
        ("id=42", "A C"),
        ("id=0042", "B"),
        ("id>41", "A B C D"),
        ("version=1.1", "A"),
        ("version=1.10", "B"),
        ("price=1.5", "A B"),
        ('price="1.50"', "A"),
        ("tags=7", ""),
        ("tags=हिंदी", "D"),
        ("owner=[[Ann Lee]]", "A B C"),
        ("owner=[[concepts/Ann Lee|Ann]]", "A B C"),
        ("owner=Ann Lee", "A B C"),
        ("helper=[[Ann Lee]]", "D"),
    ],
)
def test_ids_are_equal_by_spelling_amounts_by_value_and_links_by_page(register, condition, wanted):
    assert names(register, "--where", condition) == wanted.split()
