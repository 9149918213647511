"""A long source is worked through section by section."""

import re
import shlex
from itertools import pairwise

import documents
import pytest
from harness import SHARED, needs_shared
from hypothesis import given, settings
from hypothesis import strategies as st

from wikitool.sources.formats import Extracted, Heading
from wikitool.sources.sections import Sectioning

BOOK = "Source - Book"
WORKS = "\n".join(f"Author {n} ({1990 + n}). On otters. Journal {n}." for n in range(20))


def prose(subject, paragraphs=20):
    return "\n\n".join(
        f"The {subject} is seen in year {number} of the survey. " + "It swims in the river. " * 10
        for number in range(paragraphs)
    )


def book():
    return "\n\n".join(
        [
            "# Otters of the World",
            f"## 1 Rivers\n\n### 1.1 Dams\n\n{prose('dam', 40)}",
            f"### 1.2 Weirs\n\n{prose('weir', 40)}\n\n### Exercises\n\n{prose('task', 2)}",
            f"## 2 Coasts\n\n{prose('kelp')}\n\n### 2.1 Bays\n\n{prose('bay', 2)}",
            f"## Summary\n\n{prose('whole', 2)}",
            f"## References\n\n{WORKS}",
        ]
    )


@pytest.fixture
def ingested(wiki):
    return wiki.json("ingest", wiki.write("../book.md", book()), "--title", "Book")


def states(wiki, source=BOOK):
    return {s["title"]: s["state"] for s in wiki.json("sources", "outline", source)["sections"]}


def quote(wiki, title, words, source=BOOK):
    wiki.page(title, f'A claim.[^1]\n\n[^1]: [[{source}]] "{words}"')


def shown(wiki, address):
    result = wiki.json("show", address)
    assert not result["cut"]
    return result["pages"][0]["text"]


def test_ingest_gives_the_outline_and_leads_to_the_first_section(wiki, ingested):
    sections = ingested["sources"][0]["sections"]
    assert sections == wiki.json("sources", "outline", BOOK)["sections"]
    assert [(each["title"], each["state"]) for each in sections] == [
        ("1.1 Dams", "open"),
        ("1.2 Weirs", "open"),
        ("Exercises", "open"),
        ("2 Coasts", "open"),
        ("Summary", "open"),
        ("References", "skipped"),
    ]
    assert shlex.split(ingested["next"]) == ["wikitool", "show", f"{BOOK}#1.1 Dams"]
    assert "".join(shown(wiki, each["address"]) for each in sections).split() == book().split()


def test_repeated_words_count_at_the_place_that_is_named(wiki):
    pages = ["Otters hold hands. " * (n in (1, 30)) + prose(f"dam{n}", 4) for n in range(1, 31)]
    wiki.run("ingest", wiki.write("../Book.pdf", documents.pdf(*pages)))
    first, *_, last = states(wiki)
    for anchor, cited in [("#page 30", last), ("", first), ("#p. 30", last), ("#page 22", first)]:
        quote(wiki, "Otter", "Otters hold hands", BOOK + anchor)
        assert [title for title, state in states(wiki).items() if state == "cited"] == [cited]


def test_a_short_source_needs_no_more_than_one_citation(wiki):
    assert wiki.source("Notes", f"## A\n\n{prose('dam', 2)}")["sections"] == []
    assert not wiki.findings("unfinished-source") and not wiki.json("status")["open_sources"]


def test_quoting_and_skipping_finish_a_source_in_every_clone(wiki, ingested):
    quote(wiki, "Dam", "The dam is seen in year 7")
    quote(wiki, "Wrong", "The weir is seen in year 700")
    assert [title for title, state in states(wiki).items() if state == "cited"] == ["1.1 Dams"]
    (finding,) = wiki.findings("unfinished-source")
    assert "4 of 6" in finding["message"] and "1.2 Weirs" in finding["action"]

    quote(wiki, "Wrong", "The bay is seen in year 1")
    wiki.publish()
    assert shlex.split(wiki.json("status")["next"])[2:] == [f"{BOOK}#1.2 Weirs"]

    wiki.apply({"touch": BOOK, "add": {"skipped": ["1 rivers", "raw/book.md#Summary"]}})
    wiki.publish()
    assert list(states(wiki).values()) == ["cited", *["skipped"] * 2, "cited", *["skipped"] * 2]
    clone = wiki.clone("other")
    assert states(clone) == states(wiki)
    assert not clone.findings("unfinished-source") and not clone.json("status")["open_sources"]


def test_a_skip_that_names_no_section_is_pointed_out(wiki, ingested):
    wiki.run("touch", BOOK, "--add", "skipped=Weirs")
    assert "Weirs" in wiki.json("sources", "outline", BOOK)["warnings"][0]
    assert "names no whole section in Weirs" in wiki.findings("unfinished-source")[0]["message"]
    assert "1.2 Weirs" in wiki.json("show", f"{BOOK}#Weirs", code=2)["error"]["hint"]


def test_a_superseded_source_need_not_be_finished(wiki, ingested):
    wiki.source("Digest", "Otters swim.", "--supersedes", BOOK)
    assert not wiki.findings("unfinished-source")


def test_show_takes_any_heading_and_prefers_the_source_pages_own(wiki, ingested):
    assert shown(wiki, f"{BOOK}#2.1 Bays").split() == f"### 2.1 Bays {prose('bay', 2)}".split()
    assert "summarise the source" in shown(wiki, f"{BOOK}#Summary")
    assert shown(wiki, f"{BOOK}#lines 3-3") == "## 1 Rivers\n"


def test_a_pdf_without_bookmarks_is_cut_into_pages_around_its_bibliography(wiki):
    pages = [prose(f"topic{number}", 6) for number in range(1, 21)]
    pages += [f"References\n\n{WORKS}", prose("proof", 4).replace("year", "step")]
    wiki.run("ingest", wiki.write("../Book.pdf", documents.pdf(*pages)))
    outline = states(wiki)
    assert list(outline.items())[-2:] == [("References", "skipped"), ("page 22", "open")]
    first = next(iter(outline))
    assert first.startswith("pages 1-") and "topic1 " in shown(wiki, f"{BOOK}#{first}")

    text = shown(wiki, f"{BOOK}#pages 3-4")
    assert text.startswith("[page 3] The topic3") and "[page 4] " in text and "topic5" not in text
    assert "22 pages" in wiki.json("show", f"{BOOK}#page 23", code=2)["error"]["hint"]
    wiki.run("touch", BOOK, "--add", "skipped=pages 1-20")
    assert [title for title, state in states(wiki).items() if state == "open"] == ["page 22"]


@pytest.mark.parametrize(
    ("title", "text", "is_apparatus"),
    [
        ("Literaturverzeichnis", "Meier: Der Otter.", True),
        ("7. References", WORKS, True),
        ("4 References", "A reference is like a pointer. " * 40, False),
        ("Index", "otter, 3, 7\nweir, 12\n", True),
        ("Index", "An index follows a market. It is cheap to hold, and rarely beaten.", False),
        ("Index funds", "otter, 3\n", False),
        ("参考文献", "王 著", True),
    ],
)
def test_a_bibliography_or_index_is_told_from_a_chapter_of_its_name(title, text, is_apparatus):
    source = Extracted(f"{title}\n\n{text}", "text", outline=(Heading(title, 1, 0),))
    assert [each.is_apparatus for each in Sectioning(source).sections()] == [is_apparatus]


PIECES = st.sampled_from(["", "Word. ", "word " * 3000, "\f", "\n\n", f"\nReferences\n{WORKS}\n"])
TITLES = st.sampled_from(["A", "a", "A (2)", "Index", "", "pages 1-2"])


@settings(max_examples=40)
@given(st.lists(st.tuples(TITLES, st.integers(0, 3), PIECES, st.integers(1, 3)), max_size=7))
def test_sections_cover_the_text_once_under_distinct_titles(parts):
    text, outline = "x", []
    for title, level, piece, times in parts:
        if level:
            outline.append(Heading(title, level, len(text)))
        text += piece * times
    sections = Sectioning(Extracted(text, "text", outline=tuple(outline))).sections()
    assert (sections[0].start, sections[-1].end) == (0, len(text))
    assert all(before.end == after.start for before, after in pairwise(sections))
    assert len({section.title.lower() for section in sections}) == len(sections)
    assert all(section.tokens < 7000 for section in sections if not section.is_apparatus)


@needs_shared
@pytest.mark.long
def test_a_real_book_goes_from_ingest_to_no_open_section(wiki):
    file = SHARED / "data/documents/py-pdf/GeoTopo-komprimiert.pdf"
    sections = wiki.json("ingest", file, "--title", "Book")["sources"][0]["sections"]
    skipped = {each["title"] for each in sections if each["state"] == "skipped"}
    assert {"Inhaltsverzeichnis", "Stichwortverzeichnis", "Bildquellen"} <= skipped
    for number, section in enumerate(s for s in sections if s["title"].startswith("1.")):
        plain = re.findall(r"(?<= )(?:[^\W\d_]{2,} )+", shown(wiki, section["address"]))
        quote(wiki, f"Topic {number}", max(plain, key=len))
    assert list(states(wiki).values()).count("cited") == 6
    rest = [title for title, state in states(wiki).items() if state == "open"]
    wiki.apply({"touch": BOOK, "add": {"skipped": rest}})
    wiki.publish()
    assert "open" not in states(wiki).values() and states(wiki.clone("other")) == states(wiki)
