<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

use JsonSerializable;
use stdClass;

/** A value that is known only in a real run: any template during validation, or a write's result during a preview. */
final class Unknown implements JsonSerializable {
	public const TEXT = '‹known after the run›';

	public stdClass $schema;

	public function __construct( ?stdClass $schema = null ) {
		$this->schema = $schema ?? new stdClass();
	}

	/** @param mixed $value */
	public static function within( $value ): bool {
		if ( Json::is_container( $value ) ) {
			return (bool) array_filter( (array) $value, array( self::class, 'within' ) );
		}
		return $value instanceof self;
	}

	public function jsonSerialize(): string {
		return self::TEXT;
	}
}
