"""What a wiki with no set-up is told on its first day."""

from wikitool.wiki.parallel import map_parts, on_progress


def test_status_says_what_has_a_source_and_what_is_most_wrong(folder):
    folder.write("raw/otters.md", "The zoo has 120 otters.")
    folder.write("wiki/zoo.md", "---\nsources: [otters.md]\n---\nThe zoo has 450 otters.")
    folder.write("wiki/pool.md", "It lies in the [[zoo]], by the [[gate]].")
    folder.git("init", "-q")
    folder.commit()
    said = folder.run("status").out
    assert "50% of the claims have a stored source, on 1 page" in said
    assert "[[gate]] leads nowhere" in said and "450 is not in raw/otters.md" in said
    assert said.endswith("wikitool audit --sample 50\n")
    assert folder.git("status", "--porcelain") == ""


def test_status_says_when_it_found_no_sources(folder):
    folder.write("wiki/zoo.md", "It has otters.")
    said = folder.run("status").out
    assert "found no folder of sources" in said and "audit" not in said


def test_a_habit_is_one_line_and_can_still_be_listed(folder):
    folder.write("raw/otters.md", "Otters float.")
    for number in range(6):
        sources = "[otters.md, https://zoo.example/count]"
        text = f"Of 45{number} otters. See [[Pool {(number + 1) % 6}]]."
        folder.write(f"wiki/pool-{number}.md", f"---\nsources: {sources}\n---\n{text}")
    report = folder.json("lint")
    assert report["findings"] == []
    assert {habit["rule"]: habit["lacks_sources"] for habit in report["habits"]} == {
        "figure-not-found": True,
        "loose-link": False,
        "missing-description": False,
    }
    assert len(folder.findings("loose-link", "--rule", "loose-link")) == 6
    assert len(folder.findings("figure-not-found", "pool-1")) == 1


def test_a_page_of_entries_is_an_index_to_every_command_and_an_article_is_none(folder):
    said = "The zoo has 120 otters."
    folder.write("raw/otters.md", f"---\nsource: HTTPS://zoo.example/otters\n---\n{said}")
    folder.write("wiki/zoo/index.md", f"---\nsources: [HTTPS://zoo.example/otters]\n---\n{said}")
    for name in ("catalog.md", "zoo/README.md"):
        folder.write(f"wiki/{name}", f"# Pages\n\n- [[zoo/index]]: {said.replace('120', '90')}\n")
    assert "100% of the claims have a stored source" in folder.run("status").out
    assert {each["path"] for each in folder.json("lint")["findings"]} <= {"wiki/zoo/index.md"}
    assert folder.json("claims", "--rivals")["rivals"] == []
    offers = folder.source("Count", "The zoo has 150 otters.")["bears_on"]
    assert [each["path"] for each in offers] == ["wiki/zoo/index.md"]


def test_a_page_that_an_index_above_the_root_lists_is_no_orphan(folder):
    folder.write("index.md", "- [Zoo](wiki/zoo.md)")
    folder.write("wiki/zoo.md", "It has otters.")
    folder.write("wiki/pool.md", "It is deep.")
    assert [each["path"] for each in folder.findings("orphan")] == ["wiki/pool.md"]


def test_work_on_many_pages_reports_its_progress():
    told = []
    token = on_progress.set(lambda done, total: told.append((done, total)))
    assert sorted(map_parts(list, range(200))) == list(range(200))
    list(map_parts(list, range(3)))
    on_progress.reset(token)
    assert told == [(0, 200), (150, 200), (200, 200)]
