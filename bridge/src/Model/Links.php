<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** The fields in which one object names another by its id: a parent, an author, a featured image, the front page. */
final class Links {
	/**
	 * @param array $values Some of the row's columns.
	 * @return array<string, string> The objects that they name, such as post:12, by column.
	 */
	public static function in( Table $table, array $row, array $values ): array {
		$links = array();
		foreach ( CoreTables::pointing_from( $table->role ) as $relation ) {
			$id = $relation->is_link && $relation->fits_name( $row ) ? (int) ( $values[ $relation->column ] ?? 0 ) : 0;
			if ( $id > 0 ) {
				$links[ $relation->column ] = (string) ObjectId::of( $relation->kind(), $id );
			}
		}
		return $links;
	}

	/** @return array{table: string, key: string} Where an object has its links. A term's are with its taxonomy. */
	public static function home( string $kind ): array {
		return 'term' === $kind ? array( 'table' => 'term_taxonomy', 'key' => 'term_id' ) : CoreTables::OBJECTS[ $kind ];
	}

	/** That row; empty where there is no such object. */
	public static function row_of( string $object ): array {
		$id   = ObjectId::parse( $object );
		$home = self::home( $id->kind );
		return current( Table::core( $home['table'] )->where( "{$home['key']} = {$id->number()}" ) ) ?: array();
	}
}
