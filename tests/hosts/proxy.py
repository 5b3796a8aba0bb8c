"""What hosts put in front of a site, on loopback: an HTTP proxy with a rule, and a plain TCP relay."""

import http.client
import json
import socket
import socketserver
import ssl
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from respira_tui.demo.daemon import LOOPBACK


@dataclass
class Page:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    method: str
    target: str
    headers: dict  # in lower case
    body: bytes
    site_port: int

    @property
    def path(self):
        """The bridge's route, unless the body is encoded."""
        return json.loads(self.body).get("path")

    def forward(self):
        with closing(http.client.HTTPConnection(LOOPBACK, self.site_port)) as site:
            site.request(self.method, self.target, self.body, self.headers)
            answer = site.getresponse()
            return Page(answer.status, answer.read(), {"Content-Type": answer.getheader("Content-Type")})


class _Served:
    def _serve(self, server):
        server.daemon_threads = True
        server.handle_error = lambda *_: None
        self._server, self.port = server, server.server_address[1]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Proxy(_Served):
    """`rule(call)` gives the Page to answer with, or None to hang up."""

    def __init__(self, site_port, rule, certificate=None):
        self.calls = calls = []

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def answer(self):
                headers = {name.lower(): value for name, value in self.headers.items()}
                body = self.rfile.read(int(headers.get("content-length", 0)))
                calls.append(call := Call(self.command, self.path, headers, body, site_port))
                if (page := rule(call)) is None:
                    self.close_connection = True
                    return
                self.send_response_only(page.status)
                for name, value in {"Content-Length": len(page.body), **page.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(page.body)

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

        server = ThreadingHTTPServer((LOOPBACK, 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        self._serve(server)
        self.url = f"{'https' if certificate else 'http'}://{LOOPBACK}:{self.port}"


class Relay(_Served):
    """Passes TCP on to one port. With `tunnel`, it first takes an HTTP CONNECT, as a company's proxy does."""

    def __init__(self, port, *, tunnel=False):
        self.lines = lines = []

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                if tunnel:
                    assert self.request.recv(4096).startswith(f"CONNECT {LOOPBACK}:{port} ".encode())
                    self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                with socket.create_connection((LOOPBACK, port)) as far:
                    lines.append((self.request, far))
                    threading.Thread(target=_copy, args=(far, self.request), daemon=True).start()
                    _copy(self.request, far)

        self._serve(socketserver.ThreadingTCPServer((LOOPBACK, 0), Handler))

    def cut(self):
        for line in self.lines:
            _hang_up(*line)


def _copy(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while piece := source.recv(2**16):
            sink.sendall(piece)
    _hang_up(source, sink)


def _hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
