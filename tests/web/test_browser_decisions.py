"""The owner's decisions, by keyboard: in Chromium at a desktop's width, in Firefox at a phone's.

Every step waits for its outcome, never for a time.
"""

import base64
import json
import os
import pty
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.long

PATIENCE = 60_000
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
WIDTHS = {"chromium": 1280, "firefox-esr": 360}
in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
in_both = pytest.mark.parametrize("browser", list(WIDTHS), indirect=True)


@pytest.fixture(scope="module")
def browser(request):
    if not (program := shutil.which(request.param)):
        pytest.skip(f"needs {request.param}")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        if request.param == "chromium":
            started = playwright.chromium.launch(executable_path=program, args=QUIET.split())
        else:  # This channel drives a Firefox that Playwright has not patched.
            started = playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        yield started.new_context(viewport={"width": WIDTHS[request.param], "height": 740})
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


def press(tab, name, role="button"):
    tab.get_by_role(role, name=name).first.press("Enter")


def arrives_at(tab, heading):
    expect(tab.locator("h1")).to_contain_text(heading)
    tab.wait_for_load_state()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def shipped(wiki):
    return set(wiki.remote.git("ls-tree", "-r", "--name-only", "main").splitlines())


@in_both
def test_leaving_out_a_source_and_a_linked_page(tab, wiki, serve):
    wiki.source("Flyer", "The zoo is open.")
    hub, spokes = wiki.page("Hub"), wiki.pages(3, "Spoke", body="See [[Hub]].")
    others, posts = wiki.pages(5), []
    wiki.propose()
    tab.on("request", lambda sent: sent.method == "POST" and posts.append(sent.url))
    tab.goto(serve(wiki))
    tab.locator(".calls a").press("Enter")
    arrives_at(tab, "Update")
    tab.get_by_label("Leave out kb/sources/Source - Flyer.md").press("Space")
    expect(tab.locator("#the-left-out li")).to_have_text(
        ["kb/sources/Source - Flyer.md", "raw/flyer.txt"]
    )
    for key in ("Enter", "Space", "Enter"):  # Enter in a box must not send the form.
        tab.get_by_label(f"Leave out {hub}").press(key)
    tab.get_by_label("Why files are left out").fill("Too thin.")
    press(tab, "Approve and publish")
    arrives_at(tab, "3 more files must stay behind")
    expect(tab.locator(".files").first.locator("small")).to_have_text(spokes)
    press(tab, "Leave these out too")
    arrives_at(tab, "Published in part")
    assert shipped(wiki) & {hub, *spokes, *others, "raw/flyer.txt"} == set(others)
    assert len(posts) == 2 and "Too thin." in wiki.json("status")["feedback"][0]["text"]


@in_both
def test_a_stale_approval_shows_the_change_and_catching_up_ends_in_a_mark(tab, wiki, serve):
    path = wiki.page("Otter", "Otters are found on the island.")
    wiki.publish()
    wiki.page("Seal")
    tab.goto(f"{serve(wiki)}review")
    tab.get_by_label("What changed").fill("Add the seal")
    wiki.edit(path, "are found", "are not found")
    expect(tab.locator(".news")).to_contain_text("has changed")
    expect(tab.locator("main")).not_to_contain_text("not found")
    press(tab, "Approve and publish")
    arrives_at(tab, "no longer those that you read")
    expect(tab.locator(".since-read ins")).to_have_text("not")
    press(tab, "Approve and publish")
    arrives_at(tab, "Published")
    assert wiki.remote.git("log", "-1", "--format=%s", "main") == "Add the seal"
    press(tab, "Catch up", "link")
    arrives_at(tab, "2 publishes since")
    expect(tab.locator(".concern").first).to_contain_text("Otters are not found on the island.")
    press(tab, "Mark as seen")
    arrives_at(tab, "Marked as seen")


@in_both
def test_a_rejection_outlasts_a_blank_reason_and_a_refused_push(tab, wiki, serve):
    wiki.pages(11)
    proposal = wiki.propose()
    hook = wiki.remote.hook("pre-receive", "exit 1")
    tab.goto(f"{serve(wiki)}review/proposal/{proposal['id']}")
    tab.get_by_label("Why it is rejected").fill(" ")
    press(tab, "Reject")
    arrives_at(tab, "Say why")
    tab.locator("textarea").fill('Too "thin" & <short>.\nAdd sources.')
    press(tab, "Try again")
    arrives_at(tab, "refused")
    hook.unlink()
    press(tab, "Try again")
    arrives_at(tab, "Rejected")
    (note,) = wiki.json("status")["feedback"]
    assert note["text"].endswith('Too "thin" & <short>. Add sources.')


@in_chromium
def test_an_open_home_learns_of_another_clones_work(tab, wiki, serve):
    other = wiki.clone("other")
    tab.goto(serve(wiki))
    expect(tab.locator("main")).to_contain_text("Nothing needs your decision")
    other.page("Otter")
    other.publish()
    other.pages(11)
    other.propose()
    expect(tab.locator(".calls")).to_contain_text("proposal")
    press(tab, "Bring it up to date")
    arrives_at(tab, "up to date")
    assert wiki.has("kb/concepts/Otter.md")


@in_chromium
def test_a_double_click_and_a_reload_both_say_published(tab, wiki, serve):
    wiki.pages(11)
    # The remote holds the first click's push until the second click has been sent.
    arrived, released = wiki.root.parent / "arrived", wiki.root.parent / "released"
    os.mkfifo(arrived)
    wait = f"until [ -e '{released}' ]; do sleep 0.05; done"
    wiki.remote.hook("pre-receive", f"[ -e '{released}' ] || echo > '{arrived}'\n{wait}")
    tab.goto(f"{serve(wiki)}review")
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
    assert wiki.remote.git("rev-list", "--count", "main") == "2"


@pytest.fixture
def guarded_remote(wiki):
    """The wiki's remote over HTTP, where a push needs the password `sesame`."""
    password = "Basic " + base64.b64encode(b"owner:sesame").decode()

    class Guarded(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            if "receive-pack" in self.path and self.headers["Authorization"] != password:
                self.wfile.write(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="w"\r\n\r\n')
                return
            variables = {
                "GIT_PROJECT_ROOT": str(wiki.root.parent),
                "GIT_HTTP_EXPORT_ALL": "1",
                "REMOTE_USER": "owner",
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            }
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = subprocess.check_output(
                ["git", "http-backend"], input=sent, env=os.environ | variables
            )
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Guarded) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        wiki.git("remote", "set-url", "origin", f"http://127.0.0.1:{server.server_port}/remote.git")
        yield
        server.shutdown()


@pytest.fixture
def terminal():
    """Options that give a child a terminal of its own, and the end at which a person sits."""
    person, child = pty.openpty()

    def take_it():
        os.close(os.open(os.ttyname(0), os.O_RDWR))

    yield {"stdin": child, "start_new_session": True, "preexec_fn": take_it}, person
    os.close(person)
    os.close(child)


def type_when_asked(person, question, answer):
    shown = b""
    while question not in shown:
        shown += os.read(person, 1000)
    os.write(person, answer + b"\n")


@in_chromium
@pytest.mark.usefixtures("guarded_remote")
def test_a_remote_that_asks_for_a_password_does_not_ask_in_the_terminal(tab, wiki, terminal):
    paths, (options, person) = wiki.pages(11), terminal
    with wiki.start("--json", "serve", "--port", "0", **options) as server:
        try:
            tab.goto(json.loads(server.stdout.readline())["url"] + "review")
            press(tab, "Approve and publish")
            arrives_at(tab, "asks you to sign in")
            wiki.git("config", "credential.helper", f"store --file '{wiki.root.parent}/logins'")
            steps = " && ".join(tab.locator(".problem > .folder").all_text_contents())
            with subprocess.Popen(steps, shell=True, **options):
                type_when_asked(person, b"Username", b"owner")
                type_when_asked(person, b"Password", b"sesame")
            press(tab, "Try again")
            arrives_at(tab, "Published")
        finally:
            server.terminate()
    assert set(paths) <= shipped(wiki) and wiki.json("history")["publishes"][0]["approved"]


@in_chromium
@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_what_must_be_signed_can_be_pasted_and_asks_for_the_passphrase(
    tab, wiki, serve, terminal, tmp_path, monkeypatch
):
    key, (options, person) = tmp_path / ".ssh" / "wiki approval", terminal
    key.parent.mkdir()
    shutil.copy(os.path.expanduser("~/.gitconfig"), tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "sesame", "-f", key], check=True)
    wiki.write("approvers", f"owner {key.with_suffix('.pub').read_text()}")
    wiki.edit("wikitool.toml", "[gate]\n", '[gate]\napprovers = "approvers"\n')
    wiki.publish()
    paths = wiki.pages(11)
    tab.goto(f"{serve(wiki)}review/proposal/{wiki.propose()['id']}")
    tab.get_by_label(f"Leave out {paths[3]}").press("Space")
    tab.get_by_label("Why files are left out").fill("It's a twin.")
    press(tab, "Show how to sign")
    arrives_at(tab, "Sign to publish it")
    steps = " && ".join(tab.locator(".folder, .command").all_text_contents())
    with subprocess.Popen(steps, shell=True, **options) as pasted:
        type_when_asked(person, b"passphrase", b"sesame")
    assert pasted.returncode == 0 and set(paths) - shipped(wiki) == {paths[3]}
    assert "It's a twin." in wiki.json("status")["feedback"][0]["text"]
