<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

/** SEOPress. */
final class SeoPress extends MetaSeoPlugin {
	public function name(): string {
		return 'seopress';
	}

	public function label(): string {
		return 'SEOPress';
	}

	public function is_active(): bool {
		return defined( 'SEOPRESS_VERSION' );
	}

	public function term_keys(): array {
		return array( '_seopress_titles_title', '_seopress_titles_desc', '_seopress_analysis_target_kw', '_seopress_robots_canonical' );
	}
}
