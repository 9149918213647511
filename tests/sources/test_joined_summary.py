"""Which summary a raw file is joined to, when several name it."""


def test_a_file_is_joined_to_the_summary_that_is_named_like_it(folder):
    folder.write("raw/otter-census.md", "Otters float.")
    folder.write("raw/tides.md", "Tides turn.")
    folder.write("wiki/sources/Guide.md", "Sources: raw/otter-census.md")
    folder.write("wiki/sources/Otter Census.md", "Sources: raw/otter-census.md, raw/tides.md")
    assert "joined [[Otter Census]] raw/otter-census.md" in folder.run("ingest", "raw").out
