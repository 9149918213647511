"""A web server on loopback, which gives the answers that a test sets."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with contextlib.suppress(OSError):
            answer = self.server.answers.get(self.path, b"HTTP/1.0 404 No\r\n\r\n")
            self.wfile.write(answer.pop(0) if isinstance(answer, list) else answer)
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
