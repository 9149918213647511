"""`rivals` and `same_claim` in `apply`, and `claims --rivals`."""

import json

import pytest

OLD, NEW = "The default profile disables 44 rules.", "The default profile disables 52 rules."


def places(pairs):
    return [(each["path"][12:-3], each["line"]) for each in pairs]


def test_a_new_claim_names_the_old_ones_that_it_contradicts(wiki):
    wiki.page("Profiles", OLD)
    wiki.page("Plugins", "Lintel supports plugins in Lua. The strict profile enables 90 checks.")
    body = f"{NEW} Lintel does not support plugins in Lua."
    edit = {"append": "Profiles", "body": body}
    out = wiki.run("apply", "-", "--dry-run", stdin=json.dumps([edit])).out
    assert "rival of kb/concepts/Profiles.md:9 (figure): kb/concepts/Profiles.md:7 c" in out
    result = wiki.apply(edit)
    assert [(each["text"], each["differs"]) for each in result["rivals"]] == [
        (OLD, ["figure"]),
        ("Lintel supports plugins in Lua.", ["negation"]),
    ]
    assert result["rivals"][0]["of"]["text"] == NEW and "dispute" in result["next"]
    listed = wiki.json("claims", "--rivals")
    assert listed["total"] == 2 and listed["rivals"] == result["rivals"]
    assert wiki.json("claims", "Plugins", "--rivals")["rivals"] == result["rivals"][1:]
    assert "the surest 1 are listed" in wiki.run("claims", "--rivals", "--limit", "1").out


def test_a_changed_claim_names_its_other_copies_once(wiki):
    wiki.page("Profiles", OLD)
    wiki.page("Setup", "By default, the profile disables 44 of the rules.\n\nWe have 44 users.")
    edit = {"edit": "Profiles", "old": "44", "new": "52"}
    out = wiki.run("apply", "-", "--dry-run", stdin=json.dumps([edit])).out
    assert out.count("By default") == 1 and "still says 44: We have 44 users." in out
    result = wiki.apply(edit)
    assert places(result["same_claim"]) == [("Setup", 6)]
    assert result["same_claim"][0]["of"]["text"] == OLD
    settled = wiki.apply({"edit": "Setup", "old": "44 of", "new": "52 of"})
    assert settled["same_claim"] == settled["rivals"] == []


def test_a_copy_is_found_without_a_figure_and_on_a_page_that_the_batch_edits(wiki):
    for title in ("Zoo", "History"):
        wiki.page(title, "The zoo was founded by the harbour guild.")
    result = wiki.apply(
        {"append": "History", "body": "Little else is known."},
        {"edit": "Zoo", "old": "harbour guild", "new": "town council"},
    )
    assert places(result["same_claim"]) == [("History", 7)]


def test_moving_or_citing_a_claim_changes_none(wiki):
    wiki.source("Manual", OLD)
    wiki.page("Profiles", f"Text.\n\n## Default\n\n{OLD}")
    wiki.page("Setup", OLD)
    wiki.page("News", NEW)
    (claim,) = wiki.json("claims", "Setup")["claims"]
    result = wiki.apply(
        {"cite": claim["id"], "page": "Setup", "source": "Source - Manual", "quotation": OLD},
        {"move": "Profiles#Default", "to": "Defaults"},
    )
    assert result["rivals"] == result["same_claim"] == []


def test_a_dispute_settles_a_pair_and_names_the_copies_outside_it(wiki):
    wiki.page("Profiles", OLD)
    (claim,) = wiki.json("claims", "Profiles")["claims"]
    wiki.page("Setup", OLD)
    result = wiki.apply({"dispute": claim["id"], "page": "Profiles", "body": NEW})
    assert places(result["same_claim"]) == places(result["rivals"]) == [("Setup", 6)]
    wiki.page("Setup", "See [[Profiles]].")
    assert wiki.json("claims", "--rivals")["rivals"] == []


@pytest.mark.parametrize(
    ("otter", "seal", "are_rivals"),
    [
        ("It weighs 12 kg.", "The otter weighs 30 kg.", True),
        ("Der Otter wiegt im Winter 12 kg.", "Im Winter wiegt der Otter 30 kg.", True),
        ("水獭的平均体重为12公斤。", "水獭平均体重是30公斤。", True),
        ("It weighs 12 kg in winter.", "It weighs 90 kg in winter.", False),
        ("- Adult weight: 12 kg", "- Adult weight: 90 kg", False),
        ("Sea otters weigh 30 kg.", "River otters weigh 9 kg.", False),
        ("The zoo kept 15 otters in 2020.", "The zoo kept 18 otters in 2021.", False),
        ("- Otters aged 30 months eat 50%", "- Otters aged 65 months eat 18%", False),
        ("The pool holds 1,200 litres.", "The pool holds 1.2k litres.", False),
        (f"{OLD}[^1]\n\n[^1]: [[Manual]] (historical)", NEW, False),
    ],
)
def test_only_claims_on_one_thing_are_rivals(wiki, otter, seal, are_rivals):
    wiki.page("Otter", otter)
    wiki.page("Seal", seal)
    assert wiki.json("claims", "--rivals")["total"] == are_rivals


def test_rivals_take_no_other_filter(wiki):
    assert wiki.json("claims", "--rivals", "--suggest", code=2)["error"]["code"] == "bad-usage"


@pytest.mark.parametrize(
    ("path", "line", "rivals"),
    [
        ("wiki/strict.md", "## Rules\n\n**Disabled default profile rules:** {}", 1),
        ("wiki/strict.md", "**Disabled default profile rules:** {}", 0),
        ("wiki/index.md", "- [[loose]]: The default profile disables {} rules.", 0),
    ],
)
def test_index_lines_and_metadata_are_no_rivals(folder, path, line, rivals):
    folder.write(path, f"# Profiles\n\n{line.format(44)}\n")
    folder.write("wiki/loose.md", f"# Profiles\n\n{line.format(52)}\n")
    assert folder.json("claims", "--rivals")["total"] == rivals
