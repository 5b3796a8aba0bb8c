<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Options\Options;
use RespiraTui\CoreTools\References\Marker;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;

/** A session's change to one option. */
final class OptionExport {
	/** WordPress's note of which post holds the Additional CSS. Each site makes its own. */
	private const LOCAL_KEYS = array( 'custom_css_post_id' => true );

	public static function of( Export $export, RowHistory $row ): ?array {
		$name   = (string) $row->identity()['option_name'];
		$before = $row->before()['option_value'] ?? null;
		$after  = $row->after()['option_value'] ?? null;
		if ( $before === $after || Rules::get()->is_local( $name ) ) {
			return null;
		}
		if ( $row->is_side_write && ! preg_match( '/^(sticky_posts$|theme_mods_)/', $name ) ) {
			$export->left[ "option $name" ] = true;
			return null;
		}
		Refusal::unless_allowed( 'promote an option', 'manage_options' );
		if ( Options::is_locked( $name ) ) {
			throw Options::locked( $name );
		}
		if ( ! is_string( $after ) ) {
			throw Export::refusal( 'It was deleted, and a promotion deletes nothing for good.' );
		}
		list( $merge, $sides ) = self::sides( $name, $before, $after );
		if ( $sides[0] === $sides[1] ) {
			return null;
		}
		Export::refuse_secrets( $name, array_merge( ...$sides ), ! $merge && $row->secret_columns );
		$key = is_string( get_option( "_$name" ) ) ? get_option( "_$name" ) : '';
		$export->note_needs( $name, $key );
		$keys = $merge ? Rules::get()->id_keys[ $name ] ?? null : null;
		$one  = static function ( string $text ) use ( $export, $name, $key, $keys ): string {
			$text = $export->marker->value( $text, $name, $key );
			return $keys ? serialize( self::mark_keys( $export->marker, Serialized::read_array( $text ), ...$keys ) ) : $text;
		};
		$mark = static fn( array $texts ): array => array_map( $one, $texts );
		$part = array( 'kind' => 'option', 'name' => $name, 'merge' => $merge, 'values' => array_map( $mark, $sides ) );
		// Only the first cell of a list brings its rows.
		foreach ( array_diff( OptionRows::around( $name ), array_keys( $export->lists ) ) as $list ) {
			$export->lists[ $list ] = true;
			$part['rows'][ $list ]  = OptionRows::digests( $list, $export->rows );
		}
		return $part + ( 'theme_mods_' . get_stylesheet() === $name ? array( 'theme' => get_stylesheet() ) : array() );
	}

	/** @return array{string, array{string[], string[]}} How the target merges it, and the old and new value, each as no text or one. */
	private static function sides( string $name, ?string $before, string $after ): array {
		$old = null === $before ? array() : Serialized::read_plain( $before );
		$new = Serialized::read_plain( $after );
		if ( 'sticky_posts' === $name && is_array( $old ) && is_array( $new ) ) {
			$merge = Field::AS_SET;
			$sides = array( array_values( array_diff( $old, $new ) ), array_values( array_diff( $new, $old ) ) );
		} elseif ( Delta::has_keys( $old ) && Delta::has_keys( $new ) ) {
			$merge = Field::BY_KEY;
			$sides = Delta::between( array_diff_key( $old, self::LOCAL_KEYS ), array_diff_key( $new, self::LOCAL_KEYS ) );
		} else {
			return array( '', array( (array) $before, array( $after ) ) );
		}
		return array( $merge, array_map( static fn( array $side ): array => array( serialize( $side ) ), $sides ) );
	}

	private static function mark_keys( Marker $marker, array $value, string $kind, int $depth ): array {
		$marked = array();
		foreach ( $value as $key => $entry ) {
			$key            = ! $depth && is_int( $key ) ? $marker->id( $kind, $key ) : $key;
			$marked[ $key ] = $depth && is_array( $entry ) ? self::mark_keys( $marker, $entry, $kind, $depth - 1 ) : $entry;
		}
		return $marked;
	}
}
