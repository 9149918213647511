"""The app and the site in headless Chromium. Every step waits for its outcome, never for a time."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium"),
]

PATIENCE = 120_000
OTTER = "page/kb/concepts/Otter.html"
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET.split()
        )
        yield started
        started.close()


@pytest.fixture
def tab(browser):
    """It fails the test if a script throws, or the policy has to stop anything."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(params=["served", "exported"])
def top(request, otters, serve, host, tmp_path):
    """The address of the app, or of the site under a sub-path."""
    otters.page("海獭", "海獭在海湾里睡觉。 Größe matters to studies.")
    if request.param == "served":
        return serve(otters)
    otters.run("export", tmp_path / "host" / "a b" / "wiki")
    return f"{host(tmp_path / 'host')}a%20b/wiki/"


def test_reading_by_keyboard_from_search_to_a_cited_passage(tab, top):
    tab.goto(top)
    tab.keyboard.press("/")
    tab.keyboard.type("Riv")
    expect(tab.locator(".hit b").first).to_have_text("River")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("River")
    tab.wait_for_load_state()
    tab.locator(".prose a").first.focus()
    expect(tab.locator(".preview")).to_contain_text("Nobody has checked this.")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/Otter.html#diet")
    tab.locator(".note-mark a").first.press("Enter")
    expect(tab.locator(".drawer mark")).to_have_text("counted 120 otters in the bay")
    tab.keyboard.press("n")
    expect(tab.locator(".drawer .doubt")).to_contain_text("45 kg")
    tab.keyboard.press("n")
    expect(tab.locator(".drawer .verdict")).to_contain_text("Uncited")
    tab.keyboard.press("Escape")
    expect(tab.locator(".drawer")).to_be_hidden()
    tab.keyboard.press("m")
    tab.reload()
    expect(tab.locator("button.mark").first).to_be_hidden()


def test_search_takes_any_script_and_filters(tab, top):
    tab.goto(f"{top}search.html")
    box, titles = tab.locator("main [name=q]"), tab.locator("main .hit b")
    for words, title in (("海湾", "海獭"), ("flows", "River"), ("GRÖßE", "海獭")):
        box.fill(words)
        expect(titles).to_have_text([title])
    box.fill("river")
    expect(titles).to_have_text(["River", "Otter"])
    tab.select_option("[name=tag]", "animal")
    expect(titles).to_have_text(["Otter"])
    tab.reload()
    expect(titles).to_have_text(["Otter"])


def test_the_graph_settles_and_is_coloured_by_support(tab, top):
    tab.goto(top + OTTER)
    tab.click("text=Open the graph")
    expect(tab.locator("canvas")).to_have_attribute("data-state", "settled")
    expect(tab.locator(".graph-side [role=status]")).to_have_text("3 pages, 2 links")
    tab.select_option("[name=colour]", "support")
    expect(tab.locator(".graph-side .legend")).to_contain_text("doubtful 1")


def test_no_view_is_wider_than_a_phone(tab, otters, serve):
    wide = "|" + "Column|" * 20 + "\n|" + "-|" * 20 + f"\n\n```\n{'x' * 200}\n```\n\n{'y' * 200}"
    otters.page("Wide", wide)
    top = serve(otters)
    tab.set_viewport_size({"width": 360, "height": 740})
    views = "page/kb/concepts/Wide.html source/raw/census.txt/1.html search.html graph.html review"
    for address in ("", *views.split()):
        tab.goto(top + address)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, address


def test_an_open_page_follows_an_edit_and_never_runs_its_text(tab, otters, serve):
    tab.goto(serve(otters) + OTTER)
    trap = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"
    otters.edit("kb/concepts/Otter.md", "Nobody has checked this.", f"Fresh words. {trap}")
    expect(tab.locator(".prose")).to_contain_text("Fresh words.")
    expect(tab).to_have_title(re.compile("^Otter"))


def test_flagging_a_claim(tab, otters, serve):
    otters.page("Beaver")
    otters.publish()
    tab.goto(serve(otters) + OTTER)
    tab.click("button.mark.doubtful")
    tab.click("text=Flag this claim")
    tab.fill(".flag textarea", "That is a sea lion's weight.")
    tab.click("text=Send to the agent")
    expect(tab.locator(".drawer .done")).to_contain_text("Flagged")
    (note,) = otters.clone("agent").json("status")["feedback"]
    assert "sea lion" in note["text"] and "They weigh 45 kg." in note["text"]


def test_approving_part_of_a_proposal(tab, wiki, serve):
    paths = wiki.pages(11)
    wiki.propose()
    tab.goto(serve(wiki))
    tab.click(".calls a")
    tab.get_by_label(f"Leave out {paths[3]}").check()
    tab.get_by_label("Why files are left out").fill("A twin.")
    tab.click("text=Approve and publish")
    expect(tab.locator("h1")).to_have_text("Published in part")
    shipped = wiki.remote.git("ls-tree", "-r", "--name-only", "main").splitlines()
    assert set(paths) - set(shipped) == {paths[3]}


def test_a_review_holds_still_and_its_approval_goes_stale(tab, wiki, serve):
    paths = wiki.pages(11)
    tab.goto(f"{serve(wiki)}review")
    wiki.edit(paths[0], "Text.", "Slipped in.")
    expect(tab.locator(".news")).to_contain_text("has changed")
    expect(tab.locator("main")).not_to_contain_text("Slipped in.")
    tab.click("text=Approve and publish")
    tab.click("text=Read them again")
    expect(tab.locator("main")).to_contain_text("Slipped in.")
    assert wiki.remote.git("rev-list", "--count", "main") == "1"


def commits_of(wiki):
    return int(wiki.remote.git("rev-list", "--count", "main"))


def test_enter_in_a_leave_out_box_publishes_nothing(tab, wiki, serve):
    paths, posts = wiki.pages(11), []
    proposal = wiki.propose()
    tab.on("request", lambda sent: sent.method == "POST" and posts.append(sent.post_data))
    tab.goto(f"{serve(wiki)}review/proposal/{proposal['id']}")
    box = tab.get_by_label(f"Leave out {paths[3]}")
    for key in ("Enter", "Space", "Enter"):
        box.press(key)
    tab.get_by_label("Why files are left out").fill("A twin.")
    tab.get_by_role("button", name="Approve and publish").press("Enter")
    expect(tab.locator("h1")).to_have_text("Published in part")
    assert len(posts) == 1 and "twin" in posts[0]


@pytest.mark.parametrize("is_proposed", [False, True])
def test_a_double_click_and_a_reload_both_say_published(tab, wiki, serve, is_proposed):
    wiki.pages(11)
    address = f"review/proposal/{wiki.propose()['id']}" if is_proposed else "review"
    # The remote holds the first click's push until the second click has been sent.
    arrived, released = wiki.root.parent / "arrived", wiki.root.parent / "released"
    os.mkfifo(arrived)
    wait = f"until [ -e '{released}' ]; do sleep 0.05; done"
    wiki.remote.hook("pre-receive", f"[ -e '{released}' ] || echo > '{arrived}'\n{wait}")
    tab.goto(serve(wiki) + address)
    button = tab.get_by_role("button", name="Approve and publish")
    button.scroll_into_view_if_needed()
    place = button.bounding_box()
    try:
        for click in (1, 2):
            with tab.expect_request(lambda sent: sent.method == "POST"):
                tab.mouse.click(place["x"] + 5, place["y"] + 5)
            if click == 1:
                arrived.read_text()
    finally:
        released.touch()
    expect(tab.locator("h1")).to_have_text("Published")
    tab.reload()
    expect(tab.locator("h1")).to_have_text("Published")
    assert commits_of(wiki) == 2


def test_a_reason_of_two_lines_survives_trying_again(tab, wiki, serve):
    wiki.pages(11)
    proposal = wiki.propose()
    hook = wiki.remote.hook("pre-receive", "exit 1")
    tab.goto(f"{serve(wiki)}review/proposal/{proposal['id']}")
    tab.get_by_label("Why it is rejected").fill('Too "thin" & <short>.\nAdd sources.')
    tab.get_by_role("button", name="Reject").click()
    expect(tab.locator("h1")).to_contain_text("refused")
    hook.unlink()
    tab.click("button:text('Try again')")
    expect(tab.locator("h1")).to_have_text("Rejected")
    (note,) = wiki.json("status")["feedback"]
    assert note["text"].endswith('Too "thin" & <short>. Add sources.')


def test_marking_as_seen_in_an_older_tab_keeps_the_later_mark(tab, browser, wiki, serve):
    wiki.page("First")
    wiki.publish()
    address = f"{serve(wiki)}review/published"
    tab.goto(address)
    wiki.page("Later")
    wiki.publish()
    with browser.new_page() as newer:
        newer.goto(address)
        newer.get_by_role("button", name="Mark as seen").click(timeout=PATIENCE)
        expect(newer.locator("h1")).to_have_text("Marked as seen")
    tab.get_by_role("button", name="Mark as seen").click()
    expect(tab.locator("h1")).to_have_text("Already marked as seen")
    tab.goto(address)
    expect(tab.locator("h1")).to_have_text("Nothing was published in that time")
