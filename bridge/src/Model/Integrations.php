<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Support\RequestState;

/** The integrations of this request: ours and other plugins', which all come through one filter. */
final class Integrations {
	/** @var Integration[] */
	private array $all;
	private PluginData $data;

	public function __construct() {
		$listed     = (array) apply_filters( 'respira_tui_integrations', array() );
		$this->all  = array_values( array_filter( $listed, static fn( $one ): bool => $one instanceof Integration ) );
		$this->data = new PluginData();
		foreach ( $this->all as $integration ) {
			$integration->describe( $this->data );
		}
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

	public static function data(): PluginData {
		return RequestState::of( self::class )->data;
	}
}
