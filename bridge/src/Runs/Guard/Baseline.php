<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use RespiraTui\Journal\Journal;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use WP_Comment;
use WP_Post;
use WP_Term;

/**
 * The stored values that the current step planned its write from. A tool names them as it reads them, and the step's own writes move them
 * along. They tell a change from WordPress saving an old value back, and they are what each write expects to find. A preview keeps none.
 */
final class Baseline {
	/** @var array<string, array<int|string, array<string, string[]>>> Each field's values, by table and object. */
	private array $fields = array();

	public static function current(): ?self {
		return GuardState::get()->baseline;
	}

	public static function post( WP_Post $post ): void {
		self::row( 'posts', $post->ID, get_object_vars( $post ) );
	}

	/** Reads it anew. */
	public static function term( int $id ): void {
		wp_cache_delete( $id, 'terms' );
		$term = WP_Term::get_instance( $id );
		if ( $term instanceof WP_Term ) {
			self::row( 'terms', $id, get_object_vars( $term ) );
			self::row( 'term_taxonomy', $term->term_taxonomy_id, get_object_vars( $term ) );
		}
	}

	/** Reads it anew. */
	public static function comment( int $id ): void {
		wp_cache_delete( $id, 'comment' );
		self::row( 'comments', $id, get_object_vars( WP_Comment::get_instance( $id ) ?: (object) array() ) );
	}

	/** Reads it anew. */
	public static function meta( string $kind, int $id ): void {
		if ( self::current() ) {
			self::current()->set( "{$kind}meta", $id, self::fresh_meta( $kind, $id ) );
		}
	}

	/** For the middle of a statement, where WordPress's own functions must send none. */
	public static function stored_meta( string $role, int $id ): void {
		$meta = array();
		foreach ( Table::core( $role )->where( FieldWrite::id_column( $role ) . " = $id" ) as $row ) {
			$meta[ strtolower( (string) $row['meta_key'] ) ][] = (string) $row['meta_value'];
		}
		self::current()->set( $role, $id, $meta );
	}

	/** Reads it anew. */
	public static function option( string $name ): void {
		$values = self::fresh_option( $name );
		if ( self::current() ) {
			self::current()->set( 'options', $name, array( 'option_value' => $values ) );
		}
	}

	/**
	 * @param string[] $taxonomies
	 * @param bool     $anew       Otherwise as cached, which is what WordPress would save back.
	 */
	public static function terms_of( int $post_id, array $taxonomies, bool $anew ): void {
		if ( self::current() && $taxonomies ) {
			$known = self::current()->of( 'term_relationships', $post_id ) ?? array();
			$ids   = self::term_ids( $post_id, $taxonomies, $anew );
			self::current()->set( 'term_relationships', $post_id, $anew ? $ids + $known : $known + $ids );
		}
	}

	/** WordPress saves them back with the post. */
	public static function categories( WP_Post $post ): void {
		self::terms_of( $post->ID, array_intersect( array( 'category' ), get_object_taxonomies( $post ) ), false );
	}

	/** @param int|string $id */
	public static function row( string $role, $id, array $columns ): void {
		if ( self::current() ) {
			$values = static fn( $value ): array => array( (string) $value );
			self::current()->set( $role, $id, array_map( $values, array_filter( $columns, 'is_scalar' ) ) );
		}
	}

	/** @return array<string, string[]> Stored values by key, in lower case since the database ignores it. */
	public static function cached_meta( string $kind, int $id ): array {
		$meta = array();
		foreach ( update_meta_cache( $kind, array( $id ) )[ $id ] ?? array() as $key => $values ) {
			$key          = strtolower( (string) $key );
			$meta[ $key ] = array_merge( $meta[ $key ] ?? array(), array_map( 'strval', $values ) );
		}
		return $meta;
	}

	/** @return array<string, string[]> */
	public static function fresh_meta( string $kind, int $id ): array {
		wp_cache_delete( $id, "{$kind}_meta" );
		return self::cached_meta( $kind, $id );
	}

	/** @return string[] Its stored value, or none. The next get_option gives nothing older. */
	public static function fresh_option( string $name ): array {
		$values = Db::column( "SELECT option_value FROM {$GLOBALS['wpdb']->options} WHERE option_name = " . Db::quote( $name ) );
		$cached = wp_cache_get( 'alloptions', 'options' )[ $name ] ?? null;
		wp_cache_delete_multiple( array( $name, null === $cached || array( $cached ) === $values ? 'notoptions' : 'alloptions' ), 'options' );
		return $values;
	}

	/**
	 * @param string[] $taxonomies
	 * @return array<string, string[]>
	 */
	public static function term_ids( int $post_id, array $taxonomies, bool $anew ): array {
		if ( $anew ) {
			wp_cache_set( 'last_changed', microtime(), 'terms' );
		}
		$ids = array();
		foreach ( $taxonomies as $taxonomy ) {
			if ( $anew ) {
				wp_cache_delete( $post_id, "{$taxonomy}_relationships" );
			}
			$ids[ $taxonomy ] = array_map( 'strval', array_column( get_the_terms( $post_id, $taxonomy ) ?: array(), 'term_id' ) );
		}
		return $ids;
	}

	/**
	 * @param int|string $id
	 * @return array<string, string[]>|null
	 */
	public function of( string $role, $id ): ?array {
		return $this->fields[ $role ][ $id ] ?? null;
	}

	/** Follows one of the run's own writes. */
	public function follow( FieldWrite $write ): void {
		$fields  = $this->of( $write->role, $write->id );
		$is_meta = 'meta' === substr( $write->role, -4 );
		if ( null === $fields || ! ( $is_meta || isset( $fields[ $write->field ] ) ) ) {
			return;
		}
		$values = $is_meta || 'term_relationships' === $write->role ? $fields[ $write->field ] ?? array() : array();
		$at     = array_search( $write->gone[0] ?? null, $values, true );
		if ( false !== $at ) {
			unset( $values[ $at ] );
		}
		$this->fields[ $write->role ][ $write->id ][ $write->field ] = array_merge( $values, $write->added );
	}

	/** @param int|string $id */
	private function set( string $role, $id, array $fields ): void {
		// These values hold the run's writes so far, which must not be followed a second time.
		Journal::active()->settle();
		$this->fields[ $role ][ $id ] = $fields;
	}
}
