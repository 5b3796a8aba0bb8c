<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

/**
 * A post that was just inserted. WordPress goes on to give it a guid, terms and meta; those need no intents and no reads of their own,
 * since they are claimed together with the post, by this process or by a recovery.
 */
final class NewPost {
	private const PARTS = array( 'postmeta' => 'post_id', 'term_relationships' => 'object_id' );

	private Write $insert;
	/** @var array<string, string> The tables of PARTS that were written to. */
	private array $parts = array();

	private function __construct( Write $insert ) {
		$this->insert = $insert;
	}

	/** Null unless the write has put in exactly one post, whose id is known. */
	public static function after( Write $write ): ?self {
		return self::is_made_by( $write ) && 1 === $write->affected && $write->insert_id > $write->mark ? new self( $write ) : null;
	}

	public static function is_made_by( Write $write ): bool {
		return 'posts' === $write->table->role && 'insert' === $write->kind && 1 === count( $write->tuples ) && null !== $write->mark;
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
				$entries[] = Rules::is_cache( $table, $row ) ? null : Entry::between( $table, null, $row );
			}
		}
		return array_filter( $entries );
	}

	/** Whether the statement does nothing but complete this post. */
	public function absorbs( Statement $statement ): bool {
		global $wpdb;
		$id    = (string) $this->insert->insert_id;
		$table = current( $statement->targets );
		if ( 'UPDATE' === $statement->verb ) {
			$columns = array_column( $statement->assignments, 1, 1 );
			return "`$wpdb->posts` WHERE `ID` = $id" === $statement->source && ! array_diff_key( $columns, Write::FILLED_LATER );
		}
		foreach ( $statement->overwrites || ! $statement->tuples ? array() : self::PARTS as $role => $column ) {
			$position = $wpdb->$role === $table ? array_search( $column, $statement->columns ?? array(), true ) : false;
			if ( false !== $position && array_column( $statement->tuples, $position ) === array_fill( 0, count( $statement->tuples ), $id ) ) {
				$this->parts[ $role ] = $column;
				return true;
			}
		}
		return false;
	}

	/** @return Entry[] */
	public function settle(): array {
		return array_merge( $this->insert->settle(), self::parts_of( $this->insert->insert_id, $this->parts ) );
	}
}
