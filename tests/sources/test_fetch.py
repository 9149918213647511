import base64
import gzip
import shutil
import socket
import ssl
import subprocess
import zlib

import documents
import pytest
from sites import running_site

from wikitool.errors import WikiError
from wikitool.sources.addresses import Route
from wikitool.sources.fetch import fetch


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with running_site() as site:
        yield site


def get(url, max_bytes=10_000, seconds=30, headers=None):
    return fetch(url, max_bytes=max_bytes, seconds=seconds, headers=headers)


def failure(url, **limits):
    with pytest.raises(WikiError) as caught:
        get(url, **limits)
    return caught.value


def test_a_download_has_its_bytes_name_origin_and_encoding(site):
    site.serve("/%E6%B2%B3%20a", b"\xba\xd3", Content_Type="text/html; charset=GBK")
    download = get(site.url("/河 a"))
    assert download[:3] == (b"\xba\xd3", "河 a.html", site.url("/河 a"))
    assert download.headers.get_content_charset() == "gbk"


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
    assert download[:3] == (b"Otters.", "c.txt", site.url("/a"))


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


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(b"Ott") + gzip.compress(b"ers.")),
        ("x-gzip", gzip.compress(b"Otters.")),
        ("deflate", zlib.compress(b"Otters.", wbits=-15)),
        ("deflate", zlib.compress(b"Otters.")),
        ("gzip", gzip.compress(b"Otters.") + b"\r\n"),
    ],
    ids=["members", "x-gzip", "bare-deflate", "deflate", "padded"],
)
def test_a_compressed_answer_is_unpacked_whole(site, coding, body):
    assert get(site.serve("/a", body, Content_Encoding=coding)).data == b"Otters."


def test_a_cut_off_compressed_body_is_not_a_download(site):
    url = site.serve("/a", gzip.compress(bytes(range(256)))[:-20], Content_Encoding="gzip")
    assert "closed early" in failure(url).message


def test_early_hints_are_not_the_answer(site):
    url = site.serve("/a")
    site.answers["/a"] = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + site.answers["/a"]
    assert get(url).data == b"Otters."


def test_a_busy_server_is_asked_again_if_there_is_time(site):
    url = site.serve("/a")
    site.answers["/a"] = [b"HTTP/1.0 429 Busy\r\nRetry-After: 0\r\n\r\n", site.answers["/a"]]
    assert get(url).data == b"Otters."
    for wait in (3600, "later"):
        assert "429" in failure(site.serve("/b", status=429, Retry_After=wait)).message
    assert len(site.requests) == 4


def test_a_page_that_reloads_itself_is_read(site):
    page = b'<html><meta http-equiv="refresh" content="10;url=/a#top"><p>Otters.'
    assert get(site.serve("/a", page)).data == page


def test_a_redirect_may_be_written_in_utf_8_and_its_body_is_not_waited_for(site):
    site.serve("/%E6%B2%B3", Content_Length=7)
    site.drips = True
    assert get(site.serve("/a", status=302, Location="/河")).data == b"Otters."


def test_a_condition_is_sent_and_its_answer_told_apart(site):
    assert get(site.serve("/a", ETag='"1"')).headers["etag"] == '"1"'
    error = failure(site.serve("/a", b"", status=304), headers={"If-None-Match": '"1"'})
    assert (error.code, site.requests[1][1]["If-None-Match"]) == ("not-modified", '"1"')


PUBLIC = "93.184.216.34"
LINK_LOCAL = ["169.254.7.7", "fe80::1%eth0", "::ffff:169.254.7.7", "64:ff9b::a9fe:707"]
PRIVATE = ["127.0.0.1", "10.0.0.1", "100.64.0.1", "0.0.0.0", "::1", "fd00::1", "::ffff:10.0.0.1"]


@pytest.mark.parametrize("address", LINK_LOCAL)
def test_a_link_local_address_is_never_admitted(address):
    with pytest.raises(WikiError, match="link-local"):
        Route().admit("host.test", [address])
    assert Route().admit("host.test", [address, "10.0.0.1"]) == ["10.0.0.1"]


@pytest.mark.parametrize("address", PRIVATE)
def test_a_private_address_is_admitted_only_before_any_public_one(address):
    route = Route()
    assert route.admit("host.test", [address]) == [address]
    assert route.admit("host.test", [address, PUBLIC]) == [PUBLIC]
    with pytest.raises(WikiError, match="private address"):
        route.admit("host.test", [address])


class Network:
    """Stands in for the resolver and the connector. Every connection goes to `site`."""

    def __init__(self, site):
        self.site, self.names, self.dialled, self.closed = site, {}, [], ()

    def look_up(self, host, port, **_):
        if host not in self.names and not host[0].isdigit():
            raise socket.gaierror("unknown name")
        answers = self.names.get(host, [host])
        address = answers.pop(0) if answers[1:] else answers[0]
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (a, port)) for a in address.split()]

    def connect(self, address, timeout, **_):
        self.dialled.append(address[0])
        if address[0] in self.closed:
            raise ConnectionRefusedError("refused")
        connection = socket.socket()
        connection.connect(self.site.server_address)
        return connection


@pytest.fixture
def network(site, monkeypatch):
    network = Network(site)
    monkeypatch.setattr(socket, "getaddrinfo", network.look_up)
    monkeypatch.setattr("urllib3.util.connection.create_connection", network.connect)
    return network


def test_a_name_of_a_link_local_address_is_refused_and_an_intranets_is_read(site, network):
    site.serve("/a")
    network.names = {"cloud.test": ["169.254.7.7"], "intranet.test": ["10.0.0.1"]}
    assert failure("http://cloud.test/a").code == "private-address"
    assert get("http://intranet.test/a").data == b"Otters."
    assert network.dialled == ["10.0.0.1"]


def test_a_hosts_next_address_is_tried_and_it_is_asked_by_its_name(site, network):
    site.serve("/a")
    network.names, network.closed = {"two.test": ["10.0.0.1 10.0.0.2"]}, ["10.0.0.1"]
    assert get("http://two.test/a").data == b"Otters."
    assert (network.dialled, site.requests[0][1]["Host"]) == (["10.0.0.1", "10.0.0.2"], "two.test")
    network.closed += ["10.0.0.2"]
    assert failure("http://two.test/a").message.endswith("/a: refused")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs OpenSSL")
def test_a_certificate_must_fit_the_name_and_not_the_address(site, network, tmp_path, monkeypatch):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key "
        "-out certificate -subj /CN=safe.test -addext subjectAltName=DNS:safe.test,IP:10.0.0.1"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    site.socket = context.wrap_socket(site.socket, server_side=True)
    site.serve("/a")
    network.names = {"safe.test": ["10.0.0.1"], "other.test": ["10.0.0.1"]}
    assert get("https://safe.test/a").data == b"Otters."
    assert site.requests[0][1]["Host"] == "safe.test"
    assert "other.test" in failure("https://other.test/a").message.partition("/a: ")[2]
    site.drips = True
    site.hung_up.clear()
    assert failure("https://safe.test/a", seconds=0.3).code == "fetch-timeout"
    assert site.hung_up.wait(30)


@pytest.mark.parametrize("host", ["169.254.7.7", "10.0.0.1", "intranet.test", "changing.test"])
@pytest.mark.parametrize(("status", "header"), [(302, "Location"), (200, "Refresh")])
def test_a_public_url_cannot_lead_inwards(site, network, host, status, header):
    network.names = {"changing.test": [PUBLIC, "127.0.0.1"], "intranet.test": ["10.0.0.1"]}
    start = "0; url=" if header == "Refresh" else ""
    site.serve("/a", status=status, **{header: f"{start}http://{host}/b"})
    assert failure("http://changing.test/a").code == "private-address"
    assert network.dialled == [PUBLIC]


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_a_proxy_is_used_and_leads_no_further_inwards(site, network, monkeypatch, variable):
    monkeypatch.delenv("no_proxy")
    monkeypatch.setenv(variable, "http://ann:DUMMY@proxy.test:3128")
    site.serve("http://public.test/a")
    site.serve("http://public.test/b", status=302, Location="http://10.0.0.1/")
    assert get("http://public.test/a").data == b"Otters."
    assert site.requests[0][1]["Host"] == "public.test"
    assert site.requests[0][1]["Proxy-Authorization"].startswith("Basic ")
    assert failure("http://public.test/b").code == "private-address"
    assert network.dialled == ["proxy.test"] * 2


@pytest.mark.parametrize("host", ["intranet", "wiki.example.internal", "Printer.LOCAL."])
def test_an_intranets_name_is_private_though_only_the_proxy_knows_it(
    site, network, monkeypatch, host
):
    monkeypatch.delenv("no_proxy")
    monkeypatch.setenv("http_proxy", "http://proxy.test:3128")
    site.serve("http://public.test/a", status=302, Location=f"http://{host}/b")
    assert failure("http://public.test/a").code == "private-address"
    assert len(site.requests) == 1
    site.serve("http://intranet/b")
    assert get("http://intranet/b").data == b"Otters."


def test_a_proxy_that_cannot_be_used_is_not_bypassed(network, monkeypatch):
    monkeypatch.delenv("no_proxy")
    monkeypatch.setenv("ALL_PROXY", "socks5://proxy.test")
    assert "socks5 proxy" in failure("http://public.test/").message
    assert network.dialled == []
