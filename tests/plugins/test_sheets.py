"""Products, SEO settings and custom fields through a sheet, judged by the plugins that own them."""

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
