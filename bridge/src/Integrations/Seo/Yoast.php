<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\CoreTools\Options\Options;
use RespiraTui\Model\Addon;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;

/** Yoast SEO prints from its own copy of each post and term, called an indexable. */
final class Yoast extends BaseIntegration implements Addon, SeoPlugin {
	/** One option holds the fields of all terms. */
	private const TERM_OPTION = 'wpseo_taxonomy_meta';

	public function name(): string {
		return 'yoast';
	}

	public function label(): string {
		return 'Yoast SEO';
	}

	public function is_active(): bool {
		return defined( 'WPSEO_VERSION' );
	}

	public function describe( PluginData $data ): void {
		$data->tables( PluginData::DERIVED | PluginData::NO_USE, 'yoast_indexable', 'yoast_indexable_hierarchy', 'yoast_seo_links' );
		$data->counters( 'yoast_indexable', 'incoming_link_count' );
		$data->content_options( self::TERM_OPTION );
		$data->meta( MetaKinds::NO_USE, '\w*yoast_notifications' );
	}

	public function term_keys(): array {
		return array( 'wpseo_title', 'wpseo_desc', 'wpseo_focuskw', 'wpseo_canonical' );
	}

	public function read_term( string $taxonomy, int $id, string $key ): string {
		return (string) ( get_option( self::TERM_OPTION )[ $taxonomy ][ $id ][ $key ] ?? '' );
	}

	public function write_term( string $taxonomy, int $id, array $values ): void {
		$read  = fn(): array => array_map( fn( string $key ): string => $this->read_term( $taxonomy, $id, $key ), array_keys( $values ) );
		$write = static function () use ( $taxonomy, $id, $values ): void {
			$all = get_option( self::TERM_OPTION ) ?: array();

			$all[ $taxonomy ][ $id ] = array_replace( $all[ $taxonomy ][ $id ] ?? array(), $values );
			update_option( self::TERM_OPTION, $all );
		};
		Options::write_keys( self::TERM_OPTION, $read(), $read, $write );
		// Yoast rebuilds the term's indexable on this hook.
		do_action( 'edited_term', $id, get_term( $id )->term_taxonomy_id, $taxonomy, array() );
	}

	/** Yoast may have rebuilt an indexable since the run, from the run's changes. */
	public function rebuild( array $objects ): void {
		if ( ! function_exists( 'YoastSEO' ) ) {
			return;
		}
		$index   = \YoastSEO()->classes->get( 'Yoast\WP\SEO\Repositories\Indexable_Repository' );
		$builder = \YoastSEO()->classes->get( 'Yoast\WP\SEO\Builders\Indexable_Builder' );
		foreach ( array( 'post' => 'get_post', 'term' => 'get_term' ) as $kind => $find ) {
			$ids = ObjectId::numbers( $kind, $objects );
			foreach ( $ids ? $index->find_by_multiple_ids_and_type( $ids, $kind, false ) : array() as $row ) {
				$find( $row->object_id ) ? $builder->build_for_id_and_type( $row->object_id, $kind, $row ) : $row->delete();
			}
		}
	}
}
