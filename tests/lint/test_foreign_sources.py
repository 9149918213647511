"""`raw-modified` in wikis that other tools made."""

import pytest

LOG = "daily/2026-04-06.md"


def header(raw):
    return f"---\ntype: source\nraw: {raw}\n---\n"


@pytest.mark.parametrize("settings", [None, "[house]\n"])
@pytest.mark.parametrize(
    "raw", ["raw/a/otters.md", '"[[raw/a/otters]]"', "../../raw/a/otters.md", "otters.md"]
)
def test_raw_without_a_hash_names_a_summarys_source(folder, raw, settings):
    if settings:
        folder.write("wikitool.toml", settings)
    folder.write("raw/a/otters.md", "The zoo has 120 otters.\n")
    folder.write("wiki/notes/count.md", header(raw) + "The zoo has 120 otters.\n")
    folder.write("wiki/zoo.md", "The zoo has 777 otters ([[count]]).\n")
    assert not folder.findings("raw-modified")
    assert [each["support"] for each in folder.json("claims")["claims"]] == ["cited", "doubtful"]


def test_a_page_of_our_own_that_lost_its_hash_is_caught_and_restored(wiki):
    wiki.write("raw/otters.md", "The zoo has 120 otters.\n")
    wiki.write("kb/sources/Count.md", header("raw/otters.md"))
    assert "has no hash" in wiki.findings("raw-modified")[0]["message"]
    wiki.run("sources", "restore", "Count")
    assert "sha256: " in wiki.read("kb/sources/Count.md") and not wiki.findings("raw-modified")


def test_a_published_page_cannot_lose_its_hash_in_any_wiki(folder):
    folder.write("raw/otters.md", "The zoo has 120 otters.\n")
    folder.write("wiki/count.md", header(f"raw/otters.md\nsha256: {'0' * 64}"))
    folder.git("init", "-q")
    folder.commit()
    folder.write("wiki/count.md", header("raw/otters.md"))
    assert "no longer records" in folder.findings("raw-modified")[0]["message"]


@pytest.fixture(params=["without a record", "with a record"])
def memory(folder, request):
    folder.write(LOG, "We counted 12")
    for name in ("seal", "mink", "vole", "pike", "carp"):
        folder.write(f"knowledge/concepts/{name}.md", f"---\nsources: [{LOG}]\n---\nWe counted 12.")
    folder.git("init", "-q")
    if request.param == "with a record":
        folder.run("ingest", LOG)
    folder.commit()
    return folder


def test_a_daily_log_may_gain_lines_and_then_keeps_them(memory):
    grown = "We counted 12\n\nLater we saw 3.\n"
    memory.write(LOG, grown)
    assert memory.publish()["gate"]["counted"] == [LOG]
    memory.run("verify", "HEAD~", "HEAD")
    for edited in ("We counted 12", grown.replace("3", "4")):
        memory.write(LOG, edited)
        assert memory.findings("raw-modified")
    memory.run("sources", "restore", LOG)
    assert memory.read(LOG) == grown and memory.read("work/edited-2026-04-06.md") == edited


def test_no_line_of_a_daily_log_may_be_continued(memory):
    memory.write(LOG, "We counted 120\n")
    assert memory.findings("raw-modified")


def test_no_other_source_may_grow(folder):
    folder.write("raw/daily/2026-04-06.md", "We counted 12.\n")
    folder.write("wiki/zoo.md", "Text.")
    folder.git("init", "-q")
    folder.commit()
    folder.write("raw/daily/2026-04-06.md", "We counted 12.\nMore.\n")
    assert "saves the edit" in str(folder.findings("raw-modified"))
