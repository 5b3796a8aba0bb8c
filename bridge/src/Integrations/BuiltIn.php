<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Integrations\Acf\Acf;
use RespiraTui\Integrations\Elementor\Elementor;
use RespiraTui\Integrations\Polylang\Polylang;
use RespiraTui\Integrations\Redirects\RankMathRedirects;
use RespiraTui\Integrations\Redirects\Redirection;
use RespiraTui\Integrations\Redirects\Redirects;
use RespiraTui\Integrations\Seo\RankMath;
use RespiraTui\Integrations\Seo\Seo;
use RespiraTui\Integrations\Seo\SeoPress;
use RespiraTui\Integrations\Seo\Yoast;
use RespiraTui\Integrations\WooCommerce\WooCommerce;
use RespiraTui\Model\Integration;

/** The integrations that come with the bridge. */
final class BuiltIn {
	/** @return Integration[] Of several active page builders or SEO plugins, the first counts. */
	public static function all(): array {
		return array(
			new Elementor(),
			new DetectedBuilder( 'divi', 'ET_BUILDER_VERSION' ),
			new DetectedBuilder( 'bricks', 'BRICKS_VERSION' ),
			new DetectedBuilder( 'beaver', 'FL_BUILDER_VERSION' ),
			new DetectedBuilder( 'wpbakery', 'WPB_VC_VERSION' ),
			new DetectedBuilder( 'oxygen', 'CT_VERSION' ),
			new WooCommerce(),
			new Acf(),
			new Seo(),
			new Yoast(),
			new RankMath(),
			new SeoPress(),
			new Polylang(),
			new Redirects(),
			new Redirection(),
			new RankMathRedirects(),
			new ActionScheduler(),
			new AuditLogs(),
			new CachePlugins(),
			new Forms(),
			new TypeBuilders(),
			new Utilities(),
		);
	}
}
