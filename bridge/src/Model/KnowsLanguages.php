<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin shows each visitor only the posts of one language. */
interface KnowsLanguages {
	/** Its code, such as fr. Empty where the post has none. */
	public function language_of( int $post_id ): string;
}
