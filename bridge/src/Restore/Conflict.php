<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

/** Later work that a restore would overwrite. */
final class Conflict {
	public string $object;
	public string $label;
	/** Empty for the object as a whole. */
	public string $field;
	public string $message;
	/** What the session left there and what is there now, from Diff::later. */
	public ?array $later;

	public function __construct( string $object, string $label, string $field, string $message, ?array $later = null ) {
		$this->object  = $object;
		$this->label   = $label;
		$this->field   = $field;
		$this->message = $message;
		$this->later   = $later;
	}

	/** One field of one object has one conflict. */
	public function key(): string {
		return self::key_of( $this->object, $this->field );
	}

	public static function key_of( string $object, string $field ): string {
		return "$object $field";
	}

	/** As replies and a failed run's record hold it. */
	public function to_array(): array {
		return array( 'object' => $this->object, 'label' => $this->label, 'field' => $this->field, 'message' => $this->message, 'later' => $this->later );
	}
}
