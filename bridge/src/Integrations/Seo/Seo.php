<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\Model\AddsArguments;
use RespiraTui\Model\BaseIntegration;

/** Adds the `seo` argument, which is the same for every SEO plugin. */
final class Seo extends BaseIntegration implements AddsArguments {
	public function name(): string {
		return 'seo';
	}

	/** Always, so that a playbook with `seo` can be saved on any site. The step says so if the site has no SEO plugin. */
	public function is_active(): bool {
		return true;
	}

	public function tools(): array {
		return SeoArgument::active_plugin() ? array( SeoByAddress::tool() ) : array();
	}

	public function arguments( string $kind ): array {
		return array( 'seo' => new SeoArgument( $kind ) );
	}
}
