"""Writing back a product that was read changes nothing. The shop is filled as importers do it."""

import os
import random

from tests.support.playbooks import run
from tests.tools.test_write_back import SEED, TEXTS, changed_rows

_FILL = """
    $made = array();
    foreach ( $cases as $n => $case ) {
        $kind = new WC_Product_Attribute();
        $kind->set_name( 'Kind' );
        $kind->set_options( $case['options'] );
        $kind->set_variation( true );
        $product = $n % 2 ? new WC_Product_Variable() : new WC_Product_Simple();
        $product->set_props( array( 'name' => 'x', 'attributes' => array( $kind ) ) );
        $ids = array( $made['product'][] = $product->save() );
        $wpdb->update( $wpdb->posts, $case['columns'], array( 'ID' => $ids[0] ) );
        if ( $n % 2 ) {
            $variation = new WC_Product_Variation();
            $variation->set_parent_id( $ids[0] );
            $variation->set_attributes( array( 'kind' => $case['options'][0] ) );
            $ids[] = $made['variation'][] = $variation->save();
        }
        foreach ( $ids as $id ) {
            foreach ( $case['meta'] + array( '_sku' => $case['sku'] . $id ) as $key => $value ) {
                update_post_meta( $id, $key, wp_slash( $value ) );
            }
        }
    }
    return $made;"""


def random_case(chance):
    pick = chance.choice
    columns = {name: pick(TEXTS) for name in ("post_title", "post_content", "post_excerpt")}
    columns |= {"post_name": pick(["", "Odd Slug", "caf%c3%a9"]), "post_status": pick(["draft", "publish"])}
    meta = {
        "_regular_price": pick(["", "0", "19.90", "1.005", "20"]),
        "_sale_price": pick(["", "5", "25"]),
        "_sale_price_dates_to": pick(["", "2240611199", "2240600017"]),
        "_manage_stock": pick(["yes", "no"]),
        "_stock": pick(["", "0", "-3", "7"]),
        "_stock_status": pick(["instock", "outofstock"]),
        "_weight": pick(["", "0.50", ".5"]),
        "_tax_class": pick(["", "parent", "gone"]),
        "_thumbnail_id": pick(["0", "9999"]),
        "_product_image_gallery": pick(["", "9999"]),
        "_variation_description": pick(TEXTS),
    }
    options = chance.sample(["007", "Tea &amp; Cake", "A & B", '5" x 7"', "Ünï, cödé", "1.50"], 2)
    return {"columns": columns, "meta": meta, "options": options, "sku": pick(["00", "a b", "A&B"])}


def stored(agency):
    """Without shoppers' carts, which WooCommerce saves at the end of any request."""
    return agency.dump() | {"wp_woocommerce_sessions": []}


def test_writing_back_a_product_changes_nothing(agency, site):
    chance = random.Random(SEED)
    made = agency.php(_FILL, cases=[random_case(chance) for _ in range(int(os.environ.get("CASES", "12")))])
    tools = {tool.name: tool for tool in site.catalogue.tools}
    read = "woocommerce_get_product"

    for kind, ids in made.items():
        update = f"woocommerce_update_{kind}"
        fields = tools[read].result["properties"].keys() & tools[update].args["properties"].keys()
        reading = {"tool": read, "args": {"id": "{{item}}"}, "for_each": ids, "capture": "all"}
        # WooCommerce mends a variation's title as it first reads it.
        results = run(site, reading).result["all"]
        before = stored(agency)
        errors = [site.call(update, {name: result[name] for name in fields}).error for result in results]
        assert not [error.message for error in errors if error]
        assert not changed_rows(before, stored(agency))
        args = {name: f"{{{{item.{name}}}}}" for name in fields}
        run(site, reading, {"tool": update, "args": args, "for_each": "{{all}}"})
        assert not changed_rows(before, stored(agency))
