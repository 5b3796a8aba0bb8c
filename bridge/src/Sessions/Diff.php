<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Json;
use RespiraTui\Playbooks\Secrets;
use RespiraTui\Playbooks\Templates\Html;
use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Restore\Trail;
use RespiraTui\Storage\Serialized;

/** A session's changes in people's terms: objects and fields, not tables and rows. */
final class Diff {
	private const PAGE_BYTES = 8 * MB_IN_BYTES;
	/** Columns that only repeat or number what other fields say. */
	private const QUIET = '/^(ID|guid|post_modified|\w+_gmt|(comment_)?count|option_id|comment_ID|term_(id|taxonomy_id|group)|taxonomy|post_type)$/D';
	/** Of a post that appears or goes as a whole, these say little. */
	private const QUIET_IN_WHOLE = array( 'post_author', 'post_date', 'comment_status', 'ping_status', 'autoload' );
	private const FIRST          = array( 'title', 'name', 'status', 'slug', 'content' );

	public static function page( Session $session, int $offset, int $limit ): array {
		$objects = array();
		$bytes   = 0;
		foreach ( $session->log()->objects( 'shown = 1', "LIMIT $limit OFFSET $offset" ) as $row ) {
			if ( $bytes < self::PAGE_BYTES ) {
				$objects[] = $row['object'];
				$bytes    += (int) $row['size'];
			}
		}
		return array( 'changes' => self::of( $session->log(), $objects ), 'total' => $session->describe()['change_count'] );
	}

	/** @param string[] $objects */
	public static function of( Log $log, array $objects ): array {
		$by_object = array_fill_keys( $objects, array() );
		foreach ( $log->entries( $objects, 'shown = 1' ) as $entry ) {
			$by_object[ $entry->object ][] = $entry;
		}
		return array_values( array_map( array( self::class, 'change' ), array_filter( $by_object ) ) );
	}

	/**
	 * One field's old and new value, with secrets taken out.
	 *
	 * @param mixed $before
	 * @param mixed $after
	 */
	public static function field( string $name, $before, $after, bool $hidden = false ): array {
		if ( $hidden || Secrets::is_secret_name( $name ) ) {
			return array( 'name' => $name, 'before' => null, 'after' => null, 'hidden' => true );
		}
		return array( 'name' => $name, 'before' => self::readable( $before ), 'after' => self::readable( $after ), 'hidden' => false );
	}

	/** @param Entry[] $entries */
	private static function change( array $entries ): array {
		$object = $entries[0]->object;
		$trails = Trail::gather( $entries );
		$action = 'updated';
		$fields = array();
		$terms  = array();
		foreach ( $trails as $trail ) {
			$table = Entry::FILES === $trail->first->table ? null : Table::find( $trail->first->table );
			if ( ( Entry::FILES !== $trail->first->table && ! $table ) || ( $trail->created() && $trail->deleted() ) ) {
				continue;
			}
			if ( $trail->created() !== $trail->deleted() && self::is_main_row( $object, $table, $trail ) ) {
				$action = $trail->created() ? 'created' : 'deleted';
			}
			if ( $table && 'term_relationships' === $table->role ) {
				$side = $trail->created() ? 'after' : ( $trail->deleted() ? 'before' : 'kept' );

				$terms[ Labels::field( $table, '', $trail->about ) ][ $side ][] = Html::to_text( $trail->about['name'] ?? '' );
			} else {
				array_push( $fields, ...self::fields( $table, $trail ) );
			}
		}
		foreach ( $terms as $name => $sides ) {
			$sides = array_map( static fn( array $names ): string => implode( ', ', $names ), $sides );
			if ( isset( $sides['before'] ) || isset( $sides['after'] ) ) {
				$fields[] = self::field( (string) $name, $sides['before'] ?? null, $sides['after'] ?? null );
			}
		}
		$restored = ! in_array( false, array_column( $entries, 'undone' ), true );
		$label    = Labels::object( $object, $trails );
		$fields   = self::in_reading_order( $fields );
		return compact( 'object', 'label', 'action', 'fields', 'restored' );
	}

	private static function is_main_row( string $object, ?Table $table, Trail $trail ): bool {
		$roles = array( 'post' => 'posts', 'term' => 'terms', 'comment' => 'comments', 'user' => 'users', 'option' => 'options' );
		$role  = $roles[ strtok( $object, ':' ) ] ?? null;
		return ! $role || ( $table && $table->role === $role && rawurlencode( current( $trail->first->key ) ) === strtok( '' ) );
	}

	private static function fields( ?Table $table, Trail $trail ): array {
		$row = $trail->first->key + $trail->about;
		if ( ! $table ) {
			return array( self::field( 'file', $trail->created() ? null : $row['path'], $trail->deleted() ? null : $row['path'] ) );
		}
		$is_private = in_array( $table->role, array( '', 'options', 'sitemeta', 'users', 'usermeta' ), true ) && ! current_user_can( 'manage_options' );
		$hidden     = $is_private || $trail->secret || Secrets::is_secret_name( $row['option_name'] ?? '' );
		$before     = $trail->before();
		$after      = $trail->after();
		$fields     = array();
		foreach ( $table->role && isset( $row['meta_key'] ) ? array( 'meta_value' ) : array_keys( $before + $after ) as $column ) {
			$old = $before[ $column ] ?? null;
			$new = $after[ $column ] ?? null;
			if ( $old === $new || isset( $trail->first->key[ $column ] ) || ( $table->role && preg_match( self::QUIET, $column ) ) ) {
				continue;
			}
			$is_whole = ! $before || ! $after;
			if ( $table->role && 'option_value' !== $column && ( $is_whole ? self::says_little( $column, $old ?? $new ) : self::floated( $column, $trail ) ) ) {
				continue;
			}
			$fields[] = self::field( Labels::field( $table, $column, $row ), $old, false === $new ? '(not recorded)' : $new, $hidden );
		}
		return $fields;
	}

	/** @param string|null|false $value */
	private static function says_little( string $column, $value ): bool {
		return ! $value || in_array( $column, self::QUIET_IN_WHOLE, true );
	}

	private static function floated( string $column, Trail $trail ): bool {
		return 'post_date' === $column && ! isset( $trail->moves['post_date_gmt'] ) && '0000-00-00 00:00:00' === $trail->about['post_date_gmt'];
	}

	private static function in_reading_order( array $fields ): array {
		$ordered = array_fill_keys( self::FIRST, array() );
		foreach ( $fields as $field ) {
			$ordered[ $field['name'] ][] = $field;
		}
		return array_merge( ...array_values( $ordered ) );
	}

	/** @param mixed $value */
	private static function readable( $value ): ?string {
		if ( is_string( $value ) && ! preg_match( '//u', $value ) && ! is_serialized( $value ) ) {
			return '(' . strlen( $value ) . ' bytes of binary data)';
		}
		$value   = is_string( $value ) ? Serialized::read( $value ) : $value;
		$secrets = new Secrets();
		// JSON is laid out anew only where it must be, to take a secret out.
		$decoded = is_string( $value ) && preg_match( '/^[[{]/', $value ) ? json_decode( $value ) : null;
		$value   = Json::is_container( $decoded ) && ! Json::same( $secrets->scrub( $decoded ), $decoded ) ? $decoded : $value;
		$value   = $secrets->scrub( Json::from_php( $value ) );
		return null === $value || is_string( $value ) ? $value : Json::readable( $value, JSON_PRETTY_PRINT );
	}
}
