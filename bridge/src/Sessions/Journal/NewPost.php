<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

/**
 * A post that was just inserted. WordPress goes on to give it a guid, terms and meta; those need no intents and no reads of their own,
 * since they are claimed together with the post, by this process or by a recovery.
 */
final class NewPost {
	/** Columns that WordPress fills in right after it inserts a post. */
	public const FILLED_LATER = array( 'guid', 'post_name' );

	private const PARTS = array( 'postmeta' => 'post_id', 'term_relationships' => 'object_id' );

	private Insert $insert;
	/** @var array<string, string> The tables of PARTS that were written to. */
	private array $parts = array();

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
			$columns = array_column( $statement->assignments, 'column' );
			return "`$wpdb->posts` WHERE `ID` = $id" === $statement->source && ! array_diff( $columns, self::FILLED_LATER );
		}
		if ( $statement->overwrites || ! $statement->tuples ) {
			return false;
		}
		foreach ( self::PARTS as $role => $column ) {
			if ( current( $statement->targets ) === $wpdb->$role && self::gives_only( $statement, $column, $id ) ) {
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
