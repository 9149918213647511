import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selectolax.lexbor import LexborHTMLParser

from wikitool.web.app import build_app
from wikitool.web.watched_wiki import WatchedWiki

CENSUS = (
    "The count took place in May.\n\n"
    "Volunteers walked the coast. They counted 120 otters in the bay, most of them young.\n\n"
    "The weather was UNQUOTED throughout.\n"
)
OTTER = """Otters live by the [[River]]. The bay holds 120 of them.[^1]

They weigh 45 kg.[^2]

## Diet

Nobody has checked this.

[^1]: [[Source - Census]] "counted 120 otters in the bay"
[^2]: [[Source - Census]]
"""


class Reader:
    """Asks the web app, in this process."""

    def __init__(self, wiki, read_only=False):
        self.client = build_app(WatchedWiki(wiki.root, not read_only), read_only).test_client()

    def get(self, address, status=200):
        with self.client.get(f"/{address}") as response:
            response.get_data()
        assert response.status_code == status, response.text
        return response

    def view(self, address, status=200):
        return LexborHTMLParser(self.get(address, status).text)

    def post(self, address, status=200, **form):
        response = self.client.post(f"/{address}", data=form)
        assert response.status_code == status, response.text
        return LexborHTMLParser(response.text)

    def texts(self, address, selector):
        return [" ".join(node.text().split()) for node in self.view(address).css(selector)]


@pytest.fixture
def reader_of():
    return Reader


@pytest.fixture
def otters(wiki):
    """A wiki with a claim of each support."""
    wiki.source("Census", CENSUS)
    wiki.page("Otter", OTTER, tags="[animal/mammal]")
    wiki.page("River", "Water flows here, and the [[Otter#Diet|otter]] feeds. See [[Beaver]].")
    return wiki


@pytest.fixture
def reader(otters):
    return Reader(otters)


@pytest.fixture
def serve():
    """Starts `wikitool serve`, and returns its address."""
    servers = []

    def start(wiki, *options):
        servers.append(wiki.start("--json", "serve", "--port", "0", *options))
        return json.loads(servers[-1].stdout.readline())["url"]

    yield start
    for server in servers:
        server.terminate()
        assert "Traceback" not in server.communicate(timeout=60)[1]


@pytest.fixture
def host():
    """Serves a folder as any static host would, and returns its address."""
    servers = []

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

    def start(folder):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)))
        threading.Thread(target=servers[-1].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
