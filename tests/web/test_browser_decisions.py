"""The owner's decisions by keyboard: in Chromium at a phone's width, in Firefox at a desktop's."""

import base64
import json
import os
import pty
import select
import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from keyboards import PATIENCE, QUIET, InChromium, firefox
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.long

in_both = pytest.mark.parametrize("tab", ["in_chromium", "in_firefox"], indirect=True)


def installed(program):
    return shutil.which(program) or pytest.skip(f"needs {program}")


@pytest.fixture(scope="module")
def chromium():
    program = installed("chromium")
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=program, args=QUIET.split())
        yield started
        started.close()


@pytest.fixture
def in_chromium(chromium):
    """It fails the test if a script throws, or the policy has to stop anything."""
    page, faults = chromium.new_page(viewport={"width": 360, "height": 740}), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    yield InChromium(page)
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def in_firefox(tmp_path_factory):
    with firefox(installed("firefox-esr"), tmp_path_factory.mktemp("profile")) as keyboard:
        yield keyboard


@pytest.fixture
def tab(request):
    keyboard = request.getfixturevalue(getattr(request, "param", "in_chromium"))
    yield keyboard
    keyboard.goto("about:blank")


def shipped(wiki):
    return set(wiki.remote.git("ls-tree", "-r", "--name-only", "main").splitlines())


@in_both
def test_leaving_out_a_source_and_a_linked_page(tab, wiki, serve):
    wiki.source("Flyer", "The zoo is open.")
    hub, spokes = wiki.page("Hub"), wiki.pages(3, "Spoke", body="See [[Hub]].")
    others = wiki.pages(5)
    wiki.propose()
    tab.goto(serve(wiki))
    tab.shows(".calls", "proposal")
    tab.use("Update", "Update")
    for key in ("Enter", "Space", "Enter"):  # Enter in a box must not send the form.
        tab.reach(f"Leave out {hub}").press(key)
    tab.reach("Leave out kb/sources/Source - Flyer.md").press("Space")
    assert tab.texts("#the-left-out li") == [hub, "kb/sources/Source - Flyer.md", "raw/flyer.txt"]
    tab.reach("Why files are left out").type("Too thin.")
    tab.use("Approve and publish", "3 more files must stay behind")
    assert tab.texts(".files small")[:3] == spokes
    tab.use("Leave these out too", "Published in part")
    assert shipped(wiki) & {hub, *spokes, *others, "raw/flyer.txt"} == set(others)
    assert "Too thin." in wiki.json("status")["feedback"][0]["text"]


@in_both
def test_a_stale_approval_shows_the_change_and_catching_up_ends_in_a_mark(tab, wiki, serve):
    path = wiki.page("Otter", "Otters are found on the island.")
    wiki.publish()
    wiki.page("Seal")
    tab.goto(f"{serve(wiki)}review")
    tab.reach("What changed").type("Seals")
    wiki.edit(path, "are found", "are not found")
    tab.shows(".news", "has changed")
    assert "not found" not in tab.texts("main")[0]
    tab.use("Approve and publish", "no longer those that you read")
    assert tab.texts(".since-read ins") == ["not "]
    tab.use("Approve and publish", "Published")
    assert "Seals" in wiki.remote.git("log", "-1", "--format=%s", "main")
    tab.use("Catch up", "2 publishes since")
    assert tab.texts(".sentence") == ["Otters are not found on the island."]
    tab.use("Mark as seen", "Marked as seen")


@in_both
def test_a_rejection_outlasts_a_blank_reason_and_a_refused_push(tab, wiki, serve):
    wiki.pages(11)
    proposal = wiki.propose()
    hook = wiki.remote.hook("pre-receive", "exit 1")
    tab.goto(f"{serve(wiki)}review/proposal/{proposal['id']}")
    tab.reach("Go to the decision").press("Enter")
    tab.reach("Why it is rejected").type(" ")
    tab.use("Reject", "Say why")
    tab.reach("Why").type('Too "thin" & <short>.\nAdd sources.')
    tab.use("Try again", "refused")
    hook.unlink()
    tab.use("Try again", "Rejected")
    (note,) = wiki.json("status")["feedback"]
    assert note["text"].endswith('Too "thin" & <short>. Add sources.')


def test_an_open_home_learns_of_another_clones_work(tab, wiki, serve):
    other = wiki.clone("other")
    tab.goto(serve(wiki))
    tab.shows("main", "Nothing needs your decision")
    other.page("Otter")
    other.publish()
    other.pages(11)
    other.propose()
    tab.shows(".calls", "proposal")
    tab.use("Bring it up to date", "up to date")
    assert wiki.has("kb/concepts/Otter.md")


def test_a_double_click_and_a_reload_both_say_published(tab, wiki, serve):
    wiki.pages(11)
    # The remote holds the first click's push until the second click has been sent.
    arrived, released = wiki.root.parent / "arrived", wiki.root.parent / "released"
    os.mkfifo(arrived)
    wait = f"until [ -e '{released}' ]; do sleep 0.05; done"
    wiki.remote.hook("pre-receive", f"[ -e '{released}' ] || echo > '{arrived}'\n{wait}")
    tab.goto(f"{serve(wiki)}review")
    button = tab.page.get_by_role("button", name="Approve and publish")
    button.scroll_into_view_if_needed()
    place = button.bounding_box()
    try:
        for click in (1, 2):
            with tab.page.expect_request(lambda sent: sent.method == "POST"):
                tab.page.mouse.click(place["x"] + 5, place["y"] + 5)
            if click == 1:
                arrived.read_text()
    finally:
        released.touch()
    tab.shows("h1", "Published")
    tab.page.reload()
    tab.shows("h1", "Published")
    assert wiki.remote.git("rev-list", "--count", "main") == "2"


def test_a_blocked_publish_is_not_said_to_be_free_to_go(tab, wiki, serve):
    wiki.page("Otter", "<<<<<<< HEAD\nHay.\n=======\nOats.\n>>>>>>> theirs")
    tab.goto(f"{serve(wiki)}review")
    tab.shows(".heading", "errors block it")


def test_a_decision_says_that_it_is_on_its_way(tab, wiki, serve):
    wiki.pages(11)
    tab.goto(f"{serve(wiki)}review")
    # An answer without content leaves the page as it stands while it waits.
    tab.page.route("**/review", lambda route: route.fulfill(status=204))
    tab.reach("Approve and publish").press("Enter")
    tab.shows(".sending", "Waiting for git")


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


@contextmanager
def terminal():
    """Options that give a child a terminal of its own, and the end at which a person sits."""
    person, child = pty.openpty()

    def take_it():
        os.close(os.open(os.ttyname(0), os.O_RDWR))

    try:
        yield {"stdin": child, "start_new_session": True, "preexec_fn": take_it}, person
    finally:
        os.close(person)
        os.close(child)


def paste(lines, **answers):
    """Run what a page shows in a terminal, and answer each question that holds one of the keys."""
    with terminal() as (options, person):
        shell = subprocess.Popen(" && ".join(lines), shell=True, **options)
        for question, answer in answers.items():
            shown = b""
            while question.encode() not in shown:
                assert select.select([person], [], [], PATIENCE)[0], shown
                shown += os.read(person, 1000)
            os.write(person, f"{answer}\n".encode())
        assert shell.wait(PATIENCE) == 0


@pytest.mark.usefixtures("guarded_remote")
def test_a_remote_that_asks_for_a_password_does_not_ask_in_the_terminal(tab, wiki):
    paths, command = wiki.pages(11), ("--json", "serve", "--port", "0")
    with terminal() as (options, _), wiki.start(*command, **options) as server:
        try:
            tab.goto(json.loads(server.stdout.readline())["url"] + "review")
            tab.use("Approve and publish", "asks you to sign in")
            wiki.git("config", "credential.helper", f"store --file '{wiki.root.parent}/logins'")
            paste(tab.texts(".problem > .folder"), Username="owner", Password="sesame")
            tab.use("Try again", "Published")
        finally:
            server.terminate()
    assert set(paths) <= shipped(wiki) and wiki.json("history")["publishes"][0]["approved"]


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_what_must_be_signed_can_be_pasted_and_asks_for_the_passphrase(
    tab, wiki, serve, tmp_path, monkeypatch
):
    key = tmp_path / ".ssh" / "wiki approval"
    key.parent.mkdir()
    shutil.copy(os.path.expanduser("~/.gitconfig"), tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "sesame", "-f", key], check=True)
    wiki.write("approvers", f"owner {key.with_suffix('.pub').read_text()}")
    wiki.edit("wikitool.toml", "[gate]\n", '[gate]\napprovers = "approvers"\n')
    wiki.publish()
    paths = wiki.pages(11)
    tab.goto(f"{serve(wiki)}review/proposal/{wiki.propose()['id']}")
    tab.reach(f"Leave out {paths[3]}").press("Space")
    tab.reach("Why files are left out").type("It's a twin.")
    tab.use("Show how to sign", "Sign to publish it")
    monkeypatch.setenv("DISPLAY", "a desktop's")
    paste(tab.texts(".folder, .command"), passphrase="sesame")
    assert set(paths) - shipped(wiki) == {paths[3]}
    assert "It's a twin." in wiki.json("status")["feedback"][0]["text"]
