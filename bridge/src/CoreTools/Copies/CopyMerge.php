<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Copies;

use RespiraTui\CoreTools\Posts\Duplicates;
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
