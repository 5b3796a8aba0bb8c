<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\Model\Integrations;
use RespiraTui\Model\PluginData;
use RespiraTui\Support\Json;
use RespiraTui\Support\Serialized;

/** Numbers that no rule explains, though their names suggest ids. Each has a name such as `form_id`, or `form.id` in a shortcode or a block. */
final class PossibleIds {
	/** A key or an attribute such as form_id, formId or ids, and its numbers. One in an address's query belongs to that address's site. */
	private const NAMED  = '/(?<![\w?&;-])((?:[\w-]*[_-])?ids?|\w+Ids?|\w*IDs?)\\\\*"?[:=][\\\\"\'\[ ]*(\d++(?:[\\\\"]*,[\\\\" ]*\d++)*)(?![\w.-])/';
	private const OWNERS = array( '~\[([a-z][\w-]*+)\s[^\]]{0,500}+~i', '~<!--\s+wp:([\w/-]++)\s+\{[^>]*+~' );
	/** An HTML element's own id is an anchor. */
	private const ANCHOR = '/(<\w++(?:\s[^<>]{0,500}?)?\s)id=/';
	/** Ids of a page's parts, and of things at other services. */
	private const OTHERS = '/(^|_)(query|instance|unique|block|client|element|tracking|pixel|app|account|analytics|facebook|youtube|vimeo)_ids?$/D';
	private const AMOUNT = '/(^|_)(amount|price|cost|count|limit|total|width|height|length|weight|size|order|position|priority|quantity|stock|rating|score'
		. '|column|row|number|num|max|min|per|year|month|day|hour|minute|second|duration|age|version|zip|phone|is|has|show|hide|enabled?)s?(_|$)/';
	private const LINK   = '/(^|_)(id|related|linked|parent|featured|ref|source|target|form|post|page|term|category)s?(_|$)/';
	/** Under a name that says nothing, so small a number is a count or a switch. */
	private const SMALL = 10;
	/** Nothing refers to these. */
	private const UNNAMED_TYPES = array( 'revision', 'nav_menu_item', 'oembed_cache', 'customize_changeset' );

	/**
	 * @param string                        $text    With marks.
	 * @param string                        $name    Its meta key or option name.
	 * @param callable(string, int): string $replace Gets a number's name, and the number.
	 */
	public static function replace( string $text, string $name, callable $replace ): string {
		$count = 0;
		$probe = IdFinder::numbers( $text, static fn( int $position ): string => (string) $position, $count );
		$names = $count ? self::names( $probe, $name ) : array();
		$each  = static fn( int $position, string $number ): string => isset( $names[ $position ] ) ? $replace( $names[ $position ], (int) $number ) : $number;
		return $names ? IdFinder::numbers( $text, $each, $count ) : $text;
	}

	/**
	 * @param string[] $texts      With marks.
	 * @param bool     $is_unknown Whether it is a custom field that no plugin explains, in which a bare number may be an id.
	 * @return array<string, array{name: string, id: int}> Those that are the id of something on this site.
	 */
	public static function in( array $texts, string $field, bool $is_unknown ): array {
		$found = array();
		$note  = static function ( string $name, int $id ) use ( $field, $is_unknown, &$found ): string {
			$words   = self::snake( $name );
			$is_bare = $name === $field && ! preg_match( '/(^|_)ids?$/D', $words );
			$may_be  = ! $is_bare || ( $is_unknown && ! preg_match( self::AMOUNT, $words ) && ( $id > self::SMALL || preg_match( self::LINK, $words ) ) );
			if ( $may_be && ( self::types( $id ) || self::is_row( $name ) ) ) {
				$found[ "$name $id" ] = compact( 'name', 'id' );
			}
			return (string) $id;
		};
		foreach ( $texts as $text ) {
			self::replace( $text, $field, $note );
		}
		return $found;
	}

	/** Whether a number of this name is a row of a plugin's own table, whatever post or term has the same id. */
	public static function is_row( string $name ): bool {
		return PluginData::matches( Integrations::data()->row_markup, (string) strstr( $name, '.', true ) );
	}

	/** The kind of object that a name and a number agree on, as `[slider id=12]` and a post 12 of the type slider do. */
	public static function kind_of( string $name, int $id ): ?string {
		$parts = explode( '.', $name );
		$key   = self::snake( array_pop( $parts ) );
		if ( ! preg_match( '/(^|_)ids?$/D', $key ) ) {
			return null;
		}
		if ( preg_match( '/^(user|author)_ids?$/D', $key ) ) {
			return 'user';
		}
		$fits  = static function ( string $type ) use ( $parts, $key ): bool {
			$is_part = static fn( string $owner ): bool => self::words( $owner ) && ! array_diff( self::words( $owner ), self::words( $type ) );
			return self::words( $key ) === self::words( $type ) || array_filter( explode( '/', $parts[0] ?? '' ), $is_part );
		};
		$kinds = array_keys( array_filter( self::types( $id ), $fits ) );
		return 1 === count( $kinds ) ? $kinds[0] : null;
	}

	/** @return array[] The post and the term that have the id, as another site would know them. Null for a plugin's row, or a post that the user may not read. */
	public static function identities( string $name, int $id, SessionRows $rows ): array {
		if ( self::is_row( $name ) ) {
			return array( null );
		}
		$may_read = static fn(): bool => ! post_type_exists( get_post_type( $id ) ) || current_user_can( 'read_post', $id );
		$of       = static fn( string $kind ): ?array => 'term' === $kind || $may_read() ? ( new Identity( $rows ) )->of( $kind, $id ) : null;
		return array_map( $of, array_keys( self::types( $id ) ) );
	}

	/** @return array<string, string> The type of the post, and the taxonomy of the term, that have the id. */
	private static function types( int $id ): array {
		$post    = get_post( $id );
		$is_real = $post && 'auto-draft' !== $post->post_status && ! in_array( $post->post_type, self::UNNAMED_TYPES, true );
		return array_filter( array( 'post' => $is_real ? $post->post_type : '', 'term' => get_term( $id )->taxonomy ?? '' ) );
	}

	/** @return array<int, string> By the numbers' positions. */
	private static function names( string $probe, string $field ): array {
		$value = Serialized::read_plain( $probe );
		$text  = is_string( $value ) ? $value : Json::readable( $value );
		if ( preg_match( '/^[\d,"\[\] ]+$/D', $text ) ) {
			return '' === $field || preg_match( self::OTHERS, self::snake( $field ) ) ? array() : self::positions( $text, $field );
		}
		$text  = preg_match( self::NAMED, $text ) ? preg_replace( self::ANCHOR, '$1', $text ) : '';
		$names = array();
		foreach ( self::OWNERS as $pattern ) {
			preg_match_all( $pattern, $text, $owners, PREG_SET_ORDER );
			foreach ( $owners as list( $markup, $owner ) ) {
				$names += self::named_in( $markup, "$owner." );
			}
		}
		return $names + self::named_in( $text, '' );
	}

	/** @return array<int, string> */
	private static function named_in( string $text, string $prefix ): array {
		preg_match_all( self::NAMED, $text, $matches, PREG_SET_ORDER );
		$names = array();
		foreach ( $matches as list( , $key, $numbers ) ) {
			$names += preg_match( self::OTHERS, self::snake( $key ) ) ? array() : self::positions( $numbers, $prefix . $key );
		}
		return $names;
	}

	/** @return array<int, string> */
	private static function positions( string $numbers, string $name ): array {
		return array_fill_keys( preg_split( '/\D+/', $numbers, -1, PREG_SPLIT_NO_EMPTY ), $name );
	}

	private static function snake( string $name ): string {
		return strtolower( preg_replace( '/(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+/', '_', $name ) );
	}

	/** @return string[] In the singular, without "id" and other short parts. */
	private static function words( string $name ): array {
		return array_values( preg_grep( '/^[a-z].{2}/', preg_replace( '/s$/D', '', explode( '_', self::snake( $name ) ) ) ) );
	}
}
