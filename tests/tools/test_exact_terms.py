"""A post gets the term that was named, and no other that resembles it."""


def assigned(wordpress, taxonomy):
    """Post 1's terms as paths, from core's REST API."""
    code = """
        add_filter( 'pre_site_option_nonce_key', fn () => 'key' );
        add_filter( 'pre_site_option_nonce_salt', fn () => 'salt' );
        $get = fn ( $path ) => rest_do_request( "/wp/v2/$path" )->get_data();
        $path = function ( $id ) use ( &$path, $get, $base ) {
            $term = $get( "$base/$id" );
            return ( empty( $term['parent'] ) ? '' : $path( $term['parent'] ) . '/' ) . $term['name'];
        };
        return array_map( $path, $get( 'posts/1' )[ $base ] );"""
    return sorted(wordpress.php(code, base=taxonomy))


def test_a_path_names_one_term_and_a_shared_name_is_refused(any_tools, any_wordpress):
    def assign(*categories, **more):
        any_tools("update_post", id=1, categories=list(categories), **more)
        return assigned(any_wordpress, "categories")

    made = assign(
        "Fowl > Winged", "Bugs>Winged", "Bugs > Tea &amp; Cake", "Age >18", create_missing_terms=True
    )

    assert made == ["Age &gt;18", "Bugs/Tea &amp; Cake", "Bugs/Winged", "Fowl/Winged"]
    assert [change.action for change in any_tools.preview.changes].count("created") == 6
    for more in ({}, {"create_missing_terms": True}):
        message = any_tools.refused("update_post", id=1, categories=["Bugs", "Winged"], **more).message
        assert ("Fowl > Winged (id" in message, "Bugs > Winged (id" in message) == (True, True)
    assert assign("bugs &gt; winged", "Tea\xa0& Cake") == ["Bugs/Tea &amp; Cake", "Bugs/Winged"]
    assert assign("Fowl > Winged") == ["Fowl/Winged"]
    assert assign("> Winged", "1", create_missing_terms=True) == ["Uncategorized", "Winged"]


def test_names_that_the_database_takes_for_one_stay_apart(any_tools, any_wordpress):
    names = ["peche", "péché", "C++", "C", "%100 Pamuk", "0 Pamuk", "A > B"]
    any_tools("update_post", id=1, tags=names, create_missing_terms=True)

    for name in names:
        (tag,) = any_tools("update_post", id=1, tags=[name])["tags"]
        assert assigned(any_wordpress, "tags") == [name.replace(">", "&gt;")]
    assert any_tools.refused("update_post", id=1, tags=["pêche"]).code == "respira_term_not_found"
    assert (
        "may be a new"
        in any_tools.refused("update_post", id=1, tags=[str(tag)], create_missing_terms=True).message
    )
    cotton = any_tools("upsert_term", taxonomy="post_tag", name="%100 Pamuk", description="Soft")
    assert (cotton["name"], cotton["slug"], cotton["created"]) == ("%100 Pamuk", "100-pamuk", False)
