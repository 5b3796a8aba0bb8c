"""Respira's routes, by plain HTTP."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.agents.scenes import ANNOUNCE, playbook
from tests.support.playbooks import step
from tests.ui.scenes import retitle, titles

RUN = {"ability": "respira-playbooks/event-announce", "args": {"name": "A"}}


@pytest.fixture
def wire(wordpress):
    def send(route, body=None, *, user="admin", key=None, headers=None, **query):
        method, path = route.split()
        given = {"X-Respira-API-Key": user and f"{user}:{wordpress.password(user)}", "Idempotency-Key": key}
        sent = {name: value for name, value in (given | (headers or {})).items() if value}
        return http.request(
            method, "/", params={"rest_route": f"/respira/{path}"} | query, json=body, headers=sent
        )

    with httpx.Client(base_url=wordpress.url, trust_env=False, timeout=60) as http:
        yield send


@pytest.mark.parametrize(
    ("role", "run", "edit", "manage"),
    [
        (None, 401, 401, 401),
        ("subscriber", 403, 403, 403),
        ("author", 200, 403, 403),
        ("editor", 200, 200, 403),
        ("administrator", 200, 200, 200),
    ],
)
def test_roles(wordpress, site, wire, role, run, edit, manage):
    site.create(ANNOUNCE)
    theirs = wire("PUT v2/pages/2", {"title": "Changed"}).json()["session_id"]
    if role:
        wordpress.add_user(role, role)
    for expected, route, body in [
        (run, "GET v2/status", None),
        (run, "GET v1/playbooks", None),
        (run, "POST v2/snapshots/session/begin", {}),
        (run, "POST v1/abilities/invoke", RUN),
        (edit, "GET v2/posts/1", None),
        (edit, "PUT v2/posts/1", {"title": "Mine"}),
        (manage, "GET v1/options/blogname", None),
        (manage, f"GET v2/snapshots/{theirs}-2", None),
        (manage, "POST v2/snapshots/restore", {"snapshot_uuid": f"{theirs}-2"}),
        (manage, "POST v2/snapshots/restore-session", {"session_id": theirs}),
        (manage, "POST v1/playbooks", ANNOUNCE | {"id": "other"}),
        (manage, "PUT v1/playbooks/event-announce", {"label": "Mine"}),
        (manage, "DELETE v1/playbooks/event-announce", None),
    ]:
        assert wire(route, body, user=role).status_code == expected, route
    listed = wire("GET v2/snapshots", user=role, post_id=2)
    assert (listed.status_code, bool(listed.json().get("snapshots"))) == (run, manage == 200)


def test_a_wrong_key_is_refused(wordpress, wire):
    for key in ("admin:wrong", f"admin:{wordpress.admin_password}", "respira_" + "0" * 36):
        assert wire("GET v2/status", headers={"X-Respira-API-Key": key}).status_code == 401


def test_a_key_makes_a_write_happen_once(wordpress, wire):
    created = [wire("POST v1/playbooks", ANNOUNCE, key="key-create") for _ in range(2)]
    assert created[0].json() == created[1].json()
    assert created[1].headers["X-Respira-Call-Id"]
    assert wire("POST v1/playbooks", ANNOUNCE, key="key-other").status_code == 409

    with ThreadPoolExecutor() as pool:
        runs = list(
            pool.map(lambda _: wire("POST v1/abilities/invoke", RUN, key="key-run:1").json(), range(3))
        )
    assert runs == [runs[0]] * 3
    other = wire("POST v1/abilities/invoke", RUN | {"args": {"name": "B"}}, key="key-run:1").json()
    assert titles(wordpress) == ["Hello world!", "A is coming", other["result"]["title"]]

    first = wire("PUT v2/posts/1", {"title": "Agent's"}, key="key-update").json()
    retitle(wordpress, "A person's")
    assert wire("POST v2/posts/1", {"title": "Agent's"}, key="key-update").json() == first
    forced = wire("POST v2/snapshots/restore-session", {"session_id": first["session_id"], "force": True})
    assert (forced.status_code, titles(wordpress)[0]) == (409, "A person's")

    fallback = {"X-Respira-Original-Method": "DELETE"}
    deleted = wire("POST v1/playbooks/event-announce", key="key-delete", headers=fallback).json()
    assert wire("DELETE v1/playbooks/event-announce", key="key-delete").json() == deleted
    assert deleted["deleted"]
    assert wire("POST v1/playbooks", ANNOUNCE, key="short").status_code == 400


def test_bad_requests_are_400_with_their_code(site, wire):
    site.create(ANNOUNCE)
    for code, route, body in [
        ("use_args", "POST v1/abilities/invoke", {"ability": RUN["ability"], "input": {}}),
        ("invalid_input", "POST v1/abilities/invoke", {"ability": RUN["ability"]}),
        (
            "playbook_step_arg_missing",
            "POST v1/playbooks",
            playbook("p", step("create_custom_post", title="A")),
        ),
        ("invalid_args", "PUT v2/posts/1", {"titel": "A"}),
        ("invalid_request", "PUT v2/posts/1", [1]),
        ("invalid_request", "POST v2/snapshots/diff", {}),
    ]:
        answer = wire(route, body)
        assert (answer.status_code, answer.json()["code"]) == (400, f"respira_{code}")
    answer = wire("DELETE v1/users/1")
    assert (answer.status_code, answer.json()["code"]) == (404, "respira_route_not_supported")
    assert "no-store" in answer.headers["Cache-Control"]


def test_empty_objects_and_lists_stay_apart(site, wire):
    definition = playbook("shapes", step("list_posts"), returns={"map": {}, "list": []})
    wire("POST v1/playbooks", definition | {"site_id": "x"})
    assert site.playbook("shapes").definition == definition
    run = wire("POST v1/abilities/invoke", {"ability": "respira-playbooks/shapes"}).json()
    assert run["result"] == {"map": {}, "list": []}


def test_an_open_session_is_one_users_and_lapses(wordpress, wire):
    wordpress.add_user("kim", "editor")
    begun = wire("POST v2/snapshots/session/begin").json()["session_id"]
    assert wire("PUT v2/posts/1", {"title": "A"}, user="kim").json()["session_id"] != begun
    assert wire("PUT v2/posts/1", {"title": "B"}).json()["session_id"] == begun
    wordpress.sql("UPDATE wp_respira_tui_sessions SET active_at = active_at - 4000")
    assert wire("PUT v2/posts/1", {"title": "C"}).json()["session_id"] != begun


def test_snapshots_page_through_sessions(any_wordpress):
    site = any_wordpress.connect()
    steps = [step("create_custom_post", type=kind, title="New") for kind in ("post", "page", "post")]
    site.create(playbook("three", *steps))
    site.restore(site.run("three", {}).session_id)

    def page(**query):
        params = {"rest_route": "/respira/v2/snapshots"} | query
        auth = ("admin", any_wordpress.password())
        return httpx.get(any_wordpress.url, params=params, auth=auth, trust_env=False, timeout=60).json()

    first = page(limit=4)
    rest = page(limit=4, cursor=first["next_cursor"])
    kinds = [one["kind"] for one in first["snapshots"] + rest["snapshots"]]
    assert (kinds, rest["next_cursor"]) == (["before_restore"] * 3 + ["before_create"] * 3, None)
    assert len(page(post_type="page", kind="before_create")["snapshots"]) == 1


def test_the_vendors_plugin_keeps_its_routes_and_abilities(wordpress, site, wire):
    site.create(ANNOUNCE)
    wordpress.mu_plugin(
        "vendor",
        """add_action( 'rest_api_init', fn () => register_rest_route( 'respira/v1', '/playbooks', array(
            'callback' => fn () => 'theirs', 'permission_callback' => '__return_true' ) ), 999 );
        add_action( 'wp_abilities_api_categories_init', fn () => wp_register_ability_category(
            'respira-playbooks', array( 'label' => 'Theirs', 'description' => 'Theirs' ) ), 999 );""",
    )
    answer = wire("GET v1/playbooks", headers={"X-Respira-API-Key": "respira_" + "0" * 36})
    assert (answer.json(), "X-Respira-Plugin-Version" in answer.headers) == ("theirs", False)
    assert wire("GET v2/status").json()["code"] == "rest_no_route"
    assert wordpress.php("return wp_get_ability_category( 'respira-playbooks' )->get_label();") == "Theirs"
    assert site.run("event-announce", {"name": "A"}).status == "succeeded"


def test_a_page_view_loads_no_more_and_asks_nothing(wordpress, site, wire):
    site.create(ANNOUNCE)
    wire("POST v2/snapshots/session/begin")
    wordpress.mu_plugin(
        "watch",
        """add_filter( 'query', function ( $sql ) {
            echo false === strpos( $sql, 'respira' ) ? '' : '[a query]';
            return $sql;
        } );
        add_action( 'shutdown', fn () => print( '[files: ' . implode( ' ', array_map( 'basename',
            preg_grep( '#bridge/#', get_included_files() ) ) ) . ']' ) );""",
    )
    page = httpx.get(wordpress.url, trust_env=False, timeout=60).text
    assert "[files: respira-tui-bridge.php Plugin.php]" in page
    assert "[a query]" not in page
