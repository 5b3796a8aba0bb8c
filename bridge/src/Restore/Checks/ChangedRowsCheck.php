<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Files\Files;
use RespiraTui\Model\Table;
use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Restore\RowReader;
use RespiraTui\Restore\RowUndo;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\Labels;
use RespiraTui\Sessions\RowHistory;

/** Works out the way back for each row and file that the session wrote, and finds those that someone has changed since. */
final class ChangedRowsCheck implements Check {
	private RestoreChunk $chunk;

	private function __construct( RestoreChunk $chunk ) {
		$this->chunk = $chunk;
	}

	public static function check( RestoreChunk $chunk ): void {
		$check = new self( $chunk );
		$rows  = $check->read_current_rows();
		foreach ( $chunk->histories as $place => $history ) {
			$check->plan_undo( $history, $rows[ $place ] ?? null );
		}
	}

	private function read_current_rows(): array {
		$keys = array();
		foreach ( $this->chunk->histories as $history ) {
			if ( ! $history->is_file() ) {
				$keys[ $history->first->table ][] = $history->first->key;
			}
		}
		$rows = array();
		foreach ( $keys as $name => $of_table ) {
			$table = Table::find( (string) $name );
			if ( $table ) {
				$rows += RowReader::read( $table, $of_table );
			}
		}
		return $rows;
	}

	private function plan_undo( RowHistory $history, ?array $row ): void {
		$entry = $history->first;
		$table = $history->is_file() ? null : Table::find( $entry->table );
		if ( ! $history->is_file() && ! $table ) {
			$this->miss_table( $history );
			return;
		}
		if ( $this->chunk->selection->relocation->is_shared( $entry ) ) {
			$what = $table ? "Rows of $table->name" : 'Uploaded files';
			$this->remark( "$what stay as they are: this site shares them with the one that the session ran on." );
			return;
		}
		if ( $table ) {
			$this->chunk->selection->relocation->readdress( $history, $row );
		}
		$current = $table ? $row : Files::read( $entry->key['path'] );
		$undo    = new RowUndo( $history, $table, $current, $this->chunk );
		$edit    = Edit::of_history( $history, $table, $current, $undo->target );
		if ( $edit->does_anything() ) {
			if ( $this->stays_for_a_copy( $edit, $entry ) ) {
				return;
			}
			$this->chunk->edits[ $entry->place ] = $edit;
		}
		foreach ( $undo->conflicts as $column => $what ) {
			$field   = Labels::field( $table, (string) $column, $history->identity() );
			$subject = '' === $field ? 'It' : "Its $field";
			$later   = $table && $current ? Diff::later( $table, $current, (string) $column, $history ) : null;
			$this->chunk->conflict( $entry->object, $field, "$subject $what since.", $later );
		}
		if ( $undo->remark ) {
			$this->remark( $undo->remark );
		}
	}

	/** A file that stays harms nobody. A row that stays would leave this site unrestored, so a person has to choose. */
	private function stays_for_a_copy( Edit $edit, Entry $entry ): bool {
		$copies = $this->chunk->selection->relocation->copies;
		$prefix = $edit->table ? $copies->using_row( $entry ) : ( $edit->deletes() ? $copies->using_file( $entry ) : null );
		$copy   = "the copy of this site with the table prefix $prefix";
		if ( $prefix && $edit->table ) {
			$this->chunk->conflict( $entry->object, $entry->table, "Its row in $entry->table is shared with $copy, which still holds the session." );
		} elseif ( $prefix ) {
			$this->remark( "Uploaded files stay, since $copy uses them and may share the folder." );
		}
		return $prefix && ! $edit->table;
	}

	/** A row that the session added has gone with its table, which is as it should be. */
	private function miss_table( RowHistory $history ): void {
		$entry = $history->first;
		if ( ! $history->created() ) {
			$this->chunk->unwritable[ $entry->object ] = $entry->table;
			$this->chunk->conflict( $entry->object, $entry->table, "The table $entry->table is gone, so its rows cannot be put back." );
		}
	}

	private function remark( string $description ): void {
		$this->chunk->effects[] = array( 'kind' => 'job', 'description' => $description );
	}
}
