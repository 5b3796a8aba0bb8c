<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use stdClass;

/** One step of a definition. The editor sends half-written ones, so a key of the wrong type reads as null. */
final class Step {
	public const KEYS = array( 'tool', 'args', 'capture', 'label', 'when', 'for_each' );
	/** Those that plain Respira lacks. */
	public const EXTENSIONS = array( 'when', 'for_each' );

	public ?string $tool;
	public ?stdClass $args;
	public ?string $capture;
	public ?string $label;
	/** @var mixed A template or a boolean; null for always. */
	public $when;
	/** @var mixed A template or a list; null for no loop. */
	public $for_each;

	/** @param mixed $json */
	public static function from_json( $json ): self {
		$text           = static fn( $value ): ?string => is_string( $value ) ? $value : null;
		$step           = new self();
		$step->tool     = $text( $json->tool ?? null );
		$step->args     = ( $json->args ?? null ) instanceof stdClass ? $json->args : null;
		$step->capture  = $text( $json->capture ?? null );
		$step->label    = $text( $json->label ?? null );
		$step->when     = $json->when ?? null;
		$step->for_each = $json->for_each ?? null;
		return $step;
	}
}
