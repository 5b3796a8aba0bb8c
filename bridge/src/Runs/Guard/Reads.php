<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use RespiraTui\Journal\Journal;
use RespiraTui\Support\Serialized;
use WP_Comment;
use WP_Post;
use WP_Term;

/**
 * What a run's results have held, as a digest of each stored field. The first read of a field counts, since a later step may still use it.
 *
 * A digest is the sum of its values' hashes. The run's own writes move it along, so it differs from the site only by other people's changes.
 */
final class Reads {
	/** Marks an object whose meta was read whole, so that a key without a digest was read as absent. */
	private const WHOLE = '';

	/** @var array<string, array<int|string, array<string, int>>> By table, object and field. */
	private array $digests = array();

	private static function recording(): ?self {
		return GuardState::get()->reads;
	}

	/** @param string[] $columns */
	public static function post( WP_Post $post, array $columns ): void {
		if ( self::recording() ) {
			self::recording()->add_row( 'posts', $post->ID, $post, $columns );
		}
	}

	public static function term( int $id ): void {
		// As stored: get_term is filtered.
		$term = self::recording() ? WP_Term::get_instance( $id ) : null;
		if ( $term instanceof WP_Term ) {
			self::recording()->add_row( 'terms', $id, $term, array( 'name', 'slug' ) );
			self::recording()->add_row( 'term_taxonomy', $term->term_taxonomy_id, $term, array( 'description', 'parent' ) );
		}
	}

	public static function comment( int $id ): void {
		$comment = self::recording() ? WP_Comment::get_instance( $id ) : null;
		if ( $comment ) {
			$columns = array( 'comment_author', 'comment_author_email', 'comment_content', 'comment_approved', 'comment_parent', 'comment_date' );
			self::recording()->add_row( 'comments', $id, $comment, $columns );
		}
	}

	/** @param ?string[] $keys Null for all. */
	public static function meta( string $kind, int $id, ?array $keys = null ): void {
		if ( self::recording() && ! isset( self::recording()->digests[ "{$kind}meta" ][ $id ][ self::WHOLE ] ) ) {
			$all    = Baseline::cached_meta( $kind, $id );
			$absent = array_fill_keys( $keys ?? array( self::WHOLE ), array() );
			self::recording()->add( "{$kind}meta", $id, ( $keys ? array_intersect_key( $all, $absent ) : $all ) + $absent );
		}
	}

	/** @param array<string, int[]> $terms Ids by taxonomy. */
	public static function terms_of( int $post_id, array $terms ): void {
		if ( self::recording() ) {
			self::recording()->add( 'term_relationships', $post_id, $terms );
		}
	}

	/** Call before get_option. */
	public static function option( string $name ): void {
		if ( self::recording() ) {
			self::recording()->add( 'options', $name, array( 'option_value' => Baseline::fresh_option( $name ) ) );
		}
	}

	/**
	 * A row of a plugin's own table, for WriteGuard::require_row_as_read().
	 *
	 * @param string                $table  Without its prefix.
	 * @param array<string, scalar> $fields As the tool gives them, whatever the columns are.
	 */
	public static function row( string $table, int $id, array $fields ): void {
		if ( self::recording() ) {
			self::recording()->add_row( $GLOBALS['wpdb']->prefix . $table, $id, (object) $fields, array_keys( $fields ) );
		}
	}

	/** @param array<string, string> $fields By key, of a term in one of the options that plugins keep for all terms. A missing one is empty. */
	public static function term_entry( int $id, array $fields ): void {
		if ( self::recording() ) {
			self::recording()->add_row( 'term_entries', $id, (object) $fields, array_keys( $fields ) );
		}
	}

	/** Each is a key of the theme's option, whose other keys are not read. */
	public static function menu_locations( string $option ): void {
		if ( self::recording() ) {
			$empty = array_map( static fn(): array => array(), get_registered_nav_menus() );
			self::recording()->add( 'locations', $option, self::menus_in( Baseline::fresh_option( $option )[0] ?? null ) + $empty );
		}
	}

	/** @return array<string, int[]> The menu, if any, at each location. */
	public static function menus_in( ?string $theme_mods ): array {
		$locations = (array) ( Serialized::read_array( $theme_mods )['nav_menu_locations'] ?? array() );
		return array_map( static fn( $menu ): array => array_filter( array( (int) $menu ) ), $locations );
	}

	/** @param int|string $id */
	public function has( string $role, $id ): bool {
		return isset( $this->digests[ $role ][ $id ] );
	}

	/**
	 * Whether the field was read, and someone else has since given it these values.
	 *
	 * @param int|string $id
	 */
	public function is_stale( string $role, $id, string $field, array $values ): bool {
		$digest = $this->digest_of( $role, $id, $field );
		return null !== $digest && self::digest( $values ) !== $digest;
	}

	/** Follows one of the run's own writes. */
	public function follow( FieldWrite $write ): void {
		$digest = $this->digest_of( $write->role, $write->id, $write->field );
		if ( null !== $digest ) {
			$this->digests[ $write->role ][ $write->id ][ $write->field ] = $digest - self::digest( $write->gone ) + self::digest( $write->added );
		}
	}

	/** After the run's own write to a plugin's row, whose columns need not be the fields that were read. */
	public function forget_row( string $table, string $id ): void {
		unset( $this->digests[ $table ][ $id ] );
	}

	/** @param int|string $id */
	private function digest_of( string $role, $id, string $field ): ?int {
		return $this->digests[ $role ][ $id ][ $field ] ?? $this->digests[ $role ][ $id ][ self::WHOLE ] ?? null;
	}

	/** @param string[] $columns */
	private function add_row( string $role, int $id, object $row, array $columns ): void {
		$this->add( $role, $id, array_combine( $columns, array_map( static fn( string $column ): array => array( $row->$column ), $columns ) ) );
	}

	/**
	 * @param int|string           $id
	 * @param array<string, array> $fields Each one's values.
	 */
	private function add( string $role, $id, array $fields ): void {
		// These values hold the run's writes so far, which must not be followed a second time.
		Journal::active()->settle();
		foreach ( $fields as $field => $values ) {
			$this->digests[ $role ][ $id ][ $field ] ??= self::digest( $values );
		}
	}

	private static function digest( array $values ): int {
		$sum = 0;
		foreach ( $values as $value ) {
			// Short enough that the sum of many is still an integer.
			$sum += hexdec( substr( md5( (string) $value ), 0, PHP_INT_SIZE > 4 ? 12 : 6 ) );
		}
		return (int) $sum;
	}
}
