import pytest

from respira_tui.playbook.editing.scope import Scopes, entry_at, rank_filters, rank_paths
from respira_tui.playbook.format.models import Analysis, Filter, StepScope, Tool

POST = {"properties": {"title": {"type": "string"}, "author": {"type": "integer"}, "id": {"type": "integer"}}}
FOUND = {"properties": {"posts": {"type": "array", "items": POST}}}
PLAYBOOK = {
    "input_schema": {"type": "object", "properties": {"name": {"type": "string"}, "n": {"type": "integer"}}},
    "steps": [
        {"tool": "list", "capture": "found"},
        {"tool": "read", "capture": "each", "for_each": "{{found.posts}}"},
        {"tool": "read", "capture": "post"},
    ],
}


@pytest.fixture
def scopes():
    scopes = Scopes()
    analysis = Analysis(
        globals={"input": {}, "now": {"type": "string"}},
        schemas=[FOUND, {"type": "array", "items": POST}, POST],
        steps=[StepScope(result=0), StepScope(result=1, item=2), StepScope(result=2)],
    )
    scopes.learn(PLAYBOOK, analysis)
    return scopes


def offered(scopes, query, wanted=("string",), **options):
    return [entry.path for entry in rank_paths(scopes.at(PLAYBOOK, ("returns",)), query, wanted, **options)]


@pytest.mark.parametrize(
    ("place", "names"),
    [
        (("steps", 0, "args"), ["input", "now"]),
        (("steps", 1, "for_each"), ["input", "found", "now"]),
        (("steps", 1, "when"), ["item", "index", "input", "found", "now"]),
        (("steps", 2, "args"), ["input", "each", "found", "now"]),
        (("returns", "x"), ["input", "post", "each", "found", "now"]),
    ],
)
def test_exactly_what_is_in_scope_nearest_first(scopes, place, names):
    assert [source.name for source in scopes.at(PLAYBOOK, place)] == names


def test_the_wanted_type_comes_first(scopes):
    assert offered(scopes, "")[:2] == ["input.name", "post.title"]
    assert offered(scopes, "", ("integer",), like="id")[:2] == ["post.id", "each.0.id"]
    assert offered(scopes, "", ("array",))[:2] == ["each", "found.posts"]


def test_a_name_typed_in_full_beats_the_wanted_type(scopes):
    assert offered(scopes, "input.n")[:2] == ["input.n", "input.name"]


def test_letters_may_be_skipped_and_case_ignored(scopes):
    assert offered(scopes, "FPtit") == ["found.posts.0.title"]
    assert offered(scopes, "zzz") == []


def test_other_positions_and_keys_that_only_values_show(scopes):
    assert offered(scopes, "found.posts.12.ti") == ["found.posts.12.title"]
    assert offered(scopes, "post.col", values={"post": {"colour": "red"}}) == ["post.colour"]


def test_a_step_that_the_site_has_not_seen_completes_from_the_catalogue():
    scopes = Scopes()
    tool = Tool(
        name="read", label="Read", group="", description="", args={}, result=POST, writes=False, capability=""
    )
    scopes.tools = {"read": tool}
    sources = scopes.at(PLAYBOOK, ("returns",))
    assert (sources[1].origin, entry_at(sources, "post.id").type) == ("step 3, Read", "integer")


def test_filters_for_the_type_before_the_bar_come_first():
    filters = [
        Filter(name=name, usage=name, description="", takes=takes, gives=None)
        for name, takes in (("slug", ["string"]), ("join", ["array"]), ("json", []))
    ]
    assert [each.name for each in rank_filters(filters, "", "array")] == ["join", "json", "slug"]
