"""`correct`, with real git: what it writes, who may undo it, and the states in which it works."""

import json
import shlex

import pytest
from audit_readers import fill, honest, open_batches
from harness import finish

ZOO = "kb/concepts/Zoo.md"
OLD, NEW, REASON = "The zoo opened in 1950.", "The zoo opened in 1905.", "The flyer is wrong."
FIX = ("correct", "Zoo", "--old", OLD, "--new", NEW, "--reason", REASON)
BODY = f"""The zoo lies by the river. {OLD}[^1] It has 300 animals.[^2]

## Visits

Tickets are sold at the [[Gate]].

[^1]: [[Source - Flyer]] "{OLD}"
[^2]: [[Source - Flyer]] "It has 300 animals."
"""
long = pytest.mark.long


@pytest.fixture
def zoo(wiki):
    wiki.source("Flyer", f"The zoo lies by the river. {OLD} It has 300 animals.\n")
    wiki.page("Zoo", BODY)
    wiki.page("Gate", "It is green.")
    wiki.page("Town", "In 1950 the [[Zoo]] was opened. The museum opened in 1950.")
    wiki.publish()
    return wiki


@pytest.fixture
def corrected(zoo):
    zoo.record = zoo.json(*FIX)["record"]
    zoo.mark = f"[^owner-{zoo.record[-11:-3]}]"
    zoo.note = next(line for line in zoo.read(ZOO).splitlines() if line.startswith(zoo.mark))
    return zoo


def say(wiki, *options, page="Zoo", code=0):
    return wiki.json("correct", page, *options, "--reason", REASON, code=code)


def supports(wiki, *pages):
    return {c["text"]: c["support"] for c in wiki.json("claims", *pages, "--limit", "0")["claims"]}


def stated(wiki):
    return [(c["path"], c["text"]) for c in wiki.json("claims", "--support", "stated")["claims"]]


def why_it_stops(wiki):
    return " ".join(wiki.publish(code=3)["gate"]["loosenings"])


def test_a_correction_is_one_commit_that_every_reader_and_the_server_accept(zoo):
    start, before = zoo.git("rev-parse", "HEAD"), zoo.contents()
    assert zoo.json(*FIX, "--dry-run")["commit"] is None and zoo.contents() == before
    zoo.remote.run("git-hook", "install", "pre-receive")
    result = zoo.json(*FIX)
    assert zoo.remote.git("rev-parse", "main", "main^").split() == [result["commit"], start]
    assert zoo.git("status", "--porcelain") == ""
    assert [each["text"] for each in result["still_saying"]] == ["In 1950 the [[Zoo]] was opened."]
    assert all(words in zoo.read(result["record"]) for words in (OLD, NEW, REASON, "by: Test"))
    assert "1950" not in zoo.read(ZOO) + zoo.read("kb/log.md")
    assert supports(zoo, "Zoo", "Town") == {
        "In 1950 the [[Zoo]] was opened.": "doubtful",
        "The museum opened in 1950.": "uncited",
        "The zoo lies by the river.": "cited",
        NEW: "stated",
        "It has 300 animals.": "quoted",
        "Tickets are sold at the [[Gate]].": "uncited",
    }
    findings = zoo.json("lint", code=1)["findings"]
    (finding,) = [each for each in findings if each["severity"] == "error"]
    assert finding["rule"] == "corrected-claim" and NEW in finding["message"]
    assert not [each for each in findings if each["path"] == ZOO]
    assert zoo.json(*FIX)["was_recorded"] and zoo.git("rev-parse", "HEAD") == result["commit"]


def test_the_mistake_cannot_come_back_unless_the_owner_vouches(corrected):
    wiki = corrected
    wiki.edit("kb/concepts/Town.md", "The museum", "A museum")  # An old copy blocks nothing.
    wiki.publish()
    offer = wiki.source("Guide", "Welcome. The zoo opened its gates in 1950.\n")["bears_on"][0]
    assert (offer["path"], offer["text"], offer["correction"]["reason"]) == (ZOO, NEW, REASON)
    report = "The guide says that the zoo opened in 1950."
    wiki.edit("kb/concepts/Gate.md", "It is green.", f"It is green. {report}")
    (finding,) = wiki.publish(code=1)["findings"]
    assert finding["rule"] == "corrected-claim" and REASON in finding["message"]
    assert say(wiki, "--new", report, page="Gate")["act"] == "added"
    wiki.publish()
    assert wiki.read("kb/concepts/Gate.md").count(report) == 1
    assert supports(wiki, "Gate")[report] == "stated"


def test_a_claim_that_follows_the_owner_is_not_held_to_the_wrong_source(corrected):
    follows, adds = "In 1905 the [[Zoo]] was opened.", "The zoo opened in 1905 with 70 animals."
    corrected.page("Town", f'{follows}[^1]\n\n[^1]: [[Source - Flyer]] "{OLD}"')
    corrected.page("Gate", adds, sources="[Source - Flyer]")
    other = "The zoo and aquarium opened in 1905."
    corrected.page("Fish", other, sources="[Source - Flyer]")
    corrected.source("Deed", NEW)
    corrected.page("Park", f'{NEW}[^1]\n\n[^1]: [[Source - Deed]] "{NEW}"')
    found = supports(corrected, "Town", "Gate", "Fish", "Park")
    assert found == {follows: "uncited", adds: "doubtful", other: "doubtful", NEW: "quoted"}
    corrected.publish()


def test_a_description_with_the_mistake_is_named_and_cannot_be_added(zoo):
    zoo.run("touch", "Zoo", "--set", "description=A zoo that opened in 1950.")
    zoo.publish()
    assert zoo.json(*FIX)["still_saying"][0]["text"] == "A zoo that opened in 1950."
    zoo.run("touch", "Gate", "--set", f"description={OLD}")
    (finding,) = zoo.publish(code=1)["findings"]
    assert (finding["rule"], finding["path"]) == ("corrected-description", "kb/concepts/Gate.md")
    zoo.run("touch", "Gate", "--set", f"description={NEW}")
    zoo.edit(ZOO, "## Visits", "## Opened in 1950")
    (heading,) = zoo.publish(code=1)["findings"]
    assert zoo.read(ZOO).splitlines()[heading["line"] - 1] == "## Opened in 1950"
    zoo.edit(ZOO, "## Opened in 1950", "## Visits")
    zoo.publish()
    say(zoo, "--old", "1905", "--new", "1950")
    assert [each["path"] for each in zoo.findings("corrected-description")] == [finding["path"]]


def test_a_footnote_or_a_copy_states_nothing(corrected):
    wiki = corrected
    wiki.page("Copy", f"{NEW}{wiki.mark} It is blue.{wiki.mark}\n\n{wiki.note}")
    wiki.edit(ZOO, "animals.[^2]", f"animals.[^2]{wiki.mark}")
    assert stated(wiki) == [(ZOO, NEW)]
    wiki.edit(ZOO, "in 1905", "in 1906")
    assert stated(wiki) == [("kb/concepts/Copy.md", NEW)]  # Now it has moved.
    wiki.edit("kb/concepts/Copy.md", "in 1905", "in 1906")
    assert stated(wiki) == [] and "what the owner stated" in why_it_stops(wiki)


@pytest.mark.parametrize(
    "change",
    ["record edited", "hidden element", *(pytest.param(each, marks=long) for each in
      ["record added", "record removed", "unmarked", "hidden", "deleted", "disputed", "twice"])],
)  # fmt: skip
def test_any_other_way_needs_approval(corrected, change):
    wiki, record, claim = corrected, corrected.record, NEW + corrected.mark
    {
        "record edited": lambda: wiki.edit(record, REASON, "Or not."),
        "record added": lambda: wiki.write(record.replace(".md", "0.md"), wiki.read(record)),
        "record removed": lambda: wiki.run("revert", "HEAD"),
        "unmarked": lambda: wiki.edit(ZOO, claim, NEW),
        "hidden": lambda: wiki.edit(ZOO, claim, f"%%{claim}%%"),
        "hidden element": lambda: wiki.edit(
            ZOO, claim, f"\n\n<div hidden>\n\n{claim}\n\n</div>\n\n"
        ),
        "deleted": lambda: wiki.edit(ZOO, claim, ""),
        "disputed": lambda: wiki.edit(ZOO, claim, f"\n\n> [!disputed]\n> - {claim}\n\n"),
        "twice": lambda: wiki.edit(ZOO, "## Visits\n", f"## Visits\n\n{claim}\n"),
    }[change]()
    assert "owner" in why_it_stops(wiki)


@long
def test_the_server_refuses_such_a_change_until_it_is_approved(corrected):
    wiki = corrected
    wiki.edit(ZOO, NEW + wiki.mark, "")
    wiki.edit(wiki.record, REASON, "Or not.")
    wiki.remote.run("git-hook", "install", "pre-receive")
    wiki.commit()
    refused = wiki.git("push", check=False)
    assert refused.code and "what the owner stated" in refused.err and wiki.record in refused.err
    assert wiki.publish_approved()["pushed"]


def test_apply_says_at_once_that_it_has_changed_the_owners_claim(corrected):
    assert not corrected.apply({"edit": "Zoo", "old": "lies by", "new": "is by"})["notes"]
    notes = corrected.apply({"edit": "Zoo", "old": "1905", "new": "1906"})["notes"]
    assert f'what the owner stated: "{NEW}"' in notes[-1]


def test_a_rewrap_or_a_move_needs_none(corrected):
    wiki = corrected
    say(wiki, "--new", "Tickets are sold at the Gate.")
    wiki.edit(ZOO, "opened in 1905", "opened\nin **1905**")
    assert "corrections" not in wiki.run("mv", "Zoo", "kb/places/town/Tierpark.md").out
    wiki.run("mv", "Gate", "Entrance")
    assert wiki.publish()["gate"]["loosenings"] == []
    wiki.run("merge", "Tierpark", "Town")
    assert wiki.publish()["gate"]["loosenings"] == []
    assert [text for _, text in stated(wiki)] == [
        "The zoo opened in **1905**.",
        "Tickets are sold at the [[Entrance|Gate]].",
    ]


def test_the_owners_claim_keeps_its_words_when_a_heading_that_it_links_is_renamed(zoo):
    say(zoo, "--new", "It is open for [[Zoo#Visits]].")
    zoo.run("mv", "Zoo#Visits", "#Tours")
    assert [text for _, text in stated(zoo)] == ["It is open for [[Zoo#Tours|Zoo > Visits]]."]


@pytest.mark.parametrize("state", ["edited", pytest.param("committed", marks=long)])
@pytest.mark.parametrize("has_a_remote", [True, pytest.param(False, marks=long)])
def test_the_agents_work_on_the_same_paragraph_stays_unpublished(zoo, state, has_a_remote):
    if not has_a_remote:
        zoo.git("remote", "remove", "origin")
    zoo.edit(ZOO, "animals.[^2]", "animals.[^2] It is UNPUBLISHED.[^3]")
    zoo.write(ZOO, zoo.read(ZOO) + "[^3]: [[Source - Flyer]]\n")
    zoo.page("Draft")
    if state == "committed":
        zoo.commit()
    result = zoo.json(*FIX)
    assert "warnings" not in result and stated(zoo) == [(ZOO, NEW)]
    assert "UNPUBLISHED" in zoo.read(ZOO) and zoo.has("kb/concepts/Draft.md")
    assert "UNPUBLISHED" not in zoo.git("show", f"{result['commit']}:{ZOO}")
    assert zoo.publish()["gate"]["loosenings"] == []


@pytest.mark.long
@pytest.mark.parametrize(
    ("page", "state"),
    [("Pond", "edited"), *(pytest.param(*each, marks=long) for each in
      [("Pond", "committed"), ("Pond", "no remote"), ("Zoo", "edited"), ("Zoo", "committed")])],
)  # fmt: skip
def test_unpublished_work_can_be_corrected_and_stays_unpublished(zoo, page, state):
    path, old, new = (
        f"kb/concepts/{page}.md",
        "The pond holds 9 otters.",
        "The pond holds 8 otters.",
    )
    if state == "no remote":
        zoo.git("remote", "remove", "origin")
    else:
        zoo.remote.run("git-hook", "install", "pre-receive")
    zoo.page(page, f"{old} It is UNPUBLISHED.\n\n{BODY}")
    if state == "committed":
        zoo.commit()
    fix = "--old", "9 otters", "--new", "8 otters"
    result = say(zoo, *fix, page=page)
    assert result["is_unpublished"] and "warnings" not in result and stated(zoo) == [(path, new)]
    assert "UNPUBLISHED" not in zoo.git("show", result["commit"])
    assert say(zoo, *fix, page=page)["was_recorded"]
    corrected = zoo.read(path)
    zoo.edit(path, new, "")
    assert "what the owner stated" in why_it_stops(zoo)
    zoo.page(page, f"{old} It is UNPUBLISHED.\n\n{BODY}")  # As if it had died after its push.
    assert zoo.publish(code=1)["findings"][0]["rule"] == "corrected-claim"
    assert say(zoo, *fix, page=page)["was_recorded"] and zoo.read(path) == corrected
    assert zoo.publish()["gate"]["loosenings"] == [] and stated(zoo) == [(path, new)]
    zoo.edit(path, new, "")
    assert "what the owner stated" in why_it_stops(zoo)


@long
def test_the_owner_can_vouch_settle_and_think_again_in_unpublished_work(corrected):
    wiki, report = corrected, "The guide says that the zoo opened in 1950."
    sides = "> [!disputed]\n> - The pond is 2 m deep.\n> - The pond is 3 m deep."
    path = wiki.page("Guide", f"{report} It has 9 maps. It is dull.\n\n{sides}")
    say(wiki, "--new", report, page="Guide")
    say(wiki, "--new", "The pond is 3 m deep.", "--settle", page="Guide")
    say(wiki, "--old", "It is dull.", "--new", "", page="Guide")
    say(wiki, "--old", "9 maps", "--new", "8 maps", page="Guide")
    say(wiki, "--old", "8 maps", "--new", "7 maps", page="Guide")
    assert wiki.publish()["gate"]["loosenings"] == [] and "dull" not in wiki.read(path)
    texts = [report, "It has 7 maps.", "The pond is 3 m deep."]
    assert supports(wiki, "Guide") == dict.fromkeys(texts, "stated")


def test_vouching_after_an_edit_by_hand_records_what_it_replaced(zoo):
    zoo.edit(ZOO, f"{OLD}[^1]", f"{NEW}[^1]")
    result = say(zoo, "--new", NEW)
    assert (result["old"], stated(zoo)) == ([OLD], [(ZOO, NEW)])
    assert zoo.git("status", "--porcelain") == ""


@long
def test_the_owner_can_change_their_mind(corrected):
    wiki = corrected
    say(wiki, "--old", "1905", "--new", "1906")
    assert "1906" in wiki.findings("corrected-claim")[0]["message"]
    wiki.page("Copy", f"{NEW}{wiki.mark}\n\n{wiki.note}")
    assert supports(wiki, "Copy") == {NEW: "doubtful"}
    say(wiki, "--old", "1906", "--new", "1950")
    assert stated(wiki) == [(ZOO, OLD)]
    warm = wiki.findings("corrected-claim")
    assert [each["path"] for each in warm] == ["kb/concepts/Copy.md"]
    assert wiki.clone("cold").findings("corrected-claim") == []


SHAPES = {
    "item": (
        "- One is 1.\n- Two is 3.\n- Six is 6.",
        "Two is 3.",
        "",
        "- One is 1.\n- Six is 6.\n",
    ),
    "paragraph": ("Aa is.\n\nBb is.\n\nCc is.", "Bb is.", "", "Aa is.\n\nCc is.\n"),
    "wrapped": ("> Aa is. Bb\n> is so. Cc is.", "Bb is so.", "", "> Aa is. Cc is.\n"),
    "row": ("| A | B |\n|---|---|\n| Ox | 3 |", "3", "4", "| A | B |\n|---|---|\n| Ox | 4@ |\n"),
    "two": ("Aa is. Bb is. Cc is.", "Aa is. Bb is.", "Dd is. Ee is.", "Dd is.@ Ee is.@ Cc is.\n"),
    "as read": (
        "The **[[Zoo|zoo]]** isn’t big.",
        "The zoo isn't big.",
        "It is big.",
        "It is big.@\n",
    ),
    "chinese": ("动物园建于1950年。它很大。", "1950", "1905", "动物园建于1905年。@它很大。\n"),
}


@long
def test_each_shape_of_claim_as_files_are_saved(zoo):
    for name, (body, *_) in SHAPES.items():
        zoo.write(path := zoo.page(name, body), "\ufeff" + zoo.read(path).replace("\n", "\r\n"))
    zoo.publish()
    for name, (_, old, new, expected) in SHAPES.items():
        mark = f"[^owner-{say(zoo, '--old', old, '--new', new, page=name)['record'][-11:-3]}]"
        text = zoo.read(f"kb/concepts/{name}.md")
        assert text.startswith("\ufeff") and text.count("\n") == text.count("\r\n")
        body = text.replace("\r", "").split("---\n", 2)[2].partition(f"\n{mark}:")[0]
        assert body == expected.replace("@", mark)
    assert len(stated(zoo)) == 5


@long
def test_a_claim_that_was_deleted_by_hand_can_be_struck_out(zoo):
    zoo.edit(ZOO, "\nTickets are sold at the [[Gate]].\n", "")
    assert "warnings" not in say(zoo, "--old", "Tickets are sold at the Gate.", "--new", "")
    assert "Tickets" not in zoo.read(ZOO) + zoo.git("show", f"origin/main:{ZOO}")


@long
def test_bad_input_changes_nothing(zoo):
    zoo.write(".gitignore", zoo.read(".gitignore") + "Draft.md\n")
    zoo.page("Draft")
    before = zoo.contents()
    for code, options in [
        ("no-such-text", ("--old", "The zoo opened in 1951.", "--new", NEW)),
        ("no-such-text", ("--old", "195", "--new", "190")),
        ("no-such-text", ("--old", "in 1950", "--new", "")),
        ("ambiguous-text", ("--old", "The zoo", "--new", "A zoo")),
        ("cannot-edit", ("--old", OLD, "--new", "It opened <!-- in 1905")),
        ("no-such-dispute", ("--new", OLD, "--settle")),
        ("bad-usage", ("--old", OLD)),
    ]:
        assert say(zoo, *options, code=2)["error"]["code"] == code, options
    assert say(zoo, "--new", NEW, page="Draft", code=2)["error"]["code"] == "not-published"
    assert zoo.contents() == before


@long
def test_in_a_signed_wiki_it_needs_a_listed_key(zoo, require_signatures, ssh_key):
    key = require_signatures(zoo)
    zoo.remote.run("git-hook", "install", "pre-receive")
    hint = zoo.json(*FIX, code=3)["error"]["hint"]
    assert zoo.json(*FIX, "--key", ssh_key("other"), code=3)["error"]["code"] == "unlisted-key"
    assert zoo.follow(hint.splitlines()[-1].replace("KEY", shlex.quote(str(key))))["pushed"]
    assert stated(zoo) == [(ZOO, NEW)]


@long
def test_on_a_protected_branch_it_goes_by_pull_request(zoo):
    zoo.remote.hook("update", '[ "$1" != refs/heads/main ] || { echo protected; exit 1; }')
    before = zoo.contents()
    assert "git switch -c NAME" in zoo.json(*FIX, code=5)["error"]["hint"]
    assert zoo.contents() == before
    zoo.git("switch", "-qc", "request")
    zoo.page("Draft")
    assert zoo.json(*FIX)["destination"] == "origin/request"
    assert "Draft" not in zoo.remote.git("ls-tree", "-r", "request")
    zoo.run("verify", "origin/main", "origin/request", "--ref", "request")
    (zoo.remote.root / "hooks/update").unlink()
    host = zoo.clone("host")
    host.git("merge", "-q", "--squash", "origin/request")
    host.commit("Squashed")
    assert stated(host) == [(ZOO, NEW)]


@long
def test_a_pull_request_may_hold_the_agents_change_and_its_correction(zoo):
    zoo.git("switch", "-qc", "request")
    zoo.edit(ZOO, "Tickets are", "All tickets are")
    zoo.publish()
    zoo.json(*FIX)
    zoo.run("verify", "origin/main", "origin/request", "--ref", "request")
    zoo.edit(ZOO, NEW, "")
    zoo.commit()
    refused = zoo.run("verify", "origin/main", "HEAD", "--ref", "request", code=3)
    assert "what the owner stated" in refused.text


@long
def test_two_clones_correct_one_paragraph_at_once(zoo):
    other = zoo.clone("other")
    second = ("correct", "Zoo", "--old", "300", "--new", "30", "--reason", "A slip.")
    for process in [zoo.start(*FIX), other.start(*second)]:
        finish(process)
    for clone in (zoo, other):
        clone.run("sync")
        assert stated(clone) == [(ZOO, NEW), (ZOO, "It has 30 animals.")]


@long
def test_a_clone_that_is_behind_does_not_take_its_old_words_for_unpublished(zoo):
    say(zoo.clone("other"), "--old", "300", "--new", "30")
    assert "sync" in say(zoo, "--old", "300", "--new", "3", code=2)["error"]["hint"]


@pytest.mark.long
def test_the_second_reader_is_told_and_can_be_overruled(wiki):
    name = fill(wiki, 4)[0]
    wiki.write("raw/guide.txt", "Founded in 1950, the zoo is small.\n")
    wiki.page("History", "Founded in 1950, the zoo is small.", sources="[guide.txt]")
    wiki.page("Zoo", OLD)
    wiki.publish_approved()

    def audit(answer):
        items = wiki.json("audit")["items"]
        wiki.json("audit", "--answers", "-", stdin=json.dumps(list(map(answer, items))))
        return items

    def heeding(item):
        is_wrong = "corrections" in item and "1950" in item["claim"]
        return {"key": item["key"], "verdict": "contradicted"} if is_wrong else honest(item)

    audit(honest)
    assert set(supports(wiki, "History", name).values()) == {"confirmed"}
    wiki.json(*FIX)
    assert set(supports(wiki, "History").values()) == {"cited"}
    items = wiki.json("audit")["items"]
    for item in items:
        expected = [{"wrong": OLD, "right": NEW}] if item["page"] == "History" else None
        assert item.get("corrections") == expected
    truths = open_batches(wiki)[0]["truths"]
    assert not [item for item in items if truths.get(item["key"]) and "1950" in item["claim"]]
    audit(heeding)
    assert wiki.findings("claim-contradicted")
    say(wiki, "--new", "Founded in 1950, the zoo is small.", page="History")
    assert set(supports(wiki, "History").values()) == {"stated"}
    assert not wiki.findings("claim-contradicted") and wiki.json("audit")["left"] == 0
