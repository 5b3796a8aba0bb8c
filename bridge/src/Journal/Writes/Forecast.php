<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Writes;

use RespiraTui\Journal\Entry;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\RebuildsRows;
use RespiraTui\Model\RowOwners;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;

/**
 * Tells which of a step's writes a recovery can already account for, so that they need no intent of their own.
 *
 * Those that a tool has said to expect are saved with each intent until they come. A recovery finds, as for any intent, whether they ran.
 * A row that is rebuilt from its post needs none once the post has changed, since undoing that change rebuilds the row.
 */
final class Forecast {
	/** @var Write[] */
	private array $expected = array();
	/** Whether the log's last intent holds them. */
	private bool $is_saved = false;
	/** @var array<string, true> The objects that the step has changed. */
	private array $changed = array();

	/** @param array<string, string> $values As they will be stored, by key. */
	public function expect_meta( int $post_id, array $values ): void {
		$table          = Table::core( 'postmeta' );
		$this->expected = array();
		$this->is_saved = false;
		foreach ( $table->where( "post_id = $post_id AND meta_key IN " . Db::list( array_keys( $values ) ) ) as $row ) {
			$value = $values[ $row['meta_key'] ] ?? $row['meta_value'];
			if ( $value !== $row['meta_value'] ) {
				$this->expected[] = Update::of_row( $table, $row, array( 'meta_value' => $value ) );
			}
		}
	}

	/** @param Entry[] $entries */
	public function note( array $entries ): void {
		foreach ( $entries as $entry ) {
			if ( $entry->shown ) {
				$this->changed[ $entry->object ] = true;
			}
		}
	}

	/**
	 * Hears of a statement that is about to run. False where it needs an intent.
	 *
	 * @param Write[] $writes
	 */
	public function covers( array $writes ): bool {
		$only      = 1 === count( $writes ) ? $writes[0] : null;
		$was_saved = $only && $this->is_saved && $this->expected && in_array( $only->intent(), Write::intents( $this->expected ), true );
		foreach ( $writes as $write ) {
			$this->expected = array_filter( $this->expected, static fn( Write $expected ): bool => ! $expected->overlaps( $write ) );
		}
		return $was_saved || ( $only && $this->is_rebuilt( $only ) );
	}

	/** @return array[] What to save along with an intent. */
	public function take_intents(): array {
		$this->is_saved = true;
		return Write::intents( $this->expected );
	}

	private function is_rebuilt( Write $write ): bool {
		$table  = $write->table;
		$has_it = static fn( RebuildsRows $plugin ): bool => in_array( $table->short_name, $plugin->tables_rebuilt_from_posts(), true );
		if ( ! $this->changed || $table->role || ! array_filter( Integrations::offering( RebuildsRows::class ), $has_it ) ) {
			return false;
		}
		foreach ( $write->rows() as $row ) {
			$owner = in_array( false, $row, true ) ? '' : RowOwners::owning( $table, $row + array_fill_keys( array_keys( $table->columns ), '' ) );
			if ( 0 !== strpos( $owner, 'post:' ) || ! isset( $this->changed[ $owner ] ) ) {
				return false;
			}
		}
		return true;
	}
}
