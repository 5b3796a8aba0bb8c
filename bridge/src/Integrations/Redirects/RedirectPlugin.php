<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use RespiraTui\Model\LabelsRows;

/** A plugin that the redirect tools can use. An address here is a decoded path from the host's root, with any query. */
interface RedirectPlugin extends LabelsRows {
	/** Whether it is set up to answer visitors. */
	public function has_redirects(): bool;

	/** The plugin's name, for messages. */
	public function label(): string;

	public function capability(): string;

	/** Whether a redirect from one address would also answer the other. */
	public function catches( string $from, string $address ): bool;

	/** @return Redirect[] Those from exactly this address, enabled or not, in the order that they are tried. */
	public function find( string $from ): array;

	/** What a visitor to this address gets. */
	public function answer( string $address ): ?Redirect;

	/** Throws a Refusal if such a redirect would not work. */
	public function check( Redirect $new ): void;

	/** @return int The id of the redirect, which is a new one if its id was 0. */
	public function save( Redirect $redirect ): int;

	/** @return Redirect[] Those that one row of its table holds. */
	public function of_row( array $row ): array;

	/** @return Redirect[] Oldest first. */
	public function all(): array;
}
