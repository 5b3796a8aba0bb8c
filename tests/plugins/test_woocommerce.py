"""WooCommerce's tools and restores, judged by the Store API and a real checkout."""

import base64
import json

import pytest

from respira_tui.starters import starters
from tests.plugins.shop import Shop
from tests.support.checked import png
from tests.support.manual import example, run_script
from tests.support.playbooks import restore, run, run_rows, step
from tests.support.refusals import refusal

SITES = {
    "alone": (("woocommerce",), False),
    "alone-redis": (("woocommerce",), True),
    "agency": ((), False),
    "agency-redis": ((), True),
}
BLOCK = '<!-- wp:paragraph {"metadata":{"name":"a\\u003cb"}} --><p>C:\\mugs</p><!-- /wp:paragraph -->'


@pytest.fixture(params=SITES)
def any_shop(request, with_plugins):
    slugs, redis = SITES[request.param]
    return Shop(with_plugins(*slugs, redis=redis))


@pytest.fixture
def shop(with_plugins):
    return Shop(with_plugins("woocommerce"))


def woo(tool, capture=None, /, **args):
    return step(tool, capture, **args) | {"tool": f"woocommerce_{tool}"}


def fields_of(change):
    return {field.name: (field.before, field.after) for field in change.fields}


def test_a_suppliers_sheet(any_shop):
    shop, site = any_shop, any_shop.site
    before = shop.seen()
    saved = site.create(starters(plugins=True)["supplier-sheet"])
    rows = [
        {"sku": "mug", "price": 45.5, "stock": 0},
        {"sku": "PEN", "price": 3},
        {"sku": "STEIN-S", "price": 2, "stock": 4},
        {"sku": "GONE", "price": 1},
    ]
    runs = run_rows(site, saved, "supplier-sheet", rows)

    assert [one.status for one in runs] == ["succeeded"] * 3 + ["failed"]
    assert [one.result["updated"] for one in runs[:3]] == [True, False, True]
    assert shop.seen()["by price"] == ["Stein", "Pen", "Mug"]
    assert shop.listed()["Stein"]["prices"]["price_range"] == {"min_amount": "200", "max_amount": "4000"}
    assert shop.buy("MUG") == "woocommerce_rest_product_out_of_stock"
    changed = {change.object for change in site.changes("supplier-sheet").changes}
    assert changed - {f"post:{shop.ids['STEIN']}"} == {f"post:{shop.ids[sku]}" for sku in ("MUG", "STEIN-S")}

    shop.ordinary_day()
    restore(site, "supplier-sheet")
    assert shop.seen() == before
    assert (shop.buy("MUG"), shop.buy("STEIN-S")) == (2000, 2999)


def test_a_sale_on_a_category_is_restored_after_its_products_have_sold(any_shop):
    shop, site = any_shop, any_shop.site
    before = shop.seen()
    site.create(starters(plugins=True)["category-sale"])
    sale = site.run("category-sale", {"category": "Mugs", "percent": 20, "last_day": "2040-01-31"})

    assert sale.status == "succeeded", sale.error
    assert shop.seen()["on sale"] == ["Mug", "Stein"]
    assert (shop.buy("MUG"), shop.buy("STEIN-S"), shop.buy("STEIN-L")) == (1600, 2399, 3200)
    shop.ordinary_day()

    site.restore(sale.session_id, only=[f"post:{shop.ids['STEIN-L']}"])
    assert shop.listed()["Stein"]["prices"]["price_range"] == {"min_amount": "2399", "max_amount": "4000"}
    restore(site, sale.session_id)
    assert shop.seen() == before
    assert not shop.listed(min_price=1500, max_price=1700)
    assert shop.buy("MUG") == 2000
    assert shop.call("get_product", id=shop.ids["MUG"]).result["stock_quantity"] == 8
    assert not shop.wordpress.php("return as_has_scheduled_action( 'wc_product_end_scheduled_sale' );")


def test_new_products_and_a_coupon(any_shop):
    shop, site = any_shop, any_shop.site
    before = shop.seen()
    sold = {"status": "publish", "virtual": True}
    made = run(
        site,
        woo("create_product", "cap", name="Cap", type="variable", attributes={"Colour": ["Red", "Blue"]}, status="publish", categories=["Mugs"]),
        woo("create_variation", id="{{cap.id}}", attributes={"colour": "red"}, regular_price=9, **sold),
        woo("create_variation", id="{{cap.id}}", attributes={"Colour": "Blue"}, regular_price=11, **sold),
        woo("get_product", "read", id="{{cap.id}}"),
        woo("upsert_product", sku="JUG", name="Jug", regular_price="7.499", description=BLOCK, categories=["Jugs"], create_missing_terms=True, **sold),
        woo("duplicate_product", "copy", id=shop.ids["STEIN"]),
        woo("create_coupon", code="Half", discount_type="percent", amount=50),
    )  # fmt: skip

    assert (made.result["read"]["price"], len(made.result["copy"]["variation_ids"])) == ("9", 2)
    assert shop.listed()["Cap"]["prices"]["price_range"] == {"min_amount": "900", "max_amount": "1100"}
    assert shop.listed()["Jug"]["prices"]["price"] == "750"
    assert (
        shop.wordpress.php("return wc_get_product( wc_get_product_id_by_sku( 'JUG' ) )->get_description();")
        == BLOCK
    )
    assert shop.wordpress.php("return ( new WC_Coupon( 'HALF' ) )->get_amount();") == "50"
    shop.ordinary_day()
    shop.wordpress.php(
        "wp_set_object_terms( $pen, $mugs, 'product_cat' );", pen=shop.ids["PEN"], mugs=shop.ids["mugs"]
    )

    restore(site, made.session_id)
    assert shop.seen() == before | {"counts": {"Mugs": 3, "Tall mugs": 1}}
    assert shop.buy("MUG", coupon="half") == "woocommerce_rest_cart_coupon_error"
    orphans = "SELECT * FROM wp_wc_product_meta_lookup WHERE product_id NOT IN (SELECT ID FROM wp_posts)"
    assert shop.wordpress.sql(orphans) == []


def test_a_changed_coupon_and_raw_meta_go_back_in_the_cache_too(any_shop):
    shop, mug = any_shop, any_shop.ids["MUG"]
    coupon = shop.call("create_coupon", code="FIVE", amount=5).result
    assert shop.buy("MUG", coupon="five") == 1500
    changed = run(
        shop.site,
        woo("update_coupon", id=coupon["id"], code="six", amount=6),
        step("update_custom_post", type="product", id=mug, meta={"origin": "Delft"}),
        step("find_replace", find="Delft", replace="Gouda", post_ids=[mug]),
    )
    told = "return wc_get_product( $id )->get_meta( 'origin' );"
    assert shop.wordpress.php(told, id=mug) == "Gouda"
    assert shop.buy("MUG", coupon="five") == "woocommerce_rest_cart_coupon_error"
    assert shop.buy("MUG", coupon="six") == 1400

    restore(shop.site, changed.session_id)
    assert shop.wordpress.php(told, id=mug) == ""
    assert shop.buy("MUG", coupon="six") == "woocommerce_rest_cart_coupon_error"
    assert shop.buy("MUG", coupon="five") == 1500


def test_what_customers_and_staff_have_done_since_is_a_conflict(shop):
    image = step("upload_media", "image", file=base64.b64encode(png(40, 40)).decode(), filename="mug.png")
    made = run(
        shop.site,
        image,
        woo("create_product", "jug", name="Jug", regular_price=7, status="publish"),
        woo("create_coupon", "coupon", code="one", amount=1),
        woo("update_product", "mug", id=shop.ids["MUG"], stock_quantity=5),
    )
    ids = {name: result["id"] for name, result in made.result.items()}
    later = """
        wc_create_order()->add_product( wc_get_product( $jug ) );
        $pen = wc_get_product( $pen );
        $pen->set_gallery_image_ids( array( $image ) );
        $pen->save();"""
    shop.wordpress.php(later, pen=shop.ids["PEN"], **ids)
    assert shop.buy("MUG", coupon="one") == 1900

    conflicts = shop.site.restore(made.session_id).conflicts
    assert {conflict.object for conflict in conflicts} == {f"post:{id}" for id in ids.values()}


def test_new_products_stay_while_a_group_a_cart_link_or_a_shortcode_names_them(shop):
    skus = ["GROUPED", "LINKED", "NAMED", "UNUSED"]
    products = [woo("create_product", sku.lower(), name=sku, sku=sku, status="publish") for sku in skus]
    made = run(shop.site, *products)
    ids = {name: result["id"] for name, result in made.result.items()}
    later = """
        $group = new WC_Product_Grouped();
        $group->set_props( array( 'name' => 'Set', 'children' => array( $grouped ) ) );
        $group->save();
        $text = "<a href='/cart/?add-to-cart=$linked'>Buy</a> [products skus='MUG, named']";
        wp_insert_post( array( 'post_title' => 'Offer', 'post_status' => 'publish', 'post_content' => $text ) );"""
    shop.wordpress.php(later, **ids)

    assert shop.site.restore(made.session_id, skip_conflicts=True).status == "restored"
    assert set(skus) - set(shop.listed()) == {"UNUSED"}


def test_a_skipped_product_is_said_to_keep_its_price(shop):
    mug = shop.ids["MUG"]
    session = shop.call("update_product", id=mug, regular_price=2, stock_quantity=40).session_id
    assert shop.buy("MUG") == 200
    assert shop.site.restore(session, skip_conflicts=True).notes == [
        f'Product {mug} "Mug" is skipped whole, so it also keeps the session\'s regular price.'
    ]
    assert shop.buy("MUG") == 200


def test_stock_that_is_sold_down_to_its_old_number_is_a_conflict(shop):
    mug = shop.ids["MUG"]
    session = shop.call("update_product", id=mug, stock_quantity=11).session_id
    assert shop.buy("MUG") == 2000
    assert {conflict.object for conflict in shop.site.restore(session).conflicts} == {f"post:{mug}"}
    assert shop.site.restore(session, force=True).status == "restored"


def test_a_sale_that_has_begun_by_itself_is_no_conflict(shop):
    mug = shop.ids["MUG"]
    planned = shop.call("update_product", id=mug, sale_price=12, date_on_sale_from="2040-01-01")
    assert shop.buy("MUG") == 2000
    shop.wordpress.php("wc_apply_sale_state_for_product( wc_get_product( $id ), 'start' );", id=mug)
    assert shop.buy("MUG") == 1200
    restore(shop.site, planned.session_id)
    assert shop.buy("MUG") == 2000


def test_a_new_sale_is_not_held_back_by_the_dates_of_an_old_one(shop):
    shop.wordpress.php("update_post_meta( $id, '_sale_price_dates_to', time() - 99999 );", id=shop.ids["MUG"])
    shop.call("update_product", id=shop.ids["MUG"], sale_price=12)
    assert shop.buy("MUG") == 1200


def test_a_sheet_saves_what_differs_and_refuses_two_prices_for_one_sku(shop):
    shop.wordpress.php("update_post_meta( $id, '_stock', '0' );", id=shop.ids["PEN"])
    saved = shop.site.create(starters(plugins=True)["supplier-sheet"])
    rows = [
        {"sku": "MUG", "price": 20.0, "stock": 10},
        {"sku": "STEIN-S", "price": 29.99},
        {"sku": "PEN", "price": 3, "stock": 0},
        {"sku": "MUG", "price": 21, "stock": 10},
    ]
    mug, stein, pen, again = run_rows(shop.site, saved, "two-prices", rows)

    assert mug.result == {"id": shop.ids["MUG"], "name": "Mug", "updated": False}
    assert stein.result == {"id": shop.ids["STEIN-S"], "name": "Stein - S", "updated": False}
    assert (pen.result["updated"], again.error.code) == (True, "respira_rows_collide")
    assert (shop.buy("MUG"), shop.buy("PEN")) == (2000, "woocommerce_rest_product_out_of_stock")


def test_a_row_that_writes_starts_from_a_colleagues_edit_between_rows(shop):
    theirs = f"""add_action( 'woocommerce_update_product', function ( $id ) {{
        $sql = "UPDATE wp_postmeta SET meta_value = '7' WHERE post_id = {shop.ids["PEN"]} AND meta_key IN ('_price', '_regular_price')";
        {shop.ids["MUG"]} === $id && RespiraTui\\Storage\\Db::run( $sql );
    }} );"""
    shop.wordpress.mu_plugin("theirs", theirs)
    saved = shop.site.create(starters(plugins=True)["supplier-sheet"])
    run_rows(shop.site, saved, "between-rows", [{"sku": "MUG", "price": 21}, {"sku": "PEN", "price": 4}])
    assert shop.buy("PEN") == 400
    restore(shop.site, "between-rows")
    assert shop.buy("PEN") == 700


def test_the_manuals_example(shop, tmp_path):
    env = shop.wordpress.env | {"RESPIRA_SITE": shop.wordpress.url, "HOME": str(tmp_path)}
    assert "STEIN-L" in run_script(example("docs/plugins.md", "woocommerce_upsert_product"), tmp_path, env)
    assert shop.buy("MUG") == 1200


def test_what_woocommerce_would_drop_is_refused(shop):
    mug, stein, small = (shop.ids[sku] for sku in ("MUG", "STEIN", "STEIN-S"))
    raw = {"type": "product", "id": mug}
    shop.site.call("woocommerce_list_products", {"expand_variations": True})
    before = shop.wordpress.dump()
    for tool, args, words in (
        ("update_product", {"id": mug, "regular_price": "1,50"}, "such as 19.99"),
        ("update_product", {"id": mug, "regular_price": -1}, "0 or more"),
        ("update_product", {"id": mug, "regular_price": 0.001}, "would be 0"),
        ("update_product", {"id": mug, "sale_price": 20}, "below the regular price"),
        ("update_product", {"id": mug, "sale_price": 5, "date_on_sale_to": "2020-01-01"}, "past"),
        ("update_product", {"id": mug, "sale_price": 5, "date_on_sale_to": "31/01/2040"}, "a date like"),
        ("update_product", {"id": mug, "date_on_sale_to": "2040-01-01"}, "need a"),
        ("update_product", {"id": mug, "stock_status": "outofstock"}, "follows from its stock"),
        ("update_product", {"id": mug, "stock_quantity": 1.5}, "whole number"),
        ("update_product", {"id": mug, "sku": "pen"}, "already has the SKU"),
        ("update_product", {"id": mug, "image_id": 1}, "no image"),
        ("update_product", {"id": mug, "tax_class": "none"}, "no tax class"),
        ("update_product", {"id": 1, "name": "Post"}, "no product"),
        ("update_product", {"id": stein, "regular_price": 5}, "no price of its own"),
        ("update_product", {"id": stein, "stock_status": "outofstock"}, "its variations"),
        ("update_product", {"id": stein, "attributes": {"Size": ["L"]}}, "cannot be removed"),
        ("update_product", {"id": small, "name": "Small"}, "A variation has no"),
        ("create_variation", {"id": stein, "attributes": {"Size": "XL"}}, 'no "Size" called'),
        ("create_variation", {"id": stein, "attributes": {"Size": "S"}}, "already has those"),
        ("create_variation", {"id": stein, "attributes": {}}, "lacks"),
        ("create_variation", {"id": mug, "attributes": {}}, "only a variable"),
        ("upsert_product", {"sku": "NEW", "regular_price": 1}, "No product has"),
        ("create_coupon", {"code": "x", "discount_type": "percent", "amount": 101}, "more than 100"),
        ("respira_update_custom_post", raw | {"meta": {"_regular_price": 25}}, "woocommerce_update_product"),
        ("respira_create_custom_post", {"type": "shop_coupon", "title": "x"}, "woocommerce_create_coupon"),
    ):
        error = shop.site.call(tool if "respira" in tool else f"woocommerce_{tool}", args).error
        assert error, args
        assert words in f"{error.message} {error.hint}", (args, error)
    after = shop.wordpress.dump()
    assert [name for name in before if before[name] != after[name] and "sessions" not in name] == []


def test_a_read_can_be_written_back(shop):
    shop.call(
        "update_product", id=shop.ids["MUG"], description=BLOCK, sale_price=5, date_on_sale_to="2040-01-01"
    )
    shop.call("update_product", id=shop.ids["MUG"], name="Big mug")
    coupon = shop.call(
        "create_coupon", code="x", amount=1, date_expires="2040-01-01", product_categories=["Mugs"]
    )
    tools = {tool.name: tool for tool in shop.site.catalogue.tools}
    reads = [("product", shop.ids[sku]) for sku in ("MUG", "PEN", "STEIN", "STEIN-S")]
    for noun, id in (*reads, ("coupon", coupon.result["id"])):
        read = shop.call(f"get_{noun}", id=id).result
        taken = {*tools[f"woocommerce_update_{noun}"].args["properties"], "category_ids", "tag_ids"}
        written = shop.call(f"update_{noun}", **{name: read[name] for name in read.keys() & taken})
        assert (written.result["updated"], shop.site.changes(written.session_id).total) == (False, 0), read
    for sku in ("MUG", "STEIN"):
        raw = {"type": "product", "id": shop.ids[sku]}
        read = shop.site.call("respira_get_custom_post", raw).result
        again = shop.site.call(
            "respira_update_custom_post", raw | {"meta": read["meta"], "taxonomies": read["taxonomies"]}
        )
        assert again.result["updated"] is False, again.error
    assert shop.call("get_product", id=shop.ids["MUG"]).result["description"] == BLOCK


def test_the_shops_own_attributes_and_decimals(shop):
    shop.wordpress.php(
        "wc_create_attribute( array( 'name' => 'Colour' ) ); update_option( 'woocommerce_price_num_decimals', 0 );"
    )
    made = run(
        shop.site,
        step("upsert_term", taxonomy="pa_colour", name="Sky blue"),
        woo("create_product", "cap", name="Cap", type="variable", status="publish", attributes={"colour": ["Sky blue"]}),
        woo("create_variation", "blue", id="{{cap.id}}", attributes={"Colour": "Sky blue"}, regular_price=1499.5, virtual=True),
    )  # fmt: skip
    assert made.result["blue"]["attributes"] == {"Colour": "Sky blue"}
    assert made.notes == ['"regular_price" is rounded to 0 decimals.']
    assert shop.listed()["Cap"]["variations"][0]["attributes"] == [{"name": "Colour", "value": "sky-blue"}]
    assert shop.buy(made.result["blue"]["id"]) == 150000
    shop.run_queue()
    restore(shop.site, made.session_id, force=True)
    assert shop.wordpress.sql("SELECT * FROM wp_wc_product_attributes_lookup") == []


def test_lists_and_orders(shop):
    def skus(tool="list_products", key="products", **args):
        return sorted(one["sku"] for one in shop.call(tool, **args).result[key])

    assert skus() == ["MUG", "PEN", "STEIN"]
    assert skus(category="mugs", expand_variations=True) == ["MUG", "STEIN-L", "STEIN-S"]
    assert skus(type="variable") == skus(search="stein") == ["STEIN"]
    assert skus(sku="stein-l") == ["STEIN-L"]
    assert skus(sku="") == skus(status="draft") == skus(stock_status="outofstock") == []
    assert skus("list_variations", "variations", id=shop.ids["STEIN"]) == ["STEIN-L", "STEIN-S"]

    def picked(kind, query, subtype):
        return [choice.label for choice in shop.site.search(kind, query, subtype=subtype)]

    assert picked("post", "stein-l", "product_variation") == ["Stein - L"]
    assert (picked("post", "stein-l", "product"), picked("post", "stein-l", "page")) == (["Stein - L"], [])
    assert (picked("post", "mu", "product"), picked("term", "tall", "product_cat")) == (
        ["Mug"],
        ["Tall mugs"],
    )

    shop.call("create_coupon", code="one", amount=1)
    assert picked("post", "", "shop_coupon") == ["one"]
    assert [one["code"] for one in shop.call("list_coupons").result["coupons"]] == ["one"]
    assert (shop.buy("PEN"), shop.buy("STEIN-L", coupon="one")) == (300, 3900)
    newest, oldest = shop.call("list_orders", customer="customer@example.test", after="2020-01-01").result[
        "orders"
    ]
    assert (newest["total"], newest["coupons"], newest["items"][0]["sku"]) == ("39.00", ["one"], "STEIN-L")
    assert shop.call("get_order", id=oldest["id"]).result == oldest
    for filters in ({"before": "2020-01-01"}, {"status": "refunded"}, {"customer": 1}):
        assert shop.call("list_orders", **filters).result["total"] == 0


def test_who_may_use_the_shop(shop):
    for role in ("editor", "shop_manager"):
        shop.wordpress.add_user(role, role)
    editor, manager = (shop.wordpress.connect(user=role) for role in ("editor", "shop_manager"))
    for tool, args in (
        ("upsert_product", {"sku": "STEIN-S", "regular_price": 5}),
        ("list_variations", {"id": shop.ids["STEIN"]}),
        ("create_coupon", {"code": "x"}),
        ("list_orders", {}),
    ):
        assert "may not use" in refusal(editor.call, f"woocommerce_{tool}", args).message
        outcome = manager.call(f"woocommerce_{tool}", args)
        assert outcome.status == "succeeded", outcome.error
        if "list" not in tool:
            restore(manager, outcome.session_id)


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_a_diff_speaks_of_the_product_and_agrees_with_the_preview(with_plugins, kind):
    shop = Shop(with_plugins())
    site = shop.wordpress.connect(kind)
    sale = {"regular_price": 25, "sale_price": 0, "date_on_sale_to": "2040-01-31", "stock_quantity": 3}
    args = {"id": shop.ids["MUG"]} | sale
    (previewed,) = site.preview_call("woocommerce_update_product", args).changes
    session = site.call("woocommerce_update_product", args).session_id
    change, *others = site.changes(session).changes

    assert others == []
    assert fields_of(change) == fields_of(previewed)
    assert fields_of(change)["regular price"] == ("20", "25")
    assert change.derived > 0
    assert "wc_product_meta_lookup min_price" in json.dumps(site.changes(session, full=True).model_dump())
