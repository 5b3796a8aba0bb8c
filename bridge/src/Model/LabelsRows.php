<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin keeps people's work in a table of its own, such as redirects. Asked only while it is active. */
interface LabelsRows extends Integration {
	/** That table, without the site's prefix. */
	public function table(): string;

	/** What one row is, such as "Redirect". */
	public function row_noun(): string;

	/** @param array $row Some or all of its columns. */
	public function row_name( array $row ): string;

	/** @return array<string, string> People's words for its columns. A diff shows no others of a row that comes or goes. */
	public function column_labels(): array;
}
