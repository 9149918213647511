"""Each way in which other tools' wikis keep and cite their sources, on a small wiki of its own."""

import pytest

OTTERS = "The zoo has 120 otters.\nThey float.\n"
RIGHT, WRONG = "The zoo has 120 otters.", "The zoo has 450 otters."
SUMMARY = "wiki/summaries/otters.md"


def header(fields):
    return f"---\n{fields}\n---\n"


def supports(folder, page="wiki/concepts/zoo.md"):
    return [claim["support"] for claim in folder.json("claims", page)["claims"]]


def write_all(folder, files):
    for path, text in files.items():
        folder.write(path, text)


@pytest.mark.parametrize(
    ("page", "files"),
    [
        (header("sources: [otters.md]") + "{}", {"wiki/otters.md": "A namesake."}),
        (header("sources: [2024/otters.md]") + "{}", {"raw/2025/otters.md": "None."}),
        (header('sources: ["../raw/2024/otters.md"]') + "{}", {}),
        (header("sources: [big/repo/raw/2024/otters.md]") + "{}", {}),
        (header("sources: [otters]") + "{}", {"wiki/otters.md": "A namesake."}),
        (header("source: [raw/2024/otters.md]") + "{}", {}),
        (header("sources:\n  - file: otters.md\n    date: 2024") + "{}", {}),
        (header('sources: ["https://www.zoo.example/otters/#top"]') + "{}", {}),
        (header('source_urls: ["https://zoo.example/otters (retrieved)"]') + "{}", {}),
        (header("related: [[a]], [[b]]\nsources: [otters.md]") + "{}", {}),
        (header("title: a: b\nsources:\n- otters.md") + "{}", {}),
        (header('sources: ["[[otters]]"]') + "{}", {SUMMARY: header("full_text: otters.md")}),
        (header("sources: [summaries/otters.md]") + "{}", {SUMMARY: "It names no file."}),
        (header("sources: [count]") + "{}", {"wiki/sources/count.md": "原文：raw/2024/otters.md"}),
        ("{} ([[count]])", {"wiki/count.md": header("type: summary") + "Of `raw/2024/otters.md`."}),
        ("{} ([[count]])", {"wiki/sources/count.md": "[It](../../raw/2024/otters.md) counts."}),
        ("**Sources**: `raw/2024/otters.md`\n\n{}", {}),
        ("- **Raw file:** raw/2024/otters.md\n\n{}", {}),
        ("{}\n\n## Sources\n\notters.md\n", {}),
        ("{}\n\n## 参考\n\n- [[otters]]\n", {SUMMARY: header("source_file: otters.md")}),
        ("{}\r\n\r\n## Источники\r\n\r\n1. [Выдры](../../raw/2024/otters.md)\r\n", {}),
        ("{}\n\n## Sources\n\n- otters\n", {}),
        ("{} (source: 2024/otters.md)", {}),
        ("{} [Source: otters.md]", {}),
        ("{} ^[raw/2024/otters.md]", {}),
        ("{} ^[otters.md:4-5]", {}),
        ("- {}\n\n^[otters.md]", {}),
        ("{}[^1]\n\n[^1]: otters.md, p. 3", {}),
        ("{}[^a]\n\n[^a]: See `raw/2024/otters.md`.", {}),
        ("{}[^1]\n\n[^1]: https://zoo.example/otters", {}),
        ("> Sources: Bay Institute, 2026-03-01\n> Raw: raw/2024/otters.md\n\n{}", {}),
        ("{}\n\n## References\n\n- Kenyon (1969). The Sea Otter.\n- otters.md", {}),
        ("Last updated: 2026-05-01\n\n{} ^[otters.md]", {}),
        (header("derived_from:\n  - raw/2024/otters.md") + "{}", {}),
        (header('transcript: "[[raw/2024/otters]]"') + "{}", {}),
        (header("metadata:\n  source: raw/2024/otters.md") + "{}", {}),
        (header('sources: ["raw/2024/otters.md §2.1 (the count)"]') + "{}", {}),
        (header("source_ids: [otters]") + "{}", {SUMMARY: "It names no file."}),
        (header('source_file: "raw/A, B; C.md"') + "{}", {"raw/A, B; C.md": OTTERS}),
        ("{}\n\n## Sources\n\n- `raw/A, B.md`, read in May", {"raw/A, B.md": OTTERS}),
        ("**Source**: [It](../../raw/A & B.md)\n\n{}", {"raw/A & B.md": OTTERS}),
        ("{}\n\n## 7. 來源 (Sources)\n\n- otters.md", {}),
        ("{}\n\n## 📚 Key sources and further reading\n\n- otters.md", {}),
        ("{}\n\n## Sources\n\n- otters.md, section 3.1, pp. 4–5", {}),
        ("{} [^src: otters.md §The count]", {}),
        ("| Fact | Source |\n|---|---|\n| {} | `otters.md` |", {}),
        ("| | |\r\n|---|---|\r\n| **Raw file** | raw/2024/otters.md |\r\n\r\n{}", {}),
        ("> [!source] raw/2024/otters.md\n\n{}", {}),
        ("> [!info]- Sources\n> - [[otters.md]]\n\n{}", {}),
        ("> [!info] Source: otters.md\n> Retrieved 2026-05-01\n\n{}", {}),
        ("> [!quote] [[otters.md]]\n> {}", {}),
        ("{} (source: raw/2024/)", {}),
        ("{} ([[source-otters]])", {"wiki/source-otters.md": header("type: summary")}),
        ("{} ([[otters-summary]])", {"wiki/sources/otters-summary.md": "It names no file."}),
        ("{} ([[A Count]])", {"wiki/sources/A Count.md": "", "raw/2026-05-01-a_count.md": OTTERS}),
    ],
)
def test_each_spelling_leads_to_the_raw_file(folder, page, files):
    raw = header("url: https://zoo.example/otters") + OTTERS
    write_all(folder, {"raw/2024/otters.md": raw, **files})
    folder.write("wiki/concepts/zoo.md", page.replace("{}", RIGHT))
    folder.write("wiki/concepts/bad.md", page.replace("{}", WRONG))
    assert supports(folder) == ["cited"]
    assert supports(folder, "bad") == ["doubtful"]


def test_a_folder_cites_the_files_that_it_holds_now(folder):
    write_all(folder, {"raw/zoo/seals.md": "It has 70 seals.", SUMMARY: header("source: raw/zoo/")})
    folder.write("wiki/concepts/zoo.md", header("sources: [raw/zoo]") + RIGHT)
    folder.write("wiki/concepts/pool.md", f"{RIGHT} ([[otters]])")
    folder.write("wiki/concepts/quoting.md", f'{RIGHT}[^1]\n\n[^1]: raw/zoo/ "has 120 otters"')

    def all_supports():
        return [supports(folder, page)[0] for page in ("zoo", "pool", "quoting")]

    assert all_supports() == ["doubtful"] * 3
    folder.write("raw/zoo/new/count.md", OTTERS)
    assert all_supports() == ["cited", "cited", "quoted"]
    assert not folder.findings("broken-citation")
    assert "raw/zoo/new/count.md" in folder.run("sources", "list").out.partition("without a")[2]
    folder.write("raw/zoo/new/count.md", WRONG)
    assert all_supports() == ["doubtful"] * 3


@pytest.mark.parametrize(
    "page",
    [
        header("sources: 3") + "{}",
        header("related: [raw/otters.md]\ncover: raw/otter.png") + "{}",
        header("note: We moved raw/otters.md\nnext: raw/absent.md") + "{}",
        "{}\n\n## Sources and sinks\n\nraw/otters.md",
        "{}\n\n## Source 2\n\nraw/otters.md",
        "> [!quote] otters.md\n\n{}",
        "| Fact | Target |\n|---|---|\n| {} | otters.md |",
        header("source: raw/") + "{}",
    ],
)
def test_what_only_looks_like_a_citation_covers_nothing_and_is_not_broken(folder, page):
    write_all(folder, {"raw/otters.md": OTTERS, "raw/otter.png": "A picture."})
    folder.write("wiki/concepts/zoo.md", page.replace("{}", WRONG))
    assert supports(folder)[0] == "uncited"
    assert not folder.findings("broken-citation") and not folder.findings("broken-link")


@pytest.mark.parametrize(
    ("pages", "raw"),
    [
        ("wiki", ".raw"),
        ("wiki", "raw_sources"),
        ("wiki", "sources"),
        ("wiki", "wiki/raw"),
        ("docs", "docs/raw"),
        ("docs/wiki", "docs/raw"),
        ("content", "raw"),
    ],
)
def test_roots_are_found_on_disk_and_in_git(folder, pages, raw):
    folder.write(f"{raw}/otters.md", OTTERS)
    folder.write(f"{pages}/concepts/zoo.md", header("sources: [otters.md]") + RIGHT)
    write_all(folder, {"README.md": "No page.", f"{pages}/_sidebar.md": "No page."})
    folder.git("init", "-q")
    folder.commit()
    report = folder.json("status")["first_report"]
    assert (report["page_roots"], report["source_roots"]) == ([pages], [raw])
    assert folder.json("lint")["pages"] == 1
    folder.write(f"{pages}/concepts/new.md", header("sources: [otters.md]") + RIGHT)
    folder.publish()  # A broken citation would stop it.


def test_an_aside_covers_its_claim_and_a_marker_its_paragraph(folder):
    folder.write("raw/otters.md", OTTERS)
    text = "They swim. They float. (source: otters.md) They dive.\n\nOne. ^[otters.md] Two.\n\nNot."
    folder.write("wiki/concepts/zoo.md", text)
    assert supports(folder) == ["uncited", "cited", "uncited", "cited", "cited", "uncited"]


def test_a_marker_below_a_list_covers_it_back_to_the_last_one(folder):
    write_all(folder, {"raw/a.md": OTTERS, "raw/b.md": OTTERS})
    folder.write("wiki/zoo.md", "Not.\n\n- One\n- Two\n^[a.md]\n- Three\n^[a.md, b.md]\n")
    assert [len(c["citations"]) for c in folder.json("claims", "zoo")["claims"]] == [0, 1, 1, 2]


def test_what_is_not_stored_is_said_or_reported(folder):
    folder.write("raw/otters.md", OTTERS)
    folder.write("wiki/concepts/zoo.md", "They swim in `pool/swim.go:120`.")
    folder.write("wiki/gone.md", header("source: [raw/gone.md]") + "Far. ^[otters.md:12-20]")
    (claim,) = folder.json("claims", "zoo")["claims"]
    assert (claim["support"], claim["not_stored"]) == ("uncited", ["pool/swim.go"])
    assert [each["message"] for each in folder.findings("broken-citation")] == [
        "`raw/gone.md` is not a source",
        "raw/otters.md has no lines 12-20: it ends at line 2",
    ]


def test_an_address_follows_the_raw_files_as_they_change(folder):
    folder.write("raw/other.md", "Nothing.")
    folder.write("wiki/concepts/zoo.md", header("sources: [https://zoo.example/a/pups]") + RIGHT)
    assert supports(folder) == ["uncited"]
    folder.write("raw/otters.md", header("url: pups") + OTTERS)
    assert supports(folder) == ["cited"]
    folder.write("raw/otters.md", OTTERS + "\n" * 9 + "Source: https://zoo.example/a/pups")
    assert supports(folder) == ["uncited"]


def test_a_named_extract_is_read_in_place_of_its_pdf(folder):
    write_all(folder, {"raw/a.pdf": "%PDF-", "raw/text/b.txt": OTTERS})
    folder.write(SUMMARY, header("source_file: raw/a.pdf\nextracted_text: raw/text/b.txt") + WRONG)
    assert [each["path"] for each in folder.findings("figure-not-found")] == [SUMMARY]


def test_a_list_of_sources_hides_no_figure(folder):
    folder.write("raw/otters.md", OTTERS)
    folder.write("wiki/concepts/zoo.md", "## Sources\n\n- raw/otters.md counts 450 otters\n")
    assert supports(folder) == ["doubtful"]


def test_a_date_in_the_path_or_the_fields_is_the_sources(folder):
    folder.write("raw/2025/3.14.md", header("published: 2025-02-02") + OTTERS)
    text = "They floated on Mar 14. It came out on 2 February 2025. They floated on Mar 19."
    folder.write("wiki/concepts/zoo.md", header("sources: [3.14.md]") + text)
    assert supports(folder) == ["cited", "cited", "doubtful"]


def test_a_sites_links_lead_to_pages_and_follow_a_move(folder):
    folder.write("content/concepts/otters.md", "Text.")
    folder.write("content/concepts/zoo.md", "[A](/concepts/otters/) [B](/concepts/seals/)")
    (finding,) = folder.findings("broken-link")
    assert "seals" in finding["message"]
    folder.run("mv", "otters", "lutra")
    assert "[A](/concepts/lutra/)" in folder.read("content/concepts/zoo.md")


def test_a_footnote_that_only_remarks_on_a_file_or_an_address_is_no_fault(folder):
    folder.write("raw/otters.md", OTTERS)
    notes = "[^1]: Set in config.yaml.\n[^2]: https://zoo.example/other"
    folder.write("wiki/concepts/zoo.md", f"They swim.[^1] They dive.[^2]\n\n{notes}")
    assert supports(folder) == ["uncited", "uncited"]
    assert not {"broken-citation", "quote-unchecked"} & folder.json("lint")["counts"].keys()


def test_a_new_page_of_a_wiki_without_folders_gets_none(folder):
    write_all(folder, {f"wiki/pool-{number}.md": "It is deep." for number in range(5)})
    folder.run("new", "Rock Crab", "--type", "concept", "--description", "A crab.")
    assert "A crab." in folder.read("wiki/rock-crab.md")


def test_a_number_in_the_title_of_a_retrieved_reference_is_no_claim(folder):
    entries = (
        "- WCAG 2.2 contrast guide, https://w3.example/wcag, retrieved 2026-03-01.\n"
        "- https://zoo.example/otters counts 120 otters.\n"
    )
    folder.write("wiki/otter.md", f"## Sources\n\n{entries}")
    (claim,) = folder.json("claims")["claims"]
    assert "120 otters" in claim["text"]


URL = "https://zoo.example/count"


@pytest.mark.parametrize(
    ("page", "missing"),
    [
        (header(f"sources: [otters.md, {URL}]") + "{}", URL),
        (header("sources: [otters.md]") + "{} (source: gone.md)", "gone.md"),
        (header('sources: ["[[both]]"]') + "{}", "gone.md"),
    ],
)
def test_a_stored_source_does_not_settle_what_an_unstored_one_may_say(folder, page, missing):
    folder.write("raw/otters.md", OTTERS)
    folder.write("wiki/sources/both.md", header("sources: [otters.md, gone.md]"))
    claim = 'The keeper said "we have far too many otters", all 450 of them.'
    folder.write("wiki/concepts/zoo.md", f"{page.format(claim)}\n\n{WRONG} ^[otters.md]")
    unsure, own = folder.json("claims", "zoo")["claims"]
    assert (unsure["support"], unsure["not_stored"]) == ("doubtful", [missing])
    assert "not_stored" not in own
    findings = folder.json("lint", "zoo", code=None)["findings"]
    advice = [f["action"] for f in findings if f["rule"].startswith(("figure", "quote"))]
    assert sum(each.endswith(f"ingest {missing}") for each in advice) == 2
    assert sum(each.startswith("correct the figure") for each in advice) == 1


def test_a_warm_call_sees_what_a_cited_summary_no_longer_lacks(folder):
    folder.write("raw/otters.md", OTTERS)
    folder.write("wiki/sources/both.md", header("sources: [otters.md, notes.md]"))
    folder.write("wiki/concepts/zoo.md", header('sources: ["[[both]]"]') + RIGHT)
    assert folder.json("claims", "zoo")["claims"][0]["not_stored"] == ["notes.md"]
    folder.write("wiki/concepts/notes.md", "")
    assert "not_stored" not in folder.json("claims", "zoo")["claims"][0]


@pytest.mark.parametrize(
    "summaries", ["요약", "要約", "来源", "Источники", "Quellen", "01 Sources"]
)
def test_numbered_roots_and_summaries_in_other_languages(folder, summaries):
    folder.write("10_Raw/otters.md", OTTERS)
    folder.write("2024-wiki/old.md", "A year is no number of a root.")
    folder.write(f"20_Wiki/{summaries}/count.md", header('원본: "[[10_Raw/otters]]"'))
    folder.write("20_Wiki/zoo.md", f"{RIGHT}\n\n{WRONG}\n\n## 출처\n\n- [[count]]\n")
    assert supports(folder, "zoo") == ["cited", "doubtful"]
    assert folder.json("status")["first_report"]["page_roots"] == ["20_Wiki"]


def test_a_wiki_without_footnotes_is_not_advised_to_add_one(folder):
    folder.write("wiki/zoo.md", RIGHT)
    (finding,) = folder.findings("uncited-page")
    assert "as the other pages do" in finding["action"]
