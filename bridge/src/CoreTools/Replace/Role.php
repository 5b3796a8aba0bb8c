<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

/** What a stored text is for, told from its key and its shape. In doubt it is machinery, which is left and listed. */
final class Role {
	public const PROSE   = 'prose';
	public const ADDRESS = 'address';
	/** Classes, styles, scripts, and the attributes of tags, blocks and shortcodes. */
	public const CODE = 'code';
	/** A switch, a choice or an id. */
	public const SETTING = 'setting';

	private const PROSE_KEYS = 'titles?|subtitle|headings?|subheading|headline|text|labels?|caption|alt|description|desc|metadesc|content|editor|paragraph'
		. '|excerpt|summary|message|subject|placeholder|tagline|byline|quote|citation|question|answer|bio|notes?|copyright|prefix|suffix|tooltip|legend'
		. '|blogname|blogdescription|bctitle|focuskw|keywords?|phone|telephone';
	private const CODE_KEYS  = 'class|classes|classname|css|styles?|selectors?|family|font|colou?r|gradient|script|js|attributes';
	private const ID_KEYS    = 'ids?|keys?|hash|sku|format|icon|theme|template|version|locale|timezone|currency|pattern|regex|anchor';
	private const LINK_KEYS  = 'urls?|uri|href|src|srcset|link|permalink|slug|path|file|filename|poster|action|cite|canonical';
	/** Keys such as show_title and align_content end like prose, and hold a choice. */
	private const SWITCH_KEYS = '/^(show|hide|enable|disable|display|is|has|use)\b|\b(align|justify|position|transform|decoration)\b/';
	/** Everything under one of these is machinery. A block's name in `metadata` is the key of its overrides. */
	private const CODE_PARENTS = array( 'style', 'styles', 'metadata', 'query', 'layout', '__globals__' );

	private const SWITCH_VALUE = '/^(yes|no|on|off|true|false|none|default|custom|auto|inherit|[01])$/D';
	/** Rules, declarations, a function such as var(), or a list of fonts. */
	private const CSS          = '/^[^<{]*+\{\s*[a-z-]+\s*:[^{}]*+\}|^(?:\s*[a-z-]++:[^;:\n]++;)++\s*$|^[a-z-]+\(.*\)$|, ?(?:(?:sans-)?serif|monospace)$/D';
	private const CSS_WORD     = '(?:top|bottom|left|right|center|auto|none|solid|normal|no-repeat|-?[\d.]+(?:px|r?em|%|v[hw]|fr|deg))';
	/** Such as flex-start, fadeInUp, 12, DESC, Europe/London, a time stamp and "center center". */
	private const TOKEN = '/^(?:[a-z\d#][\w#:|.,%*+=!&\-]*|[A-Z][A-Z\d:.\-]*|[\w:|.\-]*[_\/|][\w:|.\-\/]*|\d{4}-\d\d-\d\d [\d:]+'
		. '|' . self::CSS_WORD . '(?: ' . self::CSS_WORD . ')+)$/D';

	private const DOMAIN = '[a-z]{2}|com|org|net|edu|gov|info|biz|app|dev|shop|store|blog|site|online|agency|test|local|example|invalid';
	private const ENDING = '(?:' . self::DOMAIN
		. '|(?i:png|jpe?g|gif|webp|svg|avif|ico|pdf|docx?|xlsx?|pptx?|csv|txt|zip|mp[34]|webm|mov|css|json|xml|php|html?|woff2?|[ot]tf))';
	private const REST   = '(?:[^\s"\'<>()\[\]\xc2\xe2]|\xc2(?!\xa0)|\xe2(?!\x80))';
	private const LINK   = '(?<![\w.+@\/-])(?:(?:[a-z][a-z\d+]*+:\/\/|\/\/|www\.|(?:mailto|tel|sms|callto|data):|\.{0,2}\/[\w%.~-]++[\/?])' . self::REST . '*'
		. '|(?:[\w+@\/-]++\.){1,8}' . self::ENDING . '(?![\w\x80-\xe1-])(?:[\/?]' . self::REST . '*)?)(?<![.,;:!?])';
	private const COLOR  = '#[\da-fA-F]{3,8}|(?:rgb|hsl)a?\([^()]*\)';
	/** Comments, and the names of shortcodes and of plugins' variables. */
	private const MARK = '<!--(?:more\b|.*?-->)|%%\w+%%|%[a-z_]+(?:\([^()]*\))?%|%(?:\d\$)?[sd]\b|\{\{[^{}]*\}\}|\{[\w:.-]+\}'
		. '|\[\/?[a-z_][\w*-]*+(?:\]| [^\]\["]*+)';

	/** Whether the text as a whole is an address or a colour, which no prose word is. */
	public static function is_address( string $text ): bool {
		return (bool) preg_match( '/^(?:' . self::LINK . '[.?]?|\/\S+|@[\w-]+\.\S+|\S+\/\S+\/|#[a-z][\w-]+|' . self::COLOR . ')$/D', $text );
	}

	/** Whether it is a site's or a mailbox's address, with no path. */
	public static function ends_in_host( string $text ): bool {
		return (bool) preg_match( '~^(?:(?:[a-z]+:)?//(?:[\w-]+\.)+[a-z]+|(?:[\w.+-]*@)?(?:[\w-]+\.)+(?:' . self::DOMAIN . '))$~D', $text );
	}

	/** The start of an address, up to its path; empty where it names no host. A script's name only looks like one. */
	public static function host_of( string $text ): string {
		$start = preg_replace( '~(?<=[a-z])[/?#].*~s', '', $text );
		return self::ends_in_host( $start ) && '.js' !== substr( $start, -3 ) ? $start : '';
	}

	/**
	 * @param string[] $path    The keys that lead to it, outermost first.
	 * @param bool     $is_text Whether a person types it freely.
	 */
	public static function of_value( array $path, string $value, bool $is_text = false ): string {
		$words   = self::words( $path );
		$is      = static fn( string $keys ): bool => (bool) preg_match( "/\b(?:$keys)$/D", $words );
		$is_code = $is( self::CODE_KEYS ) || preg_match( '/\b(css|js|class name)\b/', $words ) || preg_match( self::CSS, $value );
		if ( $is_code || array_intersect( array_slice( $path, 1, -1 ), self::CODE_PARENTS ) ) {
			return self::CODE;
		}
		$is_id = $is( $is_text ? 'id|anchor' : self::ID_KEYS ) && ! preg_match( '/<(p|h\d|div|td)\b/', $value );
		if ( $is_id || preg_match( '/^[@$]/', (string) end( $path ) ) ) {
			return self::SETTING;
		}
		// A key such as `link` may also hold a link's words or its HTML.
		if ( self::is_address( $value ) || ( $is( self::LINK_KEYS ) && ! preg_match( '/\s/', $value ) ) ) {
			return self::ADDRESS;
		}
		$is_named_prose = $is( self::PROSE_KEYS ) && ! preg_match( self::SWITCH_KEYS, $words ) && ! preg_match( self::SWITCH_VALUE, $value );
		return $is_text || $is_named_prose || ! preg_match( self::TOKEN, $value ) ? self::PROSE : self::SETTING;
	}

	/** Unlike a stored value, a tag's attribute is prose only by its name. */
	public static function of_attribute( string $tag, string $name, string $value ): string {
		$words = self::words( array( $name ) );
		if ( preg_match( '/\b(?:' . self::LINK_KEYS . ')$/D', $words ) || self::is_address( $value ) ) {
			return self::ADDRESS;
		}
		$is_shown = preg_match( '/^(alt|title|placeholder|label|summary|aria (label|description|valuetext))$/D', $words )
			|| ( 'value' === $words && preg_match( '/^<input\b.*\btype=["\']?(submit|button|reset)/is', $tag ) )
			|| ( preg_match( '/^data (?!wp ).*\b(?:' . self::PROSE_KEYS . ')$/D', $words ) && self::PROSE === self::of_value( array( $name ), $value ) );
		return $is_shown ? self::PROSE : self::CODE;
	}

	/**
	 * @param bool $has_tags Whether every square bracket opens a tag, as in a form.
	 * @return array<array{int, int, string}> The start, end and role of each piece of machinery that stands among words.
	 */
	public static function inside( string $text, bool $has_tags ): array {
		preg_match_all( '/(' . self::MARK . ')|' . self::LINK . '/s', $text, $found, PREG_OFFSET_CAPTURE | PREG_SET_ORDER );
		$pieces = array();
		foreach ( $found as $piece ) {
			list( $bytes, $start ) = $piece[0];
			// Words in brackets, as in [read more].
			if ( $has_tags || ! preg_match( '/^\[([a-z]+) [^_*:-]*$/D', $bytes, $name ) || shortcode_exists( $name[1] ) ) {
				$pieces[] = array( $start, $start + strlen( $bytes ), isset( $piece[1] ) ? self::CODE : self::ADDRESS );
			}
		}
		return $pieces;
	}

	/** The nearest key that says something, as lowercase words: buttonText and button_text give "button text". */
	private static function words( array $path ): string {
		$keys = preg_grep( '/^(\d*|value)$/D', $path, PREG_GREP_INVERT ) ?: $path;
		return trim( strtolower( preg_replace( '/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/', ' ', (string) end( $keys ) ) ) );
	}
}
