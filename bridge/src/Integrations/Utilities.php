<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\PluginData;

/** Search, link checkers, image optimizers, statistics and firewalls keep their own records about the site's content. An id or an address in those is not a use of the object. */
final class Utilities extends DataOnly {
	public function name(): string {
		return 'utilities';
	}

	public function describe( PluginData $data ): void {
		$data->tables( PluginData::NO_USE, 'relevanssi*', 'searchwp_*', 'blc_*', '*internal_links', '*seo_links', 'aioseo_posts' );
		$data->tables( PluginData::NO_USE, '*smush_*', 'ewwwio_*', 'imagify_*', 'shortpixel_*', 'as3cf_*', 'wf[a-z]*' );
		$data->meta( MetaKinds::NO_USE, 'akismet_.*' );
	}
}
