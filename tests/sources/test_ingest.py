import hashlib
import os
import re
import shlex
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import documents
import pytest
from harness import fake_key

TEXT = "The otters of the river eat twelve kinds of fish."


@pytest.fixture
def inbox(folder):
    return folder


def test_a_source_is_kept_byte_for_byte_and_adds_two_counted_files(wiki, inbox):
    data = "\ufeffÜber Otter\r\nno final newline".encode()
    (source,) = wiki.json("ingest", inbox.write("Field Notes.md", data))["sources"]
    assert [source[key] for key in ("id", "raw", "page", "status")] == [
        "Source - Field Notes",
        "raw/Field Notes.md",
        "kb/sources/Source - Field Notes.md",
        "new",
    ]
    assert (wiki.root / source["raw"]).read_bytes() == data
    assert hashlib.sha256(data).hexdigest() in wiki.read(source["page"])
    assert str(inbox.root) not in wiki.read(source["page"])
    assert wiki.json("status")["unfinished"] == [source["id"]]
    assert wiki.publish()["gate"]["counted"] == [source["page"], source["raw"]]


def test_the_same_bytes_again_are_a_no_op_that_names_the_source(wiki):
    file = wiki.write("in/a.txt", TEXT)
    wiki.run("ingest", "./in/a.txt")
    before = wiki.contents()
    for again in (wiki.json("ingest", file)["sources"][0], wiki.source("Other Title", TEXT)):
        assert (again["status"], again["id"]) == ("duplicate", "Source - a")
    assert wiki.contents() == before


@pytest.mark.parametrize("lost", ["page", "raw"])
def test_a_rerun_completes_a_half_finished_ingest(wiki, inbox, lost):
    file = inbox.write("a.txt", TEXT)
    (source,) = wiki.json("ingest", file)["sources"]
    whole = wiki.contents()
    (wiki.root / source[lost]).unlink()
    wiki.run("ingest", file)
    assert wiki.contents() == whole


def test_names_never_collide(wiki, inbox):
    names = ["河狸.txt", "水獭.txt", "🦦.txt", "???.txt", "a/same.txt", "b/Same.txt", "AGENTS.md"]
    for number, name in enumerate(names):
        inbox.write(name, f"Text {number}.")
    inbox.write(".hidden/x.txt", "Passed over.")
    sources = wiki.json("ingest", inbox.root)["sources"]
    assert (
        len({s["raw"].casefold() for s in sources})
        == len({s["id"].casefold() for s in sources})
        == 7
    )
    assert {"raw/河狸.txt", "raw/🦦.txt", "raw/Same 2.txt", "raw/AGENTS-source.md"} <= {
        s["raw"] for s in sources
    }
    wiki.run("lint")


def test_a_dropped_file_shows_in_status_and_is_registered_in_place(wiki):
    wiki.write("raw/papers/dropped.txt", TEXT)
    assert wiki.json("status")["unregistered"] == ["raw/papers/dropped.txt"]
    assert wiki.json("ingest", "raw")["sources"][0]["raw"] == "raw/papers/dropped.txt"
    assert wiki.json("status")["unregistered"] == [] and not wiki.has("raw/dropped.txt")


def test_every_format_can_be_shown_searched_and_quoted(wiki, inbox):
    files = {
        "pdf": documents.pdf("A cover.", TEXT),
        "html": documents.html(TEXT),
        "docx": documents.docx(TEXT),
        "ipynb": documents.notebook(TEXT),
        "eml": documents.email(TEXT),
        "xlsx": documents.xlsx([[TEXT]]),
        "epub": documents.epub(TEXT),
        "txt": TEXT.encode("utf-16"),
    }
    wiki.run("ingest", *(inbox.write(f"as {kind}.{kind}", data) for kind, data in files.items()))
    notes = [f'[^{kind}]: [[Source - as {kind}]] "eat twelve kinds"' for kind in files]
    wiki.page("Otter", "\n".join(notes))
    assert wiki.json("status")["verified"] == len(files)
    hits = {
        hit["path"]: hit
        for hit in wiki.json("search", "river otters", "--raw")["results"][0]["hits"]
    }
    assert sum(path.startswith("raw/") for path in hits) == len(files)
    assert hits["raw/as pdf.pdf"]["heading"] == "page 2"
    assert f"[page 2] {TEXT}" in wiki.run("show", "Source - as pdf").out
    assert (
        wiki.json("show", "raw/as pdf.pdf#page 2")["pages"][0]["text"].strip() == f"[page 2] {TEXT}"
    )


@pytest.mark.long
def test_one_bad_file_does_not_lose_the_others(wiki, inbox):
    bad = {
        "scan.pdf": documents.scanned_pdf(),
        "locked.pdf": documents.encrypted_pdf(),
        "cut.docx": documents.docx(TEXT)[:900],
        "blob.bin": bytes(range(256)),
        "empty.txt": b"",
    }
    files = [inbox.write(name, data) for name, data in bad.items()]
    sources = wiki.json("ingest", *files, "missing.txt", inbox.write("good.txt", TEXT), code=1)[
        "sources"
    ]
    assert [s.get("error", {}).get("code") for s in sources] == [
        "scanned",
        "encrypted",
        "damaged",
        "unknown-format",
        "empty",
        "cannot-read",
        None,
    ]
    assert [file.name for file in (wiki.root / "raw").iterdir()] == ["good.txt"]
    assert "--keep-unreadable" in wiki.run("ingest", files[0], code=2).err


def test_a_legacy_encoding_is_kept_exactly_and_its_guess_is_shown_and_can_be_overruled(wiki):
    data = "河狸".encode("gbk")
    result = wiki.json("ingest", "-", "--title", "GBK", stdin=data)
    assert (
        "guessed to be" in result["warnings"][0]
        and (wiki.root / "raw/gbk.txt").read_bytes() == data
    )
    wiki.run("undo")
    wiki.source("GBK", data, "--encoding", "gbk")
    wiki.publish()
    assert (
        wiki.clone("other").json("search", "河狸", "--raw")["results"][0]["hits"][0]["path"]
        == "raw/gbk.txt"
    )


def test_a_url_is_fetched_and_its_origin_recorded_without_credentials(wiki, inbox):
    inbox.write("page.html", documents.html(TEXT, title="River Life"))
    quiet = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with HTTPServer(("127.0.0.1", 0), partial(quiet, directory=inbox.root)) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        address = f"127.0.0.1:{server.server_port}"
        try:
            said = wiki.run(
                "ingest",
                f"http://DUMMY@{address}/page.html",
                f"http://DUMMY@{address}/gone",
                code=1,
            ).text
        finally:
            server.shutdown()
            thread.join()
    assert f"resource: http://{address}/page.html\n" in wiki.read(
        "kb/sources/Source - River Life.md"
    )
    assert "404" in said and "DUMMY" not in said


def test_a_secret_is_refused_before_it_reaches_raw_and_a_false_alarm_can_be_allowed(wiki, inbox):
    wiki.write(".obsidian/plugins/x/data.json", fake_key())
    for name, data in (
        ("a.txt", f"Notes.\nkey {fake_key()}"),
        ("b.docx", documents.docx(fake_key())),
    ):
        refused = wiki.run("ingest", inbox.write(name, data), code=2).text
        assert (
            name in refused
            and fake_key() not in refused
            and not list((wiki.root / "raw").iterdir())
        )
    assert wiki.publish()["commit"] is None
    fingerprint = refused.split('"')[1]
    wiki.write(
        "wikitool.toml", wiki.read("wikitool.toml") + f'[secrets]\nallow = ["{fingerprint}"]\n'
    )
    wiki.run("ingest", inbox.root / "a.txt")
    wiki.publish_approved()


@pytest.mark.parametrize(
    "path", ["kb/Page.md", "work/note.txt", "raw/dropped.docx", "message", "history"]
)
def test_no_secret_is_pushed_from_anywhere(wiki, path):
    wiki.page("Otter")
    if path == "history":
        wiki.write("work/oops.txt", fake_key())
        wiki.commit()
        wiki.write("work/oops.txt", "Removed.")
    elif path != "message":
        wiki.write(path, documents.docx(fake_key()) if path.endswith("docx") else f"{fake_key()}\n")
    said = wiki.run("publish", "-m", fake_key() if path == "message" else "x", code=1).text
    assert "error secret" in said and fake_key() not in said
    assert wiki.remote.git("rev-list", "--count", "main") == "1"
    if path == "history":
        wiki.git(*said.split("`")[1].split()[1:])
        wiki.publish()


def test_survey_knows_what_is_ingested_and_needs_no_wiki(wiki, inbox):
    for number in range(6):
        inbox.write(f"{number}.txt", f"Text {number}.")
    outside = inbox.json("survey", ".")
    wiki.run("ingest", inbox.root / "1.txt")
    assert wiki.json("survey", inbox.root)["ingested"] != outside["ingested"]
    assert not inbox.has("tools")


def test_ingest_names_the_related_and_wanted_pages(wiki):
    wiki.page("Otter", "A mammal that eats [[Crayfish]] and [[Eels]].")
    wiki.page("Tax Law", "The rules of the state.")
    wiki.page("Volcano", "A mountain of fire.")
    source = wiki.source("Notes", "Otters catch crayfish in the evening.")
    assert (source["related"], source["wanted"]) == (["kb/concepts/Otter.md"], ["Crayfish"])


def test_a_web_page_is_shown_as_its_article_and_the_rest_on_request(wiki, inbox):
    wiki.run("ingest", inbox.write("page.html", documents.html(TEXT)))
    for _ in ("from the cache", "again"):
        shown = wiki.json("show", "raw/page.html")["pages"][0]["text"]
        assert TEXT in shown and "Pricing" not in shown
    rest = wiki.json("show", "raw/page.html" + re.search(r"#L\d+", shown)[0])["pages"][0]["text"]
    assert "Pricing" in rest and TEXT not in rest


def test_a_word_broken_by_a_pdfs_line_is_found_and_shown_whole(wiki, inbox):
    lines = "The crit-\nical point is well-\nknown.\nOtters are well-known."
    wiki.run("ingest", inbox.write("a.pdf", documents.pdf(lines)))
    (hit,) = wiki.json("search", "critical", "--raw")["results"][0]["hits"]
    assert hit["snippet"] == "The critical point is well-known."


def test_a_clipping_gives_its_address_and_names_its_images(wiki, inbox):
    text = "---\nsource: https://example.org/a?token=DUMMY\n---\n![](assets/flow%201.png) Text.\n"
    result = wiki.json("ingest", inbox.write("clip.md", text))
    assert "resource: https://example.org/a\n" in wiki.read(result["sources"][0]["page"])
    assert "assets/flow 1.png" in result["warnings"][0]


def test_what_git_ignores_in_a_folder_is_left_out_and_named(wiki, inbox):
    inbox.write(".gitignore", "build/\n*.log\n")
    inbox.write("docs/.gitignore", "!keep.log\n")
    for path in ("a.md", "build/b.md", "docs/c.log", "docs/keep.log"):
        inbox.write(path, f"Text of {path}.")
    result = wiki.json("ingest", inbox.root)
    assert [source["raw"] for source in result["sources"]] == ["raw/a.md", "raw/keep.log"]
    assert "build/, docs/c.log" in result["warnings"][0]


@pytest.mark.parametrize("rule", ["inbox/", "inbox/*"])
def test_an_inbox_that_is_ignored_whole_is_still_ingested(wiki, rule):
    wiki.write(".gitignore", f"{wiki.read('.gitignore')}\n{rule}\n")
    wiki.write("inbox/a.md", TEXT)
    assert wiki.json("ingest", "inbox")["sources"][0]["raw"] == "raw/a.md"


def test_an_edited_file_under_a_new_title_is_offered_as_a_version_and_the_offer_works(wiki, inbox):
    wiki.run("ingest", inbox.write("a.md", TEXT), "--title", "Census")
    file = inbox.write("a.md", TEXT + " And crabs.")
    (offer,) = wiki.json("ingest", file, "--title", "a")["warnings"]
    wiki.run(*shlex.split(offer.split("`")[1])[1:])
    listed = {s["id"]: s["superseded_by"] for s in wiki.json("sources", "list")["sources"]}
    assert listed == {"Source - Census": "Source - a", "Source - a": None}
    before = wiki.contents()
    wiki.run("ingest", "raw/census.md", "--supersedes", "Source - a")
    assert wiki.contents() == before


def test_a_new_version_keeps_the_title(wiki, inbox):
    newest = wiki.source("Census 2020", TEXT)["id"]
    for number in (2, 3):
        file = inbox.write(f"final-v{number}.md", f"Version {number}.")
        newest = wiki.json("ingest", file, "--supersedes", newest)["sources"][0]["id"]
        assert newest == f"Source - Census 2020 {number}"


def test_a_pages_browser_keys_go_in_but_a_providers_token_does_not(wiki, inbox):
    def page(script, text=TEXT):
        return documents.html(text).replace(b'track("visit")', script.encode())

    public = "AIza" + fake_key()[4:] + "abc"
    wiki.run("ingest", inbox.write("a.html", page(f"maps('{public}'); apiKey = '{public[4:]}'")))
    wiki.publish()
    for data in (page(f"use('{fake_key()}')"), page("", f"The key is {public}")):
        assert wiki.json("ingest", inbox.write("b.html", data), code=2)["error"]["code"] == "secret"


def test_a_long_batch_prints_only_its_first_warnings(wiki, inbox):
    for number in range(23):
        inbox.write(f"{number}.md", f"![]({number}.png)")
    said = wiki.run("ingest", inbox.root).err.splitlines()
    assert len(said) == 21 and said[-1] == "warning: and 3 more, listed by --json"


def test_a_batch_shows_a_progress_bar_on_a_terminal(wiki, inbox):
    pty = pytest.importorskip("pty")
    files = [inbox.write(f"{number}.txt", f"Text {number}.") for number in range(2)]
    screen, terminal = pty.openpty()
    assert wiki.start("ingest", *files, stderr=terminal).communicate()[0].startswith("new")
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert "[##########----------] 2/2" in shown


def test_a_raw_file_without_a_page_has_its_encoding_guessed_only_once(wiki):
    text = "Die Größe der Dämme ist für Biber nicht wichtig."
    (wiki.root / "raw/biber.txt").write_bytes(text.encode("cp1252"))
    show = [sys.executable, "-X", "importtime", "-m", "wikitool", "show", "raw/biber.txt"]
    first, second = (subprocess.run(show, cwd=wiki.root, capture_output=True) for _ in range(2))
    assert text.encode() in first.stdout and text.encode() in second.stdout
    assert b"chardet" in first.stderr and b"chardet" not in second.stderr
