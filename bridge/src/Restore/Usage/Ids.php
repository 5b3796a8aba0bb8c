<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use Closure;
use RespiraTui\Model\HoldsReferences;
use RespiraTui\Model\Integrations;
use RespiraTui\Support\Serialized;

/**
 * Reads the ids that a value refers to, as keys such as "media:12", "post:12" and "term:12".
 * A number means nothing by itself, so it counts only where its block, its shortcode, its name or its field's type says what it is.
 */
final class Ids {
	private const DEEPEST = 64;
	/** Decoding takes many times the text's memory, so a larger value is read only for ids that are known beforehand. */
	public const MOST_DECODED_BYTES = 2 * MB_IN_BYTES;

	private const NAMES      = array(
		''      => '/(^|_)(last|latest|recent|recently|max|min|count|per|number|num|total|show|enable|migrated)(_|$)/',
		'media' => '/(^|_)((image|img|media|attachment|logo|icon|favicon|poster|video|audio|file|thumbnail|photo|picture)(s?_ids?)?|gallery(_ids?)?)$/D',
		'post'  => '/(^|_)(post|page|product|variation|template|upsell|crosssell)s?_ids?$/D',
		'term'  => '/(^|_)((term|category|categories|tags?)_ids?|categories|tags|nav_menu|(nav_menu_locations|nav_menus|tax_query)_.+)$/D',
	);
	/** What `id`, `ids` or `ref` is in core's blocks. */
	private const BLOCKS = array(
		'image'      => 'media',
		'gallery'    => 'media',
		'cover'      => 'media',
		'video'      => 'media',
		'audio'      => 'media',
		'file'       => 'media',
		'block'      => 'post',
		'navigation' => 'post',
	);

	/** @var array<string, true> */
	private array $keys = array();
	/** @var HoldsReferences[]|null */
	private ?array $readers = null;
	private bool $beside_addresses = false;
	private ?Closure $is_wanted = null;

	/**
	 * @param string $name             The value's meta key or option name.
	 * @param bool   $beside_addresses Whether an `id` beside a `url` is a file's, as page builders store an image.
	 * @return array<string, true>
	 */
	public static function in( string $text, string $name, bool $beside_addresses = false ): array {
		$ids                   = new self();
		$ids->beside_addresses = $beside_addresses;
		$ids->read( $text, $name, 0 );
		return $ids->keys;
	}

	/**
	 * At any size.
	 *
	 * @param array<int, true> $numbers The ids that matter. Others may be missed.
	 * @return array<string, true>
	 */
	public static function among( array $numbers, string $text, string $name ): array {
		$ids            = new self();
		$ids->is_wanted = static fn( string $value ): bool => strlen( $value ) > self::MOST_DECODED_BYTES
			|| ( preg_match_all( '/\d++/', $value, $found ) && array_intersect_key( array_flip( $found[0] ), $numbers ) );
		$ids->read( $text, $name, 0 );
		return $ids->keys;
	}

	/**
	 * @param mixed $value An id, or a list of them as an array or with commas.
	 * @return int[]
	 */
	public static function listed( $value ): array {
		$items = is_string( $value ) && preg_match( '/^[\d, ]++$/D', $value ) ? explode( ',', $value ) : $value;
		$is_id = static fn( $item ): bool => is_int( $item ) || ( is_string( $item ) && ctype_digit( trim( $item ) ) );
		return array_map( 'intval', array_filter( is_array( $items ) ? array_filter( $items, 'is_int', ARRAY_FILTER_USE_KEY ) : array( $items ), $is_id ) );
	}

	/**
	 * What integrations find in one level of a value.
	 *
	 * @return array<string, true>
	 */
	public static function declared_in( array $members ): array {
		$ids = new self();
		$ids->ask_integrations( $members );
		return $ids->keys;
	}

	private function ask_integrations( array $members ): void {
		foreach ( $this->readers ??= Integrations::offering( HoldsReferences::class ) as $reader ) {
			foreach ( $reader->references_in( $members ) as list( $kind, $value ) ) {
				$this->add( $kind, self::listed( $value ) );
			}
		}
	}

	/** @param mixed $value */
	private function read( $value, string $name, int $depth ): void {
		if ( is_string( $value ) ) {
			$value = $this->decoded( $value );
		}
		$ids = self::listed( $value );
		if ( $ids ) {
			$this->add( self::kind_of_name( $name ), $ids );
			// A meta value or an option is no member of anything, so nobody has been asked about it yet.
			if ( 0 === $depth && is_array( $value ) ) {
				$this->ask_integrations( array( $name => $value ) );
			}
		}
		if ( is_string( $value ) ) {
			$this->read_markup( $value, $depth );
		} elseif ( ( is_array( $value ) || is_object( $value ) ) && $depth < self::DEEPEST ) {
			$this->read_members( (array) $value, $name, $depth + 1 );
		}
	}

	private function read_members( array $members, string $name, int $depth ): void {
		$this->ask_integrations( $members );
		// Beside an address, an id may be left over from the site that a template came from.
		if ( ! empty( $members['url'] ) ) {
			$this->add( $this->beside_addresses ? 'media' : '', self::listed( $members['id'] ?? null ) );
			unset( $members['id'] );
		}
		$names_its_members = preg_match( '/nav_menu_locations|nav_menus|taxQuery/', $name );
		foreach ( $members as $key => $member ) {
			if ( is_int( $key ) && ! is_numeric( $member ) ) {
				$this->read( $member, $name, $depth );
			} elseif ( is_string( $key ) ) {
				$this->read( $member, $names_its_members || 'id' === $key || 'ids' === $key ? "{$name}_$key" : $key, $depth );
			}
		}
	}

	private function read_markup( string $text, int $depth ): void {
		if ( false !== strpos( $text, 'wp-image-' ) && preg_match_all( '/\bwp-image-(\d+)\b/', $text, $found ) ) {
			$this->add( 'media', $found[1] );
		}
		foreach ( false === strpos( $text, '[' ) ? array() : self::shortcodes() as $kind => $tags ) {
			preg_match_all( "/\\[(?:$tags)\\s(?:[^\\]]{0,500}?\\s)?(?:ids?|include)=\\\\?[\"']?([\\d, ]++)(?!(?<=\\d)\\w)/", $text, $found );
			$this->add( $kind, self::listed( implode( ',', $found[1] ) ) );
		}
		if ( preg_match_all( '~<!--\s+wp:([\w/-]++)\s+(\{[^>]*+)>~', $text, $blocks ) ) {
			foreach ( preg_grep( '/\d\d|[":\[,]\d/', $blocks[2] ) as $index => $attributes ) {
				$this->read_block( $blocks[1][ $index ], (array) json_decode( rtrim( $attributes, " \n/-" ), true ), $depth );
			}
		}
	}

	/** @return array<string, string> For each kind, a pattern of the tags whose `id` or `ids` names one. */
	private static function shortcodes(): array {
		$tags = array_merge_recursive( array( 'media' => array( 'gallery', 'playlist' ) ), Integrations::data()->shortcodes );
		return array_map( static fn( array $some ): string => implode( '|', array_map( 'preg_quote', $some ) ), $tags );
	}

	private function read_block( string $block, array $attributes, int $depth ): void {
		$kind = self::BLOCKS[ $block ] ?? '';
		if ( 'navigation-link' === $block || 'navigation-submenu' === $block ) {
			$is_term = 'taxonomy' === ( $attributes['kind'] ?? '' ) || in_array( $attributes['type'] ?? '', array( 'category', 'tag' ), true );
			$kind    = $is_term ? 'term' : 'post';
		}
		$this->add( $kind, self::listed( $attributes['id'] ?? $attributes['ids'] ?? $attributes['ref'] ?? null ) );
		foreach ( array( 'include', 'exclude', 'parents' ) as $filter ) {
			$this->add( 'post', self::listed( $attributes['query'][ $filter ] ?? null ) );
		}
		$this->read_members( $attributes, basename( $block ), $depth + 1 );
	}

	private function add( string $kind, array $ids ): void {
		foreach ( '' === $kind ? array() : $ids as $id ) {
			$this->keys[ "$kind:$id" ] = true;
		}
	}

	private static function kind_of_name( string $name ): string {
		$words = strtolower( preg_replace( '/(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+/', '_', $name ) );
		foreach ( self::NAMES as $kind => $pattern ) {
			if ( preg_match( $pattern, $words ) ) {
				return $kind;
			}
		}
		return '';
	}

	/** @return mixed The text itself, unless it is JSON or serialized. */
	private function decoded( string $text ) {
		if ( strlen( $text ) > self::MOST_DECODED_BYTES ) {
			$is_data = $this->is_wanted && preg_match( '/^(\{\s*"|\[\s*[\[{"\d]|[aO]:\d+:)/', $text );
			return $is_data ? LargeValue::pruned( $text, $this->is_wanted ) : $text;
		}
		if ( strlen( $text ) < 3 ) {
			return $text;
		}
		if ( '{' === $text[0] || '[' === $text[0] ) {
			return json_decode( $text, true ) ?? $text;
		}
		// A serialized value that refers to itself would never end.
		return ':' === $text[1] && ! preg_match( '/;[rR]:\d+;/', $text ) ? Serialized::read( $text ) : $text;
	}
}
