<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Model\Table;

/** One stored value that names something that the session created. */
final class Reference {
	/**
	 * The ways to name a thing, from the one that says least about when it was written. A redirect is made for links that are
	 * there already, as a page that is published again may have. And anyone can type a page's address before it exists.
	 */
	public const DETOUR  = 0;
	public const ADDRESS = 1;
	public const FILE    = 2;
	public const ID      = 3;

	/** The object that is named. */
	public string $target;
	public int $form;
	/** The object that holds the value. */
	public string $user;
	public Table $table;
	/** Without its text. */
	public array $row;
	public string $column;
	/** Its meta key or option name. */
	public string $name;
	/** For a post or its meta, that post's type and dates. */
	public ?array $post;
}
