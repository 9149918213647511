"""Correcting from the Evidence view, and what an exported site shows of it."""

import pytest

OTTER = "kb/concepts/Otter.md"
DISPUTE = """> [!disputed]
> - The river is 12 km long.[^1]
> - The river is 21 km long.[^2]

[^1]: [[Source - Census]] (derived)
[^2]: A rumour.
"""


def send(reader, page, number, act, status=200, **typed):
    """Fill in one of a claim's forms, as a browser would."""
    view = reader.view(f"evidence/{page.removesuffix('.md')}.html?claim={number}")
    (form,) = [each for each in view.css(".correct form") if each.css(f"[value={act}]")]
    fields = {each.attributes["name"]: each.attributes["value"] or "" for each in form.css("input")}
    return reader.post("correct", status, **fields | {"reason": "SCALES broke."} | typed)


@pytest.fixture
def published(otters):
    otters.edit(OTTER, "45 kg.[^2]", "45 kg on land.")
    otters.page("Beaver")
    otters.page("Facts", "Otters weigh 45 kg on land.")
    otters.page("Stream", DISPUTE)
    otters.publish()
    return otters


def test_a_correction_shows_its_reason_in_the_app_and_nowhere_on_the_site(published, reader_of):
    reader, site = reader_of(published), published.root.parent / "site"
    published.run("export", site)
    refused = send(reader, OTTER, 2, "replace", 400, new="They weigh <b>30</b> kg.", reason=" ")
    assert refused.css_first("h1").text() == "Say why"
    assert refused.css_first("[name=new]").text() == "They weigh <b>30</b> kg."
    done = send(reader, OTTER, 2, "replace", new="They weigh 30 kg on land.")
    assert "still said on Facts" in done.css_first(".done").text()
    (word,) = reader.texts("evidence/kb/concepts/Otter.html", ".owners-word")
    assert "They weigh 45 kg on land." in word and "SCALES broke." in word
    assert "SCALES" in reader.texts("evidence/kb/concepts/Facts.html", ".doubt")[0]
    published.run("export", site)
    files = {file: file.read_text(errors="replace") for file in site.rglob("*") if file.is_file()}
    assert not [file for file, text in files.items() if "SCALES" in text or "They weigh 45" in text]
    assert "Stated by the wiki" in files[site / "evidence/kb/concepts/Otter.html"]
    assert "the owner corrected" in files[site / "evidence/kb/concepts/Facts.html"]
    assert (
        not reader_of(published, read_only=True)
        .view("evidence/kb/concepts/Otter.html")
        .css(".correct")
    )


def test_picking_a_side_settles_a_dispute_for_good(published, reader_of):
    stream = "kb/concepts/Stream.md"
    assert send(reader_of(published), stream, 1, "settle").css_first("h1").text() == "Settled"
    (claim,) = published.json("claims", "Stream")["claims"]
    assert (claim["text"], claim["support"]) == ("The river is 21 km long.", "stated")
    assert "disputed" not in published.read(stream) and "Census" not in published.read(stream)
    published.page("Again", "The river is 12 km long.")
    assert published.publish(code=1)["findings"][0]["rule"] == "corrected-claim"


@pytest.mark.long
def test_refusals_are_in_words_for_a_person(published, reader_of, require_signatures):
    key, reader = require_signatures(published), reader_of(published)
    command = send(reader, OTTER, 0, "vouch", 409).css_first("code.command").text()
    published.follow(command.replace("PATH_OF_YOUR_PRIVATE_KEY", str(key)))
    assert reader.texts("evidence/kb/concepts/Otter.html", ".verdict b")[0] == "Stated"
    draft = published.page("Draft", "It is new. It is red.")
    send(reader, draft, 1, "strike", 409)
    published.write(".gitignore", published.read(".gitignore") + "Draft.md\n")
    problem = send(reader, draft, 0, "strike", 400).css_first(".problem").text()
    assert "Git ignores" in problem and "--" not in problem
