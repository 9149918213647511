"""The app and the site in headless Chromium. Every step waits for its outcome, never for a time."""

import io
import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium"),
]

PATIENCE = 120_000
OTTER = "page/kb/concepts/Otter.html"
MIXED = "page/kb/concepts/Mixed.html"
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


@pytest.fixture(params=[1280, 360])
def width(request, tab):
    tab.set_viewport_size({"width": request.param, "height": 800})
    return request.param


@pytest.fixture
def mixed(otters):
    """Ask for it before `top`."""
    long = " + ".join(f"a_{{{number}}}" for number in range(60))
    otters.page("Kelp forest", "Tall weed.")
    otters.page(
        "Mixed",
        "A kelp forest holds 120 otters, says [the census](../../raw/census.txt).\n\n"
        "> [!note]- More\n> A folded claim.\n\n<div>A boxed claim.</div>\n\n![[Otter]]\n\n"
        f"So ${long}$ and\n\n$${long} \\tag{{1}}$$\n\n"
        "$$\\begin{aligned} x + z &= 1 \\\\ y &= 2 + z \\end{aligned}$$\n",
    )
    return otters


def test_formulas_fit_and_every_kind_of_claim_opens_its_evidence(tab, mixed, top, width):
    tab.goto(top + MIXED)
    assert tab.evaluate("document.documentElement.scrollWidth") == width
    first, second = (each.bounding_box()["x"] for each in tab.locator("mo:text-is('=')").all())
    assert abs(first - second) < 1
    tab.click("text=the census")
    expect(tab.locator(".drawer .exhibit")).to_contain_text("Census")
    for words in ("A folded claim.", "A boxed claim."):
        tab.keyboard.press("n")
        expect(tab.locator(".chosen")).to_have_text(words)
        expect(tab.locator(".chosen")).to_be_visible()
    tab.keyboard.press("Escape")
    tab.click(".embed .mark.doubtful")
    expect(tab.locator(".drawer .doubt")).to_contain_text("45 kg")
    expect(tab.locator(".chosen").first).to_have_text("They weigh 45 kg.")


def test_search_forgives_a_slip(tab, mixed, top):
    tab.goto(f"{top}search.html")
    slips = {"kelp forrest": "kelp forest", "klep": "kelp", "weed frest": "", "fprest": "forest"}
    for typed, meant in slips.items():
        tab.fill("main [name=q]", typed)
        status = tab.locator("main [role=status]")
        if meant:
            expect(status).to_have_text(f"Searched for “{meant}” instead.")
        else:  # So short a word is one slip away from too many.
            expect(status).not_to_contain_text("Searched for")
        expect(tab.locator("main .hit b").first).to_have_text("Kelp forest")
        if meant:  # Below a long list, nobody would see it.
            assert status.bounding_box()["y"] < tab.locator("main .hits").bounding_box()["y"]


def test_a_diagram_and_a_transparent_drawing_show_in_the_dark(tab, wiki, serve):
    drawing = Image.new("RGBA", (200, 100))
    drawing.paste("black", (80, 30, 120, 70))
    drawing.save(wiki.root / "kb/drawing.png")
    wiki.page("Mixed", "![[drawing.png]]\n\n```mermaid\ngraph LR\nKelp --> Urchin\n```")
    tab.emulate_media(color_scheme="dark")
    tab.goto(serve(wiki) + MIXED, wait_until="load")
    for picture in tab.locator(".prose img").all():
        darkest, lightest = Image.open(io.BytesIO(picture.screenshot())).convert("L").getextrema()
        assert lightest - darkest > 120


def test_typed_words_and_opened_callouts_outlast_an_edit_elsewhere(tab, mixed, serve):
    top = serve(mixed)
    tab.goto(top + MIXED)
    tab.click("summary:text('More')")
    tab.locator("summary:text('More')").blur()
    mixed.page("Newcomer", "See [[Mixed]].")
    expect(tab.locator(".around")).to_contain_text("Newcomer")
    expect(tab.get_by_text("A folded claim.")).to_be_visible()
    tab.goto(f"{top}evidence/kb/concepts/Otter.html")
    tab.get_by_text("Flag this claim").first.click()
    note = tab.locator(".flag textarea").first
    note.fill("Half a thought")
    note.blur()
    mixed.page("Latecomer")
    for _ in range(2):  # The second look starts once the first has been acted on.
        tab.wait_for_event("request", lambda sent: sent.url.endswith("version.json"))
    expect(note).to_have_value("Half a thought")


def test_a_label_in_the_graph_opens_its_page(tab, wiki, serve, width):
    wiki.page("A lonely page with a long name")
    tab.goto(f"{serve(wiki)}graph.html")
    canvas = tab.locator("canvas[data-state=settled]")
    box = canvas.bounding_box()
    beside_the_panel = 140 if width > 840 else 0
    canvas.click(position={"x": width / 2 + beside_the_panel + 60, "y": box["height"] / 2 + 13})
    expect(tab.locator("article h1")).to_have_text("A lonely page with a long name")


def test_tabs_keep_whole_words_in_large_text(tab, otters, serve):
    tab.set_viewport_size({"width": 200, "height": 500})  # A phone, zoomed to 180%.
    tab.goto(f"{serve(otters)}review")
    lines = """links => links.map(link => {
        const words = document.createRange();
        words.selectNodeContents(link.firstChild);
        return words.getClientRects().length;
    })"""
    assert set(tab.locator("nav a").evaluate_all(lines)) == {1}


def test_what_waits_on_home_has_a_phones_whole_width(tab, otters, serve):
    otters.pages(11)
    tab.set_viewport_size({"width": 200, "height": 500})
    tab.goto(serve(otters))
    row = tab.locator(".calls .rows li").first
    assert row.locator("div").bounding_box()["width"] == row.bounding_box()["width"]
