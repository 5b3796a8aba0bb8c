"""A run never overwrites what someone saves after its read, not even in the middle of a step."""

import secrets

import pytest

from tests.support.playbooks import attempt, playbook, restore, run, run_rows, step

# The person is another web request, so another connection, made at an exact moment of the run.
PERSON = """
if ( isset( $_GET['person'] ) ) {
    add_action( 'wp_loaded', function () { wp_set_current_user( 1 ); SAVE; exit( 'saved' ); } );
}
function person_saves() {
    static $done = false;
    if ( ! $done && ! file_exists( WP_CONTENT_DIR . '/person-saved' ) ) {
        $done = touch( WP_CONTENT_DIR . '/person-saved' );
        file_get_contents( home_url( '/?person' ) );
    }
    return array();
}
add_action( 'init', fn () => register_nav_menus( array( 'main' => 'Main', 'foot' => 'Foot' ) ) );
add_filter( 'respira_tui_tools', function ( $tools ) {
    $any  = (object) array( 'type' => 'object' );
    $spec = array( 'label' => 'Test', 'group' => 'Test', 'description' => '', 'capability' => 'read', 'args' => $any, 'result' => $any );
    $save = fn ( $args ) => new RespiraTui\\Tools\\Plan( fn () => array( 'id' => wp_update_post( $args ) ), fn () => array() );
    $tools[] = new RespiraTui\\Tools\\Tool( array( 'name' => 'respira_meanwhile', 'read' => fn () => (object) person_saves() ) + $spec );
    $tools[] = new RespiraTui\\Tools\\Tool( array( 'name' => 'respira_plugin_save', 'plan' => $save ) + $spec );
    return $tools;
} );
if ( 'START' && ! isset( $_GET['person'] ) && ! isset( $_GET['name'] ) ) {
    $at_write = function ( $sql ) { preg_match( '/^START/', $sql ) && person_saves(); return $sql; };
    // Last of all, it comes after the journal has read the row ahead.
    add_filter( 'query', function ( $sql ) use ( $at_write ) {
        LAST ? preg_match( '/^START/', $sql ) && add_filter( 'query', $at_write, PHP_INT_MAX ) : $at_write( $sql );
        return $sql;
    } );
}
"""
SETUP = """
    update_post_meta( 1, 'price', '5' );
    update_post_meta( 1, 'size', 'S' );
    update_term_meta( 1, 'colour', 'red' );
    update_option( 'motto', 'Old' );
    foreach ( array( 'A', 'B' ) as $name ) { wp_insert_term( $name, 'category' ); }
    wp_set_post_tags( 1, 'old' );
    $menu = wp_create_nav_menu( 'Main' );
    $link = array( 'menu-item-title' => 'Old', 'menu-item-url' => '/old', 'menu-item-status' => 'publish' );
    $item = wp_update_nav_menu_item( $menu, 0, $link );
    $file = wp_insert_attachment( array( 'post_title' => 'Old', 'post_mime_type' => 'image/png' ), 'old.png' );
    update_post_meta( $file, '_wp_attachment_image_alt', 'Old' );
    return compact( 'menu', 'item', 'file' ) + array( 'other' => wp_create_nav_menu( 'Other' ) );
"""
MEANWHILE = step("meanwhile")
POST = step("read_post", "it", id=1)
TERM = step("get_term", "it", taxonomy="category", id=1)
MENU_ITEM = step("get_menu_item", "it", item_id="$item")
MEDIA = step("get_media", "it", id="$file")
COMMENT = step("get_comment", "it", id=1)


def column(name, post="1", value="Mine"):
    save = f"wp_update_post( array( 'ID' => {post}, 'post_{name}' => '{value}' ) )"
    return save, f"get_post( {post} )->post_{name}", value


def meta(key, post="1", kind="post"):
    return f"update_{kind}_meta( {post}, '{key}', 'Mine' )", f"get_{kind}_meta( {post}, '{key}' )", ["Mine"]


def term(name, term_id="1", taxonomy="category"):
    save = f"wp_update_term( {term_id}, '{taxonomy}', array( '{name}' => 'Mine' ) )"
    return save, f"get_term( {term_id} )->{name}", "Mine"


def option(name):
    return f"update_option( '{name}', 'Mine' )", f"get_option( '{name}' )", "Mine"


def location(name):
    save = f"set_theme_mod( 'nav_menu_locations', array( '{name}' => $other ) )"
    return save, f"get_nav_menu_locations()['{name}'] === $other", True


CATEGORY = (
    "wp_set_post_categories( 1, get_cat_ID( 'B' ) )",
    "array_column( get_the_category( 1 ), 'name' )",
    ["B"],
)
TAG = ("wp_set_post_tags( 1, 'mine', true )", "has_tag( 'mine', 1 )", True)
REWORDED = (
    "wp_update_comment( array( 'comment_ID' => 1, 'comment_content' => 'Mine' ) )",
    "get_comment( 1 )->comment_content",
    "Mine",
)
SPAM = ("wp_spam_comment( 1 )", "wp_get_comment_status( 1 )", "spam")
# Differs from the old title only in ways that the database's `=` ignores.
RESPELT = column("title", value="HELLO wörld!")


def update_post(**args):
    return step("update_post", id=1, **args)


def update_term(**args):
    return step("update_term", taxonomy="category", id=1, **args)


# The read, the write, the start of its statement, the person's save of that field, and of another.
CASES = {
    "content": (POST, update_post(content="{{it.content}}<p>100%</p>"), "UPDATE `wp_posts`", column("content"), column("title")),
    "title": (POST, update_post(title="Run"), "UPDATE `wp_posts`", RESPELT, CATEGORY),
    "excerpt": (POST, step("plugin_save", ID=1, post_excerpt="Run"), "UPDATE `wp_posts`", column("excerpt"), column("status", value="draft")),
    "meta price": (POST, update_post(meta={"price": "6"}), "UPDATE `wp_postmeta`", meta("price"), meta("size")),
    "meta new": (POST, update_post(meta={"new": "6"}), "INSERT INTO `wp_postmeta`.*.new.,", meta("new"), meta("size")),
    "meta size": (POST, update_post(meta={"size": None}), "DELETE FROM wp_postmeta", meta("size"), meta("price")),
    "tags": (POST, update_post(tags=[]), "DELETE FROM wp_term_rel", TAG, CATEGORY),
    "name": (TERM, update_term(name="Run"), "UPDATE `wp_terms`", term("name"), term("description")),
    "description": (TERM, update_term(description="Run"), "UPDATE `wp_terms`", term("description"), term("name")),
    "meta colour": (TERM, update_term(meta={"colour": "blue"}), "UPDATE `wp_termmeta`", meta("colour", kind="term"), term("name")),
    "media: alt text": (MEDIA, step("update_media", id="$file", alt="Run"), "UPDATE `wp_postmeta`", meta("_wp_attachment_image_alt", "$file"), column("title", "$file")),
    "media: title": (MEDIA, step("update_media_batch", items=[{"id": "$file", "title": "Run"}]), "UPDATE `wp_posts`", column("title", "$file"), column("excerpt", "$file")),
    "comment: content": (COMMENT, step("update_comment", id=1, content="Run"), "UPDATE `wp_comments`", REWORDED, SPAM),
    "menu: description": (step("list_menus", "it"), step("update_menu", id="$menu", description="Run"), "UPDATE `wp_terms`", term("description", "$menu", "nav_menu"), term("name", "$menu", "nav_menu")),
    "item: address": (MENU_ITEM, step("update_menu_item", item_id="$item", url="/run"), "UPDATE `wp_postmeta`", meta("_menu_item_url", "$item"), column("title", "$item")),
    "item: title": (MENU_ITEM, step("update_menu_item", item_id="$item", title="Run"), "UPDATE `wp_posts`", column("title", "$item"), meta("_menu_item_url", "$item")),
    "option: value": (step("get_option", "it", option="motto"), step("update_option", option="motto", value="Run"), "UPDATE `wp_options`.*motto", option("motto"), option("blogname")),
    "location: menu at main": (step("list_menu_locations", "it"), step("assign_menu_location", location="main", menu_id="$menu"), "(UPDATE|INSERT).*`wp_options`.*nav_menu_locations", location("main"), location("foot")),
}  # fmt: skip


class Scene:
    def __init__(self, wp):
        self.wp, self.site = wp, wp.connect()
        self.ids = wp.php(SETUP)

    def fill(self, value):
        if isinstance(value, dict):
            return {key: self.fill(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return [self.fill(entry) for entry in value]
        return self.ids[value[1:]] if str(value).startswith("$") else value

    def person(self, save, *, at="", last=False):
        (self.wp.content / "person-saved").unlink(missing_ok=True)
        for name, number in self.ids.items():
            save = save.replace(f"${name}", str(number))
        php = PERSON.replace("SAVE", save).replace("START", at).replace("LAST", str(last).lower())
        self.wp.mu_plugin("person", php)

    def attempt(self, *steps):
        outcome = attempt(self.site, *self.fill(list(steps)))
        assert (self.wp.content / "person-saved").exists()
        return outcome

    def holds(self, work):
        _, read, value = work
        return self.wp.php(f"return {read};", **self.ids) == value


@pytest.fixture
def scene(wp):
    return Scene(wp)


@pytest.fixture
def one_scene(wordpress):
    """Where the database makes no difference."""
    return Scene(wordpress)


@pytest.mark.parametrize("case", CASES)
def test_a_field_that_changed_since_its_read_fails_the_step_and_the_run_is_undone(one_scene, case):
    read, write, _, same, _ = CASES[case]
    one_scene.person(same[0])

    outcome = one_scene.attempt(step("update_page", id=2, title="Run"), read, MEANWHILE, write)

    error, field = outcome.error, case.split(": ")[-1]
    assert (error.code, error.data["field"], error.data["undone"]) == ("respira_stale_write", field, True)
    assert field in error.message
    assert error.data["object"].split(":")[1] in error.message
    assert one_scene.holds(same)
    assert one_scene.wp.php("return get_post( 2 )->post_title;") == "Sample Page"


@pytest.mark.parametrize("case", [case for case in CASES if case != "excerpt"])
def test_overwrite_newer_writes_it_anyway(one_scene, case):
    read, write, _, same, _ = CASES[case]
    one_scene.person(same[0])

    outcome = one_scene.attempt(read, MEANWHILE, write | {"args": write["args"] | {"overwrite_newer": True}})

    assert outcome.status == "succeeded", outcome.error
    assert not one_scene.holds(same)


@pytest.mark.parametrize("case", CASES)
def test_a_save_of_the_same_field_right_before_the_statement_survives(scene, case):
    read, write, statement, same, _ = CASES[case]
    scene.person(same[0], at=statement, last=True)

    outcome = scene.attempt(read, write) if case == "content" else scene.attempt(write)

    assert outcome.error.code == "respira_stale_write"
    assert scene.holds(same)


@pytest.mark.parametrize("case", CASES)
def test_a_save_of_another_field_right_before_the_statement_survives_the_run_and_its_restore(scene, case):
    read, write, statement, _, other = CASES[case]
    scene.person(other[0], at=statement, last=True)

    outcome = scene.attempt(read, write)

    assert outcome.status == "succeeded", outcome.error
    assert scene.holds(other)
    restore(scene.site, outcome.session_id)
    assert scene.holds(other)


@pytest.mark.parametrize("case", CASES)
def test_the_runs_own_writes_are_nobody_elses(one_scene, case):
    read, write, _, same, _ = CASES[case]
    one_scene.person("")
    hook = same[0]
    for name, number in one_scene.ids.items():
        hook = hook.replace(f"${name}", str(number))
    one_scene.wp.mu_plugin("hook", f"add_action( 'save_post_page', fn () => {hook} );")

    outcome = one_scene.attempt(read, step("update_page", id=2, title="Run"), MEANWHILE, write, write)

    assert outcome.status == "succeeded", outcome.error
    assert not one_scene.holds(same)


def test_a_save_before_the_journal_reads_ahead_survives(scene):
    scene.person(column("content")[0], at="UPDATE `wp_posts`")

    assert scene.attempt(update_post(content="Run")).error.data["field"] == "content"
    assert scene.holds(column("content"))


def test_an_option_that_someone_adds_right_before_the_run_does_survives(scene):
    scene.person(option("novel")[0], at="INSERT.*`wp_options`.*novel", last=True)

    outcome = scene.attempt(step("update_option", option="novel", value="Run"))

    assert outcome.error.code == "respira_stale_write"
    assert scene.holds(option("novel"))


@pytest.mark.parametrize(
    "read", [step("list_posts", "it", brief=True), step("read_post", id=1), step("read_page", "it", id=2)]
)
def test_a_field_that_was_not_read_is_written(one_scene, read):
    one_scene.person(column("content")[0])

    outcome = one_scene.attempt(read, MEANWHILE, update_post(content="Run"))

    assert outcome.status == "succeeded", outcome.error


def test_a_second_read_does_not_excuse_writing_the_first(one_scene):
    one_scene.person(column("content")[0])
    retitle = step("update_post", "again", id=1, title="Run")

    outcome = one_scene.attempt(POST, MEANWHILE, retitle, update_post(content="{{it.content}}!"))

    assert outcome.error.data["field"] == "content"
    assert one_scene.holds(column("content"))
    assert one_scene.holds(column("title", value="Hello world!"))


def test_a_loop_over_a_list_stops_at_the_post_that_was_saved_meanwhile(one_scene):
    wp = one_scene.wp
    wp.php("for ( $i = 0; $i < 20; $i++ ) { wp_insert_post( array( 'post_title' => $i, 'post_content' => 'Old' ) ); }")  # fmt: skip
    one_scene.person(column("content")[0], at="UPDATE `wp_posts`")
    footer = step("update_post", id="{{item.id}}", content="{{item.content}}<p>Footer</p>")

    outcome = one_scene.attempt(
        step("list_posts", "found", all=True, orderby="id", order="desc"),
        footer | {"for_each": "{{found.posts}}"},
    )

    assert outcome.error.data.items() >= {"item": 20, "object": "post:1", "undone": True}.items()
    assert one_scene.holds(column("content"))
    assert not wp.sql("SELECT ID FROM wp_posts WHERE post_content LIKE '%Footer%'")


@pytest.mark.parametrize("overwrite", [False, True])
def test_reads_and_writes_count_across_nested_playbooks(one_scene, overwrite):
    one_scene.person(column("content")[0])
    reader = one_scene.site.create(playbook(POST)).id
    writer = one_scene.site.create(playbook(update_post(content="Run"))).id

    outcome = one_scene.attempt(
        step("run_playbook", "inner", playbook=reader),
        MEANWHILE,
        step("run_playbook", playbook=writer, overwrite_newer=overwrite),
    )

    assert (outcome.status == "succeeded") == overwrite
    assert one_scene.holds(column("content")) != overwrite


def test_only_the_row_of_a_sheet_that_read_the_old_value_fails(one_scene):
    one_scene.person(column("content")[0])
    saved = one_scene.site.create(playbook(POST, MEANWHILE, update_post(content="{{it.content}}!")))

    rows = run_rows(one_scene.site, saved, secrets.token_hex(8), [{}, {}, {}])

    assert [row.status for row in rows] == ["failed", "succeeded", "succeeded"]
    assert one_scene.holds(column("content", value="Mine!!"))


def test_a_hook_that_saves_the_post_again_keeps_a_save_of_another_field(scene, on_save):
    scene.person(column("excerpt")[0])
    on_save("""static $again = true;
        if ( $again && ! isset( $_GET['person'] ) ) {
            $again = false; get_post( $id ); person_saves();
            wp_update_post( array( 'ID' => $id, 'menu_order' => 7 ) );
        }""")

    assert scene.attempt(update_post(title="Run")).status == "succeeded"
    assert scene.holds(column("excerpt"))
    assert scene.wp.php("return get_post( 1 )->menu_order;") == 7


def test_find_and_replace_works_on_a_save_that_comes_right_before_its_write(scene):
    scene.person(column("title", value="Hello you")[0], at="UPDATE `wp_posts`", last=True)

    outcome = scene.attempt(POST, step("find_replace", find="Hello", replace="Bye", post_ids=[1]))

    assert scene.holds(column("title", value="Bye you"))
    restore(scene.site, outcome.session_id)
    assert scene.holds(column("title", value="Hello you"))


def test_a_page_builders_cache_is_nobodys_work(one_scene):
    one_scene.person("update_post_meta( 1, '_elementor_css', 'new' )")

    outcome = one_scene.attempt(POST, MEANWHILE, update_post(content="Run", meta={"price": "6"}))

    assert outcome.status == "succeeded", outcome.error


def test_a_table_in_another_character_set_is_written(make_wordpress):
    wp = make_wordpress("mariadb")
    wp.sql("ALTER TABLE wp_posts MODIFY post_title text CHARACTER SET latin1 NOT NULL")

    run(wp.connect(), update_post(title="Söhne"), update_post(title="Töchter"))

    assert wp.php("return get_post( 1 )->post_title;") == "Töchter"
