"""Promoting between two agency sites whose ids and addresses differ."""

import base64
import json
import re

import pytest

from respira_tui.jobs.originals import page_original
from respira_tui.jobs.promotion import Promotion
from tests.plugins.agency import visit
from tests.plugins.shop import Shop
from tests.plugins.test_acf import GROUPS, field
from tests.plugins.test_elements import BUILD, box, widget
from tests.support.checked import png
from tests.support.playbooks import restore
from tests.support.two_sites import Session, shift_ids


@pytest.fixture
def live(with_plugins):
    wordpress = with_plugins(second=True)
    shift_ids(wordpress)
    return wordpress


def picture(session, name):
    return session("upload_media", file=base64.b64encode(png(640, 480)).decode(), filename=name, alt="Ours")


def test_products_go_by_sku_and_variations_by_their_options(agency, live):
    staging, shop = Shop(agency), Shop(live)
    shop.call("update_product", id=shop.ids["MUG"], slug="big-mug")
    for one in (staging, shop):
        one.call("update_variation", id=one.ids["STEIN-L"], sku="")
    assert shop.buy("MUG") == 2000
    before = shop.seen()
    session, ids = Session(staging.site), staging.ids
    image = picture(session, "cup.png")["id"]
    session("woocommerce_update_product", id=ids["MUG"], sale_price="15", featured=True)
    session("woocommerce_update_variation", id=ids["STEIN-L"], regular_price="55")
    cup = {"name": "Cup", "sku": "CUP", "status": "publish", "categories": ["Mugs"], "image_id": image}
    cup = session("woocommerce_create_product", type="variable", attributes={"Size": ["S", "M"]}, **cup)["id"]
    for size, price in (("S", "5"), ("M", "6")):
        values = {"attributes": {"Size": size}, "regular_price": price, "virtual": True}
        session("woocommerce_create_variation", id=cup, **values)
    session("woocommerce_create_coupon", code="mugs", amount="5", product_ids=[ids["MUG"]])
    assert not (check := session.check(shop.site)).notes, check.notes

    run = session.promote(shop.site)

    assert not run.notes
    seen, listed = shop.seen(), shop.listed()
    assert (seen["by price"], seen["on sale"]) == (["Pen", "Cup", "Mug", "Stein"], ["Mug"])
    assert seen["counts"]["Mugs"] == before["counts"]["Mugs"] + 1
    assert listed["Stein"]["prices"]["price_range"] == {"min_amount": "2999", "max_amount": "5500"}
    assert listed["Cup"]["prices"]["price_range"] == {"min_amount": "500", "max_amount": "600"}
    assert listed["Cup"]["images"][0]["src"].startswith(live.url)
    assert list(shop.listed(featured="true")) == ["Mug"]
    restore(shop.site, run.session_id)
    assert shop.seen() == before
    session.promote(shop.site)
    assert shop.buy("MUG", coupon="mugs") == 1000

    clash = Session(staging.site)
    shop.call("update_product", id=shop.ids["STEIN"], sku="TAKEN")
    clash("woocommerce_update_product", id=ids["MUG"], stock_quantity=50)
    clash("woocommerce_update_product", id=ids["PEN"], sku="TAKEN")
    stock, sku = clash.check(shop.site).conflicts
    assert (stock.later.before, stock.later.after) == ("10", "8")
    assert sku.message.endswith('"Stein" has the SKU "TAKEN" on the target.')


def test_fields_seo_and_translations(agency, live):
    target, session = live.connect(), Session(agency.connect())
    image = picture(session, "hero.png")["id"]
    other = session.page("Other")["id"]
    fields = {"hero": image, "photos": [image], "related": [other, 2], "seats": other}
    page = session.page("Venue", fields=fields, seo={"title": "Our venue"}, meta={"form": other})["id"]
    session("create_translation", source_id=page, target_language="fr", title="Salle", status="publish")
    term = session("create_term", taxonomy="category", name="Tea", seo={"description": "All tea"})["id"]
    session("create_translation", source_id=term, type="category", target_language="fr", title="Thé")
    session("update_post", id=1, categories=[term])
    session("upsert_redirect", to="/venue/", **{"from": "/hall/"})
    assert session.check(target).unclear == ["form"]
    check = Promotion(session.site, target, session.id, keep=["form"]).check()
    assert '‹new page \\"other\\" (en)›' in check.model_dump_json()
    assert "pll_fr" not in check.model_dump_json()

    run = session.promote(target, keep=["form"])

    found = live.php(
        """
        $id = get_page_by_path( 'venue' )->ID;
        $fr = pll_get_post( $id, 'fr' );
        $tea = get_the_category( 1 )[0];
        return array(
            'files' => array( get_field( 'hero', $id )['url'], get_field( 'photos', $fr )[0]['url'] ),
            'related' => array_column( get_field( 'related', $id ), 'post_title' ),
            'seats' => (int) get_field( 'seats', $id ),
            'fr' => array( get_the_title( $fr ), get_term( pll_get_term( $tea->term_id, 'fr' ) )->name ),
            'links' => array( get_permalink( $id ), get_term_link( $tea ), get_permalink( $fr ) ),
        );"""
    )
    assert all(url.startswith(live.url) and url.endswith("/hero.png") for url in found["files"])
    assert (found["related"], found["seats"], found["fr"]) == (
        ["Other", "Sample Page"],
        other,
        ["Salle", "Thé"],
    )
    venue, tea, salle = (visit(live, link).text for link in found["links"])
    assert ("<title>Our venue" in venue, 'content="All tea"' in tea, 'lang="fr-FR"' in salle) == (True,) * 3
    assert visit(live, "/hall/").headers["location"].endswith("/venue/")
    like = target.create(page_original(session.site, page).playbook([])[0])
    made = target.run(like.id, {})
    assert live.php("return get_field( 'hero', $id )['url'];", id=made.result["id"]) == found["files"][0]
    restore(target, made.session_id)
    restore(target, run.session_id)
    assert [visit(live, path).status_code for path in ("/venue/", "/hall/")] == [404, 404]

    live.php("acf_delete_field( 'field_seats' );")
    live.wp("plugin", "deactivate", "wordpress-seo")
    lacking = Session(session.site)
    lacking("update_page", id=2, fields={"seats": 3})
    lacking("update_post", id=1, seo={"title": "New"})
    assert [one.message for one in lacking.check(target).refused] == [
        'The target does not define its field "seats" (field_seats).',
        "It needs Yoast SEO, which is not active on the target.",
    ]


def test_a_widget_that_the_target_lacks_is_refused(agency, live):
    for wordpress in (agency, live):
        wordpress.php(BUILD, elements=[box("a1", "container", widget("a2", "heading", title="Prices"))])
    without = "add_action( 'elementor/widgets/register', fn( $all ) => $all->unregister( 'divider' ), 99 );"
    remover = live.mu_plugin("no-divider", without)
    session = Session(agency.connect())
    session("insert_element", post_id=2, content=json.dumps(widget("a3", "divider")))

    (refused,) = session.check(live.connect()).refused
    assert 'widget "divider"' in refused.message

    remover.unlink()
    session.promote(live.connect())
    assert "elementor-widget-divider" in visit(live, "/sample-page/").text


def test_a_blocks_style_is_not_dropped_on_the_way_into_elementor(agency):
    agency.php(BUILD, elements=[box("a1", "container", widget("a2", "heading", title="Prices"))])
    heading = '<!-- wp:heading {"textAlign":"center"} --><h2>Offer</h2><!-- /wp:heading -->'
    run = agency.connect().call("respira_insert_element", {"post_id": 2, "content": heading})
    assert "does not take the block's textAlign" in run.error.message
    assert ">Offer<" not in visit(agency, "/sample-page/").text


def test_elementor_pages_and_a_reviewed_copy(agency, live):
    for wordpress in (agency, live):
        widgets = (widget("a2", "heading", title="Prices"), widget("a3", "image"), widget("a4", "button"))
        wordpress.php(BUILD, elements=[box("a1", "container", *widgets)])
        assert "Prices" in visit(wordpress, "/sample-page/").text
    target, session = live.connect(), Session(agency.connect())
    image = picture(session, "team.png")["id"]
    new = session("create_page_duplicate", id=2)["id"]
    new = session("update_page", id=new, title="Offer", slug="offer", status="publish")
    copy = session("create_page_duplicate", id=2)["id"]
    for node, updates in {
        "a2": {"text": "Fees"},
        "a3": {"media_id": image},
        "a4": {"url": new["link"]},
    }.items():
        session("update_element", post_id=copy, identifier_type="id", identifier_value=node, updates=updates)
    shared = session("create_share_link", post_id=copy)["url"]
    assert ">Fees<" in visit(agency, shared).text
    assert ">Fees<" not in visit(agency, "/sample-page/").text
    session("apply_duplicate", id=copy)
    assert ">Fees<" in visit(agency, "/sample-page/").text
    assert visit(agency, shared).status_code == 404

    run = session.promote(target)

    page = visit(live, "/sample-page/").text
    assert ">Fees<" in page
    assert agency.url not in page
    assert f'href="{live.url}/offer/"' in page
    (media,) = Session(target)("list_media", search="team")["media"]
    assert re.search(rf'src="{live.url}[^"]+/team\.png"[^>]*wp-image-{media["id"]}\b', page)
    assert re.search(r"elementor-heading-title[^>]*>Prices<", visit(live, "/offer/").text)
    restore(target, run.session_id)
    assert ">Prices<" in visit(live, "/sample-page/").text
    live.wp("plugin", "deactivate", "elementor")
    assert "It needs Elementor" in json.dumps(session.check(target).model_dump()["refused"])


def test_fields_inside_rows_travel_and_stay_with_their_row(agency, live):
    def rows(wordpress, *questions):
        code = "update_field( 'faq', array_map( fn( $question ) => compact( 'question' ), $questions ), 1 );"
        wordpress.php(code, questions=questions)

    def faq(wordpress):
        return [(row["question"], row["source"]["author"] or "") for row in field(wordpress, "faq")]

    for wordpress in (agency, live):
        wordpress.mu_plugin("groups", GROUPS)
        rows(wordpress, "A", "B", "C")
    target, session = live.connect(), Session(agency.connect())
    image = picture(session, "row.png")["id"]
    fields = {
        "faq": [{"question": "B", "notes": [{"note": "O'Neil \\o/"}]}],
        "place": {"city": "Leeds"},
        "sections": [{"acf_fc_layout": "banner", "words": "Hi", "photo": image}],
    }
    session("update_post", id=1, fields=fields)
    session("acf_update_fields", options_page="site", fields={"hours": [{"day": "Monday"}]})
    assert not (check := session.check(target)).notes, check.notes

    run = session.promote(target)

    assert field(live, "faq") == field(agency, "faq")
    assert (field(live, "place")["city"], field(live, "hours", "option")) == ("Leeds", [{"day": "Monday"}])
    (media,) = Session(target)("list_media", search="row")["media"]
    assert field(live, "sections") == [{"acf_fc_layout": "banner", "words": "Hi", "photo": media["id"]}]
    restore(target, run.session_id)
    restore(session.site, session.id)
    assert faq(live) == faq(agency) == [("A", ""), ("B", ""), ("C", "")]

    signed = {"faq": [{"question": "A"}, {"question": "B", "source": {"author": "Bo"}}, {"question": "C"}]}
    session = Session(session.site)
    copy = Session(session.site)("create_post_duplicate", id=1)["id"]
    session("update_post", id=1, fields=signed)
    for moved in ("BAC", "AC", "A"):
        rows(live, *moved)
        (conflict,) = session.check(target).conflicts
        assert conflict.message == "Its row 2 has been moved or removed on the target."
    rows(live, "A", "B, reworded", "C")
    session.promote(target)
    assert faq(live) == [("A", ""), ("B, reworded", "Bo"), ("C", "")]

    restore(session.site, session.id)
    session("update_post", id=copy, fields=signed)
    rows(agency, "B", "A")
    assert session.site.call("respira_apply_duplicate", {"id": copy}).error.data["fields"] == [
        "field Faq (rows)"
    ]
    session("apply_duplicate", id=copy, overwrite_newer=True)
    assert faq(agency) == [("A", ""), ("B", "Bo"), ("C", "")]


def test_a_shops_ids_in_content_and_its_webhooks(agency, live):
    staging, shop = Shop(agency), Shop(live)
    content = """
        <a href="/cart/?add-to-cart=%(STEIN)d&amp;variation_id=%(STEIN-L)d&amp;quantity=2">Buy</a>
        <a href="?add-to-cart=%(MUG)d">Buy</a>
        <!-- wp:query {"query":{"perPage":2,"exclude":[%(MUG)d],"parents":[%(PEN)d]}} /-->
        <!-- wp:woocommerce/product-collection {"query":{"woocommerceHandPickedProducts":["%(MUG)d"]}} /-->
        <!-- wp:woocommerce/handpicked-products {"products":[%(PEN)d]} /-->"""
    foreign = f'<a href="https://other.example/?add-to-cart={staging.ids["MUG"]}">Theirs</a>'
    live.php(
        """
        foreach ( array( 'product.created', 'product.updated', 'coupon.created' ) as $topic ) {
            $hook = new WC_Webhook();
            $hook->set_props( array( 'topic' => $topic, 'status' => 'active', 'user_id' => 1, 'delivery_url' => home_url() ) );
            $hook->save();
        }"""
    )
    queued = """
        $name = fn( $job ) => wc_get_webhook( $job->get_args()['webhook_id'] )->get_topic() . ' ' . get_the_title( $job->get_args()['arg'] );
        return array_values( array_map( $name, as_get_scheduled_actions( array( 'hook' => 'woocommerce_deliver_webhook_async', 'per_page' => -1 ) ) ) );"""
    session = Session(staging.site)
    session.page("Offers", content=content % staging.ids + foreign)
    session("woocommerce_update_product", id=staging.ids["MUG"], regular_price="21")
    session("woocommerce_create_product", name="Cup", status="publish", regular_price="3")
    session("woocommerce_create_coupon", code="five", amount="5")
    assert session.check(shop.site).status == "ready"
    assert live.php(queued) == []

    session.promote(shop.site)

    assert staging.ids["MUG"] != shop.ids["MUG"]
    assert live.php("return get_page_by_path( 'offers' )->post_content;") == content % shop.ids + foreign
    assert sorted(live.php(queued)) == ["coupon.created five", "product.created Cup", "product.updated Mug"]
    editor = Session(shop.site)
    copy = editor("create_post_duplicate", id=shop.ids["PEN"])["id"]
    editor("woocommerce_update_product", id=copy, regular_price="4")
    editor("apply_duplicate", id=copy)
    assert "product.updated Pen" in live.php(queued)


def test_an_options_pages_rows_and_what_a_preview_shows(agency, live):
    def rows(wordpress, *days):
        hours = [{"day": day, "opens": "9"} for day in days]
        wordpress.php("update_field( 'hours', $hours, 'option' );", hours=hours)

    for wordpress in (agency, live):
        wordpress.mu_plugin(
            "groups", GROUPS.replace("$f( 'day', 'text' )", "$f( 'day', 'text' ), $f( 'opens', 'text' )")
        )
        rows(wordpress, "Mon", "Tue")
    target, session = live.connect(), Session(agency.connect())
    hours = [{"day": "Mon", "opens": "8"}, {"day": "Tue", "opens": "10"}, {"day": "Wed", "opens": "9"}]
    session("acf_update_fields", options_page="site", fields={"hours": hours})
    session("create_term", taxonomy="category", name="Tea", parent=1, fields={"price": "3"})
    rows(live, "Tue", "Mon")
    assert [one.message for one in session.check(target).conflicts] == [
        f"Its row {row} has been moved or removed on the target." for row in (1, 2)
    ]
    rows(live, "Monday", "Tue")

    term, *options = session.check(target).changes

    shown = {one.name: one.after for one in term.fields}
    assert (shown["parent"], shown["field Price"]) == ('Category 1 "Uncategorized"', "3")
    assert "meta _price" not in shown
    assert [one.object for one in options if ":_" in one.object] == []
    run = session.promote(target)
    assert field(live, "hours", "option") == [{"day": "Monday", "opens": "8"}, *hours[1:]]
    assert live.php("return get_option( '_options_hours_2_day' );").startswith("field_")
    restore(target, run.session_id)
    assert [row["opens"] for row in field(live, "hours", "option")] == ["9", "9"]
