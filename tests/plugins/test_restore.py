"""Restores on the agency site, judged by what a visitor gets and what the plugins say."""

import base64
import re

import httpx
import pytest

from tests.plugins.agency import run_cron, visit
from tests.support.checked import png
from tests.support.playbooks import new_post, restore, run, step

UPLOAD = step("upload_media", "image", file=base64.b64encode(png(400, 400)).decode(), filename="hero.png")
PAGE = new_post(
    "Spring offer",
    "page",
    type="page",
    status="publish",
    content='<img src="{{image.url}}">',
    featured_media="{{image.id}}",
)
# PHP's own web server takes any address with a dot for a file.
SITEMAP = "/?sitemap=page"
ELEMENTOR = """
    $widget  = array( 'id' => 'a1', 'elType' => 'widget', 'widgetType' => $type, 'settings' => $settings );
    $section = array( 'id' => 'a0', 'elType' => 'container', 'settings' => array(), 'elements' => array( $widget ) );
    $page    = Elementor\\Plugin::$instance->documents->get( 2 );
    $page->set_is_built_with_elementor( true );
    $page->save( array( 'elements' => array( $section ) ) );"""
REDIRECT = """
    $item = Red_Item::create( array(
        'url' => $from, 'action_data' => array( 'url' => $to ), 'action_type' => 'url', 'action_code' => 301, 'match_type' => 'url', 'group_id' => 1,
    ) );
    if ( is_wp_error( $item ) ) { throw new Exception( $item->get_error_message() ); }"""
PRODUCT = """
    $product = new WC_Product_Simple();
    $product->set_props( array( 'name' => 'Mug', 'regular_price' => '9', 'status' => 'publish' ) );
    $product->set_gallery_image_ids( array( $image ) );
    $product->save();"""


def seen(agency, address):
    """The status, the title and the words."""
    page = visit(agency, address)
    return page.status_code, re.sub(r"(?s)<(script|style)\b.*?</\1>|<[^>]*>", " ", page.text).split()


def test_an_ordinary_run_restores_after_page_views_and_cron(agency, site):
    addresses = (
        "/",
        "/sample-page/",
        "/hello-world/",
        "/spring-offer/",
        "/spring-news/",
        "/category/offers/",
        "/tag/spring/",
    )
    before = {address: seen(agency, address) for address in addresses}
    languages = "return array( pll_get_post_language( 1 ), pll_get_post_language( 2 ), pll_get_term_language( 1 ), pll_languages_list() );"
    languages_before = agency.php(languages)
    link = '<a href="/spring-offer/">Our offer</a>'
    made = run(
        site,
        UPLOAD,
        PAGE,
        step("create_term", "term", taxonomy="category", name="Offers", description=link),
        new_post(
            "Spring news",
            "post",
            status="publish",
            content=link,
            categories=["Offers"],
            tags=["Spring"],
            create_missing_terms=True,
        ),
        step("update_page", id=2, title="Who we are", content=link, featured_media="{{image.id}}"),
        step("update_post", id=1, categories=["Offers"]),
        step("update_term", taxonomy="category", id=1, name="General"),
    )
    ids = {name: made.result[name]["id"] for name in ("page", "term")}
    assert agency.php(
        "return array( pll_get_post_language( $page ), pll_get_term_language( $term ) );", **ids
    ) == ["en", "en"]
    for _ in range(2):
        assert [
            address
            for address in (*addresses, SITEMAP, "/feed/")
            if visit(agency, address).status_code != 200
        ] == []
        run_cron(agency)
    assert "spring-offer" in visit(agency, SITEMAP).text
    assert "Our offer" in visit(agency, "/sample-page/").text

    outcome = restore(site, made.session_id)
    assert outcome.conflicts == []
    assert [effect.description for effect in outcome.effects if effect.kind == "statement"] == []
    assert {address: seen(agency, address) for address in addresses} == before
    assert visit(agency, made.result["image"]["url"]).status_code == 404
    assert "spring-offer" not in visit(agency, SITEMAP).text
    assert agency.php(languages) == languages_before


USES = {
    "image in Elementor": ("image", "$type = 'image'; $settings = array( 'image' => array( 'id' => $image, 'url' => $file ) );" + ELEMENTOR, "/sample-page/"),
    "link in Elementor": ("page", "$type = 'button'; $settings = array( 'link' => array( 'url' => $link ) );" + ELEMENTOR, "/sample-page/"),
    "product gallery": ("image", PRODUCT, "/product/mug/"),
    "image field": ("image", "update_field( 'field_hero', $image, 2 );", None),
    "gallery field": ("image", "update_field( 'field_photos', array( $image ), 2 );", None),
    "relationship field": ("page", "update_field( 'field_related', array( $page ), 2 );", None),
    "redirect's target": ("page", "$from = '/sale'; $to = '/spring-offer/';" + REDIRECT, None),
}  # fmt: skip


@pytest.mark.parametrize("case", USES)
def test_a_later_use_is_a_conflict(agency, site, case):
    name, use, shown_at = USES[case]
    made = run(site, UPLOAD, PAGE)
    page, image = made.result["page"], made.result["image"]
    link = f"{agency.url}/spring-offer/"
    agency.php(use, page=page["id"], image=image["id"], link=link, file=image["url"])
    conflicts = site.restore(made.session_id).conflicts
    used = [conflict.object for conflict in conflicts if conflict.field == "use"]
    assert used == [f"post:{made.result[name]['id']}"]

    site.restore(made.session_id, skip_conflicts=True)
    assert visit(agency, image["url"]).status_code == 200
    assert visit(agency, link).status_code == (200 if name == "page" else 404)
    if shown_at:
        assert {"page": link, "image": image["url"].removesuffix(".png")}[name] in visit(
            agency, shown_at
        ).text


def test_what_only_looks_like_a_use_is_no_conflict(agency, site):
    assert visit(agency, "/spring-offer/").status_code == 404
    made = run(site, UPLOAD, PAGE)
    agency.php("update_field( 'field_seats', $id, 2 );", id=made.result["image"]["id"])
    agency.php("$from = '/spring-offer/'; $to = '/sample-page/';" + REDIRECT)
    assert visit(agency, "/spring-offer/").status_code == 301
    assert (
        agency.sql("SELECT url FROM wp_redirection_404 UNION ALL SELECT url FROM wp_redirection_logs")
        == [{"url": "/spring-offer/"}] * 2
    )
    restore(site, made.session_id)
    assert visit(agency, made.result["image"]["url"]).status_code == 404


ATOMIC = """
    $t    = fn( $type, $value ) => array( '$$type' => $type, 'value' => $value );
    $src  = $t( 'image', array( 'src' => $t( 'image-src', array( 'id' => $t( 'image-attachment-id', $image ), 'url' => null ) ), 'size' => $t( 'string', 'full' ) ) );
    $back = $t( 'background', array( 'background-overlay' => $t( 'background-overlay', array( $t( 'background-image-overlay', array( 'image' => $src ) ) ) ) ) );
    $look = array( 'meta' => array( 'breakpoint' => 'desktop', 'state' => null ), 'props' => array( 'background' => $back ) );
    $box  = array(
        'id' => 'a1', 'elType' => 'e-flexbox', 'elements' => array(),
        'settings' => array( 'link' => $t( 'link', array( 'destination' => $t( 'query', array( 'id' => $t( 'number', $page ), 'label' => $t( 'string', 'x' ) ) ) ) ) ),
        'styles' => array( 'e-a1' => array( 'id' => 'e-a1', 'label' => 'local', 'type' => 'class', 'variants' => array( $look ) ) ),
    );
    $document = Elementor\\Plugin::$instance->documents->get( 2 );
    $document->set_is_built_with_elementor( true );
    $document->save( array( 'elements' => array( $box ) ) );"""


def used(site, session_id):
    return {conflict.object for conflict in site.restore(session_id).conflicts if conflict.field == "use"}


def test_atomic_elements_use_images_and_pages_by_id(agency, site):
    made = run(site, UPLOAD, new_post("Offer", "page", type="page", status="publish"))
    ids = {name: made.result[name]["id"] for name in ("page", "image")}
    agency.php(ATOMIC, **ids)
    assert used(site, made.session_id) == {f"post:{id}" for id in ids.values()}


def test_an_unpaid_order_and_a_coupon_are_uses(agency, site):
    made = run(
        site,
        new_post("Fork", "product", type="product", status="publish"),
        step("create_term", "term", taxonomy="product_cat", name="Cutlery"),
    )
    ids = {name: made.result[name]["id"] for name in ("product", "term")}
    agency.php(
        """$order = wc_create_order(); $order->add_product( wc_get_product( $product ) ); $order->save();
        $coupon = new WC_Coupon(); $coupon->set_props( array( 'code' => 'ten', 'product_categories' => array( $term ) ) ); $coupon->save();""",
        **ids,
    )
    assert used(site, made.session_id) == {f"post:{ids['product']}", f"term:{ids['term']}"}


def test_yoasts_index_is_no_conflict_and_shows_the_old_title(agency, site):
    link = f'<a href="{agency.url}/sample-page/">Us</a>'
    made = run(site, step("update_post", id=1, content=link, meta={"_yoast_wpseo_title": "By the run"}))
    agency.php(
        "wp_insert_post( array( 'post_title' => 'Theirs', 'post_content' => $link, 'post_status' => 'publish' ) );",
        link=link,
    )
    agency.wp("yoast", "index", "--reindex", "--skip-confirmation", "--interval=0")
    assert "<title>By the run" in visit(agency, "/hello-world/").text
    restore(site, made.session_id)
    assert "<title>Hello world!" in visit(agency, "/hello-world/").text


def test_opening_a_new_page_in_elementor_is_no_conflict(agency, site):
    made = run(site, new_post("Offer", "page", type="page", status="publish", content="Text"))
    cookies = agency.php(
        "return array( AUTH_COOKIE => wp_generate_auth_cookie( 1, time() + 99 ), LOGGED_IN_COOKIE => wp_generate_auth_cookie( 1, time() + 99, 'logged_in' ) );"
    )
    address = f"{agency.url}/wp-admin/post.php?post={made.result['page']['id']}&action=elementor"
    # The first visits to wp-admin are sent to plugins' welcome screens. Polylang's goes on for 30 seconds.
    agency.php("delete_transient( 'pll_activation_redirect' );")
    visits = (httpx.get(address, cookies=cookies, timeout=120) for _ in range(5))
    editor = next(page for page in visits if not page.is_redirect)
    assert "ElementorConfig" in editor.text
    restore(site, made.session_id)
    assert visit(agency, "/offer/").status_code == 404
