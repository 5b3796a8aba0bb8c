"""A small shop, as its customers and its staff meet it."""

import httpx

from respira_tui.demo.wordpress import ADMIN
from tests.plugins.agency import run_cron, visit
from tests.support.edit_locks import close_editors

_STOCKED = """
    $mugs = wp_insert_term( 'Mugs', 'product_cat' )['term_id'];
    $tall = wp_insert_term( 'Tall mugs', 'product_cat', array( 'parent' => $mugs ) )['term_id'];
    $ids  = compact( 'mugs', 'tall' );
    $save = function ( $product, $props ) use ( &$ids ) {
        $product->set_props( $props + array( 'status' => 'publish', 'virtual' => true ) );
        $ids[ $props['sku'] ] = $product->save();
    };
    $stock = array( 'manage_stock' => true, 'stock_quantity' => 10, 'category_ids' => array( $mugs ) );
    $save( new WC_Product_Simple(), array( 'name' => 'Mug', 'sku' => 'MUG', 'regular_price' => '20' ) + $stock );
    $save( new WC_Product_Simple(), array( 'name' => 'Pen', 'sku' => 'PEN', 'regular_price' => '3' ) );
    $size = new WC_Product_Attribute();
    $size->set_name( 'Size' );
    $size->set_options( array( 'S', 'L' ) );
    $size->set_variation( true );
    $save( new WC_Product_Variable(), array( 'name' => 'Stein', 'sku' => 'STEIN', 'attributes' => array( $size ), 'category_ids' => array( $tall ) ) );
    foreach ( array( 'S' => '29.99', 'L' => '40' ) as $option => $price ) {
        $props = array( 'sku' => "STEIN-$option", 'parent_id' => $ids['STEIN'], 'attributes' => array( 'size' => $option ), 'regular_price' => $price );
        $save( new WC_Product_Variation(), $props );
    }
    return $ids;"""
_ADDRESS = {
    "first_name": "Test",
    "last_name": "Customer",
    "address_1": "1 Test Street",
    "city": "Test",
    "state": "CA",
    "postcode": "90001",
    "country": "US",
    "email": "customer@example.test",
}
_STORE = "/wp-json/wc/store/v1"


class Shop:
    """A mug and a pen, and a stein in two sizes. `ids` has them by SKU, and the categories `mugs` and `tall`."""

    def __init__(self, wordpress):
        self.wordpress = wordpress
        self.ids = wordpress.php(_STOCKED)
        self.site = wordpress.connect()

    def call(self, tool, **args):
        outcome = self.site.call(f"woocommerce_{tool}", args)
        assert outcome.status == "succeeded", outcome.error
        return outcome

    def listed(self, **filters):
        """The Store API's products, by name. Its filters and its order come from the lookup table."""
        found = visit(self.wordpress, f"{_STORE}/products?{httpx.QueryParams(per_page=100, **filters)}")
        return {product["name"]: product for product in found.raise_for_status().json()}

    def seen(self):
        """What a customer can tell of every product and category."""
        fields = ("prices", "on_sale", "is_in_stock", "low_stock_remaining", "description", "variations")
        products = {name: [one[field] for field in fields] for name, one in self.listed().items()}
        categories = visit(self.wordpress, f"{_STORE}/products/categories").json()
        return {
            "products": products,
            "by price": list(self.listed(orderby="price", order="asc")),
            "on sale": sorted(self.listed(on_sale="true")),
            "counts": {category["name"]: category["count"] for category in categories},
        }

    def buy(self, product, *, coupon=None):
        """The order's total in cents after a real checkout, or the code of the shop's refusal."""
        with httpx.Client(base_url=self.wordpress.url + _STORE, timeout=120, trust_env=False) as web:
            web.headers["Cart-Token"] = web.get("/cart").headers["Cart-Token"]
            steps = [
                ("/cart/add-item", {"id": self.ids.get(product, product), "quantity": 1}),
                *([("/cart/apply-coupon", {"code": coupon})] if coupon else []),
                ("/checkout", {"billing_address": _ADDRESS, "payment_method": "cod"}),
            ]
            for path, body in steps:
                if (reply := web.post(path, json=body)).is_error:
                    return reply.json()["code"]
        code = "return (int) round( wc_get_order( $id )->get_total() * 100 );"
        return self.wordpress.php(code, id=reply.json()["order_id"])

    def ordinary_day(self):
        """Page views, wp-admin, cron with the queue, and an order of a pen."""
        for address in ("/shop/", "/product/mug/", "/product/stein/", "/product-category/mugs/"):
            assert visit(self.wordpress, address).status_code < 400, address
        with httpx.Client(base_url=self.wordpress.url, timeout=120, trust_env=False) as web:
            web.post("/wp-login.php", data={"log": ADMIN, "pwd": self.wordpress.admin_password})
            for page in ("edit.php?post_type=product", f"post.php?action=edit&post={self.ids['MUG']}") * 2:
                status = web.get(f"/wp-admin/{page}").status_code
            assert status == 200
        close_editors(self.wordpress)
        run_cron(self.wordpress)
        self.run_queue()
        assert self.buy("PEN") == 300

    def run_queue(self):
        """Also the jobs of the next minute, since WooCommerce puts some off by a second."""
        code = """
            $due = array( 'status' => 'pending', 'date' => new DateTime( '+1 minute' ), 'per_page' => -1 );
            foreach ( as_get_scheduled_actions( $due, 'ids' ) as $id ) { ActionScheduler::runner()->process_action( $id ); }"""
        self.wordpress.php(code, user=None)
