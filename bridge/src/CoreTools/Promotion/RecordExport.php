<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\References\Rules;
use RespiraTui\CoreTools\References\SessionRows;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Support\Json;

/** A session's change to something of a plugin's, as that plugin's integration describes it. */
final class RecordExport {
	public static function of_row( Export $export, ?Table $table, RowHistory $row ): ?array {
		$source = $table->short_name ?? $row->first->table;
		if ( $table && Rules::get()->is_local( $source ) ) {
			return null;
		}
		if ( ! $table || ! isset( Rules::get()->records[ $source ] ) ) {
			throw Export::refusal( "No integration tells how to carry a row of the table $source." );
		}
		$now = $row->created() || $row->deleted() ? array() : current( $table->read( array( $row->first->key ) ) );
		if ( false === $now ) {
			throw Export::refusal( 'It has been deleted since.' );
		}
		return self::of( $export, $source, $row->created() ? null : $row->before() + $now, $row->deleted() ? null : $row->after() + $now );
	}

	public static function of_term( Export $export, string $taxonomy, int $id ): ?array {
		$deleted = array_filter( $export->rows->in( "term:$id", 'terms' ), static fn( RowHistory $row ): bool => $row->deleted() );
		$before  = $export->rows->created( "term:$id" ) ? null : $export->rows->columns( 'term', $id, SessionRows::BEFORE );
		return self::of( $export, $taxonomy, $before, $deleted ? null : $export->rows->columns( 'term', $id, SessionRows::AFTER ) );
	}

	private static function of( Export $export, string $source, ?array $old, ?array $new ): ?array {
		$type   = Rules::get()->records[ $source ];
		$before = $old ? $type->describe( $old ) : null;
		$after  = $new ? $type->describe( $new ) : null;
		if ( $before === $after ) {
			return null;
		}
		if ( ! $after ) {
			throw Export::refusal( "{$before['label']} was removed, and a promotion deletes nothing for good." );
		}
		$mark = static fn( ?array $values ): array => null === $values ? array() : array( $export->marker->value( Json::readable( $values ) ) );
		return array(
			'kind'   => 'record',
			'label'  => $after['label'],
			'source' => $source,
			'match'  => $mark( ( $before ?? $after )['key'] )[0],
			'values' => array( $mark( $before['values'] ?? null ), $mark( $after['values'] ) ),
		);
	}
}
