<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin knows which of its fields hold words and which a choice. Find and replace must otherwise guess. */
interface KnowsProse {
	/**
	 * @param string $name A meta key of the object, or the option's name.
	 * @return ?bool Null where the plugin does not know, or the value holds both.
	 */
	public function is_prose( ObjectId $object, string $name ): ?bool;
}
