"""Sending one HTTP request, and explaining network errors."""

import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from respira_tui import __version__
from respira_tui.errors import ConnectError, ReplyLostError
from respira_tui.site import framing
from respira_tui.site.framing import Frame, FrameReader
from respira_tui.site.saved.addresses import is_loopback
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.transport.rest.faults import ROUTE, Answer

CONNECT_SECONDS = 15.0
# A run goes on without us after this, and the client then asks for its outcome.
REPLY_SECONDS = 120.0
_PAGE_KEPT = 2**16
_CHECK_PROXY = "HTTPS_PROXY and NO_PROXY decide whether a proxy is used."


class Http:
    def __init__(self, site: SavedSite) -> None:
        self._site = site
        self._clients: dict[tuple[str, str], httpx.Client] = {}
        self._lock = threading.Lock()

    def post(
        self, home: str, content: bytes, headers: dict[str, bytes], *, encoded: bool, rehearsal: bool
    ) -> Answer:
        marker = framing.new_marker()
        # `rest_route` works with any permalinks, and the marker makes each address new to a cache.
        url = f"{home}{'' if home.endswith('.php') else '/'}?rest_route={ROUTE}&call={marker}"
        url += "&rehearsal=1" * rehearsal
        with self._exchange("POST", url, content, headers) as response:
            frames, page = _read(response, marker)
        return Answer(
            url, response.status_code, dict(response.headers), frames, page, tuple(headers), encoded
        )

    def fetch(self, method: str, url: str, content: bytes, headers: dict[str, bytes]) -> Answer:
        """A request to a route that is not the bridge's, and so sends no frames."""
        with self._exchange(method, url, content, headers) as response:
            return Answer(url, response.status_code, dict(response.headers), [], response.read(), (), False)

    def close(self) -> None:
        for client in list(self._clients.values()):
            client.close()

    def client_for(self, home: str) -> httpx.Client:
        parts = urlsplit(home)
        if parts.scheme == "http" and not (self._site.allow_http or is_loopback(parts.hostname or "")):
            raise ConnectError(
                "respira_plain_http",
                f"{home} is plain HTTP, which would show your password to the network.",
                hint="Use https://. On a network that you trust, set the site's `allow_http` or "
                "RESPIRA_ALLOW_HTTP=1.",
            )
        with self._lock:
            if (origin := (parts.scheme, parts.netloc)) not in self._clients:
                secure = parts.scheme == "https"
                try:
                    self._clients[origin] = httpx.Client(
                        # Loading CA certificates is slower than a request, so plain HTTP gets none.
                        verify=self._authorities() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                        proxy=_proxy_for(parts),
                        # httpx raises on entries of NO_PROXY that other programs take, such as [::1].
                        trust_env=False,
                        timeout=httpx.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS),
                        limits=httpx.Limits(keepalive_expiry=30),
                        headers={
                            "Accept": "application/json, */*",
                            "Cache-Control": "no-store",
                            "Content-Type": "application/json",
                            "User-Agent": f"respira-tui/{__version__}",
                        },
                    )
                except (ImportError, ValueError, httpx.InvalidURL) as error:
                    raise ConnectError(
                        "respira_proxy",
                        "The proxy in HTTPS_PROXY or ALL_PROXY cannot be used.",
                        hint="Give an http:// or https:// proxy. A SOCKS one needs the `socksio` package.",
                    ) from error
            return self._clients[origin]

    @contextmanager
    def _exchange(
        self, method: str, url: str, content: bytes, headers: dict[str, bytes]
    ) -> Iterator[httpx.Response]:
        sent = {name.encode(): value for name, value in headers.items()}
        home = url.partition("?")[0].rstrip("/")
        try:
            with self.client_for(home).stream(method, url, content=content, headers=sent) as response:
                yield response
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            # The cause is left out: its request holds the password.
            raise _failure(home, error) from None
        except RuntimeError as error:
            raise ConnectError("respira_closed", "The connection has been closed.") from error

    def _authorities(self) -> ssl.SSLContext:
        try:
            if self._site.ca_file:
                return ssl.create_default_context(cafile=self._site.ca_file)
            return httpx.create_ssl_context()
        except OSError as error:
            file = self._site.ca_file or "SSL_CERT_FILE"
            raise ConnectError(
                "respira_certificate", f"Cannot read certificates from {file}: {error}."
            ) from error


def _proxy_for(address: SplitResult) -> str | None:
    host, proxies = address.hostname or "", getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    # A proxy would see a password that was meant to stay on this machine.
    if not proxy or (address.scheme == "http" and is_loopback(host)):
        return None
    if proxy_bypass(address.netloc) or proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _read(response: httpx.Response, marker: str) -> tuple[list[Frame], bytes]:
    reader = FrameReader(marker)
    frames: list[Frame] = []
    page = b""
    deadline = time.monotonic() + REPLY_SECONDS
    try:
        # To the end, which comes after the site's shutdown work and leaves the connection reusable.
        for piece in response.iter_bytes():
            frames += reader.feed(piece)
            page += piece[: _PAGE_KEPT - len(page)]
            if not reader.inside_frame and time.monotonic() > deadline:
                raise httpx.ReadTimeout("endless page")
    except httpx.HTTPError:
        if not frames:
            raise
    if reader.inside_frame:
        raise framing.damaged_reply()
    return frames, reader.noise if frames else page


def _failure(home: str, error: Exception) -> ConnectError:
    host, cause = urlsplit(home).netloc, str(error)
    if isinstance(error, httpx.ProxyError):
        return ConnectError(
            "respira_proxy", f"The proxy did not connect to {host}: {cause}.", hint=_CHECK_PROXY
        )
    if isinstance(error, httpx.InvalidURL | UnicodeError):
        return ConnectError("respira_bad_site", f"{home} is not a valid address: {cause}.")
    if not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout):
        if isinstance(error, httpx.TimeoutException):
            return ReplyLostError(
                "respira_timeout", f"{host} did not answer within {REPLY_SECONDS:.0f} seconds."
            )
        return ReplyLostError(
            "respira_disconnected", f"The connection to {host} broke before it had answered."
        )
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        reason = cause.partition("verify failed: ")[2].partition(" (_ssl")[0].rstrip(".")
        return ConnectError(
            "respira_certificate",
            f"The certificate of {host} is not trusted: {reason}.",
            hint="For a private authority, name its PEM file with the site's `ca_file` or SSL_CERT_FILE.",
        )
    if "SSL" in cause:
        return ConnectError(
            "respira_tls", f"{host} did not complete a TLS handshake: {cause}.", hint="Check the port."
        )
    if any(sign in cause for sign in ("not known", "name resolution", "No address")):
        return ConnectError(
            "respira_no_such_host", f"The host name {host} was not found.", hint="Check its spelling."
        )
    return ConnectError(
        "respira_unreachable",
        f"Cannot reach {host}: {cause or 'timed out'}.",
        hint=f"Check that the site opens in a browser. {_CHECK_PROXY}",
    )
