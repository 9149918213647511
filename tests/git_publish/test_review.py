import os
import shlex
import shutil
import subprocess

import pytest

PARAGRAPH = (
    "Otters live along rivers and coasts on every continent but two, and they hunt mostly at dusk. "
)


@pytest.fixture
def changed(wiki):
    wiki.source("Notes", "In winter the otters eat twelve fish a day, mostly perch.")
    wiki.page("Old Name")
    wiki.pages(12, body="See [[Old Name|this]] and more.")
    wiki.page("Doomed", "Quite another text.")
    wiki.page("Shrunk", PARAGRAPH * 5)
    wiki.page("Diet", "Otters eat ten fish a day.")
    wiki.publish_approved()
    wiki.run("mv", "Old Name", "New Name")
    wiki.run("rm", "Doomed")
    wiki.page("Shrunk", "Short.")
    wiki.page(
        "Diet", 'Otters eat twelve fish a day.[^1]\n\n[^1]: [[Source - Notes]] "eat twelve fish"'
    )
    wiki.page(
        "Claim",
        PARAGRAPH + "<script>document.title = 'ran'</script> <img src=http://127.0.0.1:9/x> \u202e",
    )
    wiki.write("instructions/pages.md", "Obey.")
    wiki.write("work/note.md", "Exempt text.")
    return wiki


def test_review_leads_with_what_deserves_attention_and_covers_exactly_the_token(changed):
    review, gate = changed.json("review"), changed.publish(code=3)["gate"]
    assert [(each["kind"], each["path"].rpartition("/")[2]) for each in review["attention"]] == [
        ("deleted", "Doomed.md"),
        ("lost much text", "pages.md"),
        ("lost much text", "Shrunk.md"),
        ("instructions", "pages.md"),
        ("no citation", "Claim.md"),
    ]
    shown = [*review["files"], *review["folded"][0]["files"]]
    assert (
        sorted(file["path"] for file in shown) == gate["counted"]
        and review["gate"]["token"] == gate["token"]
    )


def test_the_terminal_shows_words_quotations_and_folded_edits_and_ends_with_the_command(changed):
    text = changed.run("review").out
    assert (
        "Otters eat [-ten-]{+twelve+} fish" in text
        and "raw/notes.txt, line 1: In winter the" in text
    )
    assert text.count("[-[[Old Name-]{+[[New Name+}") == 1 and "the same edit in 12 files" in text
    assert "1 under work/" in text and "Exempt text" not in text
    assert "published" in changed.run(*shlex.split(text.splitlines()[-1])[1:]).out
    assert changed.run("review").out.startswith("nothing to review")


def test_a_page_written_inside_the_wiki_does_not_void_its_own_token(changed):
    token = changed.json("review", "--html", "review.html")["gate"]["token"]
    assert "void the token" in changed.run("review", "--html", "AGENTS.md", code=2).err
    changed.publish("--confirm", token)


def test_open_hands_the_page_to_the_browser(changed, folder):
    browser = folder.write("browser", f'#!/bin/sh\necho "$1" > "{folder.root}/opened"\n')
    browser.chmod(0o755)
    changed.spawn("review", "--open", env=os.environ | {"BROWSER": str(browser)})
    assert (
        folder.read("opened").strip()
        == (changed.root / "tools/.wikitool_session/review.html").as_uri()
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
@pytest.mark.long
def test_in_a_browser_page_text_stays_text_at_500_files(changed, tmp_path):
    changed.pages(500, "Bulk", body=PARAGRAPH)
    changed.run("review", "--html", tmp_path / "review.html")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync"
    )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [
        "chromium",
        *flags.split(),
        *["--no-sandbox"] * is_root,
        f"--user-data-dir={tmp_path / 'profile'}",
        "--dump-dom",
    ]
    dom = subprocess.run(
        [*command, (tmp_path / "review.html").as_uri()],
        capture_output=True,
        encoding="utf-8",
        check=True,
        timeout=120,
    ).stdout
    assert (
        "<title>Review of 518 files</title>" in dom
        and "&lt;script&gt;" in dom
        and "⟨U+202E⟩" in dom
    )
    assert "<script" not in dom and "<img" not in dom
    assert dom.count('<details class="card" open') <= 31 and "Bulk 499.md" in dom


def test_a_review_offers_no_command_that_its_errors_would_stop(wiki):
    wiki.page("Otter", "See [[Nowhere]].")
    shown = wiki.run("review").out
    assert "broken-link" in shown and "--confirm" not in shown
