"""Following sources through their changes."""

import json
import os
import re
import threading
from pathlib import Path

import pytest
from audit_readers import audit_all
from harness import SHARED, Folder, needs_shared
from sites import running_site

VITAMINC = SHARED / "data/entailment/vitaminc.jsonl"
FARES = (
    "# Fares\n\nThe ferry costs 14 euros. Dogs are allowed on deck.\n\nThe harbour opens at dawn.\n"
)
S = "[[Source - fares]]"


@pytest.fixture
def notes(tmp_path):
    return Folder(tmp_path / "notes")


@pytest.fixture
def harbour(wiki, notes):
    notes.write("fares.md", FARES)
    notes.write("birds.md", "Terns nest on the mole.\n")
    wiki.run("ingest", notes.root)
    wiki.page("Ferry", f'The ferry costs 14 euros.[^1]\n\n[^1]: {S} "costs 14 euros"')
    wiki.page("Dogs", f'Dogs may be on deck.[^1]\n\n[^1]: {S} "allowed on deck"')
    wiki.page("Hours", "The harbour opens at dawn.", sources="[Source - fares]")
    wiki.publish()
    return wiki


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with running_site() as site:
        yield site


def refresh(wiki, *options, code=0):
    return {s["id"]: s for s in wiki.json("sources", "refresh", *options, code=code)["sources"]}


def statuses(wiki, **options):
    return {name: each["status"] for name, each in refresh(wiki, **options).items()}


def outdated(sources):
    return sorted(Path(c["path"]).stem for each in sources.values() for c in each["outdated"])


def supports(wiki):
    claims = wiki.json("claims", "--limit", "0")["claims"]
    return {Path(claim["path"]).stem: claim["support"] for claim in claims}


def edited(wiki):
    return sorted(Path(p).stem for p in wiki.git("diff", "--name-only", "-z").split("\0") if p)


def test_a_change_names_and_edits_only_what_lost_its_passage(harbour, notes):
    notes.edit("fares.md", "14", "19")
    sources = refresh(harbour)
    assert sources["Source - birds"]["status"] == "unchanged"
    (claim,) = sources["Source - fares"]["outdated"]
    assert (claim["path"], claim["passage"]) == (
        "kb/concepts/Ferry.md",
        "The ferry costs 19 euros.",
    )
    assert edited(harbour) == ["Ferry", "Source - fares"]
    assert supports(harbour) == {"Dogs": "quoted", "Ferry": "doubtful", "Hours": "cited"}
    assert harbour.read("raw/fares.md") == FARES
    assert "notes/fares.md" in harbour.read("kb/sources/Source - fares.md")
    assert not any(os.fsencode(notes.root.parent) in data for data in harbour.contents().values())
    (change,) = harbour.json("sources", "diff")["sources"][0]["changes"]
    assert (change["dropped"], change["added"]) == ("The ferry costs 14 euros.", claim["passage"])
    review = harbour.run("review").out
    assert "1 passage changed" in review and "superseded-source" in review and "dawn" not in review
    assert "unchanged" in harbour.run("sources", "restore", "fares").out
    harbour.publish()
    assert set(statuses(harbour).values()) == {"unchanged"}
    assert supports(harbour.clone("second")) == supports(harbour)
    harbour.edit("kb/concepts/Ferry.md", "14", "19")
    harbour.edit("kb/concepts/Ferry.md", " v1]]", "]]")
    assert supports(harbour)["Ferry"] == "quoted"
    assert not harbour.findings("superseded-source")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("are allowed", "are not allowed", ["Dogs"]),
        ("dawn", "noon", ["Hours"]),
        ("# Fares", "# Fares\n\nThe harbour has a new café.", []),
        (
            "euros. Dogs are allowed on deck.",
            "euros.\n\n## Pets\n\n- Dogs are\n  allowed on deck",
            [],
        ),
    ],
)
def test_a_claim_is_named_when_its_own_sentence_changes(harbour, notes, old, new, named):
    notes.edit("fares.md", old, new)
    assert outdated(refresh(harbour)) == named
    assert edited(harbour) == [*named, "Source - fares"]
    assert [name for name, each in supports(harbour).items() if each == "doubtful"] == named


def test_a_sentence_that_stands_under_two_headings_is_told_apart(wiki, notes):
    notes.write("fares.md", "## Ferry\n\nIt costs 5 euros.\n\n## Bus\n\nIt costs 5 euros.\n")
    wiki.run("ingest", notes.root)
    for name in ("Ferry", "Bus"):
        wiki.page(name, f'The {name} costs 5 euros.[^1]\n\n[^1]: {S} "costs 5 euros"')
    notes.edit("fares.md", "Bus\n\nIt costs 5", "Bus\n\nIt costs 6")
    assert outdated(refresh(wiki)) == ["Bus"]


@pytest.mark.parametrize(
    ("new", "passages"),
    [
        ("## Bus|Extra:|bikes|## Ferry|Included:|a cabin|Also:|free meals", []),
        ("## Ferry|Included:|a cabin|## Bus|Extra:|bikes|free meals", ["Extra: … free meals"]),
        ("## Ferry|Included:|a cabin|## Bus|Extra:|bikes", [""]),
        ("## Ferry|Included:|bikes|a cabin|## Bus|free meals|Extra:", ["Bus free meals"]),
    ],
)
def test_an_item_means_what_it_stands_under(wiki, notes, new, passages):
    old = "## Ferry|Included:|free meals|a cabin|## Bus|Extra:|bikes"
    wiki.run("ingest", notes.write("fares.md", old.replace("|", "\n\n")))
    wiki.page("Meals", f'Ferry meals are free.[^1]\n\n[^1]: {S} "free meals"')
    notes.write("fares.md", new.replace("|", "\n\n"))
    assert [each["passage"] for each in refresh(wiki)["Source - fares"]["outdated"]] == passages
    assert ("free meals" in wiki.run("sources", "diff", "fares").out) == bool(passages)


PLANS = "Basic plan\n\nIt costs {} euros.\n\nPro plan\n\nIt costs {} euros.\n"
ITEMS = "The Basic plan includes:\n- a cabin\n- meals for 10 euros\n- wifi on deck\n"


@pytest.mark.parametrize(
    ("old", "new", "passages"),
    [
        (PLANS.format(10, 20), PLANS.format(20, 10), ["Pro plan It costs 10 euros."]),
        (ITEMS, ITEMS.replace("a cabin", "a bunk").replace("deck", "board"), []),
        (ITEMS, ITEMS.replace("includes", "lacks"), ["The Basic plan lacks: … meals for 10 euros"]),
    ],
)
def test_a_price_belongs_to_the_line_above_it_and_not_to_other_items(
    wiki, notes, old, new, passages
):
    wiki.run("ingest", notes.write("fares.md", old))
    wiki.page("Price", f'The price is 10 euros.[^1]\n\n[^1]: {S} "10 euros"')
    notes.write("fares.md", new)
    assert [each["passage"] for each in refresh(wiki)["Source - fares"]["outdated"]] == passages


TABLE = "| Boat | Euros |\n|---|---|\n| Ferry | 14 |\n| Barge | 9 |\n"


@pytest.mark.parametrize(
    ("name", "text", "old", "new", "named"),
    [
        ("fares.md", f"Fares\n\n{TABLE}", "Euros", "Pounds", ["Bare", "Quoted"]),
        ("fares.md", TABLE, "| Ferry | 14", "| Tug | 3 |\n| Ferry | 15", []),
        ("fares.md", f"| Day | Hours |\n|-|-|\n| Monday | 8 |\n\n{TABLE}", "Hours", "Time", []),
        ("fares.csv", "Boat,2024\nFerry,14\nBarge,9\n", "2024", "2025", ["Bare", "Quoted"]),
        ("fares.csv", "Ferry,14\nBarge,9\n", "14", "15", []),
    ],
)
def test_a_row_means_what_its_header_says(wiki, notes, name, text, old, new, named):
    wiki.run("ingest", notes.write(name, text))
    wiki.page("Quoted", f'The barge costs 9.[^1]\n\n[^1]: {S} "Barge"')
    wiki.page("Bare", "The barge costs 9.", sources="[Source - fares]")
    notes.edit(name, old, new)
    assert outdated(refresh(wiki)) == named


def test_a_summary_an_unused_note_and_a_historical_claim_follow_too(harbour, notes):
    harbour.apply(
        {"append": "Source - fares", "section": "Summary", "body": "The ferry costs 14 euros."}
    )
    harbour.page("Past", f'It cost 14 euros.[^1]\n\n[^1]: {S} "costs 14 euros" (historical)')
    harbour.page("Spare", f'[^1]: {S} "costs 14 euros"')
    harbour.page("Plain", 'It costs 14 euros.[^1]\n\n[^1]: Source - fares, "costs 14 euros"')
    notes.edit("fares.md", "14", "19")
    assert outdated(refresh(harbour)) == ["Ferry", "Plain", "Source - fares"]
    assert not harbour.findings("quote-not-found")


def test_a_page_of_many_claims_is_followed_through_versions_and_back(harbour, notes):
    harbour.page(
        "All", "The harbour opens at dawn. Dogs are allowed on deck.", sources="[Source - fares]"
    )
    notes.edit("fares.md", "dawn", "noon")
    assert outdated(refresh(harbour)) == ["All", "Hours"]
    notes.edit("fares.md", "on deck", "in cabins")
    assert outdated(refresh(harbour)) == ["All", "Dogs"]
    harbour.run("sources", "remove", "Source - fares v2", "--dry-run")
    notes.write("fares.md", FARES)
    assert statuses(harbour)["Source - fares"] == "changed"
    assert "doubtful" not in supports(harbour).values()
    harbour.run("lint", "--fix")
    assert not {"Dogs", "Hours"} & set(edited(harbour))
    harbour.publish()


def test_markup_a_rename_and_a_missing_or_emptied_file_lose_nothing(harbour, notes):
    notes.write("fares.md", FARES.replace("ferry ", "**ferry**\n").replace("\n", "\r\n"))
    assert set(statuses(harbour).values()) == {"unchanged"} and not edited(harbour)
    (notes.root / "fares.md").rename(notes.root / "prices.md")
    assert statuses(harbour) == {"Source - birds": "unchanged", "Source - fares": "unchanged"}
    notes.write("prices.md", "")
    (notes.root / "birds.md").unlink()
    notes.write("tides.md", "The tide turns twice.")
    assert statuses(harbour, code=1) == {
        "Source - birds": "gone",
        "Source - fares": "failed",
        "Source - tides": "new",
    }
    assert "doubtful" not in supports(harbour).values()
    harbour.run("sources", "remove", "tides")
    assert "Source - tides" not in statuses(harbour, code=1)


def test_a_file_that_is_renamed_and_changed_stays_its_source(harbour, notes):
    (notes.root / "fares.md").unlink()
    (notes.root / "birds.md").unlink()
    notes.write("prices.md", FARES.replace("dawn", "noon"))
    notes.write("a-draft.md", FARES.replace("at dawn", "by noon"))
    notes.write("seals.md", "Seals rest on the mole.\n")
    sources = refresh(harbour)
    assert {name: each["status"] for name, each in sources.items()} == {
        "Source - fares": "changed",
        "Source - birds": "gone",
        "Source - a-draft": "new",
        "Source - seals": "new",
    }
    assert outdated(sources) == ["Hours"]
    assert statuses(harbour)["Source - fares"] == "unchanged"


def test_a_folder_again_makes_no_twins_and_gives_old_sources_an_origin(harbour, notes):
    for page in (harbour.root / "kb/sources").glob("Source*"):
        page.write_text(re.sub(r"origin: .*\n", "", page.read_text()))
    harbour.publish()
    second = harbour.clone("second")
    assert len(second.json("sources", "refresh")["not_followed"]) == 2
    notes.edit("fares.md", "14", "19")
    sources = second.json("ingest", notes.root)["sources"]
    assert [(s["id"], s["status"]) for s in sources] == [
        ("Source - birds", "duplicate"),
        ("Source - fares", "changed"),
    ]
    assert len(sources[1]["outdated"]) == 1
    notes.edit("birds.md", "mole", "pier")
    assert statuses(second) == {"Source - birds": "changed", "Source - fares": "unchanged"}


def test_a_file_that_was_left_behind_brings_no_old_version_back(harbour, notes, tmp_path):
    second, copy = harbour.clone("second"), Folder(tmp_path / "laptop/notes")
    copy.write("fares.md", FARES)
    second.run("ingest", copy.root)
    notes.edit("fares.md", "14", "19")
    refresh(harbour)
    harbour.source("Terns", "Terns nest on the pier.", "--supersedes", "birds")
    harbour.publish()
    second.run("sync")
    for wiki, folder in ((harbour, notes), (second, copy)):
        refresh(wiki)
        wiki.run("ingest", folder.root)
        assert not wiki.git("status", "--porcelain")
    copy.edit("fares.md", "14", "21")
    assert statuses(second) == {"Source - fares": "changed"}


def test_a_scratch_file_or_a_namesake_is_no_new_version(wiki, notes):
    file = notes.write("a/report.md", " ".join(f"otter{n}" for n in range(30)))
    wiki.run("ingest", file)
    notes.write("b/report.md", file.read_text() + " And more.")
    assert wiki.json("ingest", notes.root / "b")["sources"][0]["status"] == "new"
    file.write_text("A private letter.")
    assert statuses(wiki, code=1)["Source - report"] == "failed"
    assert wiki.json("ingest", file)["sources"][0]["status"] == "new"


def test_a_page_leads_only_to_what_git_tracks(harbour, notes):
    harbour.write("docs/guide.md", "Boats moor here.")
    harbour.run("ingest", "docs")
    harbour.write(".gitignore", harbour.read(".gitignore") + "private.md\n")
    harbour.publish()
    second, page = harbour.clone("second"), "kb/sources/Source - birds.md"
    second.write("docs/guide.md", "Boats moor there.")
    second.write("docs/untracked.md", "Nobody named this.")
    assert statuses(second) == {"Source - guide": "changed"}
    secret = notes.write("diary.md", "Terns nest in my diary.")
    second.write("private.md", secret.read_text())
    (second.root / "link.md").symlink_to(secret)
    second.git("add", "link.md")
    text = second.read(page)
    for place in (
        secret,
        os.path.relpath(secret, second.root),
        "private.md",
        "link.md",
        ".git/HEAD",
    ):
        fields = f"origin: {place}\norigin_folder: {os.path.dirname(place) or 'docs'}"
        second.write(page, re.sub("origin: .*", fields, text))
        assert statuses(second) == {"Source - guide": "unchanged"}


def test_a_folder_is_followed_while_gits_folder_is_closed(wiki, notes):
    in_the_way = wiki.write(".git/wikitool", "Unlike a mode, this stops even root.")
    wiki.run("ingest", notes.write("fares.md", FARES).parent)
    notes.edit("fares.md", "14", "19")
    assert statuses(wiki) == {"Source - fares": "changed"}
    (spare,) = wiki.root.rglob("origins-*.json")
    wiki.git("add", "--force", str(spare))
    assert statuses(wiki) == {}
    wiki.git("rm", "--cached", str(spare))
    in_the_way.unlink()
    notes.edit("fares.md", "19", "20")
    assert statuses(wiki) == {"Source - fares": "changed"} and not spare.exists()
    assert statuses(wiki) == {"Source - fares": "unchanged"}


def test_a_folder_is_followed_without_git(wiki, notes, monkeypatch):
    monkeypatch.setenv("PATH", "")
    wiki.run("ingest", notes.write("fares.md", FARES).parent)
    notes.edit("fares.md", "14", "19")
    notes.write("birds.md", "Terns nest on the mole.")
    assert statuses(wiki) == {"Source - fares": "changed", "Source - birds": "new"}


def test_a_removed_source_stays_out_in_another_clone(wiki):
    wiki.write("docs/guide.md", "Boats moor here.")
    wiki.write("docs/draft.md", "Nothing is settled.")
    wiki.run("ingest", "docs")
    wiki.publish()
    wiki.run("sources", "remove", "Source - draft")
    wiki.publish()
    second = wiki.clone("second")
    assert statuses(second) == {"Source - guide": "unchanged"}
    second.write("docs/draft.md", "All is settled.")
    assert sorted(statuses(second).values()) == ["new", "unchanged"]


@pytest.mark.long
def test_a_wiki_follows_the_folder_beside_it_in_every_clone(tmp_path):
    project = Folder(tmp_path / "project")
    project.git("init", "-q")
    project.write("docs/guide.md", "Boats moor here.")
    project.commit()
    wiki = Folder(project.root / "wiki")
    wiki.run("init", ".")
    wiki.run("ingest", "../docs")
    project.write("docs/guide.md", "Boats moor there.")
    project.write("docs/more/tides.md", "The tide turns.")
    project.commit()
    project.git("clone", "-q", ".", "../second")
    for each in (wiki, Folder(tmp_path / "second/wiki")):
        assert statuses(each) == {"Source - guide": "changed", "Source - tides": "new"}
        assert "origin: ../docs/more/tides.md" in each.read("kb/sources/Source - tides.md")


def test_a_private_source_gets_no_public_version(wiki, notes):
    wiki.write(".gitignore", wiki.read(".gitignore") + "raw/diary.md\n")
    wiki.run("ingest", notes.write("diary.md", "Monday was wet."))
    notes.edit("diary.md", "wet", "dry")
    assert refresh(wiki, code=1)["Source - diary"]["error"]["code"] == "would-publish"
    wiki.edit(".gitignore", "diary.md", "diary*")
    assert statuses(wiki) == {"Source - diary": "changed"}


def test_a_rename_does_not_ask_to_mend_an_origin(harbour):
    harbour.page("Birds")
    assert "old file" not in harbour.run("mv", "Birds", "Terns").out


def test_a_folders_name_finds_none_of_its_sources(wiki, notes):
    wiki.run("ingest", notes.write("walrus/a.md", "Otters swim.").parent)
    wiki.page("Tusk", "It is ivory.", origin="walrus")
    found = wiki.run("search", "walrus").out
    assert "Tusk" in found and "Source - a" not in found


def test_the_home_folder_stays_out_of_a_page(wiki, tmp_path, monkeypatch):
    home = Folder(tmp_path / "username")
    home.write("a.md", "Otters swim.")
    monkeypatch.setattr(os.path, "expanduser", lambda path: path.replace("~", str(home.root)))
    wiki.run("ingest", home.root)
    assert "username" not in wiki.read("kb/sources/Source - a.md")


def article(text, rest=""):
    filler = (
        "<p>Ferries have crossed the sound since the harbour was built, in all weathers.</p>" * 5
    )
    head = f"<html><title>Fares</title><nav>{rest}</nav>"
    return f"{head}<article><p>{text}</p>{filler}</article>".encode()


def test_an_address_is_asked_conditionally_and_only_here(wiki, site):
    url = site.serve("/fares", article("It costs 14 euros."), ETag='"one"')
    wiki.run("ingest", url)
    wiki.publish()
    site.serve("/fares", b"", 304)
    assert statuses(wiki) == {"Source - Fares": "unchanged"}
    assert site.requests[-1][1]["If-None-Match"] == '"one"'
    asked = len(site.requests)
    assert wiki.clone("second").json("sources", "refresh")["not_followed"] == ["Source - Fares"]
    assert len(site.requests) == asked
    for body, code, status in [
        (article("It costs 14 euros.", "<a href=/x>Today's news</a>"), 200, "unchanged"),
        (b"Oops", 500, "failed"),
        (b"Oops", 404, "gone"),
        (b"<html><form>Name <input type=password></form>", 200, "failed"),
        (b"<html><title>Just a moment...</title><p>Checking your browser", 200, "failed"),
        (b"<html><p>Bitte warten Sie einen Augenblick.", 200, "failed"),
        (b'{"error": "quota"}', 200, "failed"),
        (b"<title>Fares</title><input type=password><p>" + b"Terms apply. " * 200, 200, "failed"),
        (b"<html><title>Fehler</title><p>" + b"Die Datenbank schweigt. " * 20, 200, "failed"),
    ]:
        site.serve("/fares", body, code)
        assert statuses(wiki, code=None) == {"Source - Fares": status}, body
        assert not wiki.git("status", "--porcelain")
    site.serve("/fares", article("It costs 19 euros.", "<input type=password>"))
    assert statuses(wiki) == {"Source - Fares": "changed"}


def test_a_slow_host_holds_up_no_other():
    from wikitool.sources.downloads import download_all

    served = threading.Event()
    jobs = {f"slow {n}": ("http://slow/", lambda: served.wait(20)) for n in range(20)}
    jobs["quick"] = ("http://quick/", served.set)
    outcomes = dict(download_all(jobs, lambda *progress: None))
    assert all(outcomes[f"slow {n}"] for n in range(20))


@pytest.mark.long
def test_a_parked_refresh_is_not_parked_again(harbour, notes):
    notes.edit("fares.md", "14", "19")
    refresh(harbour)
    harbour.pages(10)
    proposal = harbour.propose()
    assert refresh(harbour)["Source - fares"]["proposal"] == proposal["id"]
    assert not harbour.git("status", "--porcelain")


def test_a_verdict_stays_while_its_passage_does(harbour, notes):
    from wikitool.claims.contexts import key_of

    sha = harbour.json("sources", "list")["sources"][1]["sha256"][:16]
    said = {
        "Dogs": ("Dogs may be on deck.", "allowed on deck"),
        "Hours": (FARES[-27:-1], "opens at dawn"),
    }
    lines = [
        {
            "type": "verdict",
            "claim": key_of(text, ""),
            "page": f"kb/concepts/{name}.md",
            "heading": "",
        }
        | {"text": text, "verdict": "supported", "sources": [sha], "citations": ""}
        | {"reader": "test", "date": "2026-03-01T02:00:00.000Z", "quotation": quotation}
        for name, (text, quotation) in said.items()
    ]
    harbour.write("work/audit/20260301-020000-3f9c0a.jsonl", "\n".join(map(json.dumps, lines)))
    notes.edit("fares.md", "14", "19")
    refresh(harbour)
    assert supports(harbour) == {"Dogs": "confirmed", "Ferry": "doubtful", "Hours": "confirmed"}
    notes.edit("fares.md", "dawn", "dawn in June")
    assert outdated(refresh(harbour)) == ["Hours"]
    assert supports(harbour) == {"Dogs": "confirmed", "Ferry": "doubtful", "Hours": "doubtful"}


def test_a_verdict_follows_a_link_that_now_names_the_old_version(harbour, notes):
    harbour.page("Linked", f"The ferry costs 14 euros ({S}).")
    audit_all(harbour)
    notes.edit("fares.md", "14", "19")
    refresh(harbour)
    assert harbour.json("audit", "--report")["left"] == 0


def test_a_verdict_follows_a_link_that_fix_moves(harbour):
    harbour.page("Linked", f"The ferry costs 14 euros ({S}).")
    audit_all(harbour)
    harbour.source("Tariff", FARES + "More.", "--supersedes", "fares")
    before = supports(harbour)
    harbour.run("lint", "--fix")
    assert supports(harbour) == before


def test_fix_moves_what_holds_to_a_superseding_source(harbour):
    before = supports(harbour)
    harbour.source("Tariff", FARES.replace("14", "19"), "--supersedes", "fares")
    assert supports(harbour) == before | {"Ferry": "doubtful"}
    harbour.run("lint", "--fix")
    assert edited(harbour)[:2] == ["Dogs", "Hours"] and "Ferry" not in edited(harbour)
    assert [Path(f["path"]).stem for f in harbour.findings("superseded-source")] == ["Ferry"]
    harbour.source("Newest", FARES, "--supersedes", "Tariff")
    harbour.source("Last", FARES + "More.", "--supersedes", "Tariff")
    assert supports(harbour) == before
    harbour.run("sources", "remove", "Tariff")
    assert harbour.findings("superseded-source")[0]["message"].endswith("still holds")


def test_a_retraction_reaches_all_that_rests_on_the_source_alone(harbour, notes):
    both = "[Source - fares, Source - birds]"
    harbour.page("Terns", "Terns nest on the mole.", sources=both)
    harbour.page("Dawn", "The harbour opens at dawn.", sources=both)
    harbour.page("Trips", "See [[Ferry]].")
    result = harbour.json("sources", "retract", "fares", "--reason", "Made up: [[x]] #1")
    assert [Path(c["path"]).stem for c in result["claims"]] == ["Dawn", "Dogs", "Ferry", "Hours"]
    assert result["linking"] == ["kb/concepts/Trips.md"]
    assert "Made up" in harbour.run("claims", "Ferry").out
    assert "Made up" in harbour.run("ingest", "-", stdin=FARES, code=2).err
    assert not harbour.findings("broken-link")
    notes.edit("fares.md", "14", "19")
    assert statuses(harbour) == {"Source - birds": "unchanged"}
    assert "Made up" in harbour.run("ingest", notes.root).err
    assert "raw/fares.md" not in harbour.run("search", "ferry", "--raw").out
    assert "(retracted: Made up" in harbour.run("search", "ferry", "--raw", "--outdated").out
    assert "retracted: Made up" in harbour.run("show", "Source - fares").out


def test_readers_label_what_is_outdated_and_date_each_citation(harbour, notes):
    notes.write("fares.md", "---\ndate: 2026-03-02\n---\n" + FARES.replace("14", "19"))
    refresh(harbour)
    assert "(outdated)" in harbour.run("search", "ferry").out
    for call in (["context", "ferry"], ["context", "terns", "--pin", "Ferry"], ["show", "Ferry"]):
        assert re.search(r"outdated, line \d+: The ferry costs 14", harbour.run(*call).out)
    assert "raw/fares.md" not in harbour.run("context", "ferry costs", "--raw").out
    assert f"published: {S} 2026-03-02" in harbour.run("context", "dogs").out
    assert f"{S} (2026-03-02)" in harbour.run("claims", "Dogs").out


@pytest.mark.long
def test_a_later_export_shows_a_sources_new_date(harbour, notes, tmp_path):
    harbour.run("export", tmp_path / "site")
    harbour.run("ingest", notes.root / "fares.md", "--published", "2026-03-02")
    harbour.run("export", tmp_path / "site")
    files = (tmp_path / "site").rglob("*.html")
    assert sum("Published 2026-03-02" in file.read_text() for file in files) == 3


def test_a_deprecated_page_follows_its_successor(wiki):
    wiki.page("Tariff", "The tariff is 30 euros.", superseded_by='"[[Rates]]"')
    wiki.page("Rates", "Boats now pay 45 euros.")
    hits = wiki.json("search", "tariff")["results"][0]["hits"]
    assert [(Path(hit["path"]).stem, "notice" in hit) for hit in hits] == [
        ("Rates", False),
        ("Tariff", True),
    ]
    assert [page["title"] for page in wiki.json("context", "tariff")["pages"]] == [
        "Rates",
        "Tariff",
    ]


@pytest.mark.parametrize(
    ("name", "text", "published"),
    [
        (
            "a.md",
            "---\ncreated: 2020-01-01\npublished: '2024-05-06T10:00'\n---\nText.",
            "2024-05-06",
        ),
        (
            "a.html",
            '<html><meta property="article:published_time" content="2023-01-09"><p>Text.',
            "2023-01-09",
        ),
        (
            "a.eml",
            "From: a@example.org\nDate: Mon, 2 Mar 2026 10:00 +0000\nSubject: Hi\n\nText.",
            "2026-03-02",
        ),
        ("a.txt", "Minutes\nDate: March 2, 2026\n", "2026-03-02"),
        ("a.txt", "Date: 03/02/2026\nIn 1999 it rained.", None),
    ],
)
def test_a_source_has_the_date_that_it_gives_itself(wiki, notes, name, text, published):
    wiki.run("ingest", notes.write(name, text))
    assert wiki.json("sources", "list")["sources"][0]["published"] == published


def test_a_date_can_be_given(wiki):
    wiki.source("Old", "Text.", "--published", "1950")
    assert wiki.json("sources", "list")["sources"][0]["published"] == "1950"
    assert "not a date" in wiki.run("ingest", "-", "--published", "soon", stdin="A.", code=2).err


def test_a_long_diff_is_read_in_parts_that_fit(wiki, notes):
    notes.write("log.md", "Start.")
    wiki.run("ingest", notes.root)
    notes.write("log.md", "Start. " + " ".join(f"Boat {n} came in." for n in range(300)))
    refresh(wiki)
    added, command = [], "wikitool sources diff log --tokens 1000"
    while command:
        result = wiki.follow(command)
        added += [change["added"] for change in result["sources"][0]["changes"]]
        command = result["next"]
    assert f"Start. {' '.join(added)}" == notes.read("log.md")


def revisions():
    """Real edits: a claim, the sentence that bore it out, and what that sentence became."""
    by_claim = {}
    for row in map(json.loads, VITAMINC.read_text().splitlines()):
        if row["origin"].startswith("vitaminc-real"):
            by_claim.setdefault((row["page"], row["claim"]), []).append(row)
    found = {}
    for (page, claim), rows in by_claim.items():
        rows.sort(key=lambda row: row["label"] != "supports")
        if len(rows) == 2 and rows[0]["label"] == "supports" != rows[1]["label"]:
            found.setdefault(page, (claim, rows[0]["evidence"], rows[1]["evidence"]))
    return list(found.values())


@pytest.mark.long
@needs_shared
def test_200_claims_follow_a_folder_through_real_revisions(wiki, notes):
    cases = revisions()[:200]
    assert len(cases) == 200
    texts = [old for _, old, _ in cases]

    def write_folder():
        for file in range(50):
            notes.write(f"part{file}.txt", "\n\n".join(texts[file::50]) + "\n")

    write_folder()
    wiki.run("ingest", notes.root)
    for number, (claim, old, _) in enumerate(cases):
        source = f"Source - part{number % 50}"
        # A third quote a few words, which an edit often leaves alone; the others quote nothing.
        words = re.search(r"(?<!\S)[A-Za-z]+(?: [A-Za-z]+){2,5}(?= )", old)
        quotation = f' "{words[0]}"' if words and number % 3 == 0 else ""
        if number % 3 == 2:
            wiki.page(f"Claim {number}", claim, sources=f"[{source}]")
        else:
            wiki.page(f"Claim {number}", f"{claim}[^1]\n\n[^1]: [[{source}]]{quotation}")
    wiki.commit()
    wrong = []
    for start in range(0, 200, 10):
        texts[start : start + 10] = [new for _, _, new in cases[start : start + 10]]
        write_folder()
        named = set(outdated(refresh(wiki)))
        wrong += named ^ {f"Claim {number}" for number in range(start, start + 10)}
        assert {name for name in edited(wiki) if not name.startswith("Source")} <= named
        wiki.commit()
    assert not wrong, [cases[int(name.split()[1])] for name in wrong]
    wiki.git("push", "-q", "--no-verify")
    listing = ("claims", "--limit", "0")
    assert wiki.clone("second").json(*listing)["claims"] == wiki.json(*listing)["claims"]


def test_a_long_new_file_does_not_crowd_a_change_out_of_the_diff(harbour, notes):
    notes.write("almanac.md", "".join(f"Tide {n} comes at noon.\n" for n in range(3000)))
    notes.edit("fares.md", "14", "19")
    refresh(harbour)
    first = harbour.json("sources", "diff")["sources"][0]
    assert [change["added"] for change in first["changes"]] == ["The ferry costs 19 euros."]


def test_a_dry_run_does_not_say_that_it_retracted(harbour):
    said = harbour.run("sources", "retract", "fares", "--reason", "Made up.", "--dry-run").out
    assert said.startswith("would retract [[Source - fares]]")
