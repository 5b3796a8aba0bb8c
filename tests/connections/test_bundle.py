"""The copy of the bridge that each WP-CLI process is sent."""

import weakref

from respira_tui.site import bundle

SSHD_WINDOW = 2 * 2**20
# Strings of several lines lose their indents too. They are SQL.
DIFFERING = r"""
    $code = fn ( $text ) => array_values( array_filter(
        token_get_all( preg_replace( '/\n\t+/', PHP_EOL, $text ) ),
        fn ( $token ) => ! in_array( $token[0], array( T_WHITESPACE, T_COMMENT, T_DOC_COMMENT ), true )
    ) );
    return array_keys( array_filter( $pairs, fn ( $pair ) => $code( $pair[0] ) !== $code( $pair[1] ) ) );"""


def test_it_is_the_same_code_on_the_same_lines_and_fits_one_round_trip(wordpress):
    bare = wordpress.php("return unserialize( $cargo )['files'];", cargo=bundle.cargo("serve").decode())
    pairs = {name: (text.decode(), bare[name]) for name, text in bundle.bridge_files()}
    assert wordpress.php(DIFFERING, pairs=pairs) == []
    assert len(bundle.cargo("serve")) < SSHD_WINDOW


def test_it_is_shared_while_it_is_being_sent_and_not_kept_afterwards(wordpress):
    cargo = bundle.cargo("serve")
    assert bundle.cargo("serve") is cargo
    site, kept = wordpress.connect("local"), weakref.ref(cargo)
    assert site.playbooks() == []
    del cargo
    assert kept() is None
