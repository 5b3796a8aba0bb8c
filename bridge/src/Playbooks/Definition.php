<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Schema\Inputs;
use RespiraTui\Schema\Problems;
use stdClass;

/** A playbook as the runner reads it. What is stored and sent is the author's own JSON, which keeps the keys that we do not know. */
final class Definition {
	/** Empty in an unfinished one, as is the label. */
	public string $id = '';
	public string $label = '';
	public stdClass $input_schema;
	/** @var Step[] */
	public array $steps;
	/** @var mixed Null where the result is the captures. */
	public $returns;

	/** @param stdClass $json Passed the analysis when it was saved. */
	public static function from_json( stdClass $json ): self {
		array_map( array( StrayKeys::class, 'refuse_ignored_condition' ), $json->steps, array_keys( $json->steps ) );
		$definition               = new self();
		$definition->id           = $json->id;
		$definition->label        = $json->label;
		$definition->input_schema = $json->input_schema;
		$definition->steps        = self::steps_in( $json );
		$definition->returns      = $json->returns ?? null;
		return $definition;
	}

	/** As much of a half-written playbook as can be previewed. */
	public static function unfinished( stdClass $json ): self {
		$definition               = new self();
		$definition->input_schema = Inputs::usable_schema( $json->input_schema ?? null, '', new Problems() );
		$definition->steps        = self::steps_in( $json );
		$definition->returns      = $json->returns ?? null;
		foreach ( $definition->steps as $step ) {
			$step->tool ??= '';
			$step->args ??= new stdClass();
			$step->label  = null;
		}
		return $definition;
	}

	/** @return Step[] Of any JSON object. */
	public static function steps_in( stdClass $json ): array {
		return array_map( array( Step::class, 'from_json' ), is_array( $json->steps ?? null ) ? $json->steps : array() );
	}
}
