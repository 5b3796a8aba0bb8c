<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** An integration whose rebuild() makes a post's rows in some derived tables right whatever they hold, and drops them once the post is gone. */
interface RebuildsRows {
	/** @return string[] Without the site's prefix. Once a step has changed a post, the journal saves no intent for its rows there. */
	public function tables_rebuilt_from_posts(): array;
}
