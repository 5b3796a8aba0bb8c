"""REST as hosts serve it."""

import base64
import json
import subprocess
import threading
from contextlib import closing

import httpx
import pytest

from respira_tui.demo.daemon import LOOPBACK, Daemon, free_port
from respira_tui.errors import ConnectError, ReplyLostError
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.transport.rest import http
from tests.hosts.proxy import Call, Page, Proxy, Relay
from tests.support.case_study import CASE_STUDY, case_studies, run_case_study
from tests.support.programs import require
from tests.support.refusals import refusal
from tests.support.waiting import Gate, time_out_the_run

WITH_HTML = {**CASE_STUDY, "description": "Holds <script>alert(1)</script>, as code samples do."}
BLOCKED = Page(403, b"<html><title>Access denied by ModSecurity</title></html>")


def without(*names):
    def rule(call):
        call.headers = {name: value for name, value in call.headers.items() if name not in names}
        return call.forward()

    return rule


def first(path, rule):
    """Apply `rule` to the first call of a route only."""
    unused = [rule]
    return lambda call: unused.pop()(call) if unused and call.path == path else call.forward()


# Logging in


def test_a_stripped_authorization_header_is_worked_around(behind):
    site, proxy = behind(without("authorization"))
    assert site.info.user.login == "admin"
    site.playbooks()
    assert ["x-respira-api-key" in call.headers for call in proxy.calls] == [False, True, True]


def test_a_host_that_strips_both_headers_is_told_from_a_wrong_password(behind, wordpress, reach):
    site, _ = behind(without("authorization", "x-respira-api-key"))
    stripped = refusal(site.playbooks)
    assert stripped.code == "respira_credentials_stripped"
    assert "CGIPassAuth" in stripped.hint

    wrong = refusal(reach(wordpress.url, user="admin", credentials=Credentials("not-the-one")).playbooks)
    assert (wrong.code, wrong.exit_code) == ("respira_bad_credentials", 4)
    assert "not-the-one" not in json.dumps(wrong.as_json())


def test_the_key_header_is_checked_and_counts_on_our_routes_only(wordpress):
    def post(route, key):
        query = {"rest_route": route, "call": "0" * 32}
        body = {"method": "GET", "path": "/site"}
        return httpx.post(
            wordpress.url, params=query, json=body, headers={"X-Respira-API-Key": key}, trust_env=False
        )

    key = f"admin:{wordpress.password()}"
    assert '"login":"admin"' in post("/respira-tui/v1/call", key).text
    assert post("/wp/v2/settings", key).status_code == 401
    for bad in ("admin:wrong", "admin", "admin:", f"admin:{wordpress.admin_password}", f"x{key}"):
        assert post("/respira-tui/v1/call", bad).status_code == 401


@pytest.mark.parametrize(
    ("constants", "plugin", "cause"),
    [
        ({"WP_ENVIRONMENT_TYPE": "production"}, "", "HTTPS"),
        ({}, "add_filter( 'wp_is_application_passwords_available', '__return_false' );", "plugin"),
    ],
)
def test_unavailable_application_passwords_are_diagnosed(make_wordpress, constants, plugin, cause):
    wordpress = make_wordpress(**{"constants": constants} if constants else {})
    wordpress.mu_plugin("security", plugin)
    error = refusal(wordpress.connect().playbooks)
    assert error.code == "respira_passwords_unavailable"
    assert cause in error.message
    assert "SSH" in error.hint


def test_a_staging_wall_is_named_and_passed_with_its_own_password(behind, wordpress, tmp_path):
    def wall(call):
        if call.headers.get("authorization") == "Basic " + base64.b64encode(b"staging:s3cret").decode():
            return call.forward()
        return Page(401, b"<h1>Authorization Required</h1>", {"WWW-Authenticate": 'Basic realm="Staging"'})

    failures = tmp_path / "failed-logins"
    wordpress.mu_plugin(
        "limiter",
        f"add_action( 'application_password_failed_authentication', fn() => touch( '{failures}' ) );",
    )
    error = refusal(behind(wall)[0].playbooks)
    assert error.code == "respira_password_wall"
    assert "RESPIRA_BASIC_AUTH" in error.hint
    assert behind(wall, basic_auth="staging:s3cret")[0].info.user.login == "admin"
    assert not failures.exists()


def test_a_plugin_that_closes_the_rest_api_is_named(wordpress):
    closed = "fn() => new WP_Error( 'closed', 'No REST here.', array( 'status' => 403 ) )"
    wordpress.mu_plugin("security", f"add_filter( 'rest_authentication_errors', {closed}, 200 );")
    error = refusal(wordpress.connect().playbooks)
    assert error.code == "respira_rest_blocked"
    assert "No REST here." in error.message


def test_a_site_without_the_plugin_says_how_to_install_it(make_wordpress):
    error = refusal(make_wordpress(plugin=False).connect().playbooks)
    assert (error.code, type(error)) == ("respira_bridge_missing", ConnectError)
    assert "install --zip" in error.hint


# Addresses


def test_plain_permalinks_work(wordpress, site):
    wordpress.php("update_option( 'permalink_structure', '' ); flush_rewrite_rules();")
    assert "?p=" in run_case_study(site).result["url"]


def test_a_site_in_a_subfolder_works_by_any_of_its_addresses(wordpress, reach):
    (wordpress.path / "blog").symlink_to(wordpress.path)
    wordpress.php(
        "update_option( 'home', $url ); update_option( 'siteurl', $url );", url=f"{wordpress.url}/blog"
    )
    for end in ("", "/", "/index.php", "/wp-admin/plugins.php?s=x", "/wp-json/"):
        site = reach(
            f"{wordpress.url}/blog{end}", user="admin", credentials=Credentials(wordpress.password())
        )
        assert site.info.url == f"{wordpress.url}/blog"


def test_a_folder_that_is_no_site_does_not_reach_the_site_above_it(wordpress, reach):
    site = reach(f"{wordpress.url}/stagign", user="admin", credentials=Credentials(wordpress.password()))
    assert refusal(site.create, CASE_STUDY).code == "respira_no_such_subsite"
    assert wordpress.connect().playbooks() == []


def test_a_redirect_to_https_is_followed_with_its_body(behind, certificate):
    _, secure = behind(Call.forward, certificate=certificate)
    site, plain = behind(
        lambda call: Page(301, headers={"Location": secure.url + call.target}), ca_file=certificate
    )
    assert site.create(CASE_STUDY).id == CASE_STUDY["id"]
    site.playbooks()
    assert (len(plain.calls), len(secure.calls)) == (1, 2)


def test_the_password_follows_no_redirect_to_another_origin(behind, certificate):
    _, other = behind(Call.forward)
    for settings in ({}, {"certificate": certificate, "ca_file": certificate}):
        site, _ = behind(lambda call: Page(302, headers={"Location": other.url + call.target}), **settings)
        error = refusal(site.playbooks)
        assert error.code == "respira_redirect"
        assert other.url in error.message
    assert other.calls == []


def test_a_circle_of_redirects_ends(behind):
    site, _ = behind(lambda call: Page(307, headers={"Location": call.target}))
    assert "loop" in refusal(site.playbooks).message


def test_plain_http_is_refused_beyond_loopback_before_anything_is_sent(reach, monkeypatch):
    monkeypatch.setattr(http.Http, "post", lambda *_, **__: pytest.fail("It was sent."))
    site = reach("http://wordpress.invalid", user="admin", credentials=Credentials("secret"))
    assert refusal(site.playbooks).code == "respira_plain_http"


def test_a_closed_port_is_a_request_never_sent(reach):
    site = reach(f"http://{LOOPBACK}:{free_port()}", user="admin", credentials=Credentials("secret"))
    error = refusal(site.run, "anything", {})
    assert (error.code, type(error)) == ("respira_unreachable", ConnectError)


# Certificates and proxies


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    file = tmp_path_factory.mktemp("tls") / "own.pem"
    options = f"req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:{LOOPBACK}".split()
    file.write_bytes(
        subprocess.check_output([require("openssl"), *options, "-keyout", "-"], stderr=subprocess.PIPE)
    )
    return file


def test_a_private_authority_is_refused_until_it_is_named(behind, certificate, monkeypatch):
    site, proxy = behind(Call.forward, certificate=certificate)
    error = refusal(site.playbooks)
    assert error.code == "respira_certificate"
    assert "ca_file" in error.hint
    assert proxy.calls == []

    assert behind(Call.forward, certificate=certificate, ca_file=certificate)[0].playbooks() == []
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert behind(Call.forward, certificate=certificate)[0].playbooks() == []


def test_the_environments_proxy_carries_https_but_never_plain_loopback(
    behind, certificate, cleanup, monkeypatch
):
    site, proxy = behind(Call.forward, certificate=certificate, ca_file=certificate)
    company = cleanup.enter_context(closing(Relay(proxy.port, tunnel=True)))
    for name, value in {"https": f"http://{LOOPBACK}:{company.port}", "no": ""}.items():
        monkeypatch.setenv(f"{name}_proxy", value)
    monkeypatch.setenv("http_proxy", f"http://{LOOPBACK}:{company.port}")
    assert site.playbooks() == []
    assert behind(Call.forward)[0].playbooks() == []
    assert len(company.lines) == 1
    monkeypatch.setenv("no_proxy", f"[::1], fe80::/10, {LOOPBACK}, localhost")
    assert behind(Call.forward, certificate=certificate, ca_file=certificate)[0].playbooks() == []
    assert len(company.lines) == 1


# Firewalls and caches


def test_a_firewall_that_refuses_methods_and_html_is_passed(behind):
    site, proxy = behind(
        lambda call: BLOCKED if call.method != "POST" or b"<script" in call.body else call.forward()
    )
    assert site.create(WITH_HTML).version == 1
    site.replace({**WITH_HTML, "label": "Changed"}, expected_version=1)
    assert site.playbook(CASE_STUDY["id"]).definition["description"] == WITH_HTML["description"]
    site.delete(CASE_STUDY["id"])
    assert sum(b"<script" in call.body for call in proxy.calls) == 2


def test_a_write_whose_reply_a_firewall_blocked_is_not_sent_again(behind):
    def outbound(call):
        page = call.forward()
        return BLOCKED if b"<script" in page.body else page

    site, _ = behind(outbound)
    error = refusal(site.create, WITH_HTML)
    assert (error.code, type(error)) == ("respira_firewall", ReplyLostError)


def test_a_firewalls_page_is_reported_as_such(behind):
    error = refusal(behind(lambda _: BLOCKED)[0].playbooks)
    assert error.code == "respira_firewall"
    assert "Access denied by ModSecurity" in error.message


def test_a_cache_that_replays_by_address_never_has_a_hit(behind):
    kept = {}
    site, proxy = behind(lambda call: kept.get(call.target) or kept.setdefault(call.target, call.forward()))
    assert site.playbooks() == []
    site.create(CASE_STUDY)
    assert len(site.playbooks()) == 1
    assert {call.method for call in proxy.calls} == {"POST"}


def test_a_replayed_reply_is_not_believed(behind):
    kept = []

    def replay(call):
        kept.append(call.forward() if not kept else kept[0])
        return kept[0]

    site, _ = behind(replay)
    site.create(CASE_STUDY)
    assert refusal(site.delete, CASE_STUDY["id"]).code == "respira_cached_reply"


def test_junk_around_the_reply_and_plugins_that_rewrite_pages_change_nothing(wordpress, behind):
    wordpress.mu_plugin(
        "untidy",
        r"""echo "\xEF\xBB\xBF<b>Notice</b>: {\"code\": \"x\"}";
        ob_start( fn( $page ) => str_replace( 'Case Study', 'Rewritten', $page ) );
        add_action( 'shutdown', fn() => print( '<!-- served in 0.1 s -->' ) );""",
    )
    site, _ = behind(lambda call: Page(200, call.forward().body, {"Content-Type": "text/html"}))
    assert site.create(CASE_STUDY).definition == CASE_STUDY


@pytest.mark.parametrize(
    "page",
    [
        Page(200, b"<html><title>Coming soon</title></html>"),
        Page(200, b'{"status": 200, "body": {"id": "x", "deleted": true}}'),
        Page(204),
        Page(200, b"\xff\xfe\x00[" * 9999),
        Page(200, b"not gzip", {"Content-Encoding": "gzip"}),
        Page(404, b'{"code": ' + b"[" * 9999),
        Page(302, headers={"Location": "http://["}),
    ],
)
def test_nothing_is_done_unless_the_bridge_said_so(behind, page):
    assert isinstance(refusal(behind(lambda _: page)[0].delete, "x"), ConnectError)


def test_a_reply_that_was_cut_short_is_not_believed(behind):
    site, _ = behind(lambda call: Page(200, call.forward().body[:-20]))
    assert refusal(site.create, CASE_STUDY).code == "respira_damaged_reply"


def test_a_body_over_the_servers_limit_names_the_setting(behind):
    error = refusal(behind(lambda _: Page(413))[0].create, CASE_STUDY)
    assert (error.code, type(error)) == ("respira_too_large", ConnectError)
    assert "client_max_body_size" in error.hint


def test_phps_usual_limits_on_posts_and_memory_let_a_large_request_through(wordpress, reach, cleanup):
    port = free_port()
    limits = ["-dpost_max_size=2M", "-dmemory_limit=128M", "-ddisplay_startup_errors=0"]
    command = [str(wordpress.parts.php), *limits, "-S", f"{LOOPBACK}:{port}", "-t", str(wordpress.path)]
    cleanup.callback(Daemon(command, port, wordpress.root / "small.log").stop)
    site = reach(f"http://{LOOPBACK}:{port}", user="admin", credentials=Credentials(wordpress.password()))
    assert site.request("GET", "/playbooks", padding="x" * 27_000_000) == []


# Busy and failing servers


def test_a_rate_limit_is_waited_out_unless_it_is_long(behind):
    site, _ = behind(first("/playbooks", lambda _: Page(429, headers={"Retry-After": "0"})))
    assert site.create(CASE_STUDY).version == 1

    site, proxy = behind(lambda _: Page(429, headers={"Retry-After": "3600"}))
    assert "3600 seconds" in refusal(site.playbooks).hint
    assert len(proxy.calls) == 1


def test_after_a_bad_gateway_a_read_is_repeated_and_a_write_is_not(behind):
    assert behind(first("/playbooks", lambda _: Page(502)))[0].playbooks() == []
    site, proxy = behind(lambda _: Page(502))
    assert isinstance(refusal(site.create, CASE_STUDY), ReplyLostError)
    assert len(proxy.calls) == 1


@pytest.mark.parametrize("answer", [None, Page(502), Page(504), Page(200, b"<html>")])
def test_a_run_whose_reply_is_lost_happens_once(behind, wordpress, answer):
    site, _ = behind(first("/runs", lambda call: call.forward() and answer))
    assert run_case_study(site).status == "succeeded"
    assert case_studies(wordpress) == ["AcmeBank case study"]


def test_a_run_that_outlasts_the_deadline_is_waited_for(behind, wordpress, monkeypatch):
    site, proxy = behind(Call.forward)
    site.create(CASE_STUDY)
    time_out_the_run(site, Gate(wordpress), monkeypatch, http, "REPLY_SECONDS")
    assert site.run(CASE_STUDY["id"], {"client_name": "Slow"}).status == "succeeded"
    assert case_studies(wordpress) == ["Slow case study"]
    assert [call.path for call in proxy.calls].count("/runs") == 1


def test_a_request_that_a_gateway_delays_past_its_timeout_never_runs(behind, wordpress):
    held = []
    site, _ = behind(first("/runs", lambda call: held.append(call) or Page(504)))
    assert "did not start" in refusal(run_case_study, site).hint
    held[0].forward()
    assert case_studies(wordpress) == []


def test_a_server_that_never_answers_is_given_up_on(wordpress, reach, cleanup, monkeypatch):
    monkeypatch.setattr(http, "REPLY_SECONDS", 0.2)
    over = threading.Event()
    proxy = cleanup.enter_context(closing(Proxy(wordpress.port, lambda _: over.wait() and None)))
    cleanup.callback(over.set)
    site = reach(proxy.url, user="admin", credentials=Credentials("secret"))
    assert refusal(site.playbooks).code == "respira_timeout"
