"""Errors for HTTP responses that do not come from the bridge."""

import html
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

from respira_tui.errors import ConnectError, ReplyLostError
from respira_tui.site.framing import Frame
from respira_tui.text import one_line

ROUTE = "/respira-tui/v1/call"
MAKE_A_PASSWORD = "Make one in wp-admin under Users, Profile, Application Passwords."
WRONG_PASSWORD = ("incorrect_password", "invalid_username", "invalid_email", "respira_bad_credentials")
NO_PASSWORDS = (
    "respira_passwords_unavailable",
    "application_passwords_disabled",
    "application_passwords_disabled_for_user",
)
# Errors that are worth a retry.
TRANSIENT = ("respira_rate_limited", "respira_unavailable", "respira_disconnected", "respira_damaged_reply")

_OR_SSH = "SSH needs none of this."


@dataclass(frozen=True)
class Answer:
    url: str
    status: int
    headers: dict[str, str]  # in lower case
    frames: list[Frame]
    page: bytes  # what came beside the frames, or the start of it
    sent_headers: tuple[str, ...]  # their names
    encoded: bool

    @cached_property
    def text(self) -> str:
        return self.page.decode(errors="replace")

    @cached_property
    def error(self) -> dict[str, Any]:
        """WordPress's own JSON error, wherever it stands in the page."""
        if start := re.search(r'\{\s*"code"\s*:', self.text):
            with suppress(ValueError, RecursionError):
                return dict(json.JSONDecoder().raw_decode(self.text, start.start())[0])
        return {}

    @property
    def error_code(self) -> str:
        return str(self.error.get("code", ""))

    @property
    def summary(self) -> str:
        """The status, with the page's own description."""
        title = re.search(r"(?is)<title[^>]*>(.{0,500}?)</title>", self.text)
        words = str(self.error.get("message") or (title[1] if title else self.text[:2000]))
        words = one_line(" ".join(html.unescape(re.sub(r"<[^>]*>", " ", words)).split())[:160])
        return f"HTTP {self.status}: {words}" if words else f"HTTP {self.status}"

    @property
    def is_wall(self) -> bool:
        return self.status == 401 and "www-authenticate" in self.headers and not self.error

    @property
    def looks_like_firewall(self) -> bool:
        return self.status in (403, 406, 412, 418, 501) and not self.error

    @property
    def retry_after(self) -> float | None:
        seconds = self.headers.get("retry-after", "")
        return float(seconds) if seconds.isdecimal() else None

    @property
    def location(self) -> str:
        with suppress(ValueError):
            if 300 <= self.status < 400 and "location" in self.headers:
                return urljoin(self.url, self.headers["location"])
        return ""


def moved_to(answer: Answer) -> str | None:
    """The site's new home, if a redirect passes the call on to a place that may have the password."""
    with suppress(ValueError):
        old, new = urlsplit(answer.url), urlsplit(answer.location)
        same_call = parse_qs(new.query).get("call") == parse_qs(old.query)["call"]
        same_host = (new.hostname or "").removeprefix("www.") == (old.hostname or "").removeprefix("www.")
        same_door = (new.scheme, new.port) == (old.scheme, old.port) or (old.scheme, new.scheme) == (
            "http",
            "https",
        )
        if same_call and same_host and same_door and "@" not in new.netloc:
            return f"{new.scheme}://{new.netloc}{new.path.rstrip('/')}"
    return None


def explain(answer: Answer, login: str) -> ConnectError:
    """A ReplyLostError wherever the bridge may have run."""
    return _from_wordpress(answer, login) or from_the_host(answer)


def _from_wordpress(answer: Answer, login: str) -> ConnectError | None:
    code = answer.error_code
    if code in WRONG_PASSWORD:
        return ConnectError(
            "respira_bad_credentials",
            f"WordPress did not accept the application password of {login!r}.",
            hint=f"Check the login. The password that opens wp-admin does not work here. {MAKE_A_PASSWORD}",
        )
    if code in NO_PASSWORDS:
        return ConnectError(
            "respira_passwords_unavailable",
            f"The site does not take application passwords ({answer.summary})",
            hint="WordPress needs HTTPS for them; behind a proxy, wp-config.php must set $_SERVER['HTTPS']. "
            f"Security plugins also turn them off. {_OR_SSH}",
        )
    if code in ("respira_no_credentials", "rest_not_logged_in"):
        return ConnectError(
            "respira_credentials_stripped",
            "The password did not reach WordPress: the host strips Authorization, and the bridge's "
            "own header too.",
            hint="On Apache, add `CGIPassAuth On` or `SetEnvIf Authorization (.+) HTTP_AUTHORIZATION=$1` to "
            f".htaccess; on nginx, `fastcgi_param HTTP_AUTHORIZATION $http_authorization;`. {_OR_SSH}",
        )
    if code == "rest_no_route":
        return ConnectError(
            "respira_bridge_missing",
            "This WordPress does not have the bridge plugin active, and REST needs it.",
            hint="Run `respira-tui install --zip bridge.zip`, and upload that in wp-admin under Plugins, "
            f"Add Plugin. {_OR_SSH}",
        )
    if code and 400 <= answer.status < 500 and answer.status != 429:
        return ConnectError(
            "respira_rest_blocked",
            f"WordPress rejected the request before it reached the bridge ({answer.summary})",
            hint=f"If a security plugin restricts the REST API, allow the route {ROUTE} in it. {_OR_SSH}",
        )
    return None


def from_the_host(answer: Answer) -> ConnectError:
    status, summary = answer.status, answer.summary
    if answer.location:
        place = one_line(answer.location.partition("?")[0])
        # A plugin can redirect in the middle of a write. One that keeps the route came before it.
        kind = ConnectError if "rest_route" in answer.location or status in (301, 308) else ReplyLostError
        return kind(
            "respira_redirect",
            f"The site redirects to {place}, and your password was not sent there.",
            hint="If that is the site's address, use it. If it is a login or holding page, connect over SSH.",
        )
    if answer.is_wall:
        return ConnectError(
            "respira_password_wall",
            "A password wall (HTTP authentication) in front of the site refused the request.",
            hint="Give the wall's own user:password in RESPIRA_BASIC_AUTH, or save it with the site. "
            f"{_OR_SSH}",
        )
    if status == 413:
        return ConnectError(
            "respira_too_large",
            "The request is larger than the web server takes.",
            hint=f"Raise client_max_body_size (nginx) or LimitRequestBody (Apache). {_OR_SSH}",
        )
    if status == 429:
        wait = f"in {answer.retry_after:.0f} seconds" if answer.retry_after else "later"
        return ConnectError(
            "respira_rate_limited", f"The host limits requests ({summary}).", hint=f"Try again {wait}."
        )
    if answer.looks_like_firewall or status == 401 or "cf-mitigated" in answer.headers:
        return ReplyLostError(
            "respira_firewall",
            f"A firewall answered instead of the site ({summary}).",
            hint=f"Have it allow POST to ?rest_route={ROUTE} from your address. {_OR_SSH}",
        )
    if status >= 500:
        # After a gateway's timeout, or a crash, sending again would only repeat it.
        code = "respira_unavailable" if status in (502, 503, 520, 521, 522) else "respira_server_error"
        return ReplyLostError(code, f"The server failed ({summary}).", hint="Its error log may say why.")
    if "[respira " in answer.text:
        return ReplyLostError(
            "respira_cached_reply",
            "A cache answered with the reply to an earlier request.",
            hint=f"Exclude POST requests, or ?rest_route={ROUTE}, from it.",
        )
    return (ReplyLostError if status < 400 else ConnectError)(
        "respira_not_wordpress",
        f"The answer came from a page, not from WordPress's REST API ({summary}).",
        hint="Check the address, with its folder if WordPress is in one. If a static page covers the site, "
        f"end the address with /index.php. {_OR_SSH}",
    )
