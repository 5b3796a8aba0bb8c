<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin lets people define fields, so that their labels cannot be declared in describe(). Asked only while it is active. */
interface LabelsFields extends Integration {
	/** People's words for a meta key; null for one that it does not know. */
	public function label_of( string $meta_key ): ?string;

	/** Whether a meta row or an option only says how another is stored. A diff folds it. */
	public function is_annotation( string $name, string $value ): bool;
}
