<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\Model\Integrations;
use RespiraTui\Model\ReadableArgument;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use stdClass;

/** The `seo` of a post or a term, kept where the site's SEO plugin reads it. */
final class SeoArgument implements ReadableArgument {
	public const LABELS = array(
		'title'         => 'SEO title',
		'description'   => 'SEO description',
		'focus_keyword' => 'focus keyword',
		'canonical'     => 'canonical address',
		'noindex'       => 'noindex',
	);

	/** The plugins strip tags and backslashes as they print a text, and leave entities alone. */
	private const ENTITIES = array( '<' => '&lt;', '>' => '&gt;', '\\' => '&#092;' );

	private string $kind;
	/** @var array<string, string|bool> What plan() found to differ, as it is to be stored. */
	private array $changed = array();

	public function __construct( string $kind ) {
		$this->kind = $kind;
	}

	public function schema(): stdClass {
		$fields = Schema::record( self::fields(), array(), 'For ' . self::plugin_names() . '. Empty text goes back to the site\'s default.' );
		return (object) ( (array) $fields + ( self::active_plugin() ? array() : Schema::ADVANCED ) );
	}

	public function result_schema(): ?stdClass {
		return self::active_plugin() ? Schema::record( self::fields(), array(), 'Its own SEO settings. Empty text follows the site\'s default.' ) : null;
	}

	public function read( string $subtype, int $id ): stdClass {
		return (object) self::decoded( self::active_plugin()->read( $this->kind, $subtype, $id ) );
	}

	public function plan( string $subtype, ?int $id, $value ): array {
		if ( ! (array) $value ) {
			return array();
		}
		$plugin = self::active_plugin();
		if ( ! $plugin ) {
			throw new Refusal( 'respira_no_seo_plugin', '"seo" needs ' . self::plugin_names() . ', and none is active.', 400, 'For another, use "meta".' );
		}
		$old    = self::decoded( $plugin->read( $this->kind, $subtype, $id ) );
		$fields = array();
		foreach ( (array) $value as $field => $given ) {
			if ( $given === $old[ $field ] ) {
				continue;
			}
			$stored = is_string( $given ) ? self::encoded( $plugin, $field, $given ) : $given;
			$new    = self::decoded( array( $field => $stored ) )[ $field ];
			if ( $new !== $old[ $field ] ) {
				$this->require_rights( $plugin, $subtype, $field );
				$this->changed[ $field ]          = $stored;
				$fields[ self::LABELS[ $field ] ] = array( $old[ $field ], $new );
			}
		}
		return $fields;
	}

	public function write( string $subtype, int $id, $value ): void {
		if ( ! $this->changed ) {
			return;
		}
		self::active_plugin()->write( $this->kind, $subtype, $id, $this->changed );
		foreach ( array_keys( array_diff_assoc( self::decoded( $this->changed ), (array) $this->read( $subtype, $id ) ) ) as $field ) {
			throw new Refusal( 'respira_write_failed', self::active_plugin()->label() . ' did not save the ' . self::LABELS[ $field ] . ' as it was given.' );
		}
	}

	private function require_rights( SeoPlugin $plugin, string $subtype, string $field ): void {
		if ( 'term' === $this->kind ) {
			Refusal::unless_allowed( "edit terms of $subtype", get_taxonomy( $subtype )->cap->edit_terms );
		}
		$capability = $plugin->capability( $field );
		if ( $capability && ! current_user_can( 'manage_options' ) ) {
			Refusal::unless_allowed( 'set the ' . self::LABELS[ $field ], $capability );
		}
	}

	private static function encoded( SeoPlugin $plugin, string $field, string $text ): string {
		$text = trim( preg_replace( '/[\r\n\t ]+/', ' ', $text ) );
		if ( 'canonical' !== $field ) {
			return $plugin->sanitize( $field, strtr( $text, self::ENTITIES ) );
		}
		$address = preg_match( '~^/(?!/)~', $text ) ? home_url( $text ) : $text;
		if ( '' !== $address && ! preg_match( '~^https?://[^\s/<>"]+[^\s<>"]*$~iD', $address ) ) {
			throw new Refusal( 'respira_invalid_args', "\"$text\" is not a canonical address.", 400, 'Give a full address, or a path that begins with /.' );
		}
		return $plugin->sanitize( $field, $address );
	}

	/** @param array<string, string|bool> $stored */
	private static function decoded( array $stored ): array {
		foreach ( array_diff_key( $stored, array( 'canonical' => true, 'noindex' => true ) ) as $field => $text ) {
			$stored[ $field ] = html_entity_decode( $text, ENT_QUOTES | ENT_HTML5 );
		}
		return $stored;
	}

	/** @return array<string, stdClass> */
	private static function fields(): array {
		return array(
			'title'         => Schema::text( 'The title for search engines. It may hold the plugin\'s variables.', Schema::PLAIN ),
			'description'   => Schema::text( 'The meta description.', Schema::PLAIN ),
			'focus_keyword' => Schema::text( 'What it should be found by.', Schema::PLAIN ),
			'canonical'     => Schema::text( 'The address that search engines should list in its place.' ),
			'noindex'       => Schema::flag( 'Whether to keep it out of search engines.' ),
		);
	}

	public static function active_plugin(): ?SeoPlugin {
		return current( array_filter( Integrations::offering( SeoPlugin::class ), static fn( SeoPlugin $plugin ): bool => $plugin->is_active() ) ) ?: null;
	}

	private static function plugin_names(): string {
		$names = array_map( static fn( SeoPlugin $plugin ): string => $plugin->label(), Integrations::offering( SeoPlugin::class ) );
		return preg_replace( '/, (?=[^,]*$)/', ' or ', implode( ', ', $names ) );
	}
}
