<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

/** SEOPress. */
final class SeoPress extends MetaSeoPlugin {
	protected const KEYS = array(
		'title'         => '_seopress_titles_title',
		'description'   => '_seopress_titles_desc',
		'focus_keyword' => '_seopress_analysis_target_kw',
		'canonical'     => '_seopress_robots_canonical',
		'noindex'       => '_seopress_robots_index',
	);

	public function name(): string {
		return 'seopress';
	}

	public function label(): string {
		return 'SEOPress';
	}

	public function is_active(): bool {
		return defined( 'SEOPRESS_VERSION' );
	}

	protected function is_noindex( string $kind, string $subtype, $stored ): bool {
		return 'yes' === $stored;
	}

	protected function with_noindex( string $kind, string $subtype, $stored, bool $noindex ) {
		return $noindex ? 'yes' : '';
	}
}
