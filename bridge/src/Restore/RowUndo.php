<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Files\Upload;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\SavedCaches;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\RowHistory;

/** The way back for one row or file, from where it is now. */
final class RowUndo {
	/** For what a run that died cannot be shown to have written. */
	private const IN_DOUBT = 'may be someone else\'s work, or have been changed';

	private const NO_ENTRIES = 'a:0:{}';

	/** What it should be once the session is taken back; null for absent. Where there are conflicts, it is what forcing gives. */
	public ?array $target;
	/** @var array<string, string> What stands in the way, by column; the empty name is the row as a whole. */
	public array $conflicts = array();
	/** Why the row is left as it is, where that is no conflict. */
	public ?string $remark = null;

	private RowHistory $history;
	private ?Table $table;
	private ?array $current;
	private RestoreChunk $chunk;

	/** @param ?Table $table Null for a file. */
	public function __construct( RowHistory $history, ?Table $table, ?array $current, RestoreChunk $chunk ) {
		$this->history = $history;
		$this->table   = $table;
		$this->current = $current;
		$this->chunk   = $chunk;
		if ( ! $table ) {
			$this->target = $this->original_file();
			return;
		}
		$this->target = $this->original_row();
		$this->excuse_ordinary_life();
	}

	private function original_file(): ?array {
		$original = $this->history->first->before;
		$hash     = $this->current['hash'] ?? null;
		if ( $hash === ( $original['hash'] ?? null ) ) {
			return $this->current;
		}
		if ( $this->current && $hash !== ( $this->history->last->after['hash'] ?? null ) ) {
			$this->conflicts[''] = Upload::IN_DOUBT === $this->history->last->after ? self::IN_DOUBT : 'has been replaced';
		}
		return $original;
	}

	private function original_row(): ?array {
		if ( ! $this->current ) {
			return $this->row_that_is_gone();
		}
		if ( $this->history->deleted() ) {
			return $this->row_that_has_returned();
		}
		$target = $this->current;
		foreach ( array_intersect_key( $this->history->moves, $this->current ) as $column => $moves ) {
			$target[ $column ] = $this->original_value( $column, $moves );
		}
		if ( ! $this->history->created() ) {
			return $target;
		}
		// An option that the run happened to begin may hold others' entries by now.
		$holds_others = $this->holds_entries() && ! in_array( $target['option_value'], array( null, self::NO_ENTRIES ), true );
		return $holds_others ? array_replace( $this->current, array( 'option_value' => $target['option_value'] ) ) : null;
	}

	private function row_that_is_gone(): ?array {
		$original = $this->recorded_columns();
		if ( $this->history->created() || $this->history->deleted() ) {
			return $original ?: null;
		}
		$this->conflicts[''] = 'has been deleted';
		// Only a row that is one value can be made again from the columns that changed.
		if ( ! isset( $original['option_value'] ) && ! isset( $original['meta_value'] ) ) {
			$this->remark = 'What has been deleted since cannot be brought back, even by force.';
			return null;
		}
		return array_intersect_key( $original + $this->history->identity(), $this->table->columns );
	}

	private function row_that_has_returned(): array {
		$original = $this->recorded_columns();
		$restored = array_replace( $this->current, $original );
		foreach ( $original as $column => $value ) {
			if ( $value !== $this->current[ $column ] && ! RowKinds::is_volatile_column( $this->table, $column, $this->current ) ) {
				$this->conflicts[''] = 'has been added again';
				return $restored;
			}
		}
		return RowKinds::is_derived( $this->table, $this->current ) ? $restored : $this->current;
	}

	/** Takes a column's writes back one by one, newest first. */
	private function original_value( string $column, array $moves ): ?string {
		if ( 'option_value' === $column && $this->chunk->selection->is_partial() && TermOption::is( $this->current['option_name'] ) ) {
			$moves = TermOption::covered( $this->current['option_name'], $moves, $this->chunk->selection );
		}
		$value    = $this->current[ $column ];
		$original = $moves[0]['before'] ?? null;
		if ( ! $moves || ( $value === $original && ! $this->history->created() ) ) {
			if ( $moves && $this->tally_has_moved( $value, end( $moves )['after'] ) ) {
				$this->conflicts[ $column ] = 'has been changed';
			}
			return $value;
		}
		if ( 'option_value' === $column && $this->is_shared_option() ) {
			return ( new SharedOption( $this->current['option_name'], $this->chunk->selection ) )->take_back( $value, $moves );
		}
		foreach ( array_reverse( $moves ) as list( 'before' => $before, 'after' => $after ) ) {
			// A value from the middle of the run is someone's edit, unless a restore may have died there.
			$is_back      = $value === $before && ( $before === $original || $this->chunk->resumed );
			$came_on_time = 'post_status' === $column && 'future' === $after && 'publish' === $value;
			if ( $value === $after || $is_back || $came_on_time ) {
				$value = $before;
				continue;
			}
			if ( RowKinds::is_volatile_column( $this->table, $column, $this->current ) || $this->history->only_redated( $column ) ) {
				return $this->current[ $column ];
			}
			$may_merge = 'options' === $this->table->role && ( ! $this->history->created() || $this->holds_entries() );
			$value     = $may_merge ? SettingsMerge::take_back( $value, $before ?? self::NO_ENTRIES, $after ) : null;
			if ( null === $value ) {
				$this->conflicts[ $column ] = false === $after ? self::IN_DOUBT : 'has been changed';
				return $original;
			}
		}
		return $value;
	}

	/** @param string|false|null $left What the session left there; false where that is in doubt. */
	private function tally_has_moved( ?string $value, $left ): bool {
		return 'postmeta' === $this->table->role && ! $this->chunk->resumed && is_string( $left ) && $value !== $left
			&& MetaKinds::is( MetaKinds::TALLY, (string) ( $this->current + $this->history->identity() )['meta_key'] );
	}

	/** Some rows change without anyone's work being in them. */
	private function excuse_ordinary_life(): void {
		$row = ( $this->current ?? array() ) + $this->history->identity();
		if ( RowKinds::is_derived( $this->table, $row ) && ( $this->conflicts || $this->chunk->selection->is_partial() ) ) {
			$this->target    = null;
			$this->conflicts = array();
		}
		// The restore drops it as the save did, whether or not a visit has filled it again.
		if ( $this->history->is_side_write && $this->history->deleted() && SavedCaches::is_row( $this->history->before() + $row ) ) {
			$this->leave( null );
		}
		if ( ! $this->conflicts ) {
			return;
		}
		if ( RowKinds::is_queue( $this->table ) ) {
			$this->leave( 'A background job that the run queued has already started.' );
		} elseif ( $this->history->is_side_write && ! RowKinds::is_bookkeeping( $this->table, $row ) ) {
			$what = isset( $row['option_name'] ) ? "option {$row['option_name']}" : "meta {$row['meta_key']} of post {$row['post_id']}";
			$this->leave( "The $what, which a plugin wrote during the run, has changed since and stays as it is." );
		} elseif ( $this->history->is_side_write || RowKinds::is_volatile_meta( $this->table, $row ) || RowKinds::is_rebuilt( $this->table ) ) {
			$this->leave( null );
		}
	}

	private function leave( ?string $remark ): void {
		$this->target    = $this->current;
		$this->conflicts = array();
		$this->remark    = $remark;
	}

	/** The old values, less those of columns that have been dropped since. */
	private function recorded_columns(): array {
		return array_intersect_key( $this->history->before(), $this->table->columns );
	}

	/** Whether it is an option in which several owners each keep an entry. */
	private function holds_entries(): bool {
		return $this->is_shared_option() || RowKinds::is_content_option( $this->current );
	}

	private function is_shared_option(): bool {
		return 'options' === $this->table->role && in_array( $this->current['option_name'], RowKinds::SHARED_OPTIONS, true );
	}
}
