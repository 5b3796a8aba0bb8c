<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use Closure;

/** Something that happens to an object on the site, and can start a schedule. */
final class Event {
	public string $label;
	/** The action that WordPress or a plugin fires. */
	public string $hook;
	/** @var Closure(mixed...): int The object's id, from the action's arguments; 0 where this event did not happen. */
	public Closure $object_of;
	/** @var string[] The inputs that a run can have. */
	public array $fields;
	/** @var Closure(int): ?array Their values, in that order, as the current user may read them. Null where the event no longer holds. */
	public Closure $read;

	public function __construct( string $label, string $hook, Closure $object_of, array $fields, Closure $read ) {
		$this->label     = $label;
		$this->hook      = $hook;
		$this->object_of = $object_of;
		$this->fields    = $fields;
		$this->read      = $read;
	}
}
