<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin keeps people's own fields in options. Asked only while it is active. */
interface LabelsOptions extends Integration {
	/** People's words for an option; null for one that it does not know. */
	public function label_of_option( string $name ): ?string;
}
