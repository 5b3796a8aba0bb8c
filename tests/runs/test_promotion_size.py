"""What keeps a large promotion within one request."""

import httpx

from tests.support.checked import PNG
from tests.support.two_sites import Session

SAVES = """add_action( 'save_post_page', function ( $id, $post ) {
    file_put_contents( WP_CONTENT_DIR . '/saves', "$post->post_name ", FILE_APPEND );
}, 10, 2 );"""
# PHP counts the time that it computes, not the time that it waits.
SLOW = """set_time_limit( 2 );
add_action( 'save_post_page', function () {
    $used = fn () => getrusage()['ru_utime.tv_sec'];
    for ( $until = $used() + 4; $used() < $until; ) { hash( 'sha512', str_repeat( 'x', 1 << 20 ) ); }
} );"""


def test_each_page_is_saved_once_and_no_upload_takes_its_slug(site, make_wordpress):
    live, session = make_wordpress(), Session(site)
    live.php("$GLOBALS['wp_rewrite']->set_permalink_structure( '/%postname%/' ); flush_rewrite_rules();")
    live.mu_plugin("saves", SAVES)
    pages = [session.page(title)["id"] for title in ("Team", "Team 2")]
    session("update_page", id=2, slug="about")
    for page, name in zip([*pages, 2], ("team", "team", "about"), strict=True):
        picture = session("upload_media", file=PNG, filename=f"{name}.png", title=name)
        session("update_page", id=page, featured_media=picture["id"])

    session.promote(live.connect())

    assert sorted((live.content / "saves").read_text().split()) == ["about", "team", "team-2"]
    for slug, title in {"team": "Team", "team-2": "Team 2", "about": "Sample Page"}.items():
        assert f"<title>{title} &#8211;" in httpx.get(f"{live.url}/{slug}/", trust_env=False).text


def test_it_outlasts_the_time_limit_of_a_request(site, make_wordpress):
    live, session = make_wordpress(), Session(site)
    live.mu_plugin("slow", SLOW)
    session.page("Team")
    session.promote(live.connect("rest"))
    assert live.php("return get_page_by_path( 'team' )->post_status;") == "publish"
