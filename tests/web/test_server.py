import http.client
import os
import socket
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from wikitool.agents.permissions import persons_act, persons_line_patterns


def ask(url, path=None, method="GET", **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=120)
    connection.request(method, parts.path if path is None else path, headers=headers)
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


def test_only_the_printed_address_is_answered_and_no_call_is_spent(otters, serve):
    calls = otters.json("budget", "status")["calls"]
    url = serve(otters, "--read-only")
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    assert ask(url)[0] == ask(url, Origin=f"http://{parts.netloc}")[0] == 200
    assert "Otters live" in ask(f"{url}page/kb/concepts/Otter.html")[1]
    for status, text in (
        ask(url, "/"),
        ask(url, "/static/main.js"),
        ask(url, parts.path[:-2] + "/"),
        ask(url, parts.path[:-1] + "x/"),
        ask(url, Host=f"wiki.example:{parts.port}"),
        ask(url, Origin="http://127.0.0.1:1"),
        ask(url, Origin="null"),
    ):
        assert (status, "wikitool serve" in text) == (403, True)
    status, text = ask(f"{url}flag", method="POST")
    assert (status, "without --read-only" in text) == (403, True)
    assert otters.json("budget", "status")["calls"] == calls > 0


def test_a_port_in_use_is_a_clear_error(wiki):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        error = wiki.json("serve", "--port", taken.getsockname()[1], code=2)["error"]
    assert (error["code"], "--port 0" in error["hint"]) == ("no-port", True)


def test_serving_is_a_persons_act_unless_it_only_reads():
    assert persons_act("serve", ["--open"])
    assert not persons_act("serve", ["--read-only"])


def test_a_search_for_the_word_server_is_not_taken_for_serving():
    line = "wikitool -C . search web server"
    assert not any(fnmatchcase(line, pattern) for pattern in persons_line_patterns())


def test_open_hands_the_address_to_the_browser(wiki, folder):
    opened = folder.root / "opened"
    os.mkfifo(opened)
    browser = folder.write("browser", f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    with wiki.start(
        "serve", "--port", "0", "--open", env=os.environ | {"BROWSER": str(browser)}
    ) as server:
        try:
            assert server.stdout.readline() == opened.read_text()
        finally:
            server.terminate()
