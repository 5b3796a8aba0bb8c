<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Log;
use RespiraTui\Journal\LongValues;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Table;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Html;
use Throwable;

/** A session's changes in people's terms: objects and fields, not tables and rows. */
final class Diff {
	private const PAGE_BYTES = 8 * MB_IN_BYTES;
	/** Columns that only repeat or number what other fields say. */
	private const QUIET = '/^(ID|guid|post_modified|\w+_gmt|(comment_)?count|option_id|comment_ID|term_(id|taxonomy_id|group)|taxonomy|post_type)$/D';
	/** Of a post that appears or goes as a whole, these say little. */
	private const QUIET_IN_WHOLE = array( 'post_author', 'post_date', 'comment_status', 'ping_status', 'autoload' );
	private const ROUTINE_META   = array( '_edit_lock', '_edit_last', '_pingme', '_encloseme', '_trackbackme' );
	private const FIRST          = array( 'title', 'name', 'status', 'slug', 'content' );
	private const MAIN_TEXT      = array( 'options' => 'option_value', 'comments' => 'comment_content' );
	/** Only administrators see these values. The empty role is a plugin's table. */
	private const PRIVATE_TABLES = array( '', 'options', 'sitemeta', 'users', 'usermeta' );

	/**
	 * @param bool $full Whether derived rows are listed, with the objects that have no others. Otherwise each object only counts its own.
	 * @return Change[] Fewer than the limit where they are large.
	 */
	public static function page( Session $session, int $offset, int $limit, bool $full = false ): array {
		$log     = $session->log();
		$objects = array();
		$bytes   = 0;
		foreach ( $log->shown_objects( $offset, $limit, $full ) as $object => $size ) {
			if ( $bytes < self::PAGE_BYTES ) {
				$objects[] = $object;
				$bytes    += $size;
			}
		}
		LongValues::forget();
		return self::changes( $objects, $log->shown_entries( $objects, true ), $full );
	}

	/**
	 * Without reading or counting derived rows, which a run's progress has no time for.
	 *
	 * @param string[] $objects
	 * @return Change[]
	 */
	public static function of( Log $log, array $objects ): array {
		LongValues::forget();
		return self::changes( $objects, $log->shown_entries( $objects ), false );
	}

	/**
	 * @param string[] $objects
	 * @param Entry[]  $entries
	 */
	private static function changes( array $objects, array $entries, bool $full ): array {
		$by_object = array_fill_keys( $objects, array() );
		foreach ( $entries as $entry ) {
			$by_object[ $entry->object ][] = $entry;
		}
		return array_values( array_map( static fn( array $own ): Change => self::change( $own, $full ), array_filter( $by_object ) ) );
	}

	/**
	 * What someone has done to a row since a session, so that it is seen before it is overwritten.
	 *
	 * @param array       $row     As it is now.
	 * @param string      $column  Empty for the row's main text.
	 * @param ?RowHistory $history Null where the session did not write the row.
	 */
	public static function later( Table $table, array $row, string $column = '', ?RowHistory $history = null ): ?array {
		$column = $column ?: ( self::MAIN_TEXT[ $table->role ] ?? 'meta_value' );
		if ( ! array_key_exists( $column, $row ) ) {
			return null;
		}
		$left         = $history ? ( $history->after()[ $column ] ?? null ) : null;
		$is_protected = ! $history && is_protected_meta( $row['meta_key'] ?? '' ) && ! current_user_can( 'manage_options' );
		$hidden       = $is_protected || self::hides_row( $table, $row ) || isset( $history->secret_columns[ $column ] );
		try {
			if ( LongValues::bytes( array( $left, $row[ $column ] ) ) > self::PAGE_BYTES ) {
				return null;
			}
			return ( new FieldChange( Labels::field( $table, $column, $row ), false === $left ? null : $left, $row[ $column ], $hidden ) )->to_wire();
		} catch ( Throwable $unreadable ) {
			return null; // The conflict stands without it.
		}
	}

	private static function hides_row( Table $table, array $row ): bool {
		$is_private = in_array( $table->role, self::PRIVATE_TABLES, true ) && ! current_user_can( 'manage_options' );
		return $is_private || Secrets::is_secret_name( $row['option_name'] ?? '' );
	}

	/** @param Entry[] $entries */
	private static function change( array $entries, bool $full ): Change {
		$object        = $entries[0]->object;
		$histories     = RowHistory::gather( $entries );
		$action        = 'updated';
		$fields        = array();
		$relationships = array();
		$derived       = array();
		foreach ( $histories as $history ) {
			$table = $history->is_file() ? null : Table::find( $history->first->table );
			if ( ( ! $history->is_file() && ! $table ) || ( $history->created() && $history->deleted() ) ) {
				continue;
			}
			if ( $history->created() !== $history->deleted() && self::is_main_row( $object, $table, $history ) ) {
				$action = $history->created() ? 'created' : 'deleted';
			}
			if ( $table && self::is_folded( $table, $history ) ) {
				$derived[] = self::derived_fields( $table, $history, $full );
			} elseif ( ! $table ) {
				$path     = $history->first->key['path'];
				$fields[] = new FieldChange( 'file', $history->created() ? null : $path, $history->deleted() ? null : $path );
			} elseif ( 'term_relationships' === $table->role ) {
				$relationships[] = $history;
			} else {
				array_push( $fields, ...self::row_fields( $table, $history ) );
			}
		}
		$fields   = self::in_reading_order( array_merge( $fields, self::term_fields( $relationships ) ) );
		$shown    = array_filter( $entries, static fn( Entry $entry ): bool => $entry->shown ) ?: $entries;
		$restored = ! in_array( false, array_column( $shown, 'undone' ), true );
		$derived  = array_filter( $derived, 'is_array' );
		$change   = new Change( $object, Labels::object( $object, $histories ), $action, array_merge( $fields, ...$derived ), $restored );

		$change->derived     = $full ? 0 : count( $derived );
		$change->is_internal = Labels::is_internal( $object, $histories );
		return $change;
	}

	/** Bookkeeping, and the default values that a plugin writes out. */
	private static function is_folded( Table $table, RowHistory $history ): bool {
		$default = Integrations::data()->defaults[ $history->about['meta_key'] ?? '' ] ?? null;
		$added   = $table->role && $history->created() ? $history->after()['meta_value'] ?? null : null;
		return ! $history->first->shown || ( null !== $default && $added === $default ) || self::is_annotation( $history );
	}

	private static function is_annotation( RowHistory $history ): bool {
		$name  = (string) ( $history->about['meta_key'] ?? '' );
		$value = (string) ( $history->after()['meta_value'] ?? $history->before()['meta_value'] ?? '' );
		return Labels::is_annotation( $name, $value );
	}

	/** @return FieldChange[]|null Null for WordPress's own bookkeeping on every post, which nobody needs to hear of. */
	private static function derived_fields( Table $table, RowHistory $history, bool $full ): ?array {
		$key = (string) ( $history->about['meta_key'] ?? '' );
		if ( 'posts' === $table->role || in_array( $key, self::ROUTINE_META, true ) ) {
			return null;
		}
		return $full ? self::row_fields( $table, $history, true ) : array();
	}

	/** Whether the object appears and goes with this row, as a post does not with its meta or its revisions. */
	private static function is_main_row( string $object, ?Table $table, RowHistory $history ): bool {
		$kind = ObjectId::parse( $object )->kind;
		$main = CoreTables::OBJECTS[ $kind ]['table'] ?? null;
		if ( ! $main ) {
			return true;
		}
		return $table && $main === $table->role && (string) ObjectId::of( $kind, current( $history->first->key ) ) === $object;
	}

	/**
	 * One field for each taxonomy: the terms that were taken off, and those that were put on.
	 *
	 * @param RowHistory[] $histories
	 */
	private static function term_fields( array $histories ): array {
		$names = array();
		foreach ( $histories as $history ) {
			if ( $history->created() || $history->deleted() ) {
				$field = Labels::taxonomy( $history->about['taxonomy'] ?? '' );

				$names[ $field ][ $history->created() ? 'after' : 'before' ][] = Html::to_text( $history->about['name'] ?? '' );
			}
		}
		$fields = array();
		foreach ( $names as $field => $sides ) {
			$before   = isset( $sides['before'] ) ? implode( ', ', $sides['before'] ) : null;
			$after    = isset( $sides['after'] ) ? implode( ', ', $sides['after'] ) : null;
			$fields[] = new FieldChange( (string) $field, $before, $after );
		}
		return $fields;
	}

	private static function row_fields( Table $table, RowHistory $history, bool $is_derived = false ): array {
		$row        = $history->identity();
		$hides_all  = self::hides_row( $table, $row );
		$before     = $history->before();
		$after      = $history->after();
		$columns    = $table->role && isset( $row['meta_key'] ) ? array( 'meta_value' ) : array_keys( $before + $after );
		$plugin     = $history->created() || $history->deleted() ? Labels::of_rows( $table->short_name ) : null;
		$columns    = $plugin ? array_keys( $plugin->column_labels() ) : $columns;
		$fields     = array();
		foreach ( $columns as $column ) {
			$old = $before[ $column ] ?? null;
			$new = $after[ $column ] ?? null;
			if ( $old === $new || isset( $history->first->key[ $column ] ) || ( $table->role && self::says_little( $history, $column, $old ?? $new ) ) ) {
				continue;
			}
			$hidden   = $hides_all || isset( $history->secret_columns[ $column ] );
			$entries  = 'option_value' === $column ? TermEntries::fields( $row['option_name'] ?? '', $old, $new, $hidden ) : array();
			if ( $entries ) {
				return $entries;
			}
			$is_part  = $is_derived && ! $table->role && 0 !== strpos( $history->first->object, 'row:' );
			$name     = $is_part ? "$table->short_name $column" : Labels::field( $table, $column, $row );
			$fields[] = new FieldChange( $name, self::readable( $row, $old ), false === $new ? '(not recorded)' : self::readable( $row, $new ), $hidden );
		}
		return $fields;
	}

	private static function readable( array $row, ?string $value ): ?string {
		$is_time = ctype_digit( (string) $value ) && in_array( $row['meta_key'] ?? '', Integrations::data()->timestamps, true );
		return $is_time ? wp_date( 'Y-m-d\TH:i:s', (int) $value ) : $value;
	}

	/**
	 * For a column of one of WordPress's own tables.
	 *
	 * @param string|null|false $value
	 */
	private static function says_little( RowHistory $history, string $column, $value ): bool {
		if ( 'option_value' === $column ) {
			return false;
		}
		if ( preg_match( self::QUIET, $column ) ) {
			return true;
		}
		// A price or a stock of 0 says much.
		if ( '0' === $value && isset( Integrations::data()->labels[ $history->about['meta_key'] ?? '' ] ) ) {
			return false;
		}
		if ( $history->created() || $history->deleted() ) {
			$is_schedule = 'post_date' === $column && 'future' === $history->about['post_status'];
			return ! $value || ( in_array( $column, self::QUIET_IN_WHOLE, true ) && ! $is_schedule );
		}
		return $history->only_redated( $column );
	}

	private static function in_reading_order( array $fields ): array {
		$ordered = array_fill_keys( self::FIRST, array() );
		foreach ( $fields as $field ) {
			$ordered[ $field->name ][] = $field;
		}
		return array_merge( ...array_values( $ordered ) );
	}
}
