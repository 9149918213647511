"""Home says what waits, and how current it is."""

import socket

import pytest
from audit_readers import audit_all, fill, honest, saying

from wikitool.web import remote_watch
from wikitool.web.remote_watch import RemoteWatch, Trouble


def test_a_clone_that_is_behind_says_so_and_catches_up(wiki, reader_of):
    other = wiki.clone("other")
    for name in ("Otter", "Seal"):
        other.page(name)
        other.publish()
    wiki.page("Draft")
    reader = reader_of(wiki)
    assert reader.view("page/kb/concepts/Seal.html", 404).css("[data-load$=standing]")
    for part in ("desk", "standing"):
        assert reader.texts(part, ".behind b") == ["This copy is 2 publishes behind."]
    assert reader.post("update", form_id="1").css_first("h1").text() == "This copy is up to date"
    reader.get("page/kb/concepts/Seal.html")
    assert not reader.texts("desk", ".behind") and wiki.has("kb/concepts/Draft.md")


def test_home_lists_the_agents_next_tasks_as_text(wiki, reader_of):
    reader = reader_of(wiki)
    assert reader.texts("desk", ".todo li") == ["There is nothing to do."]
    wiki.page("Otter", "## Open questions\n\n- Do they <b>migrate</b>?")
    reader = reader_of(wiki)
    assert reader.texts("desk", ".todo p") == ["Do they <b>migrate</b>?"]
    assert reader.texts("desk", ".todo a") == ["Otter"]


def test_a_conflict_on_catching_up_names_the_page_and_the_steps(wiki, reader_of):
    wiki.page("Otter")
    wiki.publish()
    other = wiki.clone("other")
    other.page("Otter", "Theirs.")
    other.publish()
    wiki.page("Otter", "Ours.")
    view = reader_of(wiki).post("update", 502, form_id="1")
    assert "Otter.md" in view.css_first(".problem p").text()
    assert f"cd {wiki.root}" in view.text() and "git pull" in view.text()
    assert view.css_first("main button").text() == "Try again"


@pytest.mark.long
def test_a_remote_out_of_reach_is_said_for_as_long_as_it_lasts(wiki, reader_of):
    reader = reader_of(wiki)
    wiki.git("remote", "set-url", "origin", "../gone.git")
    for address in ("desk", "desk", "review/proposals", "review/published"):
        assert reader.texts(address, ".trouble b") == ["The remote is out of reach."]
    assert "Nothing needs your decision" not in reader.get("desk").text
    wiki.git("remote", "set-url", "origin", "../remote.git")
    assert not reader.texts("review/proposals", ".trouble") + reader.texts("desk", ".trouble")


def test_a_remote_that_hangs_holds_up_no_view_and_is_given_up(wiki, reader_of, monkeypatch):
    monkeypatch.setattr(remote_watch, "_SECONDS_A_VIEW_WAITS", 0)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        wiki.git("remote", "set-url", "origin", f"http://127.0.0.1:{mute.getsockname()[1]}/")
        view = reader_of(wiki).view("desk")
        assert "has not answered" in view.css_first(".trouble").text()
        assert len(view.css(".panel")) == 3
        monkeypatch.setattr(remote_watch, "_SECONDS_A_VIEW_WAITS", 60)
        monkeypatch.setattr(remote_watch, "_SECONDS_FOR_A_FETCH", 0.2)
        assert RemoteWatch(wiki.root).contact().trouble == Trouble.UNREACHABLE


def test_the_limit_on_unread_files_is_given_as_the_reason(wiki, reader_of):
    wiki.edit("wikitool.toml", "[gate]\n", "[gate]\nunreviewed = 5\n")
    wiki.publish()
    wiki.pages(4)
    wiki.publish()
    reader = reader_of(wiki)
    assert reader.texts("desk", ".calls a") == ["Catch up, so that the agent can go on"]
    wiki.pages(3, "More")
    for address, selector in (("desk", ".calls"), ("review", ".heading")):
        (text,) = reader.texts(address, selector)
        assert "Needs your approval" in text and "7 files would be published that nobody" in text
        assert "10" not in text


def test_home_lists_the_pages_with_disputes(wiki, reader_of):
    wiki.page("Zoo", "> [!disputed]\n> - It opened in 1905.\n> - It opened in 1950.")
    assert reader_of(wiki).texts("index.html", ".rows li")[0] == "Zoo1 dispute"


def test_what_a_person_approved_is_no_news(wiki, reader_of):
    wiki.pages(11)
    wiki.accept(wiki.propose())
    wiki.page("Later")
    wiki.run("publish", "-m", "Add a later page")
    reader = reader_of(wiki)
    assert reader.texts("desk", ".rows li > span") == ["Add a later page"]
    assert reader.texts("review/published", ".review > h2") == ["New", "Approved already"]


@pytest.mark.long
def test_home_gives_the_estimate_and_catch_up_a_finding_on_an_old_claim(wiki, reader_of):
    names = fill(wiki, 3)
    wiki.run("review", "--mark-seen", wiki.publish()["commit"])
    reader = reader_of(wiki)
    assert "Nobody has measured" in reader.get("index.html").text
    audit_all(wiki, saying(**{f"ferry to {names[0]}": "contradicted"}), "--sample", 9)
    wiki.publish()
    assert reader.texts("index.html", ".estimate b") == ["2% to 44%"]
    (concern,) = reader.texts("review/published", ".concern")
    assert concern.startswith("The second reader objects") and "Why." in concern
    assert f"The ferry to {names[0]}" in concern and not reader.texts("review/published", ".entry")
    review = wiki.json("review", "--since", "seen")
    assert [each["kind"] for each in review["attention"]] == ["audit finding"]
    wiki.follow(review["command"])
    assert reader.texts("review/published", "h1") == ["Nothing was published in that time"]
    audit_all(wiki, honest, "--sample", 4)
    assert reader.texts("index.html", ".trend small")[0] == "1 of 9"
