import pytest


def hits(wiki, *arguments):
    return [
        hit["path"].rpartition("/")[2][:-3]
        for hit in wiki.json("search", *arguments)["results"][0]["hits"]
    ]


def test_a_hit_gives_its_line_heading_and_sentence(wiki):
    path = wiki.page(
        "Otter",
        "An animal.\n\n## Diet\nIt is hungry.\nIt catches crayfish at dusk. Then it sleeps.",
    )
    (hit,) = wiki.json("search", "what", "catches", "a", "crayfish?")["results"][0]["hits"]
    assert hit | {"score": 0} == {
        "path": path,
        "line": 10,
        "heading": "Diet",
        "snippet": "It catches crayfish at dusk.",
        "score": 0,
    }


@pytest.mark.parametrize(
    "query", ["owner: me", 'say "hi', "cats OR", "isn't", "NOT (cats*) -me ^ NEAR/2"]
)
def test_a_query_is_text(wiki, query):
    wiki.page("Note", "The owner: me. I say hi, and cats or dogs isn't a question.")
    assert hits(wiki, "--", query) == ["Note"]


def test_quotes_mean_a_phrase(wiki):
    wiki.page("A", "The sea otter.")
    wiki.page("B", "The otter by the sea.")
    assert (hits(wiki, '"sea otters"'), sorted(hits(wiki, "sea otters"))) == (["A"], ["A", "B"])


@pytest.mark.parametrize(
    ("language", "text", "query", "miss"),
    [
        ("en", "河狸在河里筑坝", "筑坝", "水獭"),
        ("en", "河狸在河里筑坝", "坝", '"坝筑"'),
        ("en", "カワウソは川に住む", '"川に住"', "海"),
        ("en", "수달은 강에서 산다", "수달", "바"),
        ("en", "นากอาศัยอยู่ในแม่น้ำ", "แม่น้ำ", "ทะเล"),
        ("en", "हिन्दी किताबें", "किताब", "ह"),
        ("en", "Выдры живут в реках", "река", "море"),
        ("en", "الكِتَاب", "كتاب", "بحر"),
        ("de", "Die Häuser der Straße", "Haus strasse", "Maus"),
        ("fr", "Les chevaux du café", "cheval", "chat"),
        ("en", "A cafe\u0301 for runners", "CAFE", "cage"),
        ("de", "¹Der Anbieter²", "anbieter", "bieter"),
    ],
)
def test_words_are_found_in_any_script_and_form(wiki, language, text, query, miss):
    wiki.edit("wikitool.toml", 'language = "en"', f'language = "{language}"')
    wiki.page("P", text)
    assert (hits(wiki, query), hits(wiki, miss)) == (["P"], [])


def test_the_page_named_for_a_thing_comes_first_and_filters_narrow(wiki):
    wiki.page("Dam", "An otter, an otter and another otter.", tags="[built]")
    wiki.page("Otter", "A mammal. " * 30, aliases="[Lutra]", type="entity")
    wiki.page("Otter Diet", "The otter eats.")
    assert hits(wiki, "otter")[0] == "Otter"
    assert hits(wiki, "lutra") == hits(wiki, "otter", "--type", "entity") == ["Otter"]
    assert (
        hits(wiki, "otter", "--tag", "Built") == ["Dam"]
        and len(hits(wiki, "otter", "--limit", "2")) == 2
    )


def test_several_queries_go_in_one_call(wiki):
    wiki.page("Otter")
    results = wiki.json("search", "otter", "--also", "dam", "--queries", "-", stdin="a\r\n\nb\n")[
        "results"
    ]
    assert [result["query"] for result in results] == ["otter", "dam", "a", "b"]
    wiki.run("search", code=2)


def test_an_unreadable_page_is_named_and_the_others_are_searched(wiki):
    wiki.write("kb/Bad.md", b"otter caf\xe9")
    wiki.write("kb/Invalid.md", "---\na: b: c\n---\notter")
    wiki.page("Good", "otter", seen="2026-03-04")
    assert sorted(hits(wiki, "otter")) == ["Good", "Invalid"]
    assert "kb/Bad.md" in wiki.json("search", "otter")["warnings"][0]


def test_a_page_cannot_redraw_the_terminal(wiki):
    wiki.page("Otter", "otter \x1b[2J \u202e")
    for command in ("search", "show", "context"):
        assert "\\x1b[2J \\u202e" in wiki.run(command, "otter").out
