"""Products, SEO settings and custom fields through a sheet, judged by the plugins that own them."""

import pytest

from respira_tui.errors import RespiraError
from tests.sheets import saving
from tests.sheets.both_ways import export, failures, take_back

SETUP = """
    acf_import_field_group( [
        'key' => 'group_sheet', 'title' => 'Sheet',
        'location' => [ [ [ 'param' => 'post_type', 'operator' => '==', 'value' => 'product' ] ] ],
        'fields' => [
            [ 'key' => 'field_origin', 'name' => 'origin', 'label' => 'Origin', 'type' => 'text' ],
            [ 'key' => 'field_organic', 'name' => 'organic', 'label' => 'Organic', 'type' => 'true_false' ],
            [ 'key' => 'field_portal', 'name' => 'portal', 'label' => 'Portal', 'type' => 'password' ],
        ],
    ] );
    $product = new WC_Product_Simple();
    $product->set_props( [ 'name' => 'Sheet socks', 'sku' => '00471', 'regular_price' => '19.90', 'sale_price' => '15' ] );
    $id = $product->save();
    update_field( 'field_portal', 'hunter2', $id );
    return $id;
"""
READ = """
    $product = wc_get_product( wc_get_product_id_by_sku( $sku ) );
    $id      = $product->get_id();
    $seo     = YoastSEO()->meta->for_post( $id )->title;
    return [ $product->get_price(), $product->get_stock_quantity(), $seo, get_field( 'origin', $id ), get_field( 'organic', $id ) ];
"""


def test_products_with_seo_and_fields(agency, tmp_path):
    socks = agency.php(SETUP)
    site, file = agency.connect(), tmp_path / "products.csv"
    fields = ",".join(site.request("GET", "/sheets/product")["fields"])
    rows = saving.read_csv(export(site, file, "product", fields, expand_variations=True))
    assert "hunter2" not in file.read_text()
    saving.write_csv(file, saving.through_excel(rows, german=True))
    assert take_back(site, file).rows.total == 0

    edits = {"regular_price": "24,5", "sale_price": "", "stock_quantity": "3", "seo.title": "Warm"}
    edits |= {"fields.origin": "Peru", "fields.organic": "WAHR"}
    hat = {"name": "Hat", "sku": "HAT", "status": "publish"} | edits
    saving.edit(file, {(socks, name): text for name, text in edits.items()}, add=[hat])
    job = take_back(site, file)

    assert failures(job) == []
    assert agency.php(READ, sku="00471") == agency.php(READ, sku="HAT") == ["24.50", 3, "Warm", "Peru", True]
    again = take_back(site, file)
    assert (failures(again), site.changes(again.session_id).total) == ([], 0)
    site.restore(job.session_id)
    assert agency.php(READ, sku="00471")[:2] == ["15", None]
    assert agency.php("return wc_get_product_id_by_sku( 'HAT' );") == 0


def test_every_field_of_every_type_comes_back_unedited(agency, tmp_path):
    site, file = agency.connect(), tmp_path / "rows.csv"
    for name in (one["type"] for one in site.request("GET", "/sheets")):
        fields = ",".join(site.request("GET", f"/sheets/{name}")["fields"])
        rows = saving.read_csv(export(site, file, name, fields))
        if rows[1:]:
            assert take_back(site, saving.write_csv(file, saving.through_excel(rows))).rows.total == 0, name


def test_an_emptied_cell_is_emptied_or_refused(agency, tmp_path):
    cap = agency.php(
        """$product = new WC_Product_Simple();
        $product->set_props( [
            'name' => 'Full cap', 'sku' => 'FULL', 'regular_price' => '20', 'sale_price' => '15', 'weight' => '2',
            'date_on_sale_from' => '2020-01-01', 'date_on_sale_to' => '2090-01-01', 'manage_stock' => true,
            'stock_quantity' => 5, 'description' => 'Long', 'short_description' => 'Short', 'featured' => true,
            'tax_class' => 'reduced-rate', 'image_id' => $image = (int) get_option( 'woocommerce_placeholder_image' ),
            'gallery_image_ids' => [ $image ], 'tag_ids' => [ wp_insert_term( 'Full', 'product_tag' )['term_id'] ],
        ] );
        return $product->save();"""
    )
    site, file = agency.connect(), tmp_path / "cap.csv"
    fields = site.request("GET", "/sheets/product")["fields"]

    def cells():
        return dict(
            zip(
                *saving.read_csv(export(site, file, "product", ",".join(fields), search="Full cap")),
                strict=True,
            )
        )

    kept = {}
    for name, text in cells().items():
        # An empty slug or category goes back to its default, and the name finds the row.
        if (
            name in ("_exported", "slug", "categories", "name")
            or fields[name].get("readOnly")
            or text in ("", "false")
        ):
            continue
        cells()
        saving.edit(file, {(cap, name): ""})
        job = take_back(site, file)
        if not failures(job):
            kept |= {name: text} if cells()[name] == text else {}
            site.restore(job.session_id)
    assert kept == {}


def test_orders_have_no_sheet(agency, tmp_path):
    with pytest.raises(RespiraError, match="has no sheet"):
        export(agency.connect(), tmp_path / "orders.csv", "shop_order")


def test_a_parent_is_found_in_the_terms_language(agency, tmp_path):
    site, file = agency.connect(), tmp_path / "terms.csv"
    tea = site.call("respira_create_term", {"taxonomy": "category", "name": "Thé", "language": "fr"}).result[
        "id"
    ]
    export(site, file, "category", "name,parent,language")
    new = [
        {"name": name, "parent": parent, "language": language}
        for name, parent in (("Rugby", "Sport"), ("Sport", ""))
        for language in ("en", "fr")
    ]
    saving.edit(file, {(tea, "parent"): "Sport > Rugby"}, add=new)

    assert failures(take_back(site, file)) == []

    above = "return array_map( fn( $id ) => [ get_term( $id )->name, pll_get_term_language( $id ) ], get_ancestors( $tea, 'category' ) );"
    assert agency.php(above, tea=tea) == [["Rugby", "fr"], ["Sport", "fr"]]


def test_a_batch_reads_prices_as_numbers(agency, cli, tmp_path):
    (tmp_path / "rows.csv").write_text("sku;name;regular_price\nA;Hat;21,50 €\nB;Coat;1.234\nC;Cap;5\n")
    cli("call", "woocommerce_create_product", "--each", "rows.csv", on=agency, expect=0)
    price = "return wc_get_product( wc_get_product_id_by_sku( $sku ) )->get_regular_price();"
    assert [agency.php(price, sku=sku) for sku in "ABC"] == ["21.50", "1234", "5"]
