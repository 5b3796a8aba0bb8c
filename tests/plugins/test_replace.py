"""Find and replace in real plugins' data, judged by the page that a visitor gets."""

import json

from tests.plugins.agency import visit

_PAGE = """
    foreach ( array( 'motto' => 'text', 'side' => 'select', 'more' => 'link', 'venue' => 'select' ) as $name => $type ) {
        $parent = acf_get_field_group( 'group_page' )['ID'];
        acf_update_field( array( 'key' => "field_$name", 'label' => $name ) + compact( 'name', 'type', 'parent' ) );
    }
    $id = wp_insert_post( array( 'post_type' => 'page', 'post_title' => 'Visit', 'post_status' => 'publish' ) );
    update_post_meta( $id, '_elementor_edit_mode', 'builder' );
    update_post_meta( $id, '_elementor_data', wp_slash( $tree ) );
    update_post_meta( $id, '_yoast_wpseo_metadesc', 'The Acme center %%page%%' );
    update_field( 'field_motto', 'center', $id );
    update_field( 'field_side', 'center', $id );
    update_field( 'field_venue', 'Acme', $id );
    update_field( 'field_more', array( 'title' => 'Acme', 'url' => 'https://a.test/Acme', 'target' => '' ), $id );
    wp_update_post( array( 'ID' => $id ) );
    $product = new WC_Product_Simple();
    $product->set_props( array( 'name' => 'A simple Acme mug', 'sku' => 'Acme-1', 'regular_price' => '2027' ) );
    $size = new WC_Product_Attribute();
    $size->set_name( 'Kind' );
    $size->set_options( array( 'simple', 'fancy' ) );
    $product->set_attributes( array( $size ) );
    return array( $id, $product->save() );"""


def widget(kind, **settings):
    return {"id": kind[:4], "elType": "widget", "widgetType": kind, "settings": settings, "elements": []}


def test_plugins_prose_changes_and_their_switches_stay(agency, site):
    widgets = [
        widget("heading", title="center", align="center", _css_classes="Acme", _element_id="center"),
        widget("text-editor", editor="<p>Acme&#8217;s center, 0113 496 0123</p>"),
        widget("button", text="Call Acme", link={"url": "tel:+441134960123"}, size="center"),
    ]
    tree = [
        {
            "id": "box",
            "elType": "container",
            "settings": {"flex_justify_content": "center"},
            "elements": widgets,
        }
    ]
    page, product = agency.php(_PAGE, tree=json.dumps(tree))
    link = agency.php("return get_permalink( $id );", id=page)
    assert "Call Acme" in visit(agency, link).text
    options = {row["option_name"]: row["option_value"] for row in agency.dump()["wp_options"]}

    words = [
        "center",
        "page",
        "simple",
        "yes",
        "no",
        "2027",
        "en",
        "product",
        "default",
        "post",
        "USD",
        "all",
    ]
    jobs = [{"find": word, "replace": "centre" if word == "center" else "zzz"} for word in words]
    jobs += [{"find": "Acme", "replace": "Bolt"}]
    jobs += [{"find": "0113 496 0123", "replace": "020 7946 0999", "phone_number": True}]
    for job in jobs:
        run = site.call("respira_find_replace", job | {"whole_words": True})
        assert run.status == "succeeded", run.error

    now = {row["option_name"]: row["option_value"] for row in agency.dump()["wp_options"]}
    # Only Yoast's sentence for feeds holds one of these words as prose.
    assert [name for name in options if "zzz" in now.get(name, "")] == ["wpseo_titles"]
    shown = visit(agency, link).text
    for part in (">centre</h2>", "s centre, 020 7946 0999", "Call Bolt", "tel:+442079460999", 'id="center"'):
        assert part in shown
    assert 'name="description" content="The Bolt centre"' in shown
    code = """
        $product = wc_get_product( $product );
        return array(
            get_fields( $page ),
            array( $product->get_name(), $product->get_type(), $product->get_sku(), $product->get_price() ),
            array( get_woocommerce_currency(), pll_default_language(), $product->get_attribute( 'kind' ) ),
            json_decode( get_post_meta( $page, '_elementor_data', true ) )[0]->settings,
        );"""
    more = {"title": "Bolt", "url": "https://a.test/Acme", "target": ""}
    assert agency.php(code, page=page, product=product) == [
        {"motto": "centre", "side": "center", "venue": "Acme", "more": more},
        ["A zzz Bolt mug", "simple", "Acme-1", "2027"],
        ["USD", "en", "simple | fancy"],
        {"flex_justify_content": "center"},
    ]


_SHOP_AND_FORM = """
    $maker = new WC_Product_Attribute();
    $maker->set_name( 'Maker' );
    $maker->set_options( array( 'Acme', 'Other' ) );
    $maker->set_variation( true );
    $product = new WC_Product_Variable();
    $product->set_props( array( 'name' => 'Acme beans', 'attributes' => array( $maker ) ) );
    $variation = new WC_Product_Variation();
    $variation->set_props( array( 'parent_id' => $product->save(), 'regular_price' => '3', 'description' => 'By Acme' ) );
    $variation->set_attributes( array( 'maker' => 'Acme' ) );
    $form = WPCF7_ContactForm::get_template( array( 'title' => 'Ask' ) );
    $mail = array( 'recipient' => 'hi@acme.test', 'sender' => 'Acme <wp@acme.test>' ) + $form->prop( 'mail' );
    $form->set_properties( array( 'mail' => $mail, 'form' => '<p>Your email [email email]</p>[submit "Ask Acme"]' ) );
    return array( $product->get_id(), $variation->save(), $form->save() );"""


def test_a_rebrand_reaches_forms_and_variations_and_breaks_neither(agency, site):
    product, variation, form = agency.php(_SHOP_AND_FORM)
    jobs = [("Acme", 'The "Bolt"'), ("acme.test", "bolt.test"), ("email", "address")]

    runs = [site.call("respira_find_replace", {"find": find, "replace": new}) for find, new in jobs]
    site.call("respira_find_replace", {"find": "Acme", "replace": "X", "post_types": ["product_variation"]})

    left = {one["object"] for one in runs[0].result["skipped"] if "attribute" in one["reason"]}
    assert left == {f"post:{product}", f"post:{variation}"}
    code = """
        $found = WC_Data_Store::load( 'product' )
            ->find_matching_product_variation( wc_get_product( $product ), array( 'attribute_maker' => 'Acme' ) );
        $form = wpcf7_contact_form( $form );
        return array( wc_get_product( $found )->get_description(), $form->prop( 'mail' ), $form->form_html() );"""
    description, mail, shown = agency.php(code, product=product, form=form)
    assert description == 'By The "Bolt"'
    assert (mail["recipient"], mail["sender"]) == ("hi@bolt.test", 'The "Bolt" <wp@bolt.test>')
    for part in ("Your address", 'type="email" name="email"', 'value="Ask The &quot;Bolt&quot;"'):
        assert part in shown
