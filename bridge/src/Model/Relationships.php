<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** `term_relationships.object_id` is not always a post's id. The taxonomy says what it numbers. */
final class Relationships {
	private const OTHER_KINDS = array( 'term', 'user', 'comment' );

	/**
	 * @param array $row With its `taxonomy`, where that is known already.
	 * @return ?string post, term, user, comment or other. Null where the taxonomy is not registered, so that nobody can say.
	 */
	public static function kind_of_object( array $row ): ?string {
		$name     = $row['taxonomy'] ?? RowOwners::context( Table::core( 'term_relationships' ), $row )['taxonomy'] ?? '';
		$taxonomy = get_taxonomy( $name );
		if ( ! $taxonomy ) {
			return null;
		}
		// A type can be narrowed, as in attachment:image.
		$types = preg_replace( '/:.*/s', '', array_filter( (array) $taxonomy->object_type ) );
		if ( ! $types || array_filter( $types, 'post_type_exists' ) ) {
			return 'post';
		}
		return current( array_intersect( self::OTHER_KINDS, $types ) ) ?: 'other';
	}
}
