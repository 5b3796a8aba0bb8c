"""What a run created is not deleted while the site uses it, and nothing else is taken for a use."""

import base64
import json
from urllib.parse import quote, urlsplit

import httpx
import pytest

from respira_tui.site.api import new_id
from tests.support.checked import png
from tests.support.playbooks import attempt, new_post, playbook, restore, run, run_rows, step
from tests.support.stand_ins import stand_in

# Each puts `$text` somewhere, and `CLEAR` takes it away again.
CONTENT = "wp_update_post( array( 'ID' => 2, 'post_content' => wp_slash( $text ) ) );"
POST = "wp_insert_post( wp_slash( array( 'post_title' => 'User', 'post_content' => $text, 'post_status' => 'publish' ) + %s ) );"
META = "update_post_meta( 2, '%s', wp_slash( $text ) );"
OPTION = "update_option( '%s', array( 'a' => $text ) );"
ROW = "$wpdb->insert( '%s', array( '%s' => $text ) );"
COMMENT = "wp_insert_comment( array( 'comment_post_ID' => 1, 'comment_content' => $text ) + %s );"
TABLES = ("wp_slides", "wp_redirects", "wp_acme_404", "wp_acme_logs", "wp_stg_postmeta", "wp_stg_options")
CLEAR = f"""
    $wpdb->query( "DELETE FROM $wpdb->posts WHERE ID > $highest" );
    $wpdb->query( "UPDATE $wpdb->posts SET post_content = '', post_excerpt = '' WHERE ID = 2" );
    $wpdb->query( "DELETE FROM $wpdb->postmeta WHERE post_id = 2 OR post_id > $highest" );
    $wpdb->query( "DELETE FROM $wpdb->comments WHERE comment_ID > 1" );
    $wpdb->query( "DELETE FROM $wpdb->termmeta" );
    $wpdb->query( "DELETE FROM $wpdb->commentmeta" );
    $wpdb->query( "UPDATE $wpdb->term_taxonomy SET description = ''" );
    $wpdb->query( "DELETE FROM $wpdb->options WHERE option_name LIKE '%acme%' OR option_name LIKE 'widget%' OR option_name LIKE 'theme_mods%'" );
    foreach ( explode( ' ', '{" ".join(TABLES)} wp_keyless' ) as $table ) {{ $wpdb->query( "DELETE FROM $table" ); }}
    update_user_meta( 1, 'description', '' );
    wp_cache_flush();"""

PLACES = {
    "content": CONTENT,
    "excerpt": "wp_update_post( array( 'ID' => 2, 'post_excerpt' => $text ) );",
    "template": POST % "array( 'post_type' => 'wp_template' )",
    "custom CSS": POST % "array( 'post_type' => 'custom_css' )",
    "backdated post": POST % "array( 'post_date' => '2001-01-01 00:00:00' )",
    "page builder": META % "_elementor_data",
    "menu item": "wp_update_nav_menu_item( 0, 0, array( 'menu-item-url' => $text, 'menu-item-status' => 'publish' ) );",
    "block widget": OPTION % "widget_block",
    "header": "set_theme_mod( 'header_image', $text );",
    "term description": "wp_update_term( 1, 'category', array( 'description' => $text ) );",
    "term meta": "update_term_meta( 1, 'banner', $text );",
    "biography": "update_user_meta( 1, 'description', $text );",
    "comment": COMMENT % "array()",
    "comment meta": "add_comment_meta( 1, 'acme', $text );",
    "slider": ROW % ("wp_slides", "target"),
    "redirect's target": ROW % ("wp_redirects", "target"),
    "table without a key": ROW % ("wp_keyless", "target"),
}
NOT_WORK = {
    "revision": POST % "array( 'post_type' => 'revision', 'post_parent' => 2 )",
    "trash": f"wp_trash_post( {(POST % 'array()').rstrip(';')} );",
    "transient": "set_transient( 'acme', $text );",
    "cached option": OPTION % "acme_page_cache",
    "builder's cache": META % "_elementor_element_cache",
    "embed": META % "_oembed_0123",
    "spam": COMMENT % "array( 'comment_approved' => 'spam' )",
    "pingback": COMMENT % "array( 'comment_type' => 'pingback' )",
    "404 log": ROW % ("wp_acme_404", "target"),
    "log": ROW % ("wp_acme_logs", "target"),
    "redirect's source": ROW % ("wp_redirects", "url"),
    "staging copy": ROW % ("wp_stg_options", "target"),
}
BACKDATE = """
    $wpdb->query( "UPDATE $wpdb->posts SET post_date_gmt = '2020-01-01 00:00:00', post_modified_gmt = '2020-01-01 00:00:00'" );
    wp_cache_flush();"""
ABOUT = new_post("About", "page", type="page", status="publish")


class Scene:
    """A run has made a page, an image and a category."""

    def __init__(self, wordpress, title="About", filename="hero.png"):
        self.wordpress, self.site = wordpress, wordpress.connect()
        for table in TABLES:
            wordpress.sql(
                f"CREATE TABLE {table} (id int AUTO_INCREMENT PRIMARY KEY, object_id int, url text, target text)"
            )
        wordpress.sql("CREATE TABLE wp_keyless (target text)")
        outcome = run(
            self.site,
            new_post(title, "page", type="page", status="publish"),
            step("upload_media", "image", file=base64.b64encode(png(400, 400)).decode(), filename=filename),
            step("create_term", "term", taxonomy="category", name="News"),
        )
        self.session_id = outcome.session_id
        self.page, self.image, self.term = (outcome.result[name]["id"] for name in ("page", "image", "term"))
        addresses = (
            "return array( get_permalink( $page ), wp_get_attachment_url( $image ), get_term_link( $term ) );"
        )
        self.link, self.file, self.archive = wordpress.php(
            addresses, page=self.page, image=self.image, term=self.term
        )
        self.names = {f"post:{self.page}": "page", f"post:{self.image}": "image", f"term:{self.term}": "term"}

    def used(self, place, text=""):
        """What is in conflict once the text is in that place, and nowhere else."""
        self.wordpress.php(
            f"{CLEAR} kses_remove_filters(); {place}",
            text=text,
            highest=self.image,
            image=self.image,
            page=self.page,
        )
        conflicts = self.site.restore(self.session_id, dry_run=True).conflicts
        return " ".join(sorted({self.names[conflict.object] for conflict in conflicts}))


def conflicts(site, session_id):
    return [conflict.message for conflict in site.restore(session_id, dry_run=True).conflicts]


def test_a_use_is_found_wherever_a_site_keeps_text(wp):
    scene = Scene(wp)
    for text, name in ((scene.link, "page"), (scene.file, "image")):
        assert {place: scene.used(php, text) for place, php in PLACES.items()} == dict.fromkeys(PLACES, name)


def test_a_table_that_a_plugin_adds_to_wpdbs_list_is_still_a_plugins(wordpress):
    wordpress.mu_plugin("slider", "$GLOBALS['wpdb']->tables[] = 'slides';")
    scene = Scene(wordpress)
    assert scene.used(PLACES["slider"], scene.link) == "page"


def test_logs_caches_and_derived_rows_are_no_use(wp):
    scene = Scene(wp)
    places = NOT_WORK | {
        "row about it": "$wpdb->insert( 'wp_slides', array( 'object_id' => $page, 'target' => get_permalink( $page ) ) );"
    }
    found = {place: scene.used(php, f"{scene.link} {scene.file}") for place, php in places.items()}
    assert found == dict.fromkeys(places, "")
    restore(scene.site, scene.session_id)


def test_an_address_is_found_however_it_is_spelled(wordpress):
    scene = Scene(wordpress)
    home, link, file, path = wordpress.url, scene.link, scene.file, urlsplit(scene.file).path
    spellings = {
        '<a href="/about">': "page",
        '<a href="/about/#team">': "page",
        '<a href="/About/">': "page",
        link.upper(): "page",
        scene.archive.replace("news", "NeWs"): "term",
        file.replace("hero", "Hero"): "",
        f"See {link.rstrip('/')}.": "page",
        f"“{link}”": "page",
        f"{link}?utm_source=mail": "page",
        link.replace("http:", "https:"): "page",
        link.replace("http:", ""): "page",
        link.replace("http://", ""): "page",
        json.dumps(json.dumps({"url": link}).replace("/", "\\/")): "page",
        f'[vc_btn link="url:{quote(link, safe="")}|title:Go"]': "page",
        f"https://social.example/share?u={quote(link, safe='')}": "page",
        f"{home}/?p={scene.page}": "page",
        f'<a href="/?lang=en&amp;page_id={scene.page}">': "page",
        f"{scene.archive}page/2/": "term",
        f"{home}/?cat={scene.term}": "term",
        f"background: url({path})": "image",
        f"{file}?ver=2": "image",
        file.replace(".png", "-150x150.png"): "image",
        file.replace(".png", "-scaled.png"): "image",
        file.replace(".png", "-77x33.png.webp"): "image",
        path.partition("uploads/")[2]: "image",
        path.partition("wp-content/")[2]: "image",
        f'{home}/about-us/ {home}/about/team/ "/team/about" and/about </about> /about.html': "",
        f"https://other.example/about/ https://other.example/?p={scene.page} https://other.example{path}": "",
        f"{home}/?p={scene.page}0 {home}/shop/?p={scene.page} {home}/category/newsletter/": "",
        f"{file.replace('.png', '.jpg')} {file.replace('.png', '-2.png')} {file.replace('hero', 'my-hero')}": "",
    }
    assert {text: scene.used(META % "note", text) for text in spellings} == spellings


def test_an_address_beyond_ascii_is_found(wp):
    scene = Scene(wp, "日本語", "写真.png")
    path = urlsplit(scene.file).path
    spellings = {
        scene.link: "page",
        '"/日本語/"': "page",
        f"見て{wp.url}/日本語。": "page",
        quote("/日本語/"): "page",
        json.dumps("/日本語/"): "page",
        quote(scene.link, safe=""): "page",
        path: "image",
        quote(path): "image",
        json.dumps(path): "image",
        '"/日本語版/"': "",
    }
    assert {text: scene.used(CONTENT, text) for text in spellings} == spellings


def test_an_id_counts_where_something_says_what_it_is(wordpress):
    scene = Scene(wordpress)
    page, image, term = scene.page, scene.image, scene.term
    blocks = {
        f'navigation-link {{"id":{page},"kind":"post-type","url":"/old/"}}': "page",
        f'navigation-link {{"id":{term},"kind":"taxonomy"}}': "term",
        f'page-list {{"parentPageID":{page}}}': "page",
        f'cover {{"id":{image}}}': "image",
        f'gallery {{"ids":[1,{image}]}}': "image",
        f'media-text {{"mediaId":{image}}}': "image",
        f'acme/hero {{"backgroundImage":{{"id":{image}}}}}': "image",
        f'query {{"query":{{"taxQuery":{{"category":[{term}]}}}}}}': "term",
        f'latest-posts {{"categories":[{{"id":{term}}}]}}': "term",
        f'acme/box {{"a":{{"$$type":"image-attachment-id","value":{image}}}}}': "image",
        f'query {{"queryId":{page},"query":{{"perPage":{image}}}}}': "",
        f'acme/form {{"id":{page}}}': "",
        f'image {{"id":{page}}}': "",
    }
    assert {block: scene.used(CONTENT, f"<!-- wp:{block} /-->") for block in blocks} == blocks
    settings = {
        "update_option( 'widget_media_image', array( 2 => array( 'attachment_id' => $image ) ) );": "image",
        "update_option( 'widget_media_gallery', array( 2 => array( 'ids' => array( 1, $image ) ) ) );": "image",
        "update_option( 'theme_mods_other', array( 'custom_logo' => $image ) );": "image",
        "set_theme_mod( 'header_image_data', (object) array( 'attachment_id' => $image ) );": "image",
        "update_post_meta( 2, '_product_image_gallery', \"1,$image\" );": "image",
        "update_term_meta( 1, 'thumbnail_id', $image );": "image",
        "update_option( 'acme_checkout_page_id', $page );": "page",
        "update_post_meta( 2, '_price', $page ); update_post_meta( 2, 'stock', $image );": "",
        "update_option( 'acme', array( 'posts_per_page' => $page, 'last_post_id' => $page, 'image_width' => $image ) );": "",
        "update_option( 'acme', array( 'image' => array( 'id' => $image, 'url' => 'https://kit.example/a.png' ) ) );": "",
    }
    assert {php: scene.used(php) for php in settings} == settings


def test_a_menu_that_a_widget_or_the_theme_shows_is_in_use(wordpress):
    site = wordpress.connect()
    made = run(site, step("create_menu", "menu", name="Footer"))
    for option, value in {
        "widget_nav_menu": {"2": {"nav_menu": 0}},
        "theme_mods_a": {"nav_menu_locations": {"top": 0}},
    }.items():
        value = json.loads(json.dumps(value).replace("0", str(made.result["menu"]["id"])))
        wordpress.php("update_option( $option, $value );", option=option, value=value)
        assert conflicts(site, made.session_id) == [f"It has been used since, in Option {option}."]
        wordpress.php("delete_option( $option );", option=option)


def test_a_file_of_no_attachment_is_in_use(wp, site, on_save):
    on_save("wp_upload_bits( 'card.txt', null, 'Card' );")
    session_id = run(site, new_post()).session_id
    wp.php("update_option( 'acme', wp_upload_dir()['url'] . '/card.txt' );")
    assert conflicts(site, session_id) == ["It has been used since, in Option acme."]


def test_a_new_draft_can_use_a_terms_archive(wp, site):
    wp.php("update_option( 'timezone_string', 'America/Lima' );")
    session_id = run(site, step("create_term", taxonomy="category", name="News")).session_id
    draft = "return wp_insert_post( array( 'post_title' => 'Plan', 'post_content' => $text ) );"
    post = wp.php(draft, text='<a href="/category/news/">News</a>')
    assert conflicts(site, session_id) == [f'It is linked from Post {post} "Plan", perhaps since the run.']


def test_a_json_column_is_text_too(make_wordpress):
    wordpress = make_wordpress("mysql")
    site = wordpress.connect()
    wordpress.sql("CREATE TABLE wp_slides (id int PRIMARY KEY, layers json)")
    session_id = run(site, ABOUT).session_id
    wordpress.sql("""INSERT INTO wp_slides VALUES (1, '{"link": "/about/"}')""")
    assert conflicts(site, session_id) == ["It is linked from Row 1 of slides, perhaps since the run."]


def test_links_to_the_front_page_outlive_it(wordpress):
    site = wordpress.connect()
    front = (
        step("update_option", option="show_on_front", value="page"),
        step("update_option", option="page_on_front", value="{{page.id}}"),
    )
    session_id = run(site, ABOUT, *front).session_id
    wordpress.php(CONTENT, text=f'<a href="{wordpress.url}/">Home</a> <a href="/">Home</a>')
    restore(site, session_id)


def test_a_dead_link_that_the_run_filled_is_not_later_work(wp, site):
    link = '<a href="/about/">About</a>'
    wp.php(
        CONTENT + PLACES["comment"] + "wp_update_post( array( 'ID' => 1, 'post_excerpt' => $text ) );",
        text=link,
    )
    untouched, retitled = (wp.php(f"return {POST % 'array()'}", text=link) for _ in range(2))
    wp.php(PLACES["menu item"] + OPTION % "acme", text="/about/")
    wp.php(
        BACKDATE + "$wpdb->query( \"UPDATE $wpdb->comments SET comment_date_gmt = '2020-01-01 00:00:00'\" );"
    )
    edits = (
        step("update_post", id=1, excerpt=f"{link} again"),
        step("update_post", id=retitled, title="Other"),
        step("update_option", option="acme", value={"a": "/about/", "b": 1}),
    )
    session_id = run(site, ABOUT, *edits).session_id
    # Its revision shows that the link is older than this edit.
    wp.php(CONTENT, text=f"{link} and more")
    assert conflicts(site, session_id) == []
    wp.php("wp_update_post( array( 'ID' => $id, 'post_title' => 'Saved' ) );", id=untouched)
    assert conflicts(site, session_id) == [
        f'It is linked from Post {untouched} "Saved", perhaps since the run.'
    ]


def test_a_link_of_unknown_age_keeps_no_failed_run_published(wordpress):
    wordpress.php(OPTION % "widget_block", text='<a href="/about/">About</a>')
    before = wordpress.dump()
    upload = step("upload_media", file=base64.b64encode(b"Prices").decode(), filename="prices.txt")
    assert (
        attempt(wordpress.connect(), ABOUT, upload, step("update_post", id=999, title="None")).status
        == "failed"
    )
    assert wordpress.dump() == before


def test_a_replacement_that_moves_no_date_is_later_work(wp, site):
    post = wp.php(f"return {POST % 'array()'}", text='<a href="/old-address/">Us</a>')
    wp.php(BACKDATE)
    upload = step("upload_media", "file", file=base64.b64encode(b"Prices").decode(), filename="prices.txt")
    made = run(site, ABOUT, upload)
    wp.php(
        "$wpdb->update( $wpdb->posts, array( 'post_content' => $text ), array( 'ID' => 2 ) );",
        text=made.result["file"]["url"],
    )
    run(site, step("find_replace", find="/old-address/", replace="/about/"))
    assert "/about/" in wp.php("return get_post( $post )->post_content;", post=post)
    found = site.restore(made.session_id).conflicts
    assert {conflict.object for conflict in found} == {
        f"post:{made.result[name]['id']}" for name in ("page", "file")
    }


def test_a_search_and_replace_in_sql_is_later_work(wp, site):
    link = '<a href="/old-address/">Us</a>'
    wp.php(CONTENT + CONTENT.replace("$text", '"$text."'), text=link)
    wp.php(BACKDATE)
    session_id = run(site, ABOUT).session_id
    assert conflicts(site, session_id) == []
    # Its revisions too.
    wp.sql("UPDATE wp_posts SET post_content = REPLACE(post_content, '/old-address/', '/About/')")
    assert conflicts(site, session_id) == ['It is linked from Page 2 "Sample Page", perhaps since the run.']


def test_a_link_through_an_old_slug_or_the_runs_redirects_is_a_use(wordpress):
    site = wordpress.connect()
    stand_in(wordpress, "redirection")
    wordpress.php(CONTENT + BACKDATE + OPTION % "acme", text='<a href="/offer/">Old</a>')
    session_id = run(
        site,
        new_post("First", "post", status="publish"),
        step("update_post", id="{{post.id}}", slug="second"),
        step("upsert_redirect", **{"from": "/promo/", "to": "/offer/"}),
        step("upsert_redirect", **{"from": "/offer/", "to": "/second/"}),
    ).session_id
    assert conflicts(site, session_id) == []
    for path in ("/first/", "/offer/", "/promo/"):
        assert httpx.get(wordpress.url + path, follow_redirects=True, trust_env=False).url.path == "/second/"
        post = wordpress.php(f"return {POST % 'array()'}", text=f'<a href="{path}">Go</a>')
        assert conflicts(site, session_id) == [f'It has been used since, in Post {post} "User".']
        wordpress.php("wp_delete_post( $post, true );", post=post)


@pytest.mark.parametrize(
    ("move", "path"),
    [
        (step("update_page", id=2, slug="about"), "/about/"),
        (step("update_term", taxonomy="category", id=1, slug="news"), "/category/news/"),
        (step("update_page", id=3, status="publish"), "/privacy-policy/"),
    ],
    ids=["renamed", "term", "published"],
)
def test_a_later_link_to_an_address_that_the_restore_takes_away_is_a_use(wp, site, move, path):
    link = f'<a href="{path}">Go</a>'
    wp.php(POST % "array()" + BACKDATE, text=link)
    session_id = run(site, move).session_id
    wp.php(POST % "array()", text='<a href="/?page_id=2">By id</a> <a href="/?cat=1">And again</a>')
    assert conflicts(site, session_id) == []
    post = wp.php(f"return {POST % 'array()'}", text=link)
    (message,) = conflicts(site, session_id)
    assert message.startswith(f"Its present address would stop working. It is linked from Post {post} ")


def test_links_to_an_address_that_goes_back_to_the_old_page_are_no_use(wp, site):
    made = run(
        site,
        step("update_page", id=2, slug="old-sample"),
        new_post("Sample Page", "page", type="page", status="publish"),
    )
    wp.php(POST % "array()" + OPTION % "widget_block", text='<a href="/sample-page/">Go</a>')
    assert conflicts(site, made.session_id) == []
    assert site.restore(made.session_id, only=[f"post:{made.result['page']['id']}"]).status == "conflict"
    wp.php("wp_update_post( array( 'ID' => 2, 'post_name' => 'archive' ) );")
    site.restore(made.session_id, skip_conflicts=True)
    assert httpx.get(f"{wp.url}/sample-page/", trust_env=False).status_code == 200


def test_an_id_in_a_plugins_column_counts_where_its_name_says_what_it_is(wp, on_save):
    tables = {
        "acme_bookings (id int AUTO_INCREMENT PRIMARY KEY, post_id int)": "page",
        "acme_lists (user_id int, product_id int, PRIMARY KEY (user_id, product_id))": "page",
        "acme_slides (note text, attachment_id bigint)": "image",
        "acme_rules (id int PRIMARY KEY, term_id int)": "term",
        "acme_scores (score int, post_id int PRIMARY KEY)": "",
        "acme_views (id int PRIMARY KEY, post_id int)": "",
        "acme_tickets (id int PRIMARY KEY, seat int)": "",
        "forum_likes (id int PRIMARY KEY, post_id int)": "",
    }
    for table in (*tables, "forum_posts (id int PRIMARY KEY)"):
        wp.sql(f"CREATE TABLE wp_{table}")
    on_save("$wpdb->insert( 'wp_acme_bookings', array( 'post_id' => $id ) );")
    scene, found = Scene(wp), {}
    for table, expected in tables.items():
        name, number = table.split()[0], getattr(scene, expected or "page")
        found[table] = scene.used(f"$wpdb->query( 'INSERT INTO wp_{name} VALUES (99, {number})' );")
        wp.sql(f"DELETE FROM wp_{name}" + (" WHERE id = 99" if name == "acme_bookings" else ""))
    assert found == tables
    restore(scene.site, scene.session_id)


@pytest.mark.parametrize("encode", ["wp_json_encode", "serialize"])
def test_an_id_is_found_in_a_value_too_large_to_decode(wordpress, encode):
    scene = Scene(wordpress)
    store = f"""
        $rows = array_map( fn ( $n ) => array( 'text' => "a \\"b\\" {{[;", 'size' => array( $n, $page, null, 1.5 ) ), range( 1, 50000 ) );
        $rows[] = array( 'settings' => (object) %s );
        $wpdb->insert( $wpdb->postmeta, array( 'post_id' => 2, 'meta_key' => 'layout', 'meta_value' => $text = {encode}( $rows ) ) );
        if ( strlen( $text ) < 2 * MB_IN_BYTES ) {{ throw new Exception( 'Too small' ); }}"""
    settings = {
        "array( 'logo' => array( 'id' => $image ), 'page_ids' => array( 1, \"$page\" ) )": "image page",
        "array( 'width' => $image, 'logo' => array( 'id' => $image, 'url' => 'https://kit.example/a' ) )": "",
    }
    assert {php: scene.used(store % php) for php in settings} == settings


def test_the_runs_own_links_count_only_where_they_stay(wp, site):
    link = '<a href="/about/">About</a>'
    made = run(site, ABOUT, new_post(content=link, capture="post"), step("update_page", id=2, content=link))
    page = f"post:{made.result['page']['id']}"
    assert conflicts(site, made.session_id) == []
    assert site.restore(made.session_id, only=[page]).status == "conflict"
    wp.php(
        "wp_update_post( array( 'ID' => $id, 'post_title' => 'Mine now' ) );", id=made.result["post"]["id"]
    )
    restore(site, made.session_id, skip_conflicts=True)
    assert wp.php(
        "return array( get_page_by_path( 'about' )->post_title, str_contains( get_post( 2 )->post_content, '/about/' ) );"
    ) == ["About", False]


@pytest.mark.parametrize("status", ["publish", "draft"])
def test_a_long_session_finds_each_use_in_a_fixed_number_of_passes(make_wordpress, status):
    wordpress = make_wordpress("mariadb")
    site, session_id = wordpress.connect(), new_id()
    page = new_post("{{input.name}}", type="page", status=status, content='<a href="/row-0/">First</a>')
    saved = site.create(playbook(page, inputs={"name": {"type": "string"}}))
    run_rows(site, saved, session_id, [{"name": f"Row {n}"} for n in range(760)])
    used = [
        int(row["ID"])
        for row in wordpress.sql(
            "SELECT ID FROM wp_posts WHERE post_title IN ('Row 3', 'Row 400', 'Row 759')"
        )
    ]
    wordpress.php("update_post_meta( 2, 'links', array_map( 'get_permalink', $used ) );", used=used)
    passes = wordpress.root / "passes"
    wordpress.mu_plugin(
        "passes",
        f"""add_filter( 'query', function ( $sql ) {{
            if ( str_contains( $sql, '`meta_value` LIKE' ) && str_contains( $sql, 'wp_postmeta' ) ) {{ file_put_contents( '{passes}', 'x', FILE_APPEND ); }}
            return $sql;
        }} );""",
    )
    passes.write_text("")
    outcome = restore(site, session_id, skip_conflicts=True)
    kept = {int(row["ID"]) for row in wordpress.sql("SELECT ID FROM wp_posts WHERE post_title LIKE 'Row %'")}
    assert {f"post:{id}" for id in kept} == {conflict.object for conflict in outcome.conflicts}
    # The pages that stay link to the first.
    assert kept - set(used) == ({min(kept)} if status == "publish" else set())
    assert kept >= set(used)
    assert 1 <= len(passes.read_text()) <= 2


def test_a_shops_ways_to_name_products_and_their_categories(wordpress):
    wordpress.mu_plugin("shop", "add_action( 'init', fn() => register_taxonomy( 'product_cat', 'post' ) );")
    scene = Scene(wordpress)
    made = run(
        scene.site,
        new_post("Jug", "jug", status="publish", meta={"_sku": "JUG/1 é"}),
        step("create_term", "term", taxonomy="product_cat", name="Tall jugs"),
    )
    jug, term = made.result["jug"]["id"], made.result["term"]["id"]
    scene.session_id, scene.image = made.session_id, jug
    scene.names = {f"post:{jug}": "product", f"term:{term}": "term"}
    spellings = {
        f'<a href="?add-to-cart={jug}">': "product",
        f"{wordpress.url}/cart/?add-to-cart=1&amp;variation_id={jug}": "product",
        '[add_to_cart sku="jug/1 é"]': "product",
        "[products limit=2 skus='MUG, JUG/1 é' category=tall-jugs]": "product term",
        json.dumps({"shortcode": '[product_page sku="JUG/1 é"]'}).replace("/", "\\/"): "product",
        '[product_category category="mugs,tall-jugs"]': "term",
        f'https://other.example/?add-to-cart={jug} <a href="?add-to-cart={jug}0">': "",
        '[products skus="JUG/1" category="tall-jugs-2" tag="tall-jugs"] [other sku="JUG/1 é"]': "",
    }
    for place in (CONTENT, META % "note"):
        assert {text: scene.used(place, text) for text in spellings} == spellings
