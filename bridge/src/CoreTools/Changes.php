<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Model\ObjectId;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Tools\Plan;

/** Builds the changes that a preview shows. In both methods, $fields holds each field's old and new value. */
final class Changes {
	/** The object has no id yet, so it is called "new". */
	public static function created( string $kind, string $label, array $fields ): Change {
		return Plan::change( (string) ObjectId::of( $kind, 'new' ), $label, 'created', $fields );
	}

	/** @param ?string $label Null for the label that diffs use. */
	public static function updated( ObjectId $object, array $fields, ?string $label = null ): Change {
		return Plan::change( (string) $object, $label ?? Labels::object( (string) $object ), 'updated', $fields );
	}
}
