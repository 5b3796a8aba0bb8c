<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Terms;

use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use WP_Term;

/** Finds the one term that an id, a name, a slug or a path such as "Wear > Socks" stands for. It never picks one of several. */
final class TermLookup {
	/**
	 * @param int|string $reference
	 * @throws Refusal Where several terms fit.
	 */
	public static function find( string $taxonomy, $reference ): ?WP_Term {
		return self::only( self::candidates( $taxonomy, $reference ), $taxonomy, (string) $reference );
	}

	/**
	 * The terms that fit best. A command line or a sheet can give an id only as text, so digits that name no term are tried as one.
	 *
	 * @param int|string $reference
	 * @return WP_Term[]
	 */
	public static function candidates( string $taxonomy, $reference ): array {
		if ( is_int( $reference ) ) {
			$term = $reference > 0 ? get_term( $reference, $taxonomy ) : null;
			return $term instanceof WP_Term && ArgumentScope::current()->admits( 'term', $reference ) ? array( $term ) : array();
		}
		$text = TermName::clean( $reference );
		return self::by_name_or_slug( $taxonomy, $text )
			?: self::by_path( $taxonomy, self::path( $taxonomy, $text ) )
			?: ( (string) (int) $text === $text ? self::candidates( $taxonomy, (int) $text ) : array() );
	}

	/**
	 * Makes the term, and those above it in its path, where they are missing. The caller checks the user's rights.
	 *
	 * @return int Its id.
	 */
	public static function find_or_create( string $taxonomy, string $reference ): int {
		$term = self::find( $taxonomy, $reference );
		if ( $term ) {
			return $term->term_id;
		}
		list( $id, $names ) = self::missing( $taxonomy, $reference );
		foreach ( $names as $name ) {
			$id = TermName::insert( $taxonomy, $name, array( 'parent' => $id ) );
		}
		return $id;
	}

	/** @return array{int, string[]} For a reference that finds nothing: the last term of its path that exists, or 0, and the names to make under it. */
	public static function missing( string $taxonomy, string $reference ): array {
		$path  = self::path( $taxonomy, TermName::clean( $reference ) );
		$known = count( $path ) - 1;
		for ( ; $known > 0; $known-- ) {
			$above  = array_slice( $path, 0, $known );
			$parent = self::only( self::by_path( $taxonomy, $above ), $taxonomy, implode( ' > ', $above ) );
			if ( $parent ) {
				break;
			}
		}
		return array( $parent->term_id ?? 0, array_values( array_diff( array_slice( $path, $known ), array( '' ) ) ) );
	}

	/**
	 * The database takes Resume for Résumé, and WordPress does not. Another case fits only where no name is exact.
	 *
	 * @return WP_Term[]
	 */
	public static function by_name( string $taxonomy, string $name, ?int $parent = null ): array {
		$terms = array_filter( self::near( $taxonomy, $name ), static fn( WP_Term $term ): bool => null === $parent || $parent === $term->parent );
		return self::called( $terms, $name, false ) ?: self::called( $terms, $name, true );
	}

	/** Such as "Wear > Socks". */
	public static function path_of( WP_Term $term ): string {
		$name = static fn( int $id ): string => Html::to_text( get_term( $id )->name ?? '' );
		return implode( ' > ', array_map( $name, array_reverse( array( $term->term_id, ...get_ancestors( $term->term_id, $term->taxonomy, 'taxonomy' ) ) ) ) );
	}

	/** @param WP_Term[] $terms */
	private static function only( array $terms, string $taxonomy, string $reference ): ?WP_Term {
		if ( count( $terms ) < 2 ) {
			return $terms[0] ?? null;
		}
		$describe = static fn( WP_Term $term ): string => self::path_of( $term ) . " (id $term->term_id, slug " . urldecode( $term->slug ) . ')';
		$listed   = implode( '; ', array_map( $describe, array_slice( $terms, 0, 10 ) ) );
		$hint     = is_taxonomy_hierarchical( $taxonomy ) ? 'Give its id, or its path: "Parent > Name", or "> Name" for one at the top.' : 'Give its id.';
		$data     = array( 'candidates' => array_column( $terms, 'term_id' ) );
		throw new Refusal( 'respira_ambiguous_match', "More than one term of $taxonomy fits \"$reference\": $listed.", 409, $hint, $data );
	}

	/** @return WP_Term[] */
	private static function by_name_or_slug( string $taxonomy, string $text ): array {
		$near  = self::near( $taxonomy, $text );
		$exact = self::called( $near, $text, false );
		if ( $exact ) {
			return $exact;
		}
		// Only what is already a slug: "C++" must not find the term "C".
		$slugged = array_filter( $near, static fn( WP_Term $term ): bool => in_array( $text, array( $term->slug, urldecode( $term->slug ) ), true ) );
		$alike   = self::called( $near, $text, true );
		$is_both = array_intersect( array_column( $slugged, 'term_id' ), array_column( $alike, 'term_id' ) );
		return $is_both ? array_values( $slugged ) : array_merge( $slugged, $alike );
	}

	/**
	 * A path may begin at any depth, but one that begins at the top fits best.
	 *
	 * @param string[] $path An empty first name stands for the top.
	 * @return WP_Term[]
	 */
	private static function by_path( string $taxonomy, array $path ): array {
		$first  = array_shift( $path );
		$starts = '' === $first ? array() : self::by_name( $taxonomy, $first );
		$at_top = array_filter( $starts, static fn( WP_Term $term ): bool => ! $term->parent );
		$terms  = array_values( $at_top ?: $starts );
		foreach ( $path as $depth => $name ) {
			$parents = '' === $first && ! $depth ? array( 0 ) : array_column( $terms, 'term_id' );
			$terms   = array_merge( array(), ...array_map( static fn( int $id ): array => self::by_name( $taxonomy, $name, $id ), $parents ) );
		}
		return $terms;
	}

	/** @return string[] "Age >18" and "Age \> 18" are each one name. */
	private static function path( string $taxonomy, string $text ): array {
		$text  = html_entity_decode( $text, ENT_QUOTES | ENT_HTML5 );
		$split = is_taxonomy_hierarchical( $taxonomy ) && false === strpos( $text, '<' );
		$names = $split ? preg_split( '/(?:^| )> |(?<=[^ \\\\=>-])>(?=[^ =>])/', $text ) : array( $text );
		return str_replace( '\>', '>', $names );
	}

	/** @return WP_Term[] Each term that may have this name or slug. Plugins filter get_terms, as by the visitor's language. */
	private static function near( string $taxonomy, string $text ): array {
		global $wpdb;
		$plain = html_entity_decode( $text, ENT_QUOTES | ENT_HTML5 );
		$names = array( $text, $plain, Html::escape_name( $text ), Html::escape_name( $plain ), htmlspecialchars( $plain, ENT_QUOTES ) );
		$where = 'name IN ' . Db::list( array_unique( $names ) ) . ' OR slug IN ' . Db::list( array( $text, sanitize_title( $text ) ) );
		$ids   = '' === $text ? array() : Db::column( "SELECT term_id FROM $wpdb->terms WHERE $where" );
		sort( $ids );
		return array_merge( array(), ...array_map( static fn( $id ): array => self::candidates( $taxonomy, (int) $id ), $ids ) );
	}

	/**
	 * @param WP_Term[] $terms
	 * @return WP_Term[]
	 */
	private static function called( array $terms, string $name, bool $any_case ): array {
		$spellings = preg_quote( $name, '/' ) . '|' . preg_quote( html_entity_decode( $name, ENT_QUOTES | ENT_HTML5 ), '/' );
		$pattern   = "/^(?:$spellings)$/Du" . ( $any_case ? 'i' : '' );
		$fits      = static fn( WP_Term $term ): bool => (bool) preg_match( $pattern, TermName::clean( Html::to_text( $term->name ) ) );
		return array_values( array_filter( $terms, $fits ) );
	}
}
