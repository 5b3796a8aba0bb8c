"""Files of any size go and come back in flat memory. FILE_MB sets the size; the limit on uploads is 128."""

import hashlib
import os
import random
from contextlib import closing, suppress
from pathlib import Path

import pytest

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.site.uploads import file_value
from tests.sessions.people import stop_at
from tests.support.playbooks import attempt, new_post, restore, run, step

FILE_MB = int(os.environ.get("FILE_MB", 12))
# Notes how far each request's memory rose above what WordPress needs by itself.
METER = """ini_set( 'memory_limit', '128M' );
define( 'SAVEQUERIES', true );
add_action( 'wp_loaded', function () {
    $loaded = memory_get_peak_usage();
    register_shutdown_function( fn () => file_put_contents( WP_CONTENT_DIR . '/rises', memory_get_peak_usage() - $loaded . "\\n", FILE_APPEND ) );
} );"""
PIECE = "0 === strpos( $value, 'INSERT' ) && strpos( $value, \"'bytes'\" )"


def hashes(wp):
    files = (path for path in (wp.content / "uploads").rglob("*") if path.is_file())
    return {path.name: hashlib.sha1(path.read_bytes()).hexdigest() for path in files}


def text(megabytes, seed=0):
    return random.Random(seed).randbytes(int(megabytes * 2**19)).hex().encode()


def attach(wp, content, name="big.txt"):
    made = wp.php("return wp_upload_bits( $name, null, 'x' )['file'];", name=name)
    Path(made).write_bytes(content)
    return wp.php(
        "return wp_insert_attachment( array( 'post_mime_type' => 'text/plain' ), $file );", file=made
    )


def assert_flat(wp):
    assert max(map(int, (wp.content / "rises").read_text().split())) < 24 * 2**20


def pieces(wp):
    return int(wp.sql("SELECT COUNT(*) AS n FROM wp_respira_tui_log WHERE kind = 'bytes'")[0]["n"])


@pytest.mark.parametrize("count", [1, 8])
def test_uploads_restore_and_come_back(wp, site, tmp_path, count):
    files = [tmp_path / f"notes{number}.txt" for number in range(count)]
    for number, file in enumerate(files):
        file.write_bytes(text(FILE_MB / count, number))
    session_id = run(site, *(step("upload_media", file=file_value(site, file)) for file in files)).session_id
    after = hashes(wp)
    assert len(after) == count
    wp.mu_plugin("meter", METER)

    undo = restore(site, session_id).session_id
    assert hashes(wp) == {}
    assert len(list(site.all_changes(undo))) == count
    # The run's own session expires first.
    number = wp.sql(f"SELECT number FROM wp_respira_tui_sessions WHERE id = '{session_id}'")[0]["number"]
    wp.sql(f"DELETE FROM wp_respira_tui_sessions WHERE number = {number}")
    wp.sql(f"DELETE FROM wp_respira_tui_log WHERE session = {number}")
    restore(site, undo)
    assert hashes(wp) == after
    assert_flat(wp)


@pytest.mark.parametrize("ending", ["", "COMMIT", "ROLLBACK"])
def test_a_file_that_a_hook_deletes_comes_back(wp, site, on_save, ending):
    old = attach(wp, text(FILE_MB if ending == "ROLLBACK" else 1.5))
    before = hashes(wp), wp.dump()
    delete = f"wp_delete_attachment( {old}, true );"
    on_save(
        f"$wpdb->query( 'START TRANSACTION' ); {delete} $wpdb->query( '{ending}' );" if ending else delete
    )
    wp.mu_plugin("meter", METER)
    session_id = run(site, new_post()).session_id
    assert hashes(wp) == {}
    restore(site, session_id)
    assert (hashes(wp), wp.dump()) == before
    assert_flat(wp)


@pytest.mark.parametrize("content", [b"", b"\0\xff" * 500_000], ids=["empty", "binary"])
def test_a_failed_run_puts_back_a_file_that_its_hook_deleted(wp, site, on_save, content):
    on_save(f"wp_delete_attachment( {attach(wp, content)}, true );")
    before = hashes(wp)
    assert attempt(site, new_post(), step("update_post", id=99999, title="Gone")).status == "failed"
    assert hashes(wp) == before


def test_a_restore_killed_while_it_keeps_a_file_goes_on_from_there(wp, site, on_save):
    on_save("wp_upload_bits( 'big.txt', null, str_repeat( md5( 'x' ), 80000 ) );")
    session_id = run(site, new_post()).session_id
    after = hashes(wp)
    third = f"{PIECE} && 3 === $GLOBALS['seen'] = ( $GLOBALS['seen'] ?? 0 ) + 1"
    stop_at(wp, "query", third, "posix_kill( getmypid(), 9 );", 10)
    with closing(wp.connect("local")) as doomed, suppress(ConnectError, RespiraError):
        doomed.restore(session_id)
    assert (pieces(wp), hashes(wp)) == (2, after)
    undo = restore(site, session_id).session_id
    assert (pieces(wp), hashes(wp)) == (4, {})
    restore(site, undo)
    assert hashes(wp) == after


def test_an_incomplete_copy_is_never_put_in_place(wp, site, on_save):
    on_save(f"wp_delete_attachment( {attach(wp, text(1))}, true );")
    session_id = run(site, new_post()).session_id
    wp.sql("DELETE FROM wp_respira_tui_log WHERE kind = 'bytes' AND size < 800000")
    with pytest.raises(RespiraError, match="incomplete"):
        site.restore(session_id)
    assert hashes(wp) == {}


def test_an_entry_that_holds_its_bytes_itself_still_restores(wp, site, on_save):
    on_save(f"wp_delete_attachment( {attach(wp, b'Kept by schema 1')}, true );")
    before = hashes(wp)
    session_id = run(site, new_post()).session_id
    changed = wp.php("""$log = 'wp_respira_tui_log';
        $wpdb->query( "DELETE FROM $log WHERE kind = 'bytes'" );
        foreach ( $wpdb->get_results( "SELECT seq, data FROM $log WHERE kind = 'entry'" ) as $row ) {
            $entry = unserialize( base64_decode( $row->data ) );
            if ( '' === $entry['table'] ) {
                $entry['before'] = array( 'hash' => $entry['before']['hash'], 'bytes' => 'Kept by schema 1', 'time' => 1 );
                return $wpdb->update( $log, array( 'data' => base64_encode( serialize( $entry ) ) ), array( 'seq' => $row->seq ) );
            }
        }""")
    assert changed == 1
    restore(site, session_id)
    assert hashes(wp) == before
