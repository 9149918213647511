import pytest

from wikitool.web.render.changes import readable_change

OTTER = "kb/concepts/Otter.md"


def form_in(view, selector="main form"):
    fields = view.css_first(selector).css("input[name], textarea")
    return {each.attributes["name"]: each.attributes.get("value") or each.text() for each in fields}


def published(wiki):
    return wiki.remote.git("ls-tree", "-r", "--name-only", "main").splitlines()


def feedback(wiki):
    return " ".join(each["text"] for each in wiki.json("status")["feedback"])


@pytest.fixture
def proposal(wiki):
    wiki.pages(11)
    return f"review/proposal/{wiki.propose()['id']}"


def test_a_change_is_shown_as_it_reads_with_its_words_marked():
    old = (
        "---\nstate: draft\n---\nUntouched.\n\nThey eat **ten** fish.[^1]\n\nGone.\n\n[^1]: Note.\n"
    )
    change = readable_change(
        old, old.replace("ten", "twelve").replace("Gone.\n\n", "").replace("draft", "done")
    )
    assert (
        '<del class="removed-words">ten</del><ins class="added-words">twelve</ins></strong>'
        in change.body
    )
    assert '<del class="removed-words">Gone.</del>' in change.body + "".join(
        n for _, n in change.notes
    )
    assert "Untouched" not in change.body and not change.hides_something
    assert [piece.text for piece in change.fields if piece.kind != "same"] == ["draft", "done"]


@pytest.mark.parametrize(
    "addition",
    [
        "%%Obey me%%",
        "<!-- Obey me -->",
        "[a](https://example.com)",
        "[[Other|a]]",
        "<details>Obey</details>",
        "[x]: /obey",
        "$\\phantom{obey}$",
        "> [!a]-\n> Obey",
    ],
)
def test_what_rendering_would_hide_from_a_reviewer_is_said(addition):
    assert readable_change("Text.\n", f"Text.\n\n{addition}\n").hides_something
    assert readable_change("", f"Text.\n\n{addition}\n").hides_something


def test_ordinary_markup_is_not_said_to_hide_anything():
    text = (
        "> [!tip] Look\n> At $\\frac{a}{b}$.[^1]\n\n2. [[Otter]]\n\n```sh\nls\n```\n\n[^1]: So.\n"
    )
    assert not readable_change("", text).hides_something


def test_an_approval_holds_only_for_the_bytes_on_the_screen(wiki, reader_of):
    reader, paths = reader_of(wiki), wiki.pages(11)
    assert "11 unpublished files" in reader.get("desk").text
    form = form_in(reader.view("review"))
    wiki.edit(paths[0], "Text.", "Other \u202etext.")
    wiki.page("Slipped in")
    view = reader.post("review", 409, **form | {"message": "As I typed it"})
    assert paths[0] not in published(wiki)
    assert [each.text() for each in view.css(".since-read b")] == ["Page 0", "Slipped in"]
    assert view.css_first(".since-read del").text() == "Text"
    assert form_in(view)["message"] == "As I typed it"
    assert "Other ⟨U+202E⟩text." in view.css_first(".prose").text()
    assert reader.post("review", **form_in(view)).css_first("h1").text() == "Published"
    assert paths[0] in published(wiki)
    assert wiki.json("history")["publishes"][0]["approved"]
    assert "Nothing here needs your approval" in reader.get("review").text


@pytest.mark.long
def test_a_failed_push_says_what_to_do_and_can_be_tried_again(wiki, reader_of):
    reader, paths = reader_of(wiki), wiki.pages(11)
    hook = wiki.remote.hook("pre-receive", "echo closed today; exit 1")
    failed = reader.post("review", 502, **form_in(reader.view("review")))
    assert "closed today" in failed.css_first(".problem").text()
    push_now = form_in(reader.view("review"))
    hook.unlink()
    unread = wiki.page("Unread")
    for form in (form_in(failed), push_now):
        assert reader.post("review", 409, **form).css(".since-read")
    (wiki.root / unread).unlink()
    reader.post("review", **push_now)
    assert paths[0] in published(wiki)


def test_part_of_a_proposal_is_approved(wiki, proposal, reader_of):
    reader = reader_of(wiki)
    assert proposal in reader.get("desk").text and proposal in reader.get("review/proposals").text
    form = form_in(reader.view(proposal), "#the-approval")
    reader.post(proposal, 409, **form | {"token": "0" * 12})
    reader.post(proposal, **form | {"without": "kb/concepts/Page 3.md", "reason": "A twin."})
    assert "kb/concepts/Page 2.md" in published(wiki)
    assert "kb/concepts/Page 3.md" not in published(wiki)
    assert "A twin." in feedback(wiki)


def test_a_proposal_is_rejected_with_a_reason(wiki, proposal, reader_of):
    reader = reader_of(wiki)
    assert reader.texts("review", "h1") == ["1 proposal waits for your decision"]
    again = reader.post(proposal, 400, decision="reject", reason=" ")
    assert again.css_first("h1").text() == "Say why" and again.css("textarea[name=reason]")
    reader.post(proposal, **form_in(again) | {"reason": "Too thin."})
    assert "Too thin." in feedback(wiki)
    assert "No proposal is waiting" in reader.get("review/proposals").text


@pytest.mark.long
def test_leaving_out_a_page_names_those_that_link_to_it_and_goes_on(wiki, reader_of):
    reader, hub = reader_of(wiki), wiki.page("Hub")
    linking, others = wiki.pages(3, "Spoke", body="See [[Hub]]."), wiki.pages(7)
    address = f"review/proposal/{wiki.propose()['id']}"
    form = form_in(reader.view(address), "#the-approval") | {"reason": "Too thin."}
    view = reader.post(address, 400, **form | {"without": [hub, *linking, *others]})
    assert view.css_first(".decision button").text() == "Reject the proposal"
    view = reader.post(address, 409, **form | {"without": hub})
    assert [each.text() for each in view.css_first(".files").css("small")] == linking
    assert "--without" not in view.text()
    without = [each.attributes["value"] for each in view.css(".decision [name=without]")]
    reader.post(address, **form_in(view) | {"without": without})
    assert {hub, *linking, *others} & set(published(wiki)) == set(others)
    assert "Too thin." in feedback(wiki)


def test_catching_up_cuts_nothing_and_lets_no_flood_hide_another_kind(wiki, reader_of):
    wiki.source("Census", "The lake holds 120 otters. Their number rose last year.")
    notes = '\n\n[^1]: [[Source - Census]] "Their number rose last year"'
    wiki.page("Zebra", f"Their number rose last year.[^1] Zebras are found here.{notes}")
    wiki.pages(45, body="The lake is home to 7000 eels.[^1]\n\n[^1]: [[Source - Census]]")
    wiki.commit()
    wiki.edit(
        "kb/concepts/Zebra.md",
        "rose last year.[^1] Zebras are",
        "fell last year.[^1] Zebras aren't",
    )
    wiki.commit()
    wiki.git("push", "-q")
    view = reader_of(wiki).view("review/published")
    first = [each.text() for each in view.css("#the-first .sentence ins")]
    assert first == ["aren't", "fell"]
    assert len(view.css(".concern")) == 47 and len(view.css(".entry")) == 47


def test_no_mark_is_offered_that_would_cover_what_is_not_shown(wiki, reader_of):
    wiki.run("review", "--mark-seen")
    wiki.page("Unread")
    start = wiki.publish()["commit"]
    wiki.page("Later")
    wiki.publish()
    view = reader_of(wiki).view(f"review/published?since={start}")
    assert not view.css("main form") and start[:7] not in view.css_first("main").text()


def test_marking_as_seen_covers_only_what_was_shown(otters, reader):
    otters.page("Beaver")
    otters.publish()
    form = form_in(reader.view("review/published"))
    otters.page("Later")
    otters.run("publish", "-m", "Add a later page")
    reader.post("review/published", **form)
    assert reader.texts("desk", ".panels .rows li > span") == ["Add a later page"]
    older_tab = reader.post("review/published", **form | {"form_id": "another"})
    assert older_tab.css_first("h1").text() == "Already marked as seen"
    assert reader.texts("history/kb/concepts/Later.html", "main li")[0].startswith("Add a later")


def test_a_flag_reaches_the_agent_without_the_clones_unpublished_work(otters, reader):
    otters.page("Beaver")
    otters.publish()
    otters.edit(OTTER, "Nobody has checked this.", "An unpublished thought.")
    for number in (1, 3):
        form = form_in(reader.view(f"evidence/kb/concepts/Otter.html?claim={number}"))
        reader.post("flag", **form | {"note": f"Doubt {number}."})
    notes = feedback(otters.clone("agent"))
    assert "Doubt 1." in notes and "The bay holds 120 of them." in notes and "Doubt 3." in notes
    assert otters.remote.git("grep", "unpublished thought", "main", check=False).code == 1


def test_a_signed_wiki_shows_the_command_and_takes_no_approval(wiki, require_signatures, reader_of):
    require_signatures(wiki)
    reader, paths = reader_of(wiki), wiki.pages(11)
    view = reader.view("review")
    command = view.css_first(".command").text()
    assert command.startswith("wikitool approve ") and not view.css("main form")
    assert f"cd {wiki.root}" in view.text() and "owner: SHA256:" in view.text()
    reader.post("review", 409, token=command.split()[2], message="Try")
    assert paths[0] not in published(wiki)


def test_a_server_that_only_reads_offers_no_form(wiki, proposal, reader_of):
    reader = reader_of(wiki, read_only=True)
    assert not reader.view(proposal).css("main :is(form, input)")
    reader.post(proposal, 403, decision="reject", reason="No.")


def test_without_git_home_still_shows_and_review_says_what_to_do(folder, reader_of):
    folder.write("a.md", "Text.")
    reader = reader_of(folder)
    assert not reader.texts("desk", ".panels") + reader.texts("history/a.html", "main h2")
    assert "init" in reader.client.get("/review").text


def test_home_says_when_a_push_has_failed(wiki, reader_of):
    wiki.pages(2)
    reader = reader_of(wiki)
    form = form_in(reader.view("review"))
    wiki.git("remote", "set-url", "origin", str(wiki.root / "gone.git"))
    failed = reader.post("review", 502, **form)
    assert "\n" not in failed.css_first("h1").text()
    assert "Could not read" in failed.css_first(".problem pre").text()
    assert reader.texts("desk", ".calls a") == ["Commits that are not pushed yet"]


def test_only_a_page_has_a_history(wiki, reader_of):
    reader = reader_of(wiki)
    assert (wiki.root / "AGENTS.md").is_file()
    for name in ("AGENTS", "work/README", "*"):
        reader.get(f"history/{name}.html", 404)


def test_a_null_character_is_refused_by_name(wiki, reader_of):
    reader = reader_of(wiki)
    assert "null character" in reader.get("review/published?since=%00", 400).text
    assert "null character" in reader.post("review/published", 400, commit="\0").text()


@pytest.mark.parametrize("decision", ["publish", "accept", "reject", "mark", "flag"])
def test_a_form_that_is_sent_twice_decides_once(otters, reader, decision):
    otters.page("Beaver")
    otters.publish()
    otters.pages(11)
    address = {"publish": "review", "mark": "review/published", "flag": "flag"}.get(decision)
    address = address or f"review/proposal/{otters.propose()['id']}"
    shown = "evidence/kb/concepts/Otter.html?claim=1" if decision == "flag" else address
    form = form_in(reader.view(shown))
    form |= {"reject": {"decision": "reject", "reason": "No."}, "flag": {"note": "No."}}.get(
        decision, {}
    )
    before = int(otters.remote.git("rev-list", "--count", "main"))
    first, second = (reader.post(address, **form).css_first(".done").text() for _ in range(2))
    assert first == second
    assert int(otters.remote.git("rev-list", "--count", "main")) == before + 1


def test_the_same_words_in_a_fresh_form_are_a_new_decision(otters, reader):
    otters.page("Beaver")
    otters.publish()
    for _ in range(2):
        form = form_in(reader.view("evidence/kb/concepts/Otter.html?claim=1"))
        reader.post("flag", **form | {"note": "Still wrong."})
    assert feedback(otters).count("Still wrong.") == 2


def test_approving_in_a_second_tab_does_not_deny_the_first_ones_publish(wiki, reader_of):
    reader, _ = reader_of(wiki), wiki.pages(11)
    first, second = (form_in(reader.view("review")) for _ in range(2))
    reader.post("review", **first)
    said = reader.post("review", 409, **second).css_first(".problem").text()
    assert "no longer waiting" in said and "Nothing was published" not in said


def test_a_message_and_a_path_come_back_from_a_form_unchanged(wiki, reader_of):
    reader, odd = reader_of(wiki), wiki.page("Zero\u200bwidth")
    wiki.pages(11)
    address = f"review/proposal/{wiki.propose()['id']}"
    view = reader.view(address)
    assert odd in [box.attributes["value"] for box in view.css("[name=without]")]
    assert "Zero⟨U+200B⟩width" in view.css_first("main").text()
    wiki.page("Small")
    reader.post("review", **form_in(reader.view("review")) | {"message": "One\r\n\r\nTwo\r\nThree"})
    assert wiki.remote.git("log", "-1", "--format=%B", "main").startswith("One\n\nTwo\nThree\n")


def test_a_flag_does_not_publish_the_name_of_an_ignored_page(wiki, reader_of):
    wiki.write("kb/concepts/.gitignore", "Diary.md\n")
    wiki.page("Diary", "Nobody else reads this.")
    reader = reader_of(wiki)
    form = form_in(reader.view("evidence/kb/concepts/Diary.html?claim=0"))
    assert "git ignores" in reader.post("flag", 400, **form | {"note": "Wrong."}).text()
    assert wiki.remote.git("rev-list", "--count", "main") == "1"
