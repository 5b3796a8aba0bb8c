<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\CoreTools\Options\Options;
use RespiraTui\CoreTools\References\Portable;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Model\Addon;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;
use RespiraTui\Model\RebuildsRows;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Runs\Guard\WriteGuard;

/** Yoast SEO. A post's fields are meta, and one option holds those of all terms. */
final class Yoast extends MetaSeoPlugin implements Addon, Portable, RebuildsRows {
	public const TERM_OPTION = 'wpseo_taxonomy_meta';

	protected const KEYS = array(
		'title'         => '_yoast_wpseo_title',
		'description'   => '_yoast_wpseo_metadesc',
		'focus_keyword' => '_yoast_wpseo_focuskw',
		'canonical'     => '_yoast_wpseo_canonical',
		'noindex'       => '_yoast_wpseo_meta-robots-noindex',
	);

	private const TERM_KEYS = array(
		'title'         => 'wpseo_title',
		'description'   => 'wpseo_desc',
		'focus_keyword' => 'wpseo_focuskw',
		'canonical'     => 'wpseo_canonical',
		'noindex'       => 'wpseo_noindex',
	);
	/** How each kind spells "index" and "noindex". Any other value follows the setting of the type. */
	private const ROBOTS = array( 'post' => array( '2', '1' ), 'term' => array( 'index', 'noindex' ) );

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
		parent::describe( $data );
		$data->tables( PluginData::DERIVED | PluginData::NO_USE, 'yoast_indexable', 'yoast_indexable_hierarchy', 'yoast_seo_links', 'yoast_primary_term' );
		$data->counters( 'yoast_indexable', 'incoming_link_count' );
		$data->term_options( self::TERM_OPTION );
		$data->html_keys( self::TERM_KEYS['title'], self::TERM_KEYS['description'] );
		foreach ( self::TERM_KEYS as $field => $key ) {
			$data->label( $key, SeoArgument::LABELS[ $field ] );
		}
		$data->meta( MetaKinds::NO_USE, '\w*yoast_notifications' );
		$data->meta( MetaKinds::MACHINERY, '_yoast_wpseo_meta-robots-\w+' );
		$data->meta( MetaKinds::INCIDENTAL | MetaKinds::MACHINERY, '_yoast_wpseo_(content_score|linkdex|estimated-reading-time-minutes|wordproof_timestamp)' );
	}

	public function portability( Rules $rules ): void {
		$rules->ids['_yoast_wpseo_primary_.+'] = 'term';
		$rules->id_keys[ self::TERM_OPTION ]   = array( 'term', 1 );
		$rules->owners['_yoast_wpseo_.+']      = $this->label();
		$rules->owners[ self::TERM_OPTION ]    = $this->label();
		$rules->local[]                        = '_yoast_wpseo_(content_score|linkdex|estimated-reading-time-minutes|wordproof_timestamp)';
	}

	public function owner_of( string $table, array $row ): ?ObjectId {
		return YoastIndex::owner_of( $table, $row );
	}

	public function tables_rebuilt_from_posts(): array {
		return array( 'yoast_indexable' );
	}

	public function rebuild( array $objects ): void {
		if ( function_exists( 'YoastSEO' ) ) {
			( new YoastIndex() )->rebuild( $objects );
		}
	}

	public function capability( string $field ): ?string {
		$is_advanced = in_array( $field, array( 'canonical', 'noindex' ), true ) && ! empty( get_option( 'wpseo' )['disableadvanced_meta'] );
		return $is_advanced && ! current_user_can( 'wpseo_manage_options' ) ? 'wpseo_edit_advanced_metadata' : null;
	}

	public function sanitize( string $field, string $text ): string {
		if ( ! class_exists( 'WPSEO_Utils' ) ) {
			return parent::sanitize( $field, $text );
		}
		// It would take the %ca of "100%cashmere" for an encoded byte, and drop it.
		return 'canonical' === $field
			? \WPSEO_Utils::sanitize_url( $text )
			: \WPSEO_Utils::sanitize_text_field( preg_replace( '/(?<=[^%])%(?=[a-f0-9]{2})/i', '&#037;', $text ) );
	}

	protected function is_noindex( string $kind, string $subtype, $stored ): bool {
		$setting = array_search( $stored, self::ROBOTS[ $kind ], true );
		return false === $setting ? ! empty( get_option( 'wpseo_titles' )[ 'post' === $kind ? "noindex-$subtype" : "noindex-tax-$subtype" ] ) : (bool) $setting;
	}

	protected function with_noindex( string $kind, string $subtype, $stored, bool $noindex ) {
		return $this->is_noindex( $kind, $subtype, '' ) === $noindex ? '' : self::ROBOTS[ $kind ][ (int) $noindex ];
	}

	protected function stored( string $kind, string $subtype, ?int $id ): array {
		if ( 'post' === $kind ) {
			return parent::stored( $kind, $subtype, $id );
		}
		$entry  = $id ? get_option( self::TERM_OPTION )[ $subtype ][ $id ] ?? array() : array();
		$fields = array_map( static fn( string $key ) => $entry[ $key ] ?? '', self::TERM_KEYS );
		if ( $id ) {
			Reads::term_entry( $id, array_combine( self::TERM_KEYS, $fields ) );
		}
		return $fields;
	}

	protected function store( string $kind, string $subtype, int $id, array $values ): void {
		if ( 'post' === $kind ) {
			parent::store( $kind, $subtype, $id, $values );
			return;
		}
		$read  = fn(): array => array_intersect_key( $this->stored( $kind, $subtype, $id ), $values );
		$write = static function () use ( $subtype, $id, $values ): void {
			$all = get_option( self::TERM_OPTION ) ?: array();
			foreach ( $values as $field => $value ) {
				$all[ $subtype ][ $id ][ self::TERM_KEYS[ $field ] ] = $value;
			}
			$all[ $subtype ][ $id ] = array_filter( $all[ $subtype ][ $id ], static fn( $value ): bool => '' !== $value );
			// Yoast's own flag. Without it, each save looks up and rewrites every other term's entry.
			update_option( self::TERM_OPTION, $all + ( class_exists( 'WPSEO_Taxonomy_Meta' ) ? array( 'wpseo_already_validated' => true ) : array() ) );
		};
		foreach ( $read() as $field => $value ) {
			WriteGuard::require_as_read( 'term_entries', $id, self::TERM_KEYS[ $field ], array( $value ) );
		}
		Options::write_keys( self::TERM_OPTION, $read(), $read, $write );
	}

	protected function saved( string $kind, int $id ): void {
		if ( 'term' === $kind ) {
			// Yoast builds the term's indexable on this hook, and page caches listen to it.
			do_action( 'edited_term', $id, get_term( $id )->term_taxonomy_id, get_term( $id )->taxonomy, array() );
		} else {
			$this->rebuild( array( ObjectId::of( $kind, $id ) ) );
		}
	}
}
