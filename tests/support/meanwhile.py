"""A colleague's save between a run's read and its write, for the tools that write plugins' data."""

from tests.support.playbooks import attempt, step

_TOOL = """
if ( isset( $_GET['colleague'] ) ) {
    add_action( 'wp_loaded', function () { wp_set_current_user( 1 ); SAVE; exit; } );
}
add_filter( 'respira_tui_tools', function ( $tools ) {
    $any  = (object) array( 'type' => 'object' );
    $spec = array( 'label' => 'Test', 'group' => 'Test', 'description' => '', 'capability' => 'read' );
    $save = fn () => array( 'page' => file_get_contents( home_url( '/?colleague' ) ) );
    $spec += array( 'name' => 'respira_meanwhile', 'read' => $save, 'args' => $any, 'result' => $any );
    return array( ...$tools, new RespiraTui\\Tools\\Tool( $spec ) );
} );"""
STALE = "respira_stale_write"


def race(wordpress, read, save, *writes):
    """The error's code, or None. `save` is PHP, which runs in a request of its own."""
    wordpress.mu_plugin("meanwhile", _TOOL.replace("SAVE", save))
    error = attempt(wordpress.connect(), read | {"capture": "it"}, step("meanwhile"), *writes).error
    return error and error.code


def check_redirects(wordpress, their_edit):
    """`their_edit` gives the one redirect the code 302."""

    def upsert(**args):
        return step("upsert_redirect", **{"from": "/old/"} | args)

    def code():
        return wordpress.connect().call("respira_list_redirects", {}).result["redirects"][0]["code"]

    listed = step("list_redirects")
    assert race(wordpress, listed, "", upsert(to="/sample-page/")) is None
    assert (race(wordpress, listed, their_edit, upsert(code=308)), code()) == (STALE, 302)
    assert (race(wordpress, listed, "", upsert(code=307), upsert(code=301)), code()) == (None, 301)
    assert (race(wordpress, listed, their_edit, upsert(to="/hello-world/")), code()) == (None, 302)
    assert race(wordpress, upsert(code=301), their_edit, upsert(code=308)) == STALE
    assert (
        race(wordpress, upsert(code=301), their_edit, upsert(code=308, overwrite_newer=True)),
        code(),
    ) == (None, 308)
