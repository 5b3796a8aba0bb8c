<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Respira;

use RespiraTui\Playbooks\SavedSecrets;
use stdClass;

/** Managing playbooks over the wire, where a definition's fields stand at the top of the body and of the answer. */
final class Playbooks {
	public static function list( Call $call ): array {
		$playbooks = $call->ask( 'GET', '/playbooks' );
		return array( 'playbooks' => $playbooks, 'total' => count( $playbooks ) );
	}

	public static function create( Call $call ): array {
		return self::flatten( $call->ask( 'POST', '/playbooks', array( 'definition' => (object) $call->args ) ) );
	}

	public static function get( Call $call ): array {
		return self::flatten( $call->ask( 'GET', self::path( $call ) ) );
	}

	public static function update( Call $call ): array {
		$changes = array_diff_key( $call->args, array_flip( array( 'playbook', 'expected_version' ) ) );
		$body    = array( 'changes' => (object) $changes, 'expected_version' => $call->args['expected_version'] ?? null );
		return self::flatten( $call->ask( 'PATCH', self::path( $call ), $body ) );
	}

	public static function delete( Call $call ): array {
		return $call->ask( 'DELETE', self::path( $call ) );
	}

	/** Among the site's playbooks and Abilities. */
	public static function search_abilities( Call $call ): array {
		$abilities = $call->ask( 'GET', '/abilities' );
		foreach ( $call->ask( 'GET', '/playbooks', array( 'full' => true ) ) as $playbook ) {
			$abilities[] = array(
				'name'         => $playbook->ability_id,
				'label'        => $playbook->label,
				'description'  => $playbook->description,
				'category'     => 'respira-playbooks',
				'input_schema' => SavedSecrets::public_schema( $playbook ),
				'readonly'     => ! $playbook->writes,
				'enabled'      => true,
			);
		}
		$found = array_filter( $abilities, static fn( array $ability ): bool => self::matches( $ability, $call ) );
		$limit = max( 1, (int) ( $call->typed()->optional( 'limit', 'string' ) ?? 100 ) );
		return array( 'abilities' => array_slice( $found, 0, $limit ), 'total' => count( $found ) );
	}

	private static function matches( array $ability, Call $call ): bool {
		$ability += array( 'label' => '', 'description' => '', 'category' => '', 'readonly' => false );
		$facts    = array(
			'q'        => "{$ability['name']} {$ability['label']} {$ability['description']}",
			'plugin'   => strtok( $ability['name'], '/' ),
			'category' => $ability['category'],
			'kind'     => $ability['readonly'] ? 'read' : 'write',
		);
		foreach ( $facts as $filter => $text ) {
			foreach ( wp_parse_list( $call->typed()->optional( $filter, 'string' ) ?? '' ) as $word ) {
				if ( false === stripos( $text, $word ) ) {
					return false;
				}
			}
		}
		return true;
	}

	private static function path( Call $call ): string {
		return '/playbooks/' . rawurlencode( $call->args['playbook'] );
	}

	private static function flatten( stdClass $playbook ): array {
		return array_diff_key( (array) $playbook, array_flip( array( 'definition', 'secret_inputs', 'secret_values' ) ) ) + (array) $playbook->definition;
	}
}
