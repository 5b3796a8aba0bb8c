<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Abilities;

use RespiraTui\Api\Request;
use RespiraTui\Api\Router;
use RespiraTui\Api\RunAnswer;
use RespiraTui\Playbooks\SavedSecrets;
use RespiraTui\Playbooks\Store;
use RespiraTui\Plugin;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use RespiraTui\Tools\Catalogue;
use stdClass;
use Throwable;
use WP_Error;

/** Each playbook as a WordPress Ability (6.9 and later). */
final class PlaybookAbilities {
	private const CATEGORY = 'respira-playbooks';

	private bool $left_out = false;

	public static function register_category(): void {
		if ( ! wp_has_ability_category( self::CATEGORY ) ) {
			$details = array( 'label' => 'Playbooks', 'description' => 'Multi-step jobs that run as one restorable session.' );
			wp_register_ability_category( self::CATEGORY, $details );
		}
	}

	/** For a request that ends after it has listed other plugins' Abilities: describing every playbook would be most of its work. */
	public static function leave_out(): void {
		RequestState::of( self::class )->left_out = true;
	}

	public static function register(): void {
		add_filter( 'rest_request_before_callbacks', array( PlaybookAbility::class, 'restore_input' ), PHP_INT_MIN, 3 );
		foreach ( RequestState::of( self::class )->left_out ? array() : Store::all() as $playbook ) {
			if ( ! wp_has_ability( $playbook->ability_id ) ) {
				Plugin::contain( static fn() => wp_register_ability( $playbook->ability_id, self::describe( $playbook ) ) );
			}
		}
	}

	private static function describe( stdClass $playbook ): array {
		$id     = $playbook->id;
		$output = Json::to_php( $playbook->output_schema );
		$key    = self::free_key( 'session_id', $output['properties'] ?? array() );
		$tools  = array_column( $playbook->definition->steps, 'tool' );

		$output['properties'][ $key ] = array( 'type' => 'string', 'description' => 'The session that undoes this run.' );

		$annotations = array(
			// Even a playbook that only reads records a session, and readonly would put its inputs into a GET's address.
			'readonly'    => false,
			'destructive' => $playbook->writes && array_filter( $tools, array( Catalogue::class, 'overwrites' ) ),
			'idempotent'  => ! $playbook->writes,
		);
		return array(
			'label'               => $playbook->label,
			'description'         => $playbook->description ?: $playbook->label,
			'ability_class'       => PlaybookAbility::class,
			'category'            => self::CATEGORY,
			'input_schema'        => Dialect::input( Json::to_php( SavedSecrets::public_schema( $playbook ) ) ) + array( 'default' => array() ),
			'output_schema'       => array( 'type' => 'object' ) + Dialect::output( $output ),
			'permission_callback' => static fn(): bool => current_user_can( 'edit_posts' ),
			'execute_callback'    => static fn( $input = null ) => self::execute( $id, $input ),
			'meta'                => array(
				'public'       => true,
				'show_in_rest' => true,
				'mcp'          => array( 'public' => true, 'type' => 'tool' ),
				'annotations'  => $annotations,
			),
		);
	}

	/**
	 * @param mixed $input
	 * @return array|WP_Error What the playbook returns, and its session's id.
	 */
	private static function execute( string $id, $input ) {
		$body = (object) array( 'playbook' => $id, 'args' => PlaybookAbility::args( $input ) );
		try {
			$run = Router::dispatch( new Request( 'POST', '/runs', $body, 'ability' ) );
			Refusal::unless_succeeded( $run );
		} catch ( Throwable $error ) {
			return Refusal::from( $error )->to_wp_error();
		}
		if ( 'succeeded' !== $run['status'] ) {
			return self::unwritten( $id, $run );
		}
		$result = (array) $run['result'];
		return $result + array_filter( array( self::free_key( 'session_id', $result ) => $run['session_id'] ?? null ) );
	}

	/** A proposal or a dry run. WordPress checks it against the playbook's output schema, so it uses none of that's keys. */
	private static function unwritten( string $id, array $run ): array {
		$taken  = (array) ( Store::saved( $id )->output_schema->properties ?? array() );
		$answer = array();
		foreach ( RunAnswer::unwritten( $run ) as $key => $value ) {
			$answer[ self::free_key( $key, $taken ) ] = $value;
		}
		return $answer;
	}

	private static function free_key( string $key, array $result ): string {
		return array_key_exists( $key, $result ) ? "respira_$key" : $key;
	}
}
