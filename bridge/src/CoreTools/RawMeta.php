<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Model\MetaKinds;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;

/** Meta as the texts of its rows, for tools that move it whole from one object to another. */
final class RawMeta {
	/** @return array<string, string[]> Each key's rows, in order. */
	public static function of( string $kind, int $id ): array {
		return array_map( static fn( array $rows ): array => array_map( 'strval', $rows ), update_meta_cache( $kind, array( $id ) )[ $id ] ?? array() );
	}

	/** Whether the key holds someone's work, not a cache, a lock or a counter. */
	public static function is_content( string $key ): bool {
		return ! MetaKinds::is( MetaKinds::CACHE | MetaKinds::VOLATILE, $key ) && ! preg_match( '/^_wp_(old|trash|desired)_/', $key );
	}

	/**
	 * The rows as one value for a diff.
	 *
	 * @param string[] $rows
	 * @return string|string[]|null
	 */
	public static function shown( array $rows ) {
		return count( $rows ) > 1 ? $rows : $rows[0] ?? null;
	}

	/**
	 * Gives the key exactly these rows, through WordPress's functions. The caller has integrations rebuild afterwards.
	 *
	 * @param string[] $rows
	 */
	public static function replace( string $kind, int $id, string $key, array $rows ): void {
		$old = self::of( $kind, $id )[ $key ] ?? array();
		if ( $old === $rows ) {
			return;
		}
		// Not wp_slash, which skips the objects that WordPress then unslashes.
		$slash  = static fn( $leaf ) => is_string( $leaf ) ? addslashes( $leaf ) : $leaf;
		$values = map_deep( array_map( array( Serialized::class, 'read_plain' ), $rows ), $slash );
		if ( 1 === count( $old ) && 1 === count( $rows ) ) {
			update_metadata( $kind, $id, wp_slash( $key ), $values[0] );
		} else {
			$old && delete_metadata( $kind, $id, wp_slash( $key ) );
			array_map( static fn( $value ) => add_metadata( $kind, $id, wp_slash( $key ), $value ), $values );
		}
		$now = self::of( $kind, $id )[ $key ] ?? array();
		// A plugin may tidy a value as it is saved, and drop one that is empty or its default.
		$tidy = static fn( $value ): string => (string) maybe_serialize( sanitize_meta( $key, wp_unslash( $value ), $kind, get_object_subtype( $kind, $id ) ) );
		if ( $now === $old && array_filter( array_map( $tidy, $values ) ) !== array_filter( $old ) ) {
			throw new Refusal( 'respira_write_failed', "WordPress did not save the meta \"$key\".", 400, Writes::CHARSET_HINT );
		}
		if ( 'post' === $kind && MetaKinds::feeds_cache( $key ) ) {
			MetaKinds::drop_caches( $id );
		}
	}
}
