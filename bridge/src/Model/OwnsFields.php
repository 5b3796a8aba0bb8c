<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/**
 * For an integration whose plugin would ignore a raw write to some fields, or be broken by it. The tools for posts and terms refuse to
 * change those. A field that rebuild() can catch up with needs no owner.
 */
interface OwnsFields extends Integration {
	/** The plugin's name, for messages. */
	public function label(): string;

	/**
	 * What to use in place of a raw write, as a sentence; null where a raw write works. Asked only while the plugin is active, for each
	 * field that a step would change. To own a whole post type, answer for any field.
	 *
	 * @param string $kind    post or term.
	 * @param string $subtype The post type or the taxonomy.
	 * @param ?int   $id      Null for an object that does not exist yet.
	 * @param string $field   An argument, such as content; meta.KEY, in lower case as the database ignores case; or taxonomies.NAME.
	 * @param mixed  $value   As the step gives it.
	 */
	public function instead_of( string $kind, string $subtype, ?int $id, string $field, $value ): ?string;
}
