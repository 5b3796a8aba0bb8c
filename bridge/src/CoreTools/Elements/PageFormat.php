<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Model\Integration;
use WP_Post;

/** The integration of a page builder whose pages the element tools can edit. */
interface PageFormat extends Integration {
	/** Null where the builder does not show this post. Asked only while the plugin is active, and may refuse the user. */
	public function page_of( WP_Post $post ): ?Page;
}
