<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use Closure;
use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Journal;
use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Journal\StatementGuard;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\RowOwners;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;

/**
 * Keeps a run from overwriting what someone else has saved. The journal shows it each write before it is sent.
 *
 * A statement sets only what differs from the step's baseline, and carries the old values in its WHERE, so the check and the write are
 * one step. It is refused where a tool changes a field that is no longer what the run read. A hook's writes are held only to the baseline.
 */
final class WriteGuard implements StatementGuard {
	/** Every save moves these, so they show nobody's work. */
	private const AUTOMATIC = array( 'post_modified', 'post_modified_gmt', 'autoload' );
	/** An undated draft's local date moves with every save too. A date that someone chose is in both columns. */
	private const CHECKED_BY = array( 'post_date' => 'post_date_gmt' );

	public Reads $reads;
	/** Whether the current step replaces other people's changes to the fields that it sets. */
	public bool $overwrites = false;

	/** @var array<string, string> The guarded tables' names without the prefix, by their full names. */
	private array $roles;
	private bool $in_hook = false;
	private bool $merges = false;
	/** The guarded statement that was sent last, until its outcome is read. */
	private ?string $sent = null;
	/** Throws if that statement missed its row. */
	private ?Closure $explain_miss = null;
	private bool $missed = false;
	/** @var array<string, array{string, int, string}> Fields of several rows, which no WHERE can hold still, so they are read again. */
	private array $to_reread = array();

	public function __construct() {
		$this->reads = new Reads();
		$this->roles = array_flip( array_intersect_key( $GLOBALS['wpdb']->tables( 'blog' ), array_flip( FieldWrite::TABLES ) ) );
	}

	public static function current(): ?self {
		return GuardState::get()->guard;
	}

	/**
	 * For a tool that knows better than a statement which field it writes.
	 *
	 * @param int|string $id
	 */
	public static function require_as_read( string $role, $id, string $field, array $values ): void {
		$guard = self::current();
		if ( $guard && ! $guard->overwrites && $guard->reads->is_stale( $role, $id, $field, $values ) ) {
			throw StaleWrite::over( $role, $id, $field );
		}
	}

	/** @param array<string, scalar> $fields Those that the step changes, as they are now and as Reads::row() takes them. */
	public static function require_row_as_read( string $table, int $id, array $fields ): void {
		$guard = self::current();
		foreach ( $guard && ! $guard->overwrites ? $fields : array() as $field => $value ) {
			if ( $guard->reads->is_stale( $GLOBALS['wpdb']->prefix . $table, $id, $field, array( $value ) ) ) {
				throw StaleWrite::of( (string) ObjectId::of( 'row', $table, $id ), $field );
			}
		}
	}

	/** The step replaces all of a post's terms in this taxonomy, so it cannot be merged with someone else's change of them. */
	public static function replacing_terms( int $post_id, string $taxonomy ): void {
		self::require_as_read( 'term_relationships', $post_id, $taxonomy, Baseline::current()->of( 'term_relationships', $post_id )[ $taxonomy ] );
		self::current()->reread_later( 'term_relationships', $post_id, $taxonomy );
	}

	/**
	 * Call right before the step sets a post's terms. One that overwrites starts from those that are there now.
	 *
	 * @param string[] $taxonomies
	 */
	public static function before_terms( int $post_id, array $taxonomies ): void {
		if ( self::current()->overwrites ) {
			Baseline::terms_of( $post_id, $taxonomies, true );
		}
	}

	/** For a write of meta that did not take: throws if someone else's change is the cause. */
	public static function require_baseline( string $role, int $id, string $key ): void {
		if ( self::current() && Baseline::current() && null !== Baseline::current()->of( $role, $id ) ) {
			self::current()->reread_later( $role, $id, $key );
			self::current()->check_step();
		}
	}

	/** @param Entry[] $entries The run's own changes. */
	public function follow( array $entries ): void {
		foreach ( $entries as $entry ) {
			$role = $this->roles[ $entry->table ] ?? null;
			if ( ! $role && $entry->before ) {
				$this->reads->forget_row( $entry->table, implode( ' ', $entry->key ) );
			}
			// No step has read a post before it was made.
			if ( ! $role || ( 'posts' === $role && ! $entry->before ) ) {
				continue;
			}
			foreach ( FieldWrite::in( $entry, $role ) as $write ) {
				$this->reads->follow( $write );
				if ( Baseline::current() ) {
					Baseline::current()->follow( $write );
				}
			}
		}
	}

	/**
	 * A plugin's tool or Ability names no baseline, so the post that WordPress is about to save back serves. On a filter that comes right after that read.
	 *
	 * @param mixed $unchanged
	 * @return mixed
	 */
	public function before_post_save( $unchanged, array $given ) {
		$id = (int) ( $given['ID'] ?? 0 );
		if ( $id && isset( $this->roles[ $GLOBALS['wpdb']->posts ] ) && Baseline::current()
			&& ! Baseline::current()->of( 'posts', $id ) && ! Journal::active()->is_in_hook() ) {
			Baseline::post( get_post( $id ) );
			Baseline::categories( get_post( $id ) );
		}
		return $unchanged;
	}

	/** The statement to send in this one's place; empty for none. */
	public function rewrite( Statement $statement, bool $in_hook ): string {
		$role = $statement->joined || ! Baseline::current() ? null : $this->roles[ current( $statement->targets ) ] ?? null;
		if ( ! $role ) {
			return $statement->sql;
		}
		$this->in_hook      = $in_hook;
		$this->explain_miss = null;
		if ( 'term_relationships' === $role ) {
			$sql = $this->relationship( $statement );
		} elseif ( 'postmeta' === $role || 'termmeta' === $role ) {
			$sql = $this->meta( $statement, $role );
		} else {
			$sql = $this->row( $statement, $role );
		}
		// wpdb has already taken its placeholders for % out of the statement, and quoting puts them in.
		$sql        = null === $sql ? $statement->sql : $GLOBALS['wpdb']->remove_placeholder_escape( $sql );
		$this->sent = $this->explain_miss ? $sql : null;
		return $sql;
	}

	/** Call while $wpdb still holds the outcome of its last statement. */
	public function overhear(): void {
		global $wpdb;
		if ( null !== $this->sent && $wpdb->last_query === $this->sent ) {
			$this->missed = ! $wpdb->last_error && ! $wpdb->rows_affected;
			$this->sent   = null;
		}
	}

	/** Throws if the last statement found someone else's value. */
	public function check_last_write(): void {
		$this->overhear();
		if ( $this->missed ) {
			$this->missed = false;
			( $this->explain_miss )();
		}
	}

	/** Makes a write that builds on the baseline alone, not on what the run read. False where someone else's came between. */
	public function writes_in_time( Closure $write ): bool {
		$overwrites       = $this->overwrites;
		$this->overwrites = false;
		$this->merges     = true;
		try {
			$write();
			$this->overhear();
			$missed       = $this->missed;
			$this->missed = false;
			return ! $missed;
		} finally {
			$this->overwrites = $overwrites;
			$this->merges     = false;
		}
	}

	/** Throws if any write of the step has met someone else's. */
	public function check_step(): void {
		$this->check_last_write();
		$fields          = $this->to_reread;
		$this->to_reread = array();
		if ( $fields ) {
			Journal::active()->settle();
		}
		$meta = array();
		foreach ( $fields as list( $role, $id, $field ) ) {
			$now = 'term_relationships' === $role
				? Baseline::term_ids( $id, array( $field ), true )
				: $meta[ "$role $id" ] ??= Baseline::fresh_meta( substr( $role, 0, -4 ), $id );
			$old = Baseline::current()->of( $role, $id )[ $field ] ?? array();
			$new = $now[ $field ] ?? array();
			if ( array_diff( $new, $old ) || array_diff( $old, $new ) ) {
				throw StaleWrite::over( $role, $id, $field );
			}
		}
	}

	/** Null, here and below, leaves the statement as it is. */
	private function row( Statement $statement, string $role ): ?string {
		$key = FieldWrite::id_column( $role );
		if ( 'UPDATE' === $statement->verb ) {
			$where = Condition::equalities( $statement );
			$set   = array_column( $statement->assignments, 'value', 'column' );
			return array( $key ) === array_keys( $where ) ? $this->update( $role, $where[ $key ], $set ) : null;
		}
		// add_option, which overwrites an option that it did not expect to find.
		$row = 'options' === $role && $statement->overwrites ? self::inserted( $statement ) : array();
		$old = isset( $row[ $key ], $row['option_value'] ) ? $this->baseline( $role, $row[ $key ] ) : null;
		if ( null === $old ) {
			return null;
		}
		if ( $old['option_value'] ) {
			return $this->update( $role, $row[ $key ], $row );
		}
		$this->require_fresh( $role, $row[ $key ], 'option_value', array() );
		if ( $this->overwrites ) {
			return null;
		}
		$this->expect( $role, $row[ $key ], Db::pairs( array( $key => $row[ $key ] ), '' ), array( 'option_value' => '0 = 1' ) );
		$columns = implode( ', ', array_map( array( Db::class, 'name' ), array_keys( $row ) ) );
		return 'INSERT IGNORE INTO ' . Db::name( Table::core( $role )->name ) . " ($columns) VALUES " . Db::list( $row );
	}

	private function update( string $role, string $id, array $set ): ?string {
		$old = in_array( false, $set, true ) ? null : $this->baseline( $role, $id );
		if ( null === $old ) {
			return null;
		}
		$key        = array( FieldWrite::id_column( $role ) => $id );
		$changes    = array();
		$conditions = array();
		foreach ( $set as $column => $value ) {
			$is_automatic = in_array( $column, self::AUTOMATIC, true );
			if ( ! $is_automatic && ( $old[ $column ] ?? null ) === array( $value ) ) {
				continue;
			}
			$changes[ $column ] = $value;
			$field              = self::CHECKED_BY[ $column ] ?? $column;
			if ( $is_automatic || ! isset( $old[ $field ] ) ) {
				continue;
			}
			$new = array_key_exists( $field, $set ) ? array( (string) $set[ $field ] ) : $old[ $field ];
			if ( $new !== $old[ $field ] ) {
				$this->require_fresh( $role, $id, $field, $old[ $field ] );
			}
			if ( ! $this->overwrites ) {
				$conditions[ $field ] = Condition::holds( $field, array_merge( $old[ $field ], $new ) );
			}
		}
		$where = Db::pairs( $key, '' );
		$this->expect( $role, $id, $where, $conditions );
		$table = Db::name( Table::core( $role )->name );
		return "UPDATE $table SET " . Db::pairs( $changes ?: $key, ', ' ) . ' WHERE ' . implode( ' AND ', array( $where, ...array_values( $conditions ) ) );
	}

	private function meta( Statement $statement, string $role ): ?string {
		$set = array_column( $statement->assignments, 'value', 'column' );
		// A hook reads for itself the keys that it writes, such as an edit lock or a counter.
		if ( $this->in_hook || in_array( false, $set, true ) ) {
			return null;
		}
		$owner = FieldWrite::id_column( $role );
		$row   = 'DELETE' === $statement->verb ? $this->deleted_meta( $statement, $role ) : Condition::equalities( $statement ) + self::inserted( $statement );
		$all   = isset( $row[ $owner ], $row['meta_key'] ) && self::is_content( $role, $row ) ? $this->baseline( $role, $row[ $owner ] ) : null;
		if ( null === $all ) {
			return null;
		}
		$id  = (int) $row[ $owner ];
		$key = strtolower( $row['meta_key'] );
		$old = $all[ $key ] ?? array();
		$new = $set['meta_value'] ?? null;
		if ( 'UPDATE' === $statement->verb && array( $new ) === $old && ! $this->overwrites ) {
			return '';
		}
		$this->require_fresh( $role, $id, $key, $old );
		if ( 'UPDATE' !== $statement->verb ) {
			$this->reread_later( $role, $id, $key );
		}
		if ( $this->overwrites || $statement->tuples ) {
			return null;
		}
		$condition = Condition::holds( 'meta_value', is_string( $new ) ? array( $new, ...$old ) : $old );
		$where     = Db::pairs( 'DELETE' === $statement->verb ? array( $owner => $id, 'meta_key' => $row['meta_key'] ) : $row, ' AND ' );
		$this->expect( $role, $id, $where, array( $key => $condition ) );
		if ( 'DELETE' === $statement->verb ) {
			return "DELETE FROM $statement->source AND $condition";
		}
		return 'UPDATE ' . Db::name( Table::core( $role )->name ) . ' SET ' . Db::pairs( $set, ', ' ) . " WHERE $where AND $condition";
	}

	/** delete_metadata names only the rows' numbers. */
	private function deleted_meta( Statement $statement, string $role ): array {
		if ( ! preg_match( '/^\w+ WHERE meta_id IN\( [\d,]+ \)$/D', $statement->source ) ) {
			return array();
		}
		$rows = Db::rows( 'SELECT DISTINCT ' . FieldWrite::id_column( $role ) . ", meta_key FROM $statement->source" );
		return 1 === count( $rows ) ? $rows[0] : array();
	}

	/** With every save of a post, WordPress sets its categories to those that it read earlier. Only what differs from the baseline is meant. */
	private function relationship( Statement $statement ): ?string {
		$row = self::inserted( $statement );
		if ( isset( $row['object_id'], $row['term_taxonomy_id'] ) ) {
			return ! $statement->overwrites && $this->had_term( $row['object_id'], $row['term_taxonomy_id'] ) ? '' : null;
		}
		$form = '/^(\w+ WHERE object_id = (\d+) AND term_taxonomy_id IN )\(([\d\', ]+)\)$/D';
		if ( 'DELETE' !== $statement->verb || ! preg_match( $form, $statement->source, $parts ) ) {
			return null;
		}
		$named = wp_parse_list( strtr( $parts[3], "'", ' ' ) );
		$meant = array_filter( $named, fn( string $term ): bool => false !== $this->had_term( $parts[2], $term ) );
		return $meant === $named ? null : "DELETE FROM $parts[1]" . Db::list( $meant );
	}

	/** Null where the baseline does not tell. */
	private function had_term( string $post_id, string $term_taxonomy_id ): ?bool {
		$terms = Baseline::current()->of( 'term_relationships', $post_id );
		$term  = $terms ? RowOwners::context( Table::core( 'term_relationships' ), compact( 'term_taxonomy_id' ) ) : array();
		$ids   = $terms[ $term['taxonomy'] ?? '' ] ?? null;
		return null === $ids ? null : in_array( $term['term_id'], $ids, true );
	}

	/** @return array<string, string> The one row that an INSERT spells out, if it does. */
	private static function inserted( Statement $statement ): array {
		$is_plain = 1 === count( $statement->tuples ) && count( $statement->columns ?? array() ) === count( $statement->tuples[0] );
		return $is_plain ? array_filter( array_combine( $statement->columns, $statement->tuples[0] ), 'is_string' ) : array();
	}

	/** Caches, locks and counters change by themselves, so they are nobody's edit. */
	private static function is_content( string $role, array $row ): bool {
		$table = Table::core( $role );
		return ! RowKinds::is_cache( $table, $row ) && ! RowKinds::is_bookkeeping( $table, $row );
	}

	/** Where a plugin's tool or Ability has named no baseline, that of an object which the run has read is taken here. */
	private function baseline( string $role, string $id ): ?array {
		if ( 'options' === $role && ! self::is_content( $role, array( 'option_name' => $id ) ) ) {
			return null;
		}
		if ( null === Baseline::current()->of( $role, $id ) && ! $this->in_hook && $this->reads->has( $role, $id ) ) {
			if ( 'options' === $role ) {
				Baseline::option( $id );
			} elseif ( 'meta' === substr( $role, -4 ) ) {
				Baseline::stored_meta( $role, (int) $id );
			} else {
				Baseline::row( $role, $id, current( Table::core( $role )->read( array( array( FieldWrite::id_column( $role ) => $id ) ) ) ) ?: array() );
			}
		}
		return Baseline::current()->of( $role, $id );
	}

	/** @param int|string $id */
	private function require_fresh( string $role, $id, string $field, array $values ): void {
		if ( ! $this->in_hook && ! $this->merges ) {
			self::require_as_read( $role, $id, $field, $values );
		}
	}

	private function reread_later( string $role, int $id, string $field ): void {
		if ( ! $this->overwrites ) {
			$this->to_reread[ "$role $id $field" ] = array( $role, $id, $field );
		}
	}

	/**
	 * A statement also changes no row where the row holds its values already.
	 *
	 * @param int|string            $id
	 * @param array<string, string> $conditions By field.
	 */
	private function expect( string $role, $id, string $where, array $conditions ): void {
		$this->explain_miss = ! $conditions ? null : static function () use ( $role, $id, $where, $conditions ): void {
			foreach ( $conditions as $field => $condition ) {
				if ( ! Db::rows( 'SELECT 1 FROM ' . Db::name( Table::core( $role )->name ) . " WHERE $where AND $condition LIMIT 1" ) ) {
					throw StaleWrite::over( $role, $id, (string) $field );
				}
			}
		};
	}
}
