from wikitool.sources.formats import extract
from wikitool.sources.sections import Sectioning

PARAGRAPH = "Otters swim in the rivers of the county, and rest on their banks. " * 20


def sections(text, name):
    return Sectioning(extract(text.encode(), name)).sections()


def test_a_heading_with_nothing_under_it_is_no_section():
    text = f"# Atlas\n\n# Rivers\n\n{PARAGRAPH * 20}\n\n# Part Two\n\n# Lakes\n\n{PARAGRAPH}"
    found = sections(text, "a.md")
    assert [each.title.partition(",")[0] for each in found] == ["Rivers", "Rivers", "Lakes"]
    assert (found[0].start, found[-1].end) == (0, len(text))


def test_the_paragraph_after_an_unmarked_table_of_contents_is_not_skipped():
    entries = "".join(f"Chapter {number}\n\n" for number in range(1, 20))
    text = f"Atlas\n\nContents\n\n{entries}" + f"{PARAGRAPH}\n\n" * 4
    contents, body = sections(text, "a.txt")
    assert contents.is_apparatus and not body.is_apparatus
    assert body.start == text.index(PARAGRAPH)
