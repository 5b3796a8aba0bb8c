<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Json;
use RespiraTui\Playbooks\Store;
use RespiraTui\Refusal;
use WP_Error;

/** Each playbook as a WordPress Ability (6.9 and later). */
final class Abilities {
	public const PREFIX = 'respira-playbooks/';

	private const CATEGORY  = 'respira-playbooks';
	private const ANY_TYPE  = array( 'string', 'number', 'boolean', 'array', 'object', 'null' );

	public static function register_category(): void {
		if ( ! wp_has_ability_category( self::CATEGORY ) ) {
			wp_register_ability_category( self::CATEGORY, array( 'label' => 'Playbooks', 'description' => 'Multi-step jobs that run as one restorable session.' ) );
		}
	}

	public static function register_playbooks(): void {
		foreach ( Store::all() as $playbook ) {
			$id = $playbook->id;
			if ( wp_has_ability( self::PREFIX . $id ) ) {
				continue;
			}
			$output = Json::to_php( $playbook->output_schema );

			$output['properties'][ self::session_key( $output['properties'] ?? array() ) ] = array( 'type' => 'string', 'description' => 'The session that undoes this run.' );
			wp_register_ability(
				self::PREFIX . $id,
				array(
					'label'               => $playbook->label,
					'description'         => $playbook->description ?: $playbook->label,
					'category'            => self::CATEGORY,
					'input_schema'        => self::for_wordpress( Json::to_php( $playbook->definition->input_schema ), false ) + array( 'default' => array() ),
					'output_schema'       => array( 'type' => 'object' ) + self::for_wordpress( $output, true ),
					'permission_callback' => static fn(): bool => current_user_can( 'edit_posts' ),
					'execute_callback'    => static fn( $input = null ) => self::execute( $id, $input ),
					'meta'                => array(
						'public'       => true,
						'show_in_rest' => true,
						'mcp'          => array( 'public' => true, 'type' => 'tool' ),
						// Never readonly: even a playbook that only reads records a session, and readonly would make its route a GET.
						'annotations'  => array( 'readonly' => false, 'destructive' => false, 'idempotent' => false ),
					),
				)
			);
		}
	}

	/**
	 * @param mixed $input
	 * @return array|WP_Error What the playbook returns, and its session's id.
	 */
	private static function execute( string $id, $input ) {
		try {
			$run = Router::dispatch( new Request( 'POST', '/runs', (object) array( 'playbook' => $id, 'args' => (object) Json::from_php( $input ?: array() ) ), 'ability' ) );
		} catch ( Refusal $refusal ) {
			return $refusal->to_wp_error();
		}
		if ( $run['error'] ) {
			$data = array( 'session_id' => $run['session_id'] ) + (array) $run['error']['data'];
			return ( new Refusal( $run['error']['code'], $run['error']['message'], 400, $run['error']['hint'], $data ) )->to_wp_error();
		}
		return (array) $run['result'] + array( self::session_key( (array) $run['result'] ) => $run['session_id'] );
	}

	private static function session_key( array $result ): string {
		return array_key_exists( 'session_id', $result ) ? 'respira_session_id' : 'session_id';
	}

	/**
	 * WordPress needs a type on every node and chokes on empty `properties`. It checks output after the writes,
	 * so an output schema must describe without being able to fail.
	 */
	private static function for_wordpress( array $schema, bool $is_output ): array {
		if ( $is_output ) {
			$schema = array_intersect_key( $schema, array_flip( array( 'type', 'description', 'properties', 'items' ) ) );
		}
		foreach ( array( 'items', 'additionalProperties' ) as $keyword ) {
			if ( is_array( $schema[ $keyword ] ?? null ) ) {
				$schema[ $keyword ] = self::for_wordpress( $schema[ $keyword ], $is_output );
			}
		}
		foreach ( array_intersect_key( $schema, array_flip( array( 'properties', 'patternProperties', 'anyOf', 'oneOf' ) ) ) as $keyword => $children ) {
			$schema[ $keyword ] = array_map( static fn( array $child ): array => self::for_wordpress( $child, $is_output ), $children );
			if ( ! $children ) {
				unset( $schema[ $keyword ] );
			}
		}
		// An input with a default is never missing, though WordPress would say so.
		if ( is_array( $schema['required'] ?? null ) ) {
			$schema['required'] = array_values( array_filter( $schema['required'], static fn( string $name ): bool => ! isset( $schema['properties'][ $name ]['default'] ) ) );
		}
		if ( $is_output && isset( $schema['type'] ) ) {
			$schema['type'] = array_values( array_unique( array_merge( (array) $schema['type'], array( 'null' ) ) ) );
		}
		return $schema + array( 'type' => self::ANY_TYPE );
	}
}
