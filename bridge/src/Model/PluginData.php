<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use InvalidArgumentException;

/** What integrations have declared about their plugins' data. */
final class PluginData {
	/** Never journaled and never restored, like an audit log. */
	public const KEPT = 1;
	/** A job queue: a row that has moved on is an outside effect, not someone's edit. */
	public const QUEUE = 2;
	/** The integration's rebuild() builds it again. It is left out of diffs, and is never a conflict. */
	public const DERIVED = 4;
	/** An address or an id in it is nobody's use of that object, as in a log or an index. */
	public const NO_USE = 8;

	/** @var array<string, int> MetaKinds' flags, by pattern. */
	public array $meta = array();
	/** @var string[] */
	public array $cache_keys = array();
	/** @var string[] Patterns of the meta that those caches are built from. */
	public array $cache_sources = array();
	/** @var string[] Patterns. */
	public array $cache_options = array();
	/** @var string[] */
	public array $html_keys = array();
	/** @var string[] */
	public array $string_translations = array();
	/** @var array<string, int> */
	public array $tables = array();
	/** @var array<string, string[]> */
	public array $counters = array();
	/** @var array<string, string[]> Patterns, for `options` and `post_types`. */
	public array $without_uses = array( 'options' => array(), 'post_types' => array() );
	/** @var array<string, string[]> */
	public array $shortcodes = array();
	/** @var array<string, array{attribute: string, tags: string[]}> */
	public array $shortcode_names = array();
	/** @var string[] */
	public array $post_arguments = array();
	/** @var array<string, string> */
	public array $labels = array();
	/** @var array<string, string> By meta key. */
	public array $defaults = array();
	/** @var string[] Meta keys. */
	public array $timestamps = array();
	/** @var array<string, array<string, string[]>> The post types for which it holds, by table and pattern. */
	public array $derived_meta = array();
	/** @var string[] */
	public array $part_types = array();
	/** @var array<string, string> What to do instead, by post type. */
	public array $without_sheets = array();
	/** @var string[] */
	public array $form_types = array();
	/** @var string[] Patterns. */
	public array $row_markup = array();
	/** @var array<string, string> The reason, by pattern. */
	public array $unreplaced_meta = array();
	/** @var string[] Patterns. */
	public array $bookkeeping_options = array();
	/** @var string[] Meta keys. */
	public array $codes = array();
	/** @var array<string, string[]> Names, by kind. */
	public array $read_at_boot = array( 'options' => array(), 'post_types' => array(), 'taxonomies' => array(), 'tables' => array() );
	/** @var array<string, BuilderData> By meta key. */
	public array $builders = array();
	/** @var string[] Patterns. */
	public array $locked_options = array();
	/** @var string[] */
	public array $content_options = array();
	/** @var string[] */
	public array $term_options = array();
	/** @var string[] */
	public array $copied_taxonomies = array();
	/** @var array<string, mixed> */
	public array $query_vars = array();
	/** @var array<string, string> Plugins' names, by a text that their drop-in contains. */
	public array $unshared_caches = array();

	/**
	 * @param int    $flags       MetaKinds' constants.
	 * @param string ...$patterns Regular expressions for whole keys, without delimiters.
	 */
	public function meta( int $flags, string ...$patterns ): void {
		foreach ( self::checked( $patterns ) as $pattern ) {
			$this->meta[ $pattern ] = $flags | ( $this->meta[ $pattern ] ?? 0 );
		}
	}

	/**
	 * Post meta that holds a rendering. It is dropped whenever the post's content changes, or meta that matches $built_from.
	 *
	 * @param string[] $keys
	 */
	public function cache_meta( array $keys, string $built_from ): void {
		array_push( $this->cache_keys, ...$keys );
		array_push( $this->cache_sources, ...self::checked( array( $built_from ) ) );
		$this->meta( MetaKinds::CACHE | MetaKinds::MACHINERY | MetaKinds::NOT_COPIED | MetaKinds::NO_USE, ...array_map( 'preg_quote', $keys ) );
	}

	/** Options that only note what is cached, which rebuild() keeps right. Like transients, they are never journaled. */
	public function cache_options( string ...$patterns ): void {
		array_push( $this->cache_options, ...self::checked( $patterns ) );
		$this->options_without_uses( ...$patterns );
	}

	/**
	 * @param int    $flags       This class's constants.
	 * @param string ...$patterns Names without the site's prefix. * stands for anything.
	 */
	public function tables( int $flags, string ...$patterns ): void {
		foreach ( $patterns as $pattern ) {
			$this->tables[ $pattern ] = $flags | ( $this->tables[ $pattern ] ?? 0 );
		}
	}

	/** Columns that ordinary life moves, such as a hit count. They go back only if unchanged since, and never conflict. */
	public function counters( string $table, string ...$columns ): void {
		$this->counters[ $table ] = array_merge( $this->counters[ $table ] ?? array(), $columns );
	}

	/** Options in which an address or an id is nobody's use, as regular expressions for whole names. */
	public function options_without_uses( string ...$patterns ): void {
		array_push( $this->without_uses['options'], ...self::checked( $patterns ) );
	}

	/** The same for post types. */
	public function post_types_without_uses( string ...$patterns ): void {
		array_push( $this->without_uses['post_types'], ...self::checked( $patterns ) );
	}

	/** @param string $kind What their `id` or `ids` names: media or post. */
	public function shortcodes( string $kind, string ...$tags ): void {
		$this->shortcodes[ $kind ] = array_merge( $this->shortcodes[ $kind ] ?? array(), $tags );
	}

	/**
	 * Shortcodes that pick objects by a name, not by id.
	 *
	 * @param string $holder    Where objects keep the name: "meta:KEY" for posts, "slug:TAXONOMY" for terms.
	 * @param string $attribute It, or the same with an s, holds the names, between commas.
	 */
	public function shortcode_names( string $holder, string $attribute, string ...$tags ): void {
		$this->shortcode_names[ $holder ] = compact( 'attribute', 'tags' );
	}

	/** Arguments of a query that hold a post's id, at any of the site's addresses. */
	public function post_arguments( string ...$names ): void {
		array_push( $this->post_arguments, ...$names );
	}

	/**
	 * People's word for a meta key.
	 *
	 * @param ?string $default What the plugin stores where nobody has set it. A diff folds a new row with that value.
	 */
	public function label( string $meta_key, string $label, ?string $default = null ): void {
		$this->labels[ $meta_key ] = $label;
		$this->defaults           += null === $default ? array() : array( $meta_key => $default );
	}

	/** Keys, of meta or inside a value, whose text the plugin reads as HTML. Find and replace escapes what it puts there. */
	public function html_keys( string ...$keys ): void {
		array_push( $this->html_keys, ...$keys );
	}

	/** Meta that holds a list of [source, translation]. Find and replace keeps each source translated. */
	public function string_translations( string ...$meta_keys ): void {
		array_push( $this->string_translations, ...$meta_keys );
	}

	/** Meta that holds a Unix time, which a diff shows as a date. */
	public function timestamps( string ...$meta_keys ): void {
		array_push( $this->timestamps, ...$meta_keys );
	}

	/**
	 * Meta that rebuild() works out from other data. It is folded in diffs, and is never a conflict.
	 *
	 * @param string   $kind       post or term.
	 * @param string[] $post_types Empty for any.
	 */
	public function derived_meta( string $kind, string $pattern, array $post_types = array() ): void {
		$this->derived_meta[ "{$kind}meta" ][ self::checked( array( $pattern ) )[0] ] = $post_types;
	}

	/** Options in which the plugin keeps notes for itself, as regular expressions for whole names. A diff leaves them out. */
	public function bookkeeping_options( string ...$patterns ): void {
		array_push( $this->bookkeeping_options, ...self::checked( $patterns ) );
	}

	/** Meta that holds a code by which people know a post, such as a SKU. Pickers find a post by how it begins. */
	public function codes( string ...$meta_keys ): void {
		array_push( $this->codes, ...$meta_keys );
	}

	/** Post types that are not exported or imported, since their posts do not hold what people know them by. */
	public function without_sheets( string $instead, string ...$names ): void {
		$this->without_sheets += array_fill_keys( $names, $instead );
	}

	/** Post types that hold forms, with tags in square brackets. Visitors see them, so find and replace changes them. */
	public function form_types( string ...$names ): void {
		array_push( $this->form_types, ...$names );
	}

	/** Shortcodes and blocks whose ids are rows of the plugin's own table. No promotion can tell what those are on another site. */
	public function row_markup( string ...$patterns ): void {
		array_push( $this->row_markup, ...self::checked( $patterns ) );
	}

	/** Meta that find and replace searches but never changes. It lists a match with this reason. */
	public function unreplaced_meta( string $pattern, string $reason ): void {
		$this->unreplaced_meta[ self::checked( array( $pattern ) )[0] ] = $reason;
	}

	/** Post types whose posts are parts of their parent. When a restore removes one, rebuild() is given the parent too. */
	public function part_types( string ...$names ): void {
		array_push( $this->part_types, ...$names );
	}

	/**
	 * What the plugin reads once, as WordPress boots, such as its post types or languages. A long-lived process is replaced when that changes.
	 *
	 * @param string $kind options, post_types, taxonomies, or tables for small ones without their prefix.
	 */
	public function read_at_boot( string $kind, string ...$names ): void {
		array_push( $this->read_at_boot[ $kind ], ...$names );
	}

	public function builder_data( BuilderData $builder ): void {
		$this->builders[ $builder->meta_key ] = $builder;
	}

	/** Options that no step may write, because they can lock people out or raise privileges. Regular expressions for whole names, in any case. */
	public function locked_options( string ...$patterns ): void {
		array_push( $this->locked_options, ...array_map( static fn( string $pattern ): string => "(?i:$pattern)", self::checked( $patterns ) ) );
	}

	/** Options that hold people's content under many keys. A write to one is never a mere side effect, and goes back key by key. */
	public function content_options( string ...$names ): void {
		array_push( $this->content_options, ...$names );
	}

	/** Content options that hold fields of terms, by taxonomy and id. Each entry is restored or skipped with its term. */
	public function term_options( string ...$names ): void {
		$this->content_options( ...$names );
		array_push( $this->term_options, ...$names );
	}

	/** Hidden taxonomies whose terms a copy of a post needs. */
	public function copied_taxonomies( string ...$names ): void {
		array_push( $this->copied_taxonomies, ...$names );
	}

	/** @param array<string, mixed> $vars The arguments of WP_Query that stop the plugin from hiding posts from the list tools. */
	public function query_vars( array $vars ): void {
		$this->query_vars += $vars;
	}

	/** An object cache that WP-CLI may not share with the web server. $marker is a text in its object-cache.php. An empty name says that it is shared. */
	public function unshared_cache( string $marker, string $plugin ): void {
		$this->unshared_caches[ $marker ] = $plugin;
	}

	/** @return array<string, string[]> The keys of each page builder's addresses, by the meta key of its data. */
	public function address_keys(): array {
		return array_column( $this->builders, 'address_keys', 'meta_key' );
	}

	/** The page builders whose data tools understand, for their descriptions. */
	public function builder_names(): string {
		return implode( ' or ', array_unique( array_column( $this->builders, 'builder' ) ) );
	}

	/** @param string $table Without the site's prefix. */
	public function table_is( int $flag, string $table ): bool {
		foreach ( $this->tables as $pattern => $flags ) {
			if ( $flags & $flag && fnmatch( (string) $pattern, $table ) ) {
				return true;
			}
		}
		return false;
	}

	/** @param string[] $patterns */
	public static function matches( array $patterns, string $name ): bool {
		return $patterns && preg_match( '~^(?:' . implode( '|', $patterns ) . ')$~D', $name );
	}

	/**
	 * Patterns are joined, so a bad one would switch the others off.
	 *
	 * @param string[] $patterns
	 * @return string[]
	 */
	private static function checked( array $patterns ): array {
		foreach ( $patterns as $pattern ) {
			// PHP reports a bad pattern only as a warning.
			if ( false === @preg_match( "~$pattern~", '' ) ) {
				throw new InvalidArgumentException( "\"$pattern\" is not a regular expression. Write .* for any text." );
			}
		}
		return $patterns;
	}
}
