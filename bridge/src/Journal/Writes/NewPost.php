<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Writes;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Journal;
use RespiraTui\Journal\Log;
use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\RowOwners;
use RespiraTui\Model\Table;

/**
 * A post that was just inserted. WordPress goes on to give it a guid, terms and meta; those need no reads of their own, since they are
 * claimed together with the post, by this process or by a recovery. People may tag it meanwhile, so only the parts that the log names
 * are claimed. Its categories and its type's usual parts are named along with its intent, and any other part just before it is written.
 *
 * A recovery reads only from the last intent on. So when another write comes between, the parts still to come are named again after its intent.
 */
final class NewPost {
	/** Columns that WordPress fills in right after it inserts a post. */
	public const FILLED_LATER = array( 'guid' );

	private const PARTS = array(
		'postmeta'           => CoreTables::PARTS['postmeta']['column'],
		'term_relationships' => CoreTables::PARTS['term_relationships']['column'],
	);

	private Insert $insert;
	/** @var string[] The parts that the log named ahead of this post. */
	private array $foreseen;
	/** @var string[] The parts that statements have given it. */
	private array $given = array();
	/** @var array<string, bool> Those that have no entry yet, and whether each is a hook's side write. */
	private array $unsettled = array();
	/** Whether the post's own row has its entry. */
	private bool $is_settled = false;
	/** Whether the log's last intent is still the post's own. */
	private bool $is_last_intent = true;
	/** @var array<string, string> The tables of PARTS that were written to. */
	private array $parts = array();
	/** @var array[] The relationships that are known to be in. */
	private array $terms = array();
	/** An INSERT of relationships, until its outcome is heard. */
	private ?Statement $relating = null;

	/** @param string[] $foreseen */
	private function __construct( Insert $insert, array $foreseen ) {
		$this->insert   = $insert;
		$this->foreseen = $foreseen;
	}

	/**
	 * Names the categories and the usual parts of a post that is about to be inserted. The record is saved by the same statement as the post's intent.
	 *
	 * @return string[] The parts that it named.
	 */
	public static function announce( string $type, array $categories, Log $log ): array {
		$ids   = is_object_in_taxonomy( $type, 'category' ) ? ( array_filter( $categories ) ?: array( get_option( 'default_category' ) ) ) : array();
		$parts = array_map( static fn( $id ): string => 'term ' . (int) $id, $ids );
		$parts = array_values( array_unique( array_merge( $parts, UsualParts::of( $type ) ) ) );
		if ( $parts ) {
			$log->add( 'parts', array( 'post' => null, 'parts' => $parts ) );
		}
		return $parts;
	}

	/**
	 * Null unless the write has put in exactly one post, whose id is known.
	 *
	 * @param string[] $announced From announce().
	 */
	public static function after( Write $write, array $announced ): ?self {
		return self::is_made_by( $write ) && 1 === $write->affected && $write->insert_id > $write->mark ? new self( $write, $announced ) : null;
	}

	public static function is_made_by( Write $write ): bool {
		return $write instanceof Insert && 'posts' === $write->table->role && ! $write->overwrites && 1 === count( $write->tuples ) && null !== $write->mark;
	}

	/**
	 * @param string[]               $names  The parts to claim. Each name claims one row.
	 * @param ?array<string, string> $tables Null for all.
	 * @return Entry[]
	 */
	public static function parts_of( int $id, array $names, ?array $tables = null ): array {
		$entries = array();
		$left    = array_count_values( $names );
		foreach ( $tables ?? self::PARTS as $role => $column ) {
			$table = Table::core( $role );
			foreach ( $table->where( "$column = $id" ) as $row ) {
				$name = self::name_of( $table, $row );
				if ( ! empty( $left[ $name ] ) && ! RowKinds::is_cache( $table, $row ) ) {
					--$left[ $name ];
					$entries[] = Entry::between( $table, null, $row );
				}
			}
		}
		return $entries;
	}

	/** A post that someone has changed since its insert goes by the title and status that the statement gave it. */
	public static function labelled( Entry $entry, Insert $insert ): Entry {
		$lost         = array_filter( $entry->about, static fn( $value ): bool => false === $value );
		$entry->about = array_replace( $entry->about, array_intersect_key( $insert->tuples[0], $lost ) );
		return $entry;
	}

	/** Whether the statement does nothing but complete this post. */
	public function absorbs( Statement $statement, bool $in_hook ): bool {
		global $wpdb;
		$id = (string) $this->insert->insert_id;
		if ( 'UPDATE' === $statement->verb ) {
			$this->insert->rows_seen = null;

			$columns = array_column( $statement->assignments, 'column' );
			return ! $this->is_settled && "`$wpdb->posts` WHERE `ID` = $id" === $statement->source && ! array_diff( $columns, self::FILLED_LATER );
		}
		if ( $statement->overwrites || ! $statement->tuples ) {
			return false;
		}
		foreach ( self::PARTS as $role => $column ) {
			if ( current( $statement->targets ) === $wpdb->$role && self::gives_only( $statement, $column, $id ) ) {
				return $this->expect_parts( $role, $statement, $in_hook && $this->is_settled );
			}
		}
		return false;
	}

	/** Call while $wpdb still holds the outcome of its last statement. */
	public function overhear(): void {
		global $wpdb;
		if ( $this->relating ) {
			$this->note_terms( $this->relating );
		}
		if ( ! $this->is_settled && "SELECT * FROM $wpdb->posts WHERE ID = {$this->insert->insert_id} LIMIT 1" === $wpdb->last_query && $wpdb->last_result ) {
			$table = $this->insert->table;
			$row   = array_intersect_key( get_object_vars( $wpdb->last_result[0] ), $table->columns );
			// WordPress has made some of the columns integers.
			$row = array_replace( $row, array_map( 'strval', array_filter( $row, 'is_int' ) ) );

			$this->insert->rows_seen = array( $table->place( $row ) => $row );
		}
	}

	/** Records what has been written so far. More parts may follow. */
	public function settle( Journal $journal ): void {
		if ( $this->is_settled && ! $this->unsettled ) {
			return;
		}
		$this->overhear();
		$entries = array_map( fn( Entry $entry ): Entry => self::labelled( $entry, $this->insert ), $this->is_settled ? array() : $this->insert->settle() );
		foreach ( isset( $this->parts['term_relationships'] ) ? array() : $this->terms as $row ) {
			$entries[] = Entry::between( Table::core( 'term_relationships' ), null, $row );
		}
		$parts    = self::parts_of( $this->insert->insert_id, array_keys( $this->unsettled ), $this->parts );
		$by_hooks = array_filter( $parts, fn( Entry $part ): bool => $this->unsettled[ self::name_of( Table::find( $part->table ), $part->after ) ] );

		$this->is_settled = true;
		$this->unsettled  = array();
		$this->parts      = array();
		$this->terms      = array();
		$journal->record( array_merge( $entries, array_diff_key( $parts, $by_hooks ) ) );
		if ( $by_hooks ) {
			$journal->record( array_values( $by_hooks ), true );
		}
	}

	/** Call once another write's intent has been added to the log. */
	public function follow_intent( Log $log ): void {
		$this->is_last_intent = false;
		$this->name( array_values( array_diff( $this->foreseen, $this->given ) ), $log );
	}

	/** It will get no more parts. */
	public function close(): void {
		UsualParts::note( (string) ( $this->insert->tuples[0]['post_type'] ?? '' ), $this->given );
	}

	/** @param string[] $parts */
	private function name( array $parts, Log $log ): void {
		$id = $this->insert->insert_id;
		if ( $parts ) {
			$log->add( 'parts', ( $this->is_last_intent ? array( 'post' => $id ) : array( 'post' => null, 'of' => $id ) ) + compact( 'parts' ) );
		}
	}

	private static function name_of( Table $table, array $row ): string {
		if ( 'postmeta' === $table->role ) {
			return 'meta ' . md5( ( $row['meta_key'] ?? '' ) . "\0" . ( $row['meta_value'] ?? '' ) );
		}
		return 'term ' . ( RowOwners::context( $table, $row + array( 'term_taxonomy_id' => 0 ) )['term_id'] ?? '' );
	}

	/** False where a part is like one that the post has been given, since a name would not tell their rows apart. */
	private function expect_parts( string $role, Statement $statement, bool $is_side_write ): bool {
		$table = Table::core( $role );
		$rows  = array();
		foreach ( $statement->tuples as $tuple ) {
			$row                                   = array_combine( $statement->columns, $tuple ) + array( 'meta_key' => '' );
			$rows[ self::name_of( $table, $row ) ] = $row;
		}
		if ( count( array_diff( array_keys( $rows ), $this->given ) ) < count( $statement->tuples ) ) {
			return false;
		}
		array_push( $this->given, ...array_keys( $rows ) );
		$this->unsettled += array_fill_keys( array_keys( $rows ), $is_side_write );

		// Passing meta and caches go with their post, whoever wrote them.
		$needs_name = static fn( array $row ): bool => ! RowKinds::is_volatile_meta( $table, $row ) && ! RowKinds::is_cache( $table, $row );
		$unnamed    = array_keys( array_filter( array_diff_key( $rows, array_flip( $this->foreseen ) ), $needs_name ) );
		if ( $unnamed ) {
			$this->name( $unnamed, Journal::active()->log() );
			Journal::active()->log()->flush();
		}
		if ( 'term_relationships' === $role ) {
			$this->relating = $statement;
		} else {
			$this->parts[ $role ] = self::PARTS[ $role ];
		}
		return true;
	}

	/** Only the form that WordPress sends tells the whole row. After any other, the table is read. */
	private function note_terms( Statement $statement ): void {
		global $wpdb;
		$this->relating = null;

		$is_in    = $statement->sql === $wpdb->last_query && ! $wpdb->last_error && 1 === $wpdb->rows_affected;
		$is_plain = preg_match( '/^INSERT INTO `\w+` \(`object_id`, `term_taxonomy_id`\) VALUES \((\d+), ([1-9]\d*)\)$/D', $statement->sql, $ids );
		if ( $is_in && $is_plain && 3 === count( Table::core( 'term_relationships' )->columns ) ) {
			$this->terms[] = array( 'object_id' => $ids[1], 'term_taxonomy_id' => $ids[2], 'term_order' => '0' );
		} else {
			$this->parts['term_relationships'] = self::PARTS['term_relationships'];
		}
	}

	/** Whether each row of an INSERT is spelt out, and has this value in the column. */
	private static function gives_only( Statement $statement, string $column, string $value ): bool {
		$position = array_search( $column, $statement->columns ?? array(), true );
		foreach ( $statement->tuples as $tuple ) {
			$is_spelt_out = false !== $position && count( $tuple ) === count( $statement->columns ) && ! in_array( false, $tuple, true );
			if ( ! $is_spelt_out || $tuple[ $position ] !== $value ) {
				return false;
			}
		}
		return true;
	}
}
