<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\CoreTools\Sharing\ShareLink;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\PluginData;
use RespiraTui\Support\RequestState;

/** What names an object on every site, and what holds one site's ids. Integrations add to WordPress's own rules. Patterns match whole names. */
final class Rules {
	/** @var array<string, array<string, string>> For each post type, the meta that names a post in place of its path, with people's word for it. */
	public array $identifying_meta = array();
	/** @var array<string, string> For each post type whose slugs say nothing, the start of the meta keys that tell a post from its siblings. */
	public array $named_by_meta = array();
	/** @var string[] Taxonomies whose terms are independent switches, so that one is set whatever the others are. */
	public array $flag_taxonomies = array();
	/** @var array<string, string> The plugin without which a meta key or an option does nothing, by the pattern of its name. */
	public array $owners = array();
	/** @var array<string, callable(string): bool> Whether this site defines a field, by the pattern of the key that is kept beside the field's value. */
	public array $field_keys = array();
	/** @var array<string, array{string, string, callable(string): bool}> For each kind of a builder's element: the meta key that holds them, the pattern that captures one's type, and whether this site has that type. */
	public array $elements = array();
	/** @var string[] Two objects with one path differ by their term in these. */
	public array $identifying_taxonomies = array( 'wp_theme', 'nav_menu' );
	/** @var array<string, string> What a plugin puts before the slugs of a taxonomy, which people never see. */
	public array $slug_prefixes = array();
	/** @var array<string, string> The kind (post, media or term) of every number in a meta or option value, by the pattern of its name. */
	public array $ids = array(
		'page_(on_front|for_posts)|wp_page_for_privacy_policy|sticky_posts|_menu_item_menu_item_parent' => 'post',
		'default_(email_)?category' => 'term',
	);
	/** @var array<string, string> The kind of the id in each argument of an address's query. */
	public array $query_ids = array( 'p' => 'post', 'page_id' => 'post', 'attachment_id' => 'post', 'cat' => 'term', 'tag_id' => 'term' );
	/** @var array<callable(int, bool, string[]): void> What fires a plugin's own hooks for a post that was written as rows. */
	public array $save_hooks = array();
	/** @var array<string, array{string, int}> The options that have ids as keys: their kind, and how many levels lie above them. */
	public array $id_keys = array();
	/** @var string[] Patterns of the meta and options that each site keeps for itself, such as a version stamp. */
	public array $local = array( '_respira_tui_(staged|start)', '_source_url' );
	/** @var array<string, string> Meta that stays behind too, but that people might miss, with their words for it. */
	public array $left_behind = array( '_respira_tui_original' => "a copy's link to its original", ShareLink::META => 'share links' );
	/** @var array<string, callable(int, int): void> For each taxonomy that a plugin manages, what gives an object its one term. */
	public array $term_writers = array();
	/** @var array<string, RecordType> By the table, without its prefix, or the taxonomy that holds them. */
	public array $records = array();

	public function __construct() {
		foreach ( Integrations::active() as $integration ) {
			if ( $integration instanceof Portable ) {
				$integration->portability( $this );
			}
		}
	}

	public static function get(): self {
		return RequestState::of( self::class );
	}

	public function kind_of( string $name ): ?string {
		return self::entry_for( $this->ids, $name );
	}

	public function owner_of( string $name ): ?string {
		return self::entry_for( $this->owners, $name );
	}

	/** Null where the text is no field's key. */
	public function defines_field( string $key ): ?bool {
		$is_defined = self::entry_for( $this->field_keys, $key );
		return $is_defined ? $is_defined( $key ) : null;
	}

	/** @param string[] $keys The meta that was written. */
	public function announce_save( int $id, bool $is_new, array $keys ): void {
		foreach ( $this->save_hooks as $fire ) {
			$fire( $id, $is_new, $keys );
		}
	}

	/** A term's path as people know it. */
	public function shown_path( string $taxonomy, string $path ): string {
		return rawurldecode( preg_replace( '/^' . preg_quote( $this->slug_prefixes[ $taxonomy ] ?? '', '/' ) . '/', '', $path ) );
	}

	public function is_local( string $name ): bool {
		return PluginData::matches( $this->local, $name );
	}

	/** @return mixed */
	private static function entry_for( array $by_pattern, string $name ) {
		foreach ( $by_pattern as $pattern => $entry ) {
			if ( PluginData::matches( array( $pattern ), $name ) ) {
				return $entry;
			}
		}
		return null;
	}
}
