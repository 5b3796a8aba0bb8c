<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\CoreTools\References\Portable;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Model\Addon;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;

/** Rank Math. Its redirects have an integration of their own. */
final class RankMath extends MetaSeoPlugin implements Addon, Portable {
	protected const KEYS = array(
		'title'         => 'rank_math_title',
		'description'   => 'rank_math_description',
		'focus_keyword' => 'rank_math_focus_keyword',
		'canonical'     => 'rank_math_canonical_url',
		'noindex'       => 'rank_math_robots',
	);

	public function name(): string {
		return 'rank-math';
	}

	public function label(): string {
		return 'Rank Math';
	}

	public function is_active(): bool {
		return defined( 'RANK_MATH_VERSION' );
	}

	public function describe( PluginData $data ): void {
		parent::describe( $data );
		$data->label( 'rank_math_robots', 'robots' );
		$stamps = 'rank_math_(og_content_image|internal_links_processed|analytic_object_id)';
		$data->meta( MetaKinds::VOLATILE | MetaKinds::NO_USE | MetaKinds::NOT_COPIED, $stamps );
		$data->meta( MetaKinds::INCIDENTAL | MetaKinds::MACHINERY, 'rank_math_(seo|contentai)_score' );
		$data->meta( MetaKinds::MACHINERY, 'rank_math_(advanced_)?robots' );
		$data->tables( PluginData::DERIVED | PluginData::NO_USE, 'rank_math_internal_*', 'rank_math_analytics_*' );
		$data->tables( PluginData::NO_USE, 'rank_math_404_logs' );
		$data->counters( 'rank_math_internal_meta', 'incoming_link_count' );
		$data->read_at_boot( 'options', 'rank_math_modules', 'rank-math-options-general' );
		$data->options_without_uses( 'rank_math_(notifications|indexnow_log)' );
	}

	public function portability( Rules $rules ): void {
		$rules->ids['rank_math_primary_.+'] = 'term';
		$rules->owners['rank_math_.+']      = $this->label();
		$rules->local[]                     = 'rank_math_(seo|contentai)_score';
	}

	public function owner_of( string $table, array $row ): ?ObjectId {
		return 'rank_math_internal_meta' === $table ? ObjectId::of( 'post', $row['object_id'] ) : null;
	}

	public function capability( string $field ): ?string {
		return in_array( $field, array( 'canonical', 'noindex' ), true ) ? 'rank_math_onpage_advanced' : 'rank_math_onpage_general';
	}

	/** It keeps sitemaps as files, which list what may be indexed. */
	public function rebuild( array $objects ): void {
		if ( class_exists( 'RankMath\Sitemap\Cache' ) && \RankMath\Sitemap\Cache::cached_files() ) {
			\RankMath\Sitemap\Cache::invalidate_storage();
		}
	}

	protected function saved( string $kind, int $id ): void {
		$this->rebuild( array( ObjectId::of( $kind, $id ) ) );
	}

	protected function is_noindex( string $kind, string $subtype, $stored ): bool {
		return in_array( 'noindex', self::robots( $kind, $subtype, $stored ), true );
	}

	/** The list holds other rules too, such as nofollow. */
	protected function with_noindex( string $kind, string $subtype, $stored, bool $noindex ) {
		return array( $noindex ? 'noindex' : 'index', ...array_values( array_diff( self::robots( $kind, $subtype, $stored ), array( 'index', 'noindex' ) ) ) );
	}

	/**
	 * @param mixed $stored
	 * @return string[] The object's own rules, or else those of its type, or else the site's.
	 */
	private static function robots( string $kind, string $subtype, $stored ): array {
		if ( $stored && is_array( $stored ) ) {
			return $stored;
		}
		$settings = get_option( 'rank-math-options-titles' );
		$prefix   = ( 'post' === $kind ? 'pt' : 'tax' ) . "_$subtype";
		return (array) ( $settings[ 'on' === ( $settings[ "{$prefix}_custom_robots" ] ?? '' ) ? "{$prefix}_robots" : 'robots_global' ] ?? array() );
	}
}
