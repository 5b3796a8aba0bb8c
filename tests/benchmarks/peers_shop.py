"""A supplier's sheet on the agency site, beside WooCommerce's own ways. It needs the real plugins."""

import itertools
import shlex
from functools import partial

import httpx

from respira_tui.demo.wordpress import ADMIN
from respira_tui.starters import starters
from tests.benchmarks import samples
from tests.benchmarks.measuring import compare, in_turns, peers_heading, seconds
from tests.benchmarks.stage import WAYS

PRODUCTS = 1000
STOCK = """
    wp_defer_term_counting( true );
    $category = wp_insert_term( "Category $from", 'product_cat' )['term_id'];
    for ( $n = $from; $n < $from + 100; $n++ ) {
        $product = new WC_Product_Simple();
        $product->set_props( array( 'name' => "Product $n", 'sku' => "SKU-$n", 'regular_price' => '10' ) );
        $product->set_props( array( 'manage_stock' => true, 'stock_quantity' => 10 ) );
        $product->set_category_ids( array( $category ) );
        $product->save();
    }
    wp_defer_term_counting( false );"""
# Its best case. People use it in wp-admin, which sends a request for every 30 rows.
IMPORT = """
    require_once WC_ABSPATH . 'includes/import/class-wc-product-csv-importer.php';
    $mapping  = array( 'sku' => 'sku', 'price' => 'regular_price', 'stock' => 'stock_quantity' );
    $options  = array( 'mapping' => $mapping, 'update_existing' => true, 'parse' => true );
    $options += array( 'prevent_timeouts' => false );
    ( new WC_Product_CSV_Importer( '%s', $options ) )->import();"""
SIGN_IN = """
    $token   = WP_Session_Tokens::get_instance( 1 )->create( $end = time() + DAY_IN_SECONDS );
    $_COOKIE = array(
        AUTH_COOKIE      => wp_generate_auth_cookie( 1, $end, 'auth', $token ),
        LOGGED_IN_COOKIE => wp_generate_auth_cookie( 1, $end, 'logged_in', $token ),
    );
    return array( $_COOKIE, wp_create_nonce( 'wc-product-import' ) );"""
TOTAL = "SELECT SUM(min_price + stock_quantity) FROM wp_wc_product_meta_lookup"


def supplier_sheet(servers):
    far = servers.agency
    for start in range(0, PRODUCTS, 100):
        far.wordpress.php(STOCK, **{"from": start})
    with far.wordpress.connect() as site:
        site.create(starters(plugins=True)["supplier-sheet"])
    rows = [{"sku": f"SKU-{n}", "price": 10, "stock": 10} for n in range(PRODUCTS)]
    file, amounts = far.wordpress.content / "uploads/supplier.csv", itertools.count(11)

    def measure(work, every):
        amount = next(amounts)
        for row in rows[::every]:
            row.update(price=amount, stock=amount)
        samples.write_csv(file, rows)
        took = seconds(work)
        assert float(far.wordpress.db.query(TOTAL).fetchone()[0]) == sum(2 * row["price"] for row in rows)
        return took

    works = {kind: partial(far.cli, "run", "supplier-sheet", "--each", file, kind=kind) for kind in WAYS}
    works["in wp-admin"] = partial(_import_in_admin, far, file, *far.wordpress.php(SIGN_IN))
    works["in `wp eval`"] = partial(far.ssh, shlex.join(["wp", f"--user={ADMIN}", "eval", IMPORT % file]))
    ids = dict(far.wordpress.db.query("SELECT sku, product_id FROM wp_wc_product_meta_lookup"))
    works["batch"] = partial(_send_batches, far, rows, ids)
    peers_heading(f"Price and stock of {PRODUCTS:,} products, the whole process")
    for share, every, most in (("5%", 20, 1 / 4), ("All", 1, 1)):
        contenders = {name: partial(measure, work, every) for name, work in works.items()}
        took = in_turns(contenders, servers.repeats or 3)
        for (kind, way), where in itertools.product(WAYS.items(), ("in wp-admin", "in `wp eval`")):
            compare(f"{share} changed, over {way} : the importer {where}", took[kind], took[where], most)
        for kind, way in WAYS.items():
            compare(
                f"{share} changed, over {way} : its REST batch", took[kind], took["batch"], min(most, 1 / 1.5)
            )


def _send_batches(far, rows, ids):
    """It is given the products' ids, which a script would first have to look up."""
    updates = [
        {"id": ids[row["sku"].encode()], "regular_price": str(row["price"]), "stock_quantity": row["stock"]}
        for row in rows
    ]
    for start in range(0, len(updates), 100):
        far.core("/wc/v3/products/batch", {"update": updates[start : start + 100]})


def _import_in_admin(far, file, cookies, nonce):
    form = {
        "action": "woocommerce_do_ajax_product_import",
        "security": nonce,
        "file": str(file),
        "update_existing": 1,
        "mapping[from][]": ["sku", "price", "stock"],
        "mapping[to][]": ["sku", "regular_price", "stock_quantity"],
        "position": 0,
    }
    with httpx.Client(base_url=far.spec("rest"), cookies=cookies, timeout=120, trust_env=False) as web:
        while form["position"] != "done":
            form["position"] = web.post("/wp-admin/admin-ajax.php", data=form).json()["data"]["position"]


PARTS = {"shop": supplier_sheet}
