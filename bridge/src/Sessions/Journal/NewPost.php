<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

/**
 * A post that was just inserted. WordPress goes on to give it a guid, terms and meta; those need no intents and no reads of their own,
 * since they are claimed together with the post, by this process or by a recovery. What WordPress itself has just read or written in full is
 * not read again.
 */
final class NewPost {
	/** Columns that WordPress fills in right after it inserts a post. */
	public const FILLED_LATER = array( 'guid', 'post_name' );

	private const PARTS = array( 'postmeta' => 'post_id', 'term_relationships' => 'object_id' );

	private Insert $insert;
	/** @var array<string, string> The tables of PARTS that were written to. */
	private array $parts = array();
	/** @var array[] The relationships that are known to be in. */
	private array $terms = array();
	/** An INSERT of relationships, until its outcome is heard. */
	private ?Statement $relating = null;

	private function __construct( Insert $insert ) {
		$this->insert = $insert;
	}

	/** Null unless the write has put in exactly one post, whose id is known. */
	public static function after( Write $write ): ?self {
		return self::is_made_by( $write ) && 1 === $write->affected && $write->insert_id > $write->mark ? new self( $write ) : null;
	}

	public static function is_made_by( Write $write ): bool {
		return $write instanceof Insert && 'posts' === $write->table->role && ! $write->overwrites && 1 === count( $write->tuples ) && null !== $write->mark;
	}

	/**
	 * @param ?array<string, string> $parts Null for all.
	 * @return Entry[]
	 */
	public static function parts_of( int $id, ?array $parts = null ): array {
		$entries = array();
		foreach ( $parts ?? self::PARTS as $role => $column ) {
			$table = Table::core( $role );
			foreach ( $table->where( "$column = $id" ) as $row ) {
				if ( ! Rules::is_cache( $table, $row ) ) {
					$entries[] = Entry::between( $table, null, $row );
				}
			}
		}
		return $entries;
	}

	/** Whether the statement does nothing but complete this post. */
	public function absorbs( Statement $statement ): bool {
		global $wpdb;
		$id = (string) $this->insert->insert_id;
		if ( 'UPDATE' === $statement->verb ) {
			$this->insert->rows_seen = null;

			$columns = array_column( $statement->assignments, 'column' );
			return "`$wpdb->posts` WHERE `ID` = $id" === $statement->source && ! array_diff( $columns, self::FILLED_LATER );
		}
		if ( $statement->overwrites || ! $statement->tuples ) {
			return false;
		}
		foreach ( self::PARTS as $role => $column ) {
			if ( current( $statement->targets ) === $wpdb->$role && self::gives_only( $statement, $column, $id ) ) {
				$this->expect_part( $role, $statement );
				return true;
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
		if ( "SELECT * FROM $wpdb->posts WHERE ID = {$this->insert->insert_id} LIMIT 1" === $wpdb->last_query && $wpdb->last_result ) {
			$table = $this->insert->table;
			$row   = array_intersect_key( get_object_vars( $wpdb->last_result[0] ), $table->columns );
			// WordPress has made some of the columns integers.
			$row = array_replace( $row, array_map( 'strval', array_filter( $row, 'is_int' ) ) );

			$this->insert->rows_seen = array( $table->place( $row ) => $row );
		}
	}

	/** @return Entry[] */
	public function settle(): array {
		$this->overhear();
		$entries = $this->insert->settle();
		foreach ( isset( $this->parts['term_relationships'] ) ? array() : $this->terms as $row ) {
			$entries[] = Entry::between( Table::core( 'term_relationships' ), null, $row );
		}
		return array_merge( $entries, self::parts_of( $this->insert->insert_id, $this->parts ) );
	}

	private function expect_part( string $role, Statement $statement ): void {
		if ( 'term_relationships' === $role ) {
			$this->relating = $statement;
		} else {
			$this->parts[ $role ] = self::PARTS[ $role ];
		}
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

	/** Whether each row of an INSERT has this value in the column. */
	private static function gives_only( Statement $statement, string $column, string $value ): bool {
		$position = array_search( $column, $statement->columns ?? array(), true );
		foreach ( $statement->tuples as $tuple ) {
			if ( false === $position || ( $tuple[ $position ] ?? null ) !== $value ) {
				return false;
			}
		}
		return true;
	}
}
