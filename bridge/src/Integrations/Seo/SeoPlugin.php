<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\Model\Integration;

/** An SEO plugin that the `seo` argument can read and write. In each method, $subtype is the post type or the taxonomy. */
interface SeoPlugin extends Integration {
	/** The plugin's name, for messages. */
	public function label(): string;

	/** @return ?string What a user needs for this field, beside the right to edit the object. */
	public function capability( string $field ): ?string;

	/**
	 * @param ?int $id Null for what a new object starts with.
	 * @return array{title: string, description: string, focus_keyword: string, canonical: string, noindex: bool} The texts as stored.
	 */
	public function read( string $kind, string $subtype, ?int $id ): array;

	/** What the plugin would store for a field's text. */
	public function sanitize( string $field, string $text ): string;

	/** @param array<string, string|bool> $values Some of the fields that read() gives. */
	public function write( string $kind, string $subtype, int $id, array $values ): void;
}
