<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Abilities;

use RespiraTui\Playbooks\SavedSecrets;
use RespiraTui\Playbooks\Store;
use RespiraTui\Schema\Inputs;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use stdClass;
use WP_Ability;
use WP_Error;
use WP_REST_Request;

/** An Ability whose input only the bridge's validator reads, so that it gives the same result as through every other transport. */
final class PlaybookAbility extends WP_Ability {
	/**
	 * WordPress asks this before it checks who calls, so the schema is the one without secrets.
	 *
	 * @param mixed $input
	 * @return true|WP_Error
	 */
	public function validate_input( $input = null ) {
		$verdict = true;
		try {
			if ( null !== $input && ! is_array( $input ) && ! is_object( $input ) ) {
				throw new Refusal( 'respira_invalid_input', 'The input must be an object.' );
			}
			Inputs::accept( SavedSecrets::public_schema( Store::get( basename( $this->get_name() ) ) ), self::args( $input ) );
		} catch ( Refusal $refusal ) {
			$verdict = new WP_Error( 'ability_invalid_input', $refusal->getMessage(), $refusal->to_wp_error()->get_error_data() );
		}
		// A site's own rule still has its say.
		$verdict = apply_filters( 'wp_ability_validate_input', $verdict, $input, $this->get_name() );
		return false === $verdict ? new WP_Error( 'ability_invalid_input', 'Invalid input.' ) : $verdict;
	}

	/** @param mixed $input */
	public static function args( $input ): stdClass {
		return (object) Json::from_php( $input ?: array() );
	}

	/**
	 * WordPress's route has converted the input by now: "02134" to a number, and text to a list at each space. This puts back what was sent.
	 *
	 * @param mixed $response
	 * @param mixed $handler
	 * @return mixed
	 */
	public static function restore_input( $response, $handler, WP_REST_Request $request ) {
		$name = $request->get_url_params()['name'] ?? '';
		if ( 0 === stripos( $request->get_route(), '/wp-abilities/' ) && wp_has_ability( $name ) && wp_get_ability( $name ) instanceof self ) {
			$sent = json_decode( (string) $request->get_body() )->input ?? null;
			if ( $sent instanceof stdClass ) {
				$request->set_param( 'input', self::as_arrays( $sent ) );
			}
		}
		return $response;
	}

	/**
	 * Plugins' filters expect arrays. An object that would then read as a list, such as {}, stays one.
	 *
	 * @param mixed $value
	 * @return mixed
	 */
	private static function as_arrays( $value ) {
		if ( ! Json::is_container( $value ) ) {
			return $value;
		}
		$entries = array_map( array( self::class, 'as_arrays' ), (array) $value );
		return $value instanceof stdClass && Json::is_list( $entries ) ? (object) $entries : $entries;
	}
}
