from concurrent.futures import ThreadPoolExecutor

import pytest

from wikitool import Wiki
from wikitool.search.retriever import Retriever
from wikitool.search.search import search_with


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


def answer(wiki, *arguments):
    return wiki.json("search", *arguments)["results"][0]


@pytest.mark.parametrize(
    ("header", "line", "snippet"),
    [
        ("employer: Quillfeather", 3, "employer: Quillfeather"),
        ("jobs:\n  - at: Quillfeather", 4, "- at: Quillfeather"),
        ("not: valid: Quillfeather", 3, "type: person not: valid: Quillfeather"),
    ],
)
def test_a_value_in_the_frontmatter_is_found_and_shown(folder, header, line, snippet):
    folder.write("Ada.md", f"---\ntype: person\n{header}\n---\nShe counts birds.")
    (hit,) = answer(folder, "Quillfeather")["hits"]
    assert hit["snippet"] == snippet and line - 1 <= hit["line"] <= line
    assert "Quillfeather" in folder.run("context", "who works at Quillfeather").out


def test_a_key_of_the_frontmatter_is_no_word_of_the_page(folder):
    folder.write("Ada.md", "---\nemployer: Quillfeather\n---\nShe counts birds.")
    assert hits(folder, "employer") == []


def test_an_inline_tag_counts_outside_code(folder):
    folder.write("Trip.md", "Counted birds. #fieldwork")
    folder.write("Script.md", "Counted birds. `#fieldwork`")
    assert hits(folder, "birds", "--tag", "fieldwork") == ["Trip"]
    listed = folder.json("list", "--tag", "#fieldwork")["pages"]
    assert [page["path"] for page in listed] == ["Trip.md"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("gauge", "Camel"),
        ("refreshGaugeReadings", "Camel"),
        ("refresh_gauge_readings", "Camel"),
        ("gaugeReadings", "Camel"),
        ("max_retry_count", "Snake"),
        ("maxRetryCount", "Snake"),
        ("server", "Acronym"),
        ("C++", "Plus"),
        ("what is c++?", "Plus"),
        ("C#", "Sharp"),
        ("vitamin C", "Fruit"),
        ("notepad", "Editor"),
    ],
)
def test_an_identifier_is_found_by_its_parts_and_ranks_first_when_whole(folder, query, first):
    pages = {
        "Camel": "Each hour the station calls `refreshGaugeReadings()` and stores what it returns.",
        "Snake": "The client gives up after `max_retry_count` failures, and tells the user.",
        "Prose": "# Max retry count\nThe max retry count. Refresh the readings, refresh readings.",
        "Acronym": "An HTTPServer.",
        "Plus": "The engine is written in C++17, which took the team a long time to learn.",
        "Sharp": "C# and more C#.",
        "Fruit": "Vitamin C, C and C.",
        "Editor": "Notepad++ is free.",
    }
    for title, text in pages.items():
        folder.write(f"{title}.md", text)
    assert hits(folder, query)[0] == first


def test_the_parts_of_an_identifier_do_not_break_a_phrase(folder):
    folder.write("Code.md", "It is in the GitHub repository.")
    assert hits(folder, '"the github repository"') == ["Code"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("kingfsiher", "kingfisher"),
        ("Kingfishr", "kingfisher"),
        ("ikngfisher", "kingfisher"),
        ("kingfissher", "kingfisher"),
        ("migratoin", "migration"),
        ("зимародок", "зимородок"),
    ],
)
def test_a_typo_gets_the_hits_of_the_word_meant_and_says_so(folder, typed, meant):
    folder.write("Bird.md", "Kingfishers dive. No migration. Зимородок.")
    found = answer(folder, typed)
    assert (found["corrected"], found["covered"], len(found["hits"])) == ({typed: meant}, True, 1)
    for command in ("search", "context"):
        assert f"searched for {meant!r}" in folder.run(command, typed).out


def test_a_real_word_that_the_wiki_lacks_is_not_passed_off_as_another(folder):
    folder.write("Money.md", "Banking can break. A kingfisher.")
    assert hits(folder, "how to bake bread") == hits(folder, '"kingfsiher"') == []
    assert not answer(folder, "baking")["covered"]


def test_the_words_that_only_ask_do_not_rank(folder):
    folder.write("Chatter.md", "How does it? What is it? How? Wie ist der?")
    folder.write("Otter.md", "An otter swims.")
    folder.write("Office.md", "The IT desk.")
    assert hits(folder, "how does the otter swim") == hits(folder, "wie ist der Otter") == ["Otter"]
    assert hits(folder, "what is it")[0] == "Chatter"
    assert "Office" in hits(folder, "otter IT")


def test_words_that_stand_together_beat_words_far_apart(folder):
    filler = "and so on " * 10
    folder.write("Apart.md", f"The sea {filler} otter.")
    folder.write("Together.md", f"The {filler} sea otter.")
    assert hits(folder, "sea otter") == ["Together", "Apart"]


def test_a_question_without_an_answer_is_flagged_and_keeps_its_hits(wiki):
    wiki.page("Memory", "An agent needs a recipe for what it remembers.")
    wiki.source("Baking", "A recipe: knead sourdough, and bake the bread for an hour.")
    question = "a recipe to bake sourdough bread"
    found = answer(wiki, question)
    assert not found["covered"] and "kb/concepts/Memory.md" in [h["path"] for h in found["hits"]]
    for command in ("search", "context"):
        first_line, _, rest = wiki.run(command, question).out.partition("\n")
        assert (
            "probably holds no answer" in first_line and "--raw" in first_line and "agent" in rest
        )
        assert "--raw" in wiki.json(command, question)["next"]
    assert not wiki.json("context", question)["covered"]
    assert not answer(wiki, "a bread recipe")["covered"]
    assert answer(wiki, question, "--raw")["covered"]
    assert wiki.json("context", "what does an agent remember")["covered"]
    assert "--raw" not in wiki.run("search", "volcano", "--raw").out


def test_one_retriever_answers_many_searches_from_several_threads(folder):
    folder.write("Otter.md", "It swims.")
    folder.write("Heron.md", "It wades.")
    wiki = Wiki(folder.root)
    retriever = Retriever(wiki, wiki.snapshot())
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda word: search_with(retriever, [word]), ["swims", "wades"] * 4)
        assert [each.results[0].hits[0].path for each in found] == ["Otter.md", "Heron.md"] * 4


def test_filters_without_words_are_sent_to_list(wiki):
    assert "wikitool list" in wiki.run("search", "--tag", "fieldwork", code=2).err


@pytest.mark.parametrize(
    ("text", "other", "question"),
    [
        ("भारत की राजधानी दिल्ली है।", "भरत का दल क्या है।", "भारत की राजधानी क्या है?"),
        ("ভারতের রাজধানী দিল্লি।", "ভরত কোথায় দল।", "ভারতের রাজধানী কোথায়?"),
        ("இந்தியாவின் தலைநகரம் தில்லி.", "தலை எது.", "இந்தியாவின் தலைநகரம் எது?"),
        ("भारत की राजधानी दिल्ली है।", "भरत का दल।", "राजधनाी"),
    ],
)
def test_words_with_vowel_signs_are_searched_whole(folder, text, other, question):
    folder.write("kb/A.md", text)
    folder.write("kb/B.md", other)
    (found,) = folder.json("search", question)["results"]
    assert ([hit["path"] for hit in found["hits"]], found["covered"]) == (["kb/A.md"], True)
