<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\Model\Integration;

/** An SEO plugin that the `seo` argument can write to. */
interface SeoPlugin extends Integration {
	/** The plugin's name, for messages. */
	public function label(): string;

	/** @return string[] Its keys for a term's title, description, focus keyword and canonical address, in that order. */
	public function term_keys(): array;

	public function read_term( string $taxonomy, int $id, string $key ): string;

	/** @param array<string, string> $values By its keys. */
	public function write_term( string $taxonomy, int $id, array $values ): void;
}
