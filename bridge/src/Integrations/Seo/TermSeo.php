<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Argument;
use RespiraTui\Model\Integrations;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use stdClass;

/** A term's `seo` argument, written where the site's SEO plugin reads it. */
final class TermSeo implements Argument {
	private const FIELDS = array( 'title', 'description', 'focus_keyword', 'canonical' );

	public function schema(): stdClass {
		$fields = Schema::record( array_fill_keys( self::FIELDS, Schema::text() ), array(), 'For ' . self::plugin_names() . '.' );
		return (object) ( (array) $fields + Schema::ADVANCED );
	}

	public function plan( string $subtype, ?int $id, $value ): array {
		if ( ! (array) $value ) {
			return array();
		}
		Refusal::unless_allowed( "edit terms of $subtype", get_taxonomy( $subtype )->cap->edit_terms );
		$plugin = self::active_plugin();
		$fields = array();
		foreach ( self::values( $plugin, (array) $value ) as $key => $text ) {
			$fields[ Labels::meta( $key ) ] = array( $id ? $plugin->read_term( $subtype, $id, $key ) : '', $text );
		}
		return $fields;
	}

	public function write( string $subtype, int $id, $value ): void {
		if ( (array) $value ) {
			$plugin = self::active_plugin();
			$plugin->write_term( $subtype, $id, self::values( $plugin, (array) $value ) );
		}
	}

	/** @return array<string, string> Sanitized, and by the plugin's keys. */
	private static function values( SeoPlugin $plugin, array $given ): array {
		foreach ( $given as $field => $text ) {
			// Not sanitize_text_field, which takes the %ca of %category% for an encoded byte.
			$given[ $field ] = 'canonical' === $field ? sanitize_url( $text ) : wp_strip_all_tags( $text, true );
		}
		return Writes::renamed( $given, array_combine( self::FIELDS, $plugin->term_keys() ) );
	}

	private static function active_plugin(): SeoPlugin {
		foreach ( Integrations::offering( SeoPlugin::class ) as $plugin ) {
			if ( $plugin->is_active() ) {
				return $plugin;
			}
		}
		throw new Refusal( 'respira_no_seo_plugin', '"seo" needs ' . self::plugin_names() . ', and none is active.', 400, 'For another, use "meta".' );
	}

	private static function plugin_names(): string {
		$names = array_map( static fn( SeoPlugin $plugin ): string => $plugin->label(), Integrations::offering( SeoPlugin::class ) );
		return preg_replace( '/, (?=[^,]*$)/', ' or ', implode( ', ', $names ) );
	}
}
