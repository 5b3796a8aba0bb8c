"""Numbers that may be ids, in a promotion and in a playbook that `make` wrote."""

import json

import pytest

from respira_tui.errors import RespiraError
from respira_tui.jobs.originals import session_original
from respira_tui.jobs.promotion import Promotion
from tests.runs.test_promotion import live, on_both, target, visit
from tests.support.two_sites import Session, state

__all__ = ["live", "target"]

FORMS = """
    add_action( 'init', fn() => register_post_type( 'acme_form', array( 'show_ui' => true ) ) );
    foreach ( array( 'form', 'teaser' ) as $tag ) {
        add_shortcode( $tag, fn( $given ) => 'Shows ' . get_the_title( (int) $given['id'] ) );
    }"""


@pytest.fixture
def forms(wordpress, live):
    """One form's id on each site."""
    code = (
        "return wp_insert_post( ['post_type' => 'acme_form', 'post_title' => 'Quote', 'post_name' => 'q'] );"
    )
    for each in (wordpress, live):
        each.mu_plugin("forms", FORMS)
    return wordpress.php(code), live.php(code)


def playbook_on(target, site, session):
    definition, _ = session_original(site, session.id).playbook([])
    target.create(definition)
    return target.run(definition["id"], {})


@pytest.mark.parametrize("by_playbook", [False, True])
def test_a_shortcode_named_after_its_type_shows_the_same_form(forms, site, live, target, by_playbook):
    session = Session(site)
    session("update_post", id=1, content=f'[form id="{forms[0]}" columns={forms[0]}]')

    run = playbook_on(target, site, session) if by_playbook else session.promote(target)

    assert run.status == "succeeded"
    assert "Shows Quote" in visit(f"{live.url}/hello-world/").text
    assert f'id="{forms[1]}" columns={forms[0]}]' in live.php("return get_post( 1 )->post_content;")


def test_an_unclear_number_is_refused_until_it_is_explained(forms, wordpress, site, live, target, cli):
    about, live_about = on_both(site, target, lambda call: call.page("About"))
    session, number = Session(site), about["id"]
    meta = {"related": [number, 2], "shelf_id": number}
    session("update_post", id=1, content=f"[teaser id={number}]", meta=meta)
    words = ("promote", session.id, "--from", wordpress.spec("local"), "--to", live.spec("local"))
    words += ("--user", "admin")
    before = state(live)

    said = cli(*words, expect=1).stdout
    assert 'page "about" on the source' in said
    assert "--translate teaser.id; if not, --keep teaser.id" in said
    refused = json.loads(cli(*words, "--json", "--translate", "teaser.id", expect=1).stdout)
    assert (refused["unclear"], state(live)) == (["related", "shelf_id"], before)
    with pytest.raises(RespiraError, match="Either keep"):
        Promotion(site, target, session.id, keep=["related"], translate=["related"])

    cli(*words, "--translate", "teaser.id", "--translate", "related", "--keep", "shelf_id", expect=0)

    assert "Shows About" in visit(f"{live.url}/hello-world/").text
    meta = Session(target)("read_post", id=1)["meta"]
    assert (meta["related"], int(meta["shelf_id"])) == ([live_about["id"], 2], number)


def test_a_made_playbook_stops_where_an_unclear_number_means_something_else(site, target):
    about, _ = on_both(site, target, lambda call: call.page("About"))
    session = Session(site)
    session("update_post", id=1, content=f"[teaser id={about['id']}]")

    assert playbook_on(site, site, session).status == "succeeded"
    assert 'may stand for the page "about"' in playbook_on(target, site, session).error.message
    assert "teaser" not in Session(target)("read_post", id=1)["content"]


def test_a_form_in_a_plugins_own_table_travels_only_when_kept(site, target):
    session = Session(site)
    content = '[gravityform id="2"] <!-- wp:gravityforms/form {"formId":"900"} /-->'
    session("update_post", id=1, content=content)

    names = session.check(target).unclear
    assert names == ["gravityform.id", "gravityforms/form.formId"]
    assert "hold only on this site" in " ".join(session_original(site, session.id).remarks)

    session.promote(target, keep=names)
    assert Session(target)("read_post", id=1)["content"] == content


def test_amounts_anchors_and_ids_that_both_sites_share_travel_as_they_are(site, target):
    session = Session(site)
    n = session.page("About")["id"]
    content = (
        f'[grid columns={n}] [teaser id=2] [vimeo id=76979871] <h2 class="a" id="{n}">A</h2>'
        f'<a href="https://example.org/?id={n}">B</a>'
        f'<!-- wp:query {{"queryId":{n}}} --><div class="wp-block-query"></div><!-- /wp:query -->'
    )
    session("update_post", id=1, content=content, meta={"bedrooms": n, "columns": n})

    session.promote(target)

    assert Session(target)("read_post", id=1)["content"] == content
