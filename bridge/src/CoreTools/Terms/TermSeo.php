<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Terms;

use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Options\Options;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use stdClass;
use WP_Taxonomy;

/** A term's `seo` argument, written where the site's SEO plugin reads it. */
final class TermSeo {
	private const FIELDS       = array( 'title', 'description', 'focus_keyword', 'canonical' );
	private const YOAST        = 'WPSEO_VERSION';
	private const YOAST_OPTION = 'wpseo_taxonomy_meta';
	/** Each plugin's keys for the fields above, by a constant that it defines. Yoast's are in an option, the others' in term meta. */
	private const KEYS = array(
		self::YOAST         => array( 'wpseo_title', 'wpseo_desc', 'wpseo_focuskw', 'wpseo_canonical' ),
		'RANK_MATH_VERSION' => array( 'rank_math_title', 'rank_math_description', 'rank_math_focus_keyword', 'rank_math_canonical_url' ),
		'SEOPRESS_VERSION'  => array( '_seopress_titles_title', '_seopress_titles_desc', '_seopress_analysis_target_kw', '_seopress_robots_canonical' ),
	);

	private string $taxonomy;
	private string $plugin = '';
	/** @var array<string, string> By the plugin's keys. */
	private array $values = array();

	public static function schema(): stdClass {
		$fields = Schema::record( array_fill_keys( self::FIELDS, Schema::text() ), array(), 'For Yoast SEO, Rank Math or SEOPress.' );
		return (object) ( (array) $fields + Schema::ADVANCED );
	}

	public function __construct( WP_Taxonomy $taxonomy, array $given ) {
		$this->taxonomy = $taxonomy->name;
		if ( ! $given ) {
			return;
		}
		Refusal::unless_allowed( "edit terms of $taxonomy->name", $taxonomy->cap->edit_terms );
		$this->plugin = (string) current( array_filter( array_keys( self::KEYS ), 'defined' ) );
		if ( ! $this->plugin ) {
			throw new Refusal( 'respira_no_seo_plugin', '"seo" needs Yoast SEO, Rank Math or SEOPress, and none is active.', 400, 'For another, use "meta".' );
		}
		foreach ( $given as $field => $text ) {
			// Not sanitize_text_field, which takes the %ca of %category% for an encoded byte.
			$given[ $field ] = 'canonical' === $field ? sanitize_url( $text ) : wp_strip_all_tags( $text, true );
		}
		$this->values = Writes::renamed( $given, array_combine( self::FIELDS, self::KEYS[ $this->plugin ] ) );
	}

	public function fields( ?int $id ): array {
		$fields = array();
		foreach ( $this->values as $key => $value ) {
			$fields[ Labels::meta( $key ) ] = array( $id ? $this->stored( $id, $key ) : '', $value );
		}
		return $fields;
	}

	public function write( int $id ): void {
		if ( self::YOAST !== $this->plugin ) {
			foreach ( $this->values as $key => $value ) {
				Meta::store( 'term', $id, $key, $value );
			}
			return;
		}
		$own   = fn(): array => array_map( fn( string $key ): string => $this->stored( $id, $key ), array_keys( $this->values ) );
		$write = function () use ( $id ): void {
			$all = get_option( self::YOAST_OPTION ) ?: array();

			$all[ $this->taxonomy ][ $id ] = array_replace( $all[ $this->taxonomy ][ $id ] ?? array(), $this->values );
			update_option( self::YOAST_OPTION, $all );
		};
		Options::write_keys( self::YOAST_OPTION, $own(), $own, $write );
		// Yoast rebuilds what it prints from on this hook.
		do_action( 'edited_term', $id, get_term( $id )->term_taxonomy_id, $this->taxonomy, array() );
	}

	private function stored( int $id, string $key ): string {
		if ( self::YOAST === $this->plugin ) {
			return (string) ( get_option( self::YOAST_OPTION )[ $this->taxonomy ][ $id ][ $key ] ?? '' );
		}
		return (string) get_term_meta( $id, $key, true );
	}
}
