<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use Throwable;

/** The integrations of this request: ours and other plugins', which all come through one filter. */
final class Integrations {
	/** @var Integration[] */
	private array $all;
	private PluginData $data;

	/** A faulty integration stops the request: without what it declares, a write or a restore could do harm. */
	public function __construct() {
		$this->all  = array_values( (array) apply_filters( 'respira_tui_integrations', array() ) );
		$this->data = new PluginData();
		foreach ( $this->all as $integration ) {
			if ( ! $integration instanceof Integration ) {
				throw self::fault( is_string( $integration ) ? $integration : gettype( $integration ), 'It is not an instance of Integration.' );
			}
			try {
				$integration->describe( $this->data );
			} catch ( Throwable $error ) {
				throw self::fault( $integration->name(), Refusal::from( $error )->getMessage() );
			}
		}
	}

	public static function fault( string $name, string $cause ): Refusal {
		$hint = 'Fix or deactivate the plugin that adds it.';
		return new Refusal( 'respira_integration_invalid', "The integration \"$name\" cannot be used. $cause", 500, $hint );
	}

	/** @return Integration[] */
	public static function all(): array {
		return RequestState::of( self::class )->all;
	}

	/** @return Integration[] */
	public static function active(): array {
		return array_values( array_filter( self::all(), static fn( Integration $one ): bool => $one->is_active() ) );
	}

	/**
	 * Those that implement a further interface, active or not.
	 *
	 * @template T of object
	 * @param class-string<T> $interface
	 * @return T[]
	 */
	public static function offering( string $interface ): array {
		return array_values( array_filter( self::all(), static fn( Integration $one ): bool => $one instanceof $interface ) );
	}

	/**
	 * For a tool that has written rows past their plugins' hooks.
	 *
	 * @param ObjectId[] $objects
	 */
	public static function rebuild( array $objects ): void {
		foreach ( $objects ? self::active() : array() as $integration ) {
			$integration->rebuild( $objects );
		}
	}

	public static function data(): PluginData {
		return RequestState::of( self::class )->data;
	}
}
