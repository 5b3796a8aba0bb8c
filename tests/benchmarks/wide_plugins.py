"""Plugins' tools on the agency site. It needs the real plugins."""

import itertools
import json
from functools import cached_property

from respira_tui.site.api import new_id
from tests.benchmarks import samples
from tests.benchmarks.grown import SizedSite
from tests.benchmarks.wide_features import agents, element_tools, fresh
from tests.plugins.test_elements import box, widget

ORDERS = """
    foreach ( range( 1, $count ) as $n ) {
        $order = wc_create_order( array( 'status' => 'on-hold' ) );
        $order->add_product( wc_get_product( $product ) );
    }
    return $order->get_id();"""
FAQ = """
    $add = fn ( $name, $type, $parent )
        => acf_update_field( array( 'key' => "field_$name" ) + compact( 'name', 'type', 'parent' ) )['ID'];
    $faq = $add( 'faq', 'repeater', acf_get_field_group( 'group_page' )['ID'] );
    $add( 'question', 'text', $faq );
    $add( 'answer', 'text', $faq );"""


class StockedAgency(SizedSite):
    def __init__(self, servers, scale):
        super().__init__(servers, scale, servers.new_agency())
        self.wordpress.php(FAQ)
        self.page = self.new("page", slug="services", content=samples.BODY)
        sold = {"regular_price": 10, "stock_quantity": 5, "status": "publish"}
        self.product = self.made("woocommerce_create_product", name="Mug", sku="MUG", **sold)
        self._copy_post(self.product, scale * 1000, 100_000)
        sku = {"product_id": "100000 + seq", "sku": "CONCAT('MUG-', seq)"}
        self._copy("wp_wc_product_meta_lookup", f"product_id = {self.product}", scale * 1000, sku)
        self.wordpress.db.query(
            "UPDATE wp_postmeta SET meta_value = CONCAT('MUG-', post_id - 100000) "
            "WHERE meta_key = '_sku' AND post_id > 100000"
        )
        self.coupon = self.made("woocommerce_create_coupon", code="FIVE", amount=5)
        self._copy_post(self.coupon, scale * 100, 200_000)
        self.call("upsert_redirect", **{"from": "/old", "to": "/services/"})
        old = dict.fromkeys(("url", "match_url"), "CONCAT('/old-', seq)")
        self._copy("wp_redirection_items", "url = '/old'", scale * 200, old | {"id": "NULL"})
        self._sizes = map(str, itertools.count())

    def _copy_post(self, post, count, first):
        number, name = f"{first} + seq", "CONCAT(t.post_name, '-', seq)"
        self._copy("wp_posts", f"ID = {post}", count, {"ID": number, "post_name": name, "post_title": name})
        self._copy("wp_postmeta", f"post_id = {post}", count, {"meta_id": "NULL", "post_id": number})
        self._copy("wp_term_relationships", f"object_id = {post}", count, {"object_id": number})

    def new_size(self):
        return {"Size": next(self._sizes)}

    def faq(self):
        return {"faq": [{"question": f"Why {n}?", "answer": new_id()} for n in range(self.scale * 10)]}

    @cached_property
    def variable(self):
        """A product's id, and its variations'."""
        sizes = {"Size": [str(n) for n in range(self.scale * 5 + 10)]}
        product = self.made("woocommerce_create_product", name="Cap", type="variable", attributes=sizes)
        return product, [
            self.made("woocommerce_create_variation", id=product, attributes=self.new_size(), regular_price=9)
            for _ in range(self.scale * 5)
        ]

    @cached_property
    def order(self):
        return self.wordpress.php(ORDERS, count=self.scale * 10, product=self.product)

    @cached_property
    def built(self):
        """An Elementor page."""

        def section(n):
            return box(
                f"a{n:06}",
                "container",
                widget(f"b{n:06}", "heading", title=f"Offer {n}"),
                widget(f"c{n:06}", "text-editor", editor=samples.article(400, n).splitlines()[1]),
                widget(f"d{n:06}", "icon-box", title_text="Fast", description_text="Within a day"),
                widget(f"e{n:06}", "button", text="Buy", link={"url": "/services/"}),
            )

        return self.new("page", meta={"_elementor_data": json.dumps([*map(section, range(self.scale * 20))])})


def fill(table):
    with agents(table) as (same, grows, _):
        _shop(same, grows)
        page, site = lambda site: site.page, StockedAgency
        same("acf_list_field_groups")
        grows("acf_update_fields, 10 rows", post_id=page, fields=site.faq)
        grows("acf_get_fields, 10 rows", post_id=page)
        same("update_seo, 1,000 products", address="/services/", seo=lambda _: {"title": new_id()})
        same("upsert_redirect, 200 redirects", **{"from": lambda _: f"/{new_id()}", "to": "/services/"})
        same("list_redirects, 200 redirects")
        same(
            "create_translation, 1,000 products",
            source_id=lambda site: site.new("page"),
            target_language="fr",
        )
        same("get_translations, 1,000 products", id=page)
        element_tools(grows, lambda site: site.built, "80 Elementor widgets")


def _shop(same, grows):
    def price(_):
        return int(new_id()[:4], 16)

    product, variable, coupon = (
        lambda site: site.product,
        lambda site: site.variable[0],
        lambda site: site.coupon,
    )
    # WordPress counts every match to give a list's total.
    grows("woocommerce_list_products, of 1,000")
    grows("woocommerce_list_products, a search of 1,000", search="mug-77", expand_variations=True)
    same("woocommerce_get_product, of 1,000", id=product)
    same("woocommerce_create_product, among 1,000", name=fresh, sku=fresh, regular_price=9)
    same("woocommerce_update_product, of 1,000", id=product, regular_price=price)
    same("woocommerce_upsert_product, of 1,000", sku="MUG-77", regular_price=price)
    same("woocommerce_duplicate_product, among 1,000", id=product)
    grows("woocommerce_list_variations, 5", id=variable)
    grows("woocommerce_create_variation, among 5", id=variable, attributes=StockedAgency.new_size)
    grows("woocommerce_update_variation, of 5", id=lambda site: site.variable[1][0], regular_price=price)
    same("woocommerce_list_coupons, of 100")
    same("woocommerce_get_coupon, of 100", id=coupon)
    same("woocommerce_create_coupon, among 100", code=fresh, amount=5)
    same("woocommerce_update_coupon, of 100", id=coupon, description=fresh)
    grows("woocommerce_list_orders, of 10", lambda site: site.order)
    same("woocommerce_get_order, of 10", id=lambda site: site.order)
