<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Model\RowKinds;
use RespiraTui\Sessions\Labels;

/** An object is skipped whole, so a sale that moved a product's stock keeps the session's price too. The conflicts alone do not say that. */
final class SkippedFields {
	private const NAMED = 20;

	/** @var array<string, string> By object. */
	private array $notes = array();

	public function take_in( RestoreChunk $chunk ): void {
		$labels = array_column( $chunk->conflicts, 'label', 'object' );
		$edits  = array();
		foreach ( $chunk->edits as $edit ) {
			if ( isset( $labels[ $edit->object ] ) ) {
				$edits[ $edit->object ][] = $edit;
			}
		}
		foreach ( $edits as $object => $of_object ) {
			$is_news = static fn( string $field ): bool => ! isset( $chunk->conflicts[ Conflict::key_of( $object, $field ) ] );
			$fields  = array_filter( self::fields( $chunk, $of_object ), $is_news );
			if ( $fields ) {
				$this->notes[ $object ] = "{$labels[ $object ]} is skipped whole, so it also keeps the session's " . implode( ', ', $fields ) . '.';
			}
		}
	}

	/** @return string[] */
	public function notes(): array {
		$more  = count( $this->notes ) - self::NAMED;
		$notes = array_slice( array_values( $this->notes ), 0, self::NAMED );
		return $more > 0 ? array( ...$notes, "The same goes for $more more." ) : $notes;
	}

	/**
	 * @param Edit[] $edits Of one object.
	 * @return string[] None for an object that the session created, of which all plainly stays.
	 */
	private static function fields( RestoreChunk $chunk, array $edits ): array {
		$fields = array();
		foreach ( $edits as $edit ) {
			$history = $chunk->histories[ $edit->place ] ?? null;
			if ( ! $history || ! $history->first->shown || $history->is_side_write || ! $edit->role() ) {
				continue;
			}
			$row = $history->identity();
			if ( 'revision' === ( $row['post_type'] ?? '' ) ) {
				continue;
			}
			$is_part = isset( $row['meta_key'] ) || 'term_relationships' === $edit->role();
			if ( ! $is_part && ! ( $edit->current && $edit->target ) ) {
				return array();
			}
			foreach ( $is_part ? array( '' ) : array_keys( $edit->changed() ) as $column ) {
				if ( ! RowKinds::is_volatile_column( $edit->table, $column, $row ) && ! $history->only_redated( $column ) ) {
					$fields[] = Labels::field( $edit->table, $column, $row );
				}
			}
		}
		return array_unique( $fields );
	}
}
