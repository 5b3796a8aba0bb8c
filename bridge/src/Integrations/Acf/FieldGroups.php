<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\Support\RequestState;

/** The site's field groups, read once for a request. */
final class FieldGroups {
	/** The argument of the tools that says which post type, taxonomy or options page a step is about, and ACF's word for it. */
	public const SUBTYPES = array(
		'post'    => array( 'type', 'post_type' ),
		'term'    => array( 'taxonomy', 'taxonomy' ),
		'options' => array( 'options_page', 'options_page' ),
	);

	/** The location rules that need no single post to be judged. */
	private const GENERAL_RULES = '/^(post_type|taxonomy|options_page|current_user(_role)?|user_\w+|attachment|comment|widget|nav_menu(_item)?|block)$/D';

	/** @var array[] */
	private array $groups;
	/** @var array<string, array<string, array>> By the key of their group. */
	private array $fields = array();
	/** @var array<string, array[]> By kind and subtype. */
	private array $possible = array();

	/** A WP-CLI process outlives edits to the groups, and ACF remembers them. */
	public function __construct() {
		foreach ( array( 'fields', 'field-groups' ) as $store ) {
			acf_get_store( $store )->reset();
		}
		$this->groups = acf_get_field_groups();
	}

	/**
	 * The groups that some object of a post type or a taxonomy, or an options page, can show to this user.
	 *
	 * @return array[]
	 */
	public static function possible( string $kind, string $subtype ): array {
		$all      = RequestState::of( self::class );
		$screen   = array( self::SUBTYPES[ $kind ][1] => $subtype );
		$can_show = static function ( array $group ) use ( $screen ): bool {
			$fails = static fn( array $rule ): bool => ! self::can_match( $rule, $screen, $group );
			return $group['active'] && array_filter( $group['location'] ?: array(), static fn( $rules ): bool => $rules && ! array_filter( $rules, $fails ) );
		};
		return $all->possible[ "$kind $subtype" ] ??= array_filter( $all->groups, $can_show );
	}

	/** @return array[] The groups with a rule about options pages, whoever may see them. */
	public static function for_options_pages(): array {
		$rules    = static fn( array $group ): array => array_merge( array(), ...array_filter( $group['location'] ?: array() ) );
		$has_rule = static fn( array $group ): bool => in_array( 'options_page', array_column( $rules( $group ), 'param' ), true );
		return array_filter( RequestState::of( self::class )->groups, $has_rule );
	}

	/** @return array<string, array> By name. */
	public static function fields( array $group ): array {
		// A field that a seamless clone brings in is saved under the key of its original.
		$as_saved = static fn( array $field ): array => array( 'key' => $field['__key'] ?? $field['key'] ) + $field;
		return RequestState::of( self::class )->fields[ $group['key'] ] ??= array_map( $as_saved, Field::named( acf_get_fields( $group ) ) );
	}

	/** @return array<string, array> By slug. */
	public static function options_pages(): array {
		return function_exists( 'acf_get_options_pages' ) ? array_column( acf_get_options_pages() ?: array(), null, 'menu_slug' ) : array();
	}

	private static function can_match( array $rule, array $screen, array $group ): bool {
		if ( preg_match( self::GENERAL_RULES, $rule['param'] ) ) {
			return (bool) acf_match_location_rule( $rule, $screen, $group );
		}
		if ( '==' === $rule['operator'] && in_array( $rule['param'], array( 'post', 'page', 'page_parent' ), true ) ) {
			return get_post_type( (int) $rule['value'] ) === ( $screen['post_type'] ?? null );
		}
		if ( 'page_type' === $rule['param'] ) {
			return is_post_type_hierarchical( $screen['post_type'] ?? '' );
		}
		return isset( $screen['post_type'] ) || ! preg_match( '/^(post|page)/', $rule['param'] );
	}
}
