"""A session claims only the files and rows that it can show to be its own, whether its run lived or died."""

import base64
from contextlib import closing

import pytest

from tests.sessions.people import FIELDS, Person, killed_run, paused_run, uploads
from tests.support.checked import png
from tests.support.playbooks import new_post, restore, run, step

HERO = png(400, 400)
UPLOAD = step("upload_media", file=base64.b64encode(HERO).decode(), filename="hero.png")
THUMBNAIL = "image_make_intermediate_size"
NAME_RECORDED = "0 === strpos( $value, 'INSERT' ) && strpos( $value, \"'upload'\" )"


@pytest.fixture
def person(wp):
    wp.mu_plugin("fields", FIELDS)
    with closing(Person(wp)) as person:
        yield person


def picture(wp, kind):
    code = f"ob_start(); image{kind}( imagecreatetruecolor( 400, 400 ) ); return base64_encode( ob_get_clean() );"
    return base64.b64decode(wp.php(code))


def upload_as(wp, person, name, content):
    """The files that it made."""
    made = person.upload(name, content)
    names = [
        made["source_url"].rpartition("/")[2],
        *(s["file"] for s in made["media_details"]["sizes"].values()),
    ]
    assert len(set(names)) > 1
    return {name: uploads(wp)[name] for name in names}


def folder(wp):
    return next((wp.content / "uploads").rglob("hero.png")).parent


def test_a_like_name_uploaded_after_a_kill_stays(wp, site, person):
    session_id = killed_run(wp, UPLOAD, at=THUMBNAIL)
    assert len(uploads(wp)) == 2
    theirs = upload_as(wp, person, "hero.jpg", picture(wp, "jpeg"))
    restore(site, session_id)
    assert uploads(wp) == theirs
    assert [media["mime_type"] for media in person.get("media")] == ["image/jpeg"]


@pytest.mark.parametrize("name", ["hero.jpg", "hero.png", "hero-jpg.png"])
def test_a_like_name_uploaded_during_a_run_stays(wp, site, person, name):
    with paused_run(wp, UPLOAD, at=THUMBNAIL) as running:
        theirs = upload_as(wp, person, name, picture(wp, "jpeg" if name.endswith("jpg") else "png"))
    restore(site, running.result().session_id)
    assert uploads(wp) == theirs


@pytest.mark.parametrize(
    ("at", "when"),
    [
        ("wp_unique_filename", "'hero.png' === $value"),
        ("query", NAME_RECORDED),
        ("pre_move_uploaded_file", "true"),
    ],
)
def test_a_name_that_was_just_handed_out_is_not_shared(wp, site, person, at, when):
    with paused_run(wp, UPLOAD, at=at, when=when) as running:
        theirs = upload_as(wp, person, "hero.png", png(350, 350))
    assert running.result().status == "succeeded"
    assert {HERO, png(350, 350)} <= set(uploads(wp).values())
    restore(site, running.result().session_id)
    assert uploads(wp) == theirs


def test_a_plugin_that_insists_on_a_name_gets_it(wp, site):
    wp.mu_plugin("fixed", "add_filter( 'wp_unique_filename', fn () => 'logo.png' );")
    made = run(site, UPLOAD, UPLOAD | {"capture": "second"})
    assert made.result["second"]["url"].endswith("/logo.png")
    restore(site, made.session_id)
    assert uploads(wp) == {}


def test_a_failed_run_leaves_a_file_that_another_attachment_has_taken(wp, person):
    fails = step("update_post", id=99999999, title="Fails")
    with paused_run(wp, UPLOAD, new_post(), fails, at="save_post_post") as running:
        (ours,) = person.get("media")
        shares = """$post = array( 'post_title' => 'Theirs', 'post_mime_type' => 'image/png' );
            return wp_insert_attachment( $post, get_attached_file( $id ) );"""
        theirs = wp.php(shares, id=ours["id"])
    assert running.result().status != "succeeded"
    assert person.get(f"media/{theirs}")["source_url"].endswith("/hero.png")
    assert uploads(wp)["hero.png"] == HERO


def test_a_run_does_not_write_over_a_file_that_got_its_name_first(wp):
    with paused_run(wp, UPLOAD, at="pre_move_uploaded_file") as running:
        (folder(wp) / "hero.png").write_bytes(b"theirs")
    assert "at the same moment" in running.result().error.message
    assert uploads(wp) == {"hero.png": b"theirs"}


def test_the_same_file_uploaded_by_hand_after_a_kill_stays(wp, site, person):
    session_id = killed_run(wp, UPLOAD, at="pre_move_uploaded_file")
    (folder(wp) / "hero.png").unlink()
    theirs = upload_as(wp, person, "hero.png", HERO)
    assert "hero.png" in theirs
    assert site.restore(session_id).status == "nothing"
    assert uploads(wp) == theirs


@pytest.mark.parametrize("copied", [0, 8192])
def test_a_half_copied_file_goes(wp, site, copied):
    text = b"Some words. " * 2000
    upload = step("upload_media", file=base64.b64encode(text).decode(), filename="notes.txt")
    session_id = killed_run(wp, upload, at="pre_move_uploaded_file")
    next((wp.content / "uploads").rglob("notes.txt")).write_bytes(text[:copied])
    restore(site, session_id)
    assert uploads(wp) == {}


@pytest.mark.parametrize("name", ["hero.webp", "hero.png"])
def test_a_file_in_doubt_is_a_conflict(wp, site, name):
    session_id = killed_run(wp, UPLOAD, at=THUMBNAIL)
    (folder(wp) / name).write_bytes(b"sent by FTP")
    outcome = site.restore(session_id)
    assert outcome.status == "conflict"
    assert f"file {name}" in [conflict.field for conflict in outcome.conflicts]
    site.restore(session_id, skip_conflicts=True)
    assert uploads(wp)[name] == b"sent by FTP"
    restore(site, session_id, force=True)
    assert uploads(wp) == {}


def test_what_plugins_derive_from_an_upload_goes_with_it(wp, site):
    wp.mu_plugin(
        "formats",
        """add_filter( 'image_editor_output_format', fn () => array( 'image/png' => 'image/jpeg' ) );
        add_filter( 'image_make_intermediate_size', function ( $file ) { copy( $file, "$file.webp" ); return $file; }, 5 );""",
    )
    for start in (lambda: run(site, UPLOAD).session_id, lambda: killed_run(wp, UPLOAD, at=THUMBNAIL)):
        session_id = start()
        assert {"hero.png", "hero.jpg", "hero.jpg.webp"} <= uploads(wp).keys()
        restore(site, session_id)
        assert uploads(wp) == {}


def add_a_tag_and_a_field(wp):
    """As a bulk editor does, which leaves the post's own row alone."""
    return wp.php("""$id = (int) $wpdb->get_var( "SELECT MAX(ID) FROM $wpdb->posts WHERE post_type = 'post'" );
        wp_set_post_tags( $id, 'theirs', true ); add_post_meta( $id, 'note', 'theirs' ); return $id;""")


def assert_their_work_conflicts(site, person, session_id, post_id):
    outcome = site.restore(session_id)
    assert outcome.status == "conflict"
    assert {"tags", "meta note"} <= {conflict.field for conflict in outcome.conflicts}
    site.restore(session_id, skip_conflicts=True)
    post = person.get(f"posts/{post_id}")
    assert (len(post["tags"]), post["meta"]["note"]) == (1, "theirs")


@pytest.mark.parametrize("at", ["save_post", "added_post_meta"])
def test_a_tag_and_a_field_added_after_a_kill_conflict(wp, site, person, at):
    session_id = killed_run(wp, new_post(meta={"mood": "ours"}), at=at)
    assert_their_work_conflicts(site, person, session_id, add_a_tag_and_a_field(wp))


def test_a_tag_and_a_field_added_during_a_run_conflict(wp, site, person):
    with paused_run(wp, new_post(meta={"mood": "ours"}), at="save_post") as running:
        post_id = add_a_tag_and_a_field(wp)
    assert_their_work_conflicts(site, person, running.result().session_id, post_id)


@pytest.mark.parametrize("edit", [{"title": "Theirs"}, {"slug": "theirs"}, {"content": "Theirs"}])
def test_a_draft_edited_after_a_kill_conflicts(wp, site, person, edit):
    session_id = killed_run(wp, new_post(content="Ours"), at="save_post")
    (draft,) = person.get("posts", status="draft")
    person.save(f"posts/{draft['id']}", **edit)
    assert site.restore(session_id).status == "conflict"
    restore(site, session_id, force=True)
    assert person.get("posts", status="draft") == []


def test_a_term_that_the_dead_run_was_about_to_make_is_not_its_own(wp, site, person):
    inserting = "0 === strpos( $value, 'INSERT INTO `wp_terms`' )"
    late = f"""add_filter( 'query', function ( $value ) {{
        if ( {inserting} ) {{ add_filter( 'query', fn ( $sql ) => apply_filters( 'recorded', $sql ), PHP_INT_MAX ); }}
        return $value; }} );"""
    wp.mu_plugin("late", late)
    session_id = killed_run(
        wp, step("create_term", taxonomy="post_tag", name="News"), at="recorded", when=inserting
    )
    tag = person.save("tags", name="News")
    assert site.restore(session_id).status == "nothing"
    assert person.get(f"tags/{tag['id']}")["name"] == "News"


def test_a_new_post_costs_one_write_and_each_meta_one_more(wp, site):
    wp.mu_plugin(
        "tally",
        """add_filter( 'query', function ( $sql ) {
            $is_ours = class_exists( RespiraTui\\Storage\\Db::class, false ) && RespiraTui\\Storage\\Db::busy();
            if ( $is_ours && 0 === strpos( $sql, 'INSERT INTO `wp_respira_tui_log`' ) ) { file_put_contents( WP_CONTENT_DIR . '/tally', 'x', FILE_APPEND ); }
            return $sql; } );""",
    )

    def writes(*steps):
        (wp.content / "tally").write_text("")
        run(site, *steps)
        return len((wp.content / "tally").read_text())

    one = writes(new_post())
    assert writes(new_post(), new_post(categories=[1]), new_post(type="page")) == one + 2
    assert writes(new_post(meta={"a": "1", "b": "2"})) == one + 2


@pytest.mark.parametrize("by_month", [1, 0])
def test_a_file_that_someone_deleted_and_uploaded_again_is_theirs(wp, site, person, by_month):
    wp.php("update_option( 'uploads_use_yearmonth_folders', $by_month );", by_month=by_month)
    made = run(site, UPLOAD | {"capture": "made"})
    wp.php("wp_delete_attachment( $id, true );", id=made.result["made"]["id"])
    theirs = upload_as(wp, person, "hero.png", HERO)
    assert "hero.png" in theirs
    site.restore(made.session_id, skip_conflicts=True)
    assert uploads(wp) == theirs
