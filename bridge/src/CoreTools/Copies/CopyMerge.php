<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Copies;

use RespiraTui\CoreTools\Posts\Duplicates;
use RespiraTui\CoreTools\References\FieldRows;
use WP_Post;

/** Tells which fields a copy has changed, and which of those its original has changed too. */
final class CopyMerge {
	/** A copy has its own from the start. */
	private const OWN = array( 'column:post_name', 'column:post_author', 'column:post_date_gmt' );

	/** @var array<string, string[]> The original's fields. */
	public array $live;
	/** @var array<string, string[]> The copy's values for the fields that it would change. */
	public array $edits = array();
	/** @var string[] The fields among those that the original has changed, or may have. */
	public array $conflicts = array();
	/** False for a copy that an earlier version made, which kept no record of its start. */
	public bool $knows_start;

	public function __construct( WP_Post $original, WP_Post $copy ) {
		$start             = Duplicates::start_of( $copy->ID );
		$this->knows_start = null !== $start;
		$this->live        = CopyFields::of( $original );
		$fields            = CopyFields::of( $copy );
		$on_copy           = CopyFields::digests( $fields );
		$on_live           = CopyFields::digests( $this->live );
		$is_untouched      = ! $start && Duplicates::is_staged_from( $copy, $original );

		$fields['column:post_title'] = array( self::without_suffix( $copy->post_title, $start['suffix'] ?? ' (copy)' ) );

		// Without a record, meta that only the original has may have been added since, so it stays.
		$names = $start ? array_keys( $fields + $start['copy'] ) : array_diff( array_keys( $fields ), self::OWN );
		foreach ( array_diff( $names, self::given_by_wordpress( $original, $copy ) ) as $field ) {
			$values = $fields[ $field ] ?? array();
			if ( ( $this->live[ $field ] ?? array() ) === $values || ( $start && ( $on_copy[ $field ] ?? '' ) === ( $start['copy'][ $field ] ?? '' ) ) ) {
				continue;
			}
			$this->edits[ $field ] = $values;
			if ( $start ? ( $on_live[ $field ] ?? '' ) !== ( $start['original'][ $field ] ?? '' ) : ! $is_untouched ) {
				$this->conflicts[] = $field;
			}
		}
		if ( $start ) {
			$this->keep_rows_whole( $fields, array_diff_assoc( $on_live, $start['original'] ) + array_diff_key( $start['original'], $on_live ) );
		}
	}

	/**
	 * A repeating field is one field. Cell by cell, an edit would land in whichever row has taken its row's place.
	 *
	 * @param array $fields       The copy's.
	 * @param array $changed_live By the fields that the original has changed.
	 */
	private function keep_rows_whole( array $fields, array $changed_live ): void {
		$meta  = CopyFields::of_kind( 'meta', $fields + $this->live + $changed_live );
		$lists = array();
		foreach ( array_keys( $meta ) as $key ) {
			$list = key( FieldRows::around( (string) $key, $meta ) );
			if ( null !== $list ) {
				$lists[ $list ][ "meta:$key" ] = array();
			}
		}
		foreach ( $lists as $list => $cells ) {
			$cells += array( "meta:$list" => array(), "meta:_$list" => array() );
			if ( array_intersect_key( $this->edits, $cells ) && array_intersect_key( $changed_live, $cells ) ) {
				$differs         = fn( array $values, string $field ): bool => ( $this->live[ $field ] ?? array() ) !== $values;
				$this->edits    += array_filter( array_intersect_key( $fields, $cells ) + $cells, $differs, ARRAY_FILTER_USE_BOTH );
				$this->conflicts = array_merge( array_diff( $this->conflicts, array_keys( $cells ) ), array( "meta:$list" ) );
			}
		}
	}

	/** @return string[] Publishing a copy gives it a date, and a slug such as contact-2. Nobody chose those. */
	private static function given_by_wordpress( WP_Post $original, WP_Post $copy ): array {
		if ( ! Duplicates::is_unpublished_copy( $copy ) ) {
			return array( 'column:post_name', 'column:post_date_gmt' );
		}
		$was_published = preg_match( '/^' . preg_quote( $original->post_name, '/' ) . '(-copy)?(-\d)?$/D', $copy->post_name );
		return $was_published ? array( 'column:post_name', 'column:post_date_gmt' ) : array();
	}

	private static function without_suffix( string $title, string $suffix ): string {
		return '' !== $suffix && substr( $title, -strlen( $suffix ) ) === $suffix ? substr( $title, 0, -strlen( $suffix ) ) : $title;
	}
}
