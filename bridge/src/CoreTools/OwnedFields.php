<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Model\Integrations;
use RespiraTui\Model\OwnsFields;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;

/** Refuses a raw write to a field that a plugin owns. A value that is written back unchanged is no write. */
final class OwnedFields {
	/** The arguments that are plain fields, and what a change calls each. */
	private const LABELS = array(
		'title'          => 'title',
		'name'           => 'name',
		'content'        => 'content',
		'excerpt'        => 'excerpt',
		'description'    => 'description',
		'status'         => 'status',
		'slug'           => 'slug',
		'date'           => 'date',
		'author'         => 'author',
		'parent'         => 'parent',
		'post_parent'    => 'parent',
		'menu_order'     => 'order',
		'featured_media' => 'featured image',
	);

	/** @param callable(): ?Change $planned What the step would do to the object; null for nothing. */
	public static function check( string $kind, string $subtype, ?int $id, array $args, callable $planned ): void {
		$owners = array_filter( Integrations::offering( OwnsFields::class ), static fn( OwnsFields $one ): bool => $one->is_active() );
		$change = $owners ? $planned() : null;
		if ( ! $change ) {
			return;
		}
		$changed = array_column( $change->fields, 'name', 'name' );
		// Beside a page builder's new data, the content is only the builder's plain copy of the words.
		$builds = array_intersect( array_map( array( Labels::class, 'meta' ), array_keys( Integrations::data()->builders ) ), $changed );
		foreach ( self::given( $builds ? array_diff_key( $args, array( 'content' => true ) ) : $args ) as list( $field, $label, $value ) ) {
			foreach ( isset( $changed[ $label ] ) ? $owners : array() as $owner ) {
				$instead = $owner->instead_of( $kind, $subtype, $id, $field, $value );
				if ( null !== $instead ) {
					$message = "$change->label: {$owner->label()} manages \"$field\", so this tool cannot change it.";
					throw new Refusal( 'respira_field_owned', $message, 400, $instead, array( 'field' => $field, 'plugin' => $owner->name() ) );
				}
			}
		}
	}

	/** @return array<array{string, string, mixed}> Each field's name, label and value. */
	private static function given( array $args ): array {
		$given = array();
		foreach ( array_intersect_key( $args, self::LABELS ) as $name => $value ) {
			$given[] = array( $name, self::LABELS[ $name ], $value );
		}
		foreach ( (array) ( $args['meta'] ?? array() ) as $key => $value ) {
			$given[] = array( 'meta.' . strtolower( remove_accents( (string) $key ) ), Labels::meta( (string) $key ), $value );
		}
		$terms = Writes::renamed( Writes::pick( $args, array( 'categories', 'tags' ) ), array( 'categories' => 'category', 'tags' => 'post_tag' ) );
		foreach ( $terms + (array) ( $args['taxonomies'] ?? array() ) as $taxonomy => $value ) {
			$given[] = array( "taxonomies.$taxonomy", Labels::taxonomy( (string) $taxonomy ), $value );
		}
		return $given;
	}
}
