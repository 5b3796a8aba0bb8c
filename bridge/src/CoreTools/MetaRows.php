<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Model\CoreTables;
use RespiraTui\Storage\Db;
use RespiraTui\Support\RequestState;
use RespiraTui\Support\Serialized;

/** WordPress keeps a list either as one row for each entry, or serialized in one row. This tells which way a meta key goes. */
final class MetaRows {
	/** @var array<string, bool> By kind and key. */
	private array $on_site = array();

	/** One key's stored values, in order. */
	public static function of( string $kind, ?int $id, string $key ): array {
		$stored = $id ? get_metadata( $kind, $id )[ $key ] ?? array() : array();
		return array_map( static fn( ?string $text ) => Serialized::read( (string) $text ), $stored );
	}

	/** Whether a read gives these rows as a list. */
	public static function read_as_list( MetaType $type, array $rows ): bool {
		return null === $type->is_single() ? count( $rows ) > 1 : ! $type->is_single();
	}

	/** For a key whose registration does not say: as the object has it, or else as the site's other objects do. */
	public static function takes_rows( string $kind, string $key, array $rows, array $list ): bool {
		if ( array_filter( $rows, 'is_array' ) ) {
			// Importers often store one list twice.
			return count( $rows ) > 1 && ( array_filter( $list, 'is_scalar' ) !== $list || array_filter( $rows, 'is_scalar' ) );
		}
		return count( $rows ) > 1 || ( RequestState::of( self::class )->on_site[ "$kind $key" ] ??= self::repeats_on_site( $kind, $key ) );
	}

	private static function repeats_on_site( string $kind, string $key ): bool {
		$rows  = 'SELECT 1 FROM ' . _get_meta_table( $kind ) . ' WHERE meta_key = ' . Db::quote( $key );
		$owner = CoreTables::owner( "{$kind}meta" )['column'];
		return ! Db::rows( "$rows AND SUBSTR(meta_value, 1, 2) = 'a:' LIMIT 1" )
			&& Db::rows( "$rows GROUP BY $owner HAVING COUNT(DISTINCT meta_value) > 1 LIMIT 1" );
	}
}
