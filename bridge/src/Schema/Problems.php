<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use RespiraTui\Support\Refusal;

/** The problems found in one document, each at its JSON pointer. */
final class Problems {
	private const MAX_PROBLEMS = 200;

	/** @var array[] */
	public array $found = array();

	/** @param array $more `span`, `fixes`, and what else a caller can use. */
	public function add( string $code, string $pointer, string $message, string $hint = '', array $more = array() ): void {
		if ( count( $this->found ) < self::MAX_PROBLEMS ) {
			$this->found[] = compact( 'code', 'pointer', 'message', 'hint' ) + $more;
		}
	}

	/**
	 * One JSON Patch operation that repairs a problem.
	 *
	 * @param mixed $value
	 */
	public static function fix( string $label, string $op, string $path, $value = null, ?string $source = null ): array {
		return compact( 'label', 'op', 'path', 'value', 'source' );
	}

	/** @return array[] */
	public function with_code( string $code ): array {
		return array_values( array_filter( $this->found, static fn( array $problem ): bool => $problem['code'] === $code ) );
	}

	/** Throws a refusal if any problem was found. */
	public function refuse( string $code, string $prefix = '', array $data = array() ): void {
		if ( ! $this->found ) {
			return;
		}
		$first   = $this->found[0];
		$others  = count( $this->found ) - 1;
		$message = $prefix . $first['message'] . ( $others ? " ($others more " . ( 1 === $others ? 'problem' : 'problems' ) . '.)' : '' );
		throw new Refusal( $code, $message, 400, $first['hint'], array( 'pointer' => $first['pointer'], 'problems' => $this->found ) + $data );
	}
}
