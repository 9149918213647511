import base64
import contextlib
import gzip
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import documents
import pytest

from wikitool.errors import WikiError
from wikitool.sources.fetch import fetch


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with contextlib.suppress(OSError):
            self.wfile.write(self.server.answers.get(self.path, b"HTTP/1.0 404 No\r\n\r\n"))
            while self.server.drips and not self.server.closing.wait(0.02):
                self.wfile.write(b"x")
        self.server.hung_up.set()


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers, self.requests, self.drips = {}, [], False
        self.closing, self.hung_up = threading.Event(), threading.Event()

    def url(self, path, login=""):
        return f"http://{login}127.0.0.1:{self.server_port}{path}"

    def serve(self, path, body=b"Otters.", status=200, **headers):
        lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
        self.answers[path] = f"HTTP/1.0 {status} X\r\n{lines}\r\n".encode() + body
        return self.url(path)


@contextlib.contextmanager
def running_site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.005,)).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with running_site() as site:
        yield site


def get(url, max_bytes=10_000, seconds=30):
    return fetch(url, max_bytes=max_bytes, seconds=seconds)


def failure(url, **limits):
    with pytest.raises(WikiError) as caught:
        get(url, **limits)
    return caught.value


def test_a_download_has_its_bytes_name_origin_and_encoding(site):
    site.serve("/%E6%B2%B3%20a", b"\xba\xd3", Content_Type="text/html; charset=GBK")
    assert get(site.url("/河 a"))[:4] == (b"\xba\xd3", "河 a.html", site.url("/河 a"), "gbk")


@pytest.mark.parametrize(
    ("path", "body", "name"),
    [
        ("/pdf/2509.04472", documents.pdf("A."), "2509.04472.pdf"),
        ("/get.php?id=1", documents.pdf("A."), "get.pdf"),
        ("/paper.pdf", documents.html("Log in."), "paper.html"),
        ("/notes.md", b"Otters.", "notes.md"),
        ("/setup.py", b"# Otters\n", "setup.py"),
        ("/", documents.html("A."), "127.0.0.1.html"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_name_gets_an_extension_that_fits_the_content(site, path, body, name):
    assert get(site.serve(path, body)).name == name


def test_a_name_from_the_server_has_no_folders(site):
    url = site.serve("/a", Content_Disposition='attachment; filename="../../report.txt"')
    assert get(url).name == "report.txt"


def test_credentials_are_used_but_stay_with_their_server(site):
    with running_site() as other:
        site.serve("/a?token=DUMMY", status=302, Location="/b")
        site.serve("/b", status=301, Location=other.serve("/c.txt"))
        download = get(site.url("/a?token=DUMMY", login="ann:DUMMY%21@"))
    expected = "Basic " + base64.b64encode(b"ann:DUMMY!").decode()
    assert [headers["Authorization"] for _, headers in site.requests] == [expected, expected]
    assert set(other.requests[0][1]) == {
        "Host",
        "Accept",
        "Accept-Encoding",
        "User-Agent",
        "Connection",
    }
    assert download[:4] == (b"Otters.", "c.txt", site.url("/a"), None)


def test_an_error_names_the_status_and_no_credential(site):
    error = failure(site.url("/gone?api_key=DUMMY", login="DUMMY@"))
    assert error.message == f"cannot fetch {site.url('/gone')}: the server answered 404 Not Found"


def test_only_http_is_fetched_or_followed(site, tmp_path):
    (tmp_path / "a.txt").write_text("Local.")
    local = (tmp_path / "a.txt").as_uri()
    for url in (local, site.serve("/a", status=302, Location=local), "http://[", "http://"):
        assert failure(url).code == "bad-url"


def test_a_redirect_loop_ends(site):
    assert "too many" in failure(site.serve("/a", status=302, Location="/a")).message


def test_the_size_limit_holds_whether_declared_streamed_or_compressed(site):
    urls = [
        site.serve("/declared", b"", Content_Length=101),
        site.serve("/streamed", b"x" * 101),
        site.serve("/packed", gzip.compress(b"x" * 10_000), Content_Encoding="gzip"),
    ]
    for url in urls:
        assert "[limits] source_bytes" in failure(url, max_bytes=100).message
    assert get(urls[2]).data == b"x" * 10_000


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_the_deadline_stops_a_dripping_server_and_hangs_up(site, start):
    site.answers["/a"], site.drips = start, True
    assert "[limits] fetch_seconds" in failure(site.url("/a"), seconds=0.5).message
    assert site.hung_up.wait(30)


def test_a_cut_off_body_is_not_a_download(site):
    assert "closed early" in failure(site.serve("/a", b"half", Content_Length=8)).message


def test_a_refused_connection_is_an_expected_failure(site):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        error = failure(f"http://127.0.0.1:{silent.getsockname()[1]}/", seconds=5)
    assert error.code in ("fetch-failed", "fetch-timeout")


def test_a_cookie_that_a_redirect_sets_is_sent_back(site):
    site.serve("/b")
    get(site.serve("/a", status=302, Location="/b", Set_Cookie="ok=1; Path=/"))
    assert [headers["Cookie"] for _, headers in site.requests] == [None, "ok=1"]


@pytest.mark.parametrize(
    ("tag", "is_followed"),
    [
        ('<meta http-equiv="refresh" content="0; url=/b">', True),
        ("<META CONTENT=\"3;URL='b'\" HTTP-EQUIV=Refresh>", True),
        ('<meta http-equiv="refresh" content="600; url=/b">', False),
        ('<meta http-equiv="refresh" content="5">', False),
        ('<noscript><meta http-equiv="refresh" content="0; url=/b"></noscript>', False),
    ],
)
def test_a_page_that_only_moves_on_is_followed(site, tag, is_followed):
    site.serve("/b", b"Otters.")
    download = get(site.serve("/a", f"<!doctype html>{tag}<p>Wait.</p>".encode()))
    assert (download.data == b"Otters.") == is_followed


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("/paper.pdf", "An abstract.", "not a pdf file"),
        ("/a", "Just a moment...", "a check for robots"),
        ("/a", "Please enable JavaScript to go on.", "needs JavaScript"),
        ("/a", "Page not found", "an error page"),
        ("/moved", "Welcome.", "redirected to"),
        ("/a", "Otters hold hands.", None),
    ],
)
def test_a_page_that_stands_in_the_documents_way_is_warned_of(site, wiki, path, text, cause):
    site.serve("/login?next=moved", documents.html(text))
    site.serve(path, documents.html(text))
    site.serve("/moved", status=302, Location="/login?next=moved")
    warnings = wiki.json("ingest", site.url(path)).get("warnings", [])
    assert [cause in warning for warning in warnings] == ([True] if cause else [])
