"""A hand-written index points to pages, and claims nothing."""


def test_the_lines_of_a_hand_written_index_lack_no_source(folder):
    folder.write("raw/otters.md", "Otters float.")
    folder.write("wiki/zoo.md", "---\nsources: [otters.md]\n---\nOtters float.")
    folder.write("wiki/index.md", "- [[zoo]]: where the otters live\n")
    assert "100% of the claims have a stored source" in folder.run("status").out


def test_the_sources_that_an_index_lists_cover_none_of_its_lines(folder):
    folder.write("raw/otters.md", "Otters float.")
    folder.write("wiki/sources/count.md", "Raw file: raw/otters.md\n\nOtters float.")
    for index in ("wiki/index.md", "wiki/sources/_index.md"):
        folder.write(index, "There are 146 pages.\n\n## Sources\n\n- [[count]]: on otters\n")
    claims = folder.json("claims", "--source", "count")["claims"]
    assert {each["path"] for each in claims} == {"wiki/sources/count.md"}
    assert not folder.findings("figure-not-found")


def test_an_adopted_wiki_keeps_its_count_of_sources_and_its_share(folder):
    folder.write("wikitool.toml", "[house]\n")
    folder.write("raw/otters.md", "Otters float.")
    folder.write("wiki/zoo.md", "---\nsources: [otters.md]\n---\nOtters float.")
    opening = "1 page, 1 source; 100% of the claims have a stored source\n"
    assert folder.run("status").out.startswith(opening)
