"""What holds for all three connections."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from respira_tui import __version__
from respira_tui.errors import ReplyLostError
from respira_tui.site import framing
from tests.support.case_study import CASE_STUDY, run_case_study
from tests.support.refusals import refusal


def test_the_bridge_and_the_client_agree_on_versions(site):
    assert (site.info.bridge, site.info.protocol) == (__version__, framing.PROTOCOL)


def test_empty_objects_and_lists_stay_apart_and_refusals_keep_their_details(wordpress, kind):
    site = wordpress.connect(kind)
    definition = {**CASE_STUDY, "returns": {"object": {}, "list": [], "text": "é 😀 \\u003c"}}
    site.create(definition)
    assert site.playbook(CASE_STUDY["id"]).definition == definition

    error = refusal(site.create, {**CASE_STUDY, "id": "other", "steps": [{"tool": "nothing", "args": {}}]})
    assert error.exit_code == 1
    assert error.data["problems"][0]["pointer"] == "/steps/0/tool"


def test_threads_share_a_connection(wordpress, kind):
    site = wordpress.connect(kind)
    site.create(CASE_STUDY)
    names = [f"Client {n}" for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        runs = list(pool.map(lambda name: site.run(CASE_STUDY["id"], {"client_name": name}), names))
    titles = wordpress.php(
        "return array_map( 'get_the_title', $ids );", ids=[run.result["post_id"] for run in runs]
    )
    assert titles == [f"{name} case study" for name in names]


def test_a_request_larger_than_any_buffer_arrives_whole(wordpress, kind):
    site, text = wordpress.connect(kind), "Lorem é ipsum." * 200_000
    post = site.call("respira_create_custom_post", {"type": "post", "title": "Long", "content": text}).result
    assert wordpress.php("return get_post( $id )->post_content;", id=post["id"]) == text


@pytest.mark.parametrize(
    "end", ["exit", "trigger_error( 'Out of luck', E_USER_ERROR )"], ids=["exit", "fatal"]
)
def test_a_run_that_php_does_not_survive_is_interrupted_and_not_repeated(wordpress, kind, end, tmp_path):
    tries = tmp_path / "tries"
    count = f"file_put_contents( '{tries}', 'x', FILE_APPEND )"
    wordpress.mu_plugin("fatal", f"add_action( 'save_post', function () {{ {count}; {end}; }} );")
    assert run_case_study(wordpress.connect(kind)).status == "interrupted"
    assert tries.read_text() == "x"


def test_a_fatal_error_is_quoted(wordpress, kind):
    fatal = "fn( $sql ) => strpos( $sql, 'doomed' ) ? trigger_error( 'Out of luck', E_USER_ERROR ) : $sql"
    wordpress.mu_plugin("fatal", f"add_filter( 'query', {fatal} );")
    error = refusal(wordpress.connect(kind).search, "post", "doomed")
    assert isinstance(error, ReplyLostError)
    assert "Out of luck (fatal.php:" in error.message
