<?php
declare( strict_types=1 );

namespace RespiraTui\Templates\Markdown;

use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;

/** Turns the text of one paragraph, heading or cell into HTML. Tags and shortcodes in it stay text. */
final class InlineParser {
	public const TITLE = '"(?:[^"\\\\]++|\\\\.)*+"|\'(?:[^\'\\\\]++|\\\\.)*+\'|\((?:[^()\\\\]++|\\\\.)*+\)';

	private const ESCAPED = '\\\\[!-\/:-@\[-`{-~]';
	private const ENTITY  = '&#?\w{1,32};';
	private const TOKEN   = '/' . self::ESCAPED . '|' . self::ENTITY . '|`++|\*++|_++|~++|!?\[|\]|(?<! ) *+\n|\\\\\n|<br ?\/?>\n?'
		. '|<[a-z][a-z\d+.-]{1,31}:[^\s<>]*+>|<[\w.+-]++@[\w.-]++>|\bhttps?:\/\/[^\s<>]/i';
	private const IN_URL  = '[^\s()\\\\]++|\\\\\S';
	private const URL     = '<[^<>\n]*+>|(?:' . self::IN_URL . '|\((?:' . self::IN_URL . '|\((?:' . self::IN_URL . ')*+\))*+\))*+';
	private const TARGET  = '/\G\(\s*+(' . self::URL . ')(?:\s++(' . self::TITLE . '))?\s*+\)/';

	private string $text;
	/** @var array<string, array{string, string}> */
	private array $links;
	private int $at = 0;
	/** @var array<string|Emphasis> */
	private array $html = array();
	/** @var Emphasis[] Those that are not paired yet. */
	private array $runs = array();
	/** @var array[] Each open bracket: whether it is an image's, and how far the text, the HTML and the runs had come. */
	private array $brackets = array();
	/** Links do not nest, so no bracket before this offset can begin one. */
	private int $last_link = 0;
	/** @var array<string, true> The runs of backticks that nothing further on closes. */
	private array $unclosed = array();

	private function __construct( string $text, array $links ) {
		$this->text  = $text;
		$this->links = $links;
	}

	/** @param array<string, array{string, string}> $links As BlockParser found them. */
	public static function html( string $text, array $links ): string {
		$parser = new self( trim( $text ), $links );
		while ( preg_match( self::TOKEN, $parser->text, $found, PREG_OFFSET_CAPTURE, $parser->at ) ) {
			list( $token, $start ) = $found[0];

			$parser->html[] = Html::escape( substr( $parser->text, $parser->at, $start - $parser->at ) );
			$parser->at     = $start + strlen( $token );
			$piece          = $parser->piece( $token, $start );
			array_push( $parser->html, $piece );
		}
		Emphasis::pair( $parser->runs );
		$html = implode( '', $parser->html ) . Html::escape( substr( $parser->text, $parser->at ) );
		// Only the whole text shows which brackets would start a shortcode.
		return Html::escape_shortcodes( str_replace( Html::PROSE['['], '[', $html ) );
	}

	/** Labels match whatever their case and spacing. */
	public static function label( string $text ): string {
		$text = preg_replace( '/\s++/', ' ', trim( $text ) );
		return function_exists( 'mb_strtolower' ) ? mb_strtolower( $text ) : strtolower( $text );
	}

	/** @return string|Emphasis */
	private function piece( string $token, int $start ) {
		if ( "\n" === $token[-1] || preg_match( '/^<br ?\/?>$/i', $token ) ) {
			return "\n" === $token || " \n" === $token ? ' ' : '<br>';
		}
		switch ( $token[0] ) {
			case '\\':
			case '&':
				return Html::escape( self::literal( $token ) );
			case '`':
				return $this->code( $token );
			case '*':
			case '_':
			case '~':
				preg_match( '/(?:[^\x80-\xbf][\x80-\xbf]*+)?$/D', substr( $this->text, max( 0, $start - 4 ), min( 4, $start ) ), $before );
				preg_match( '/\G(?:.[\x80-\xbf]*+)?/s', $this->text, $after, 0, $this->at );
				$this->runs[] = new Emphasis( $token, $before[0], $after[0] );
				return end( $this->runs );
			case '!':
			case '[':
				$this->brackets[] = array( '!' === $token[0], $this->at, count( $this->html ), count( $this->runs ) );
				return Html::escape( $token );
			case ']':
				return $this->link( $start ) ?? Html::escape( $token );
			case '<':
				return $this->address_in_angles( substr( $token, 1, -1 ) );
			default:
				return $this->bare_address( $token, $start );
		}
	}

	private function code( string $ticks ): string {
		$closer = '/(?<!`)`{' . min( strlen( $ticks ), 1000 ) . '}(?!`)/';
		if ( isset( $this->unclosed[ $ticks ] ) || ! preg_match( $closer, $this->text, $found, PREG_OFFSET_CAPTURE, $this->at ) ) {
			$this->unclosed[ $ticks ] = true;
			return $ticks;
		}
		$code     = strtr( substr( $this->text, $this->at, $found[0][1] - $this->at ), "\n", ' ' );
		$this->at = $found[0][1] + strlen( $found[0][0] );
		$is_padded = '' !== trim( $code ) && ' ' === $code[0] && ' ' === $code[-1];
		return '<code>' . Html::escape( $is_padded ? substr( $code, 1, -1 ) : $code ) . '</code>';
	}

	/** The link or image that a closing bracket ends, in place of what has been written since the opening one. */
	private function link( int $end ): ?string {
		list( $is_image, $start, $html_count, $run_count ) = array_pop( $this->brackets ) ?? array( false, -1, 0, 0 );

		$target = $is_image || $start > $this->last_link ? $this->target( $start, $end ) : null;
		if ( ! $target ) {
			return null;
		}
		Emphasis::pair( self::take_from( $this->runs, $run_count ) );
		$inside = implode( '', array_slice( self::take_from( $this->html, $html_count ), 1 ) );
		$url    = self::literal( preg_replace( '/^<(.*)>$/', '$1', $target[0] ) );
		$title  = '' === $target[1] ? '' : ' title="' . self::attribute( self::literal( substr( $target[1], 1, -1 ) ) ) . '"';
		if ( $is_image ) {
			return '<img src="' . self::image_url( $url ) . '" alt="' . str_replace( '"', '&quot;', strip_tags( $inside ) ) . "\"$title/>";
		}
		$this->last_link = $end;
		return '<a href="' . self::url( $url ) . "\"$title>$inside</a>";
	}

	/** @return array{string, string}|null The address and title that follow a link's text, or that its label names. */
	private function target( int $start, int $end ): ?array {
		if ( '(' === ( $this->text[ $this->at ] ?? '' ) && preg_match( self::TARGET, $this->text, $found, 0, $this->at ) ) {
			$this->at += strlen( $found[0] );
			return array( $found[1], $found[2] ?? '' );
		}
		preg_match( '/\G(?:\[([^\[\]]{0,999})\])?/', $this->text, $found, 0, $this->at );
		$label     = '' === ( $found[1] ?? '' ) ? substr( $this->text, $start, min( 1000, $end - $start ) ) : $found[1];
		$target    = $this->links ? $this->links[ self::label( $label ) ] ?? null : null;
		$this->at += $target ? strlen( $found[0] ) : 0;
		return $target;
	}

	/** What has another scheme is more likely a tag, such as <xsl:template>, or a placeholder. */
	private function address_in_angles( string $text ): string {
		$url = false === strpos( $text, ':' ) ? "mailto:$text" : $text;
		return self::is_safe( $url ) && ! $this->brackets ? self::anchor( $url, $text ) : Html::escape( "<$text>" );
	}

	/** The punctuation after an address is the sentence's. */
	private function bare_address( string $token, int $start ): string {
		if ( $this->brackets ) {
			$this->at = $start + strlen( $token ) - 1;
			return substr( $token, 0, -1 );
		}
		$url     = substr( $this->text, $start, strcspn( $this->text, " \t\n<>", $start ) );
		$surplus = substr_count( $url, ')' ) - substr_count( $url, '(' );
		for ( $end = strlen( $url ); strspn( $url, '?!.,:;*_~\'"\\', $end - 1, 1 ) || ( ')' === $url[ $end - 1 ] && $surplus-- > 0 ); ) {
			--$end;
		}
		$this->at = $start + $end;
		$url      = self::literal( substr( $url, 0, $end ) );
		return self::anchor( $url, $url );
	}

	private static function anchor( string $url, string $text ): string {
		return '<a href="' . self::url( $url ) . '">' . Html::escape( $text ) . '</a>';
	}

	/** Not array_splice, which copies the whole list each time. */
	private static function take_from( array &$list, int $offset ): array {
		$taken = array();
		while ( count( $list ) > $offset ) {
			$taken[] = array_pop( $list );
		}
		return array_reverse( $taken );
	}

	/** Without Markdown's backslashes and entities. */
	private static function literal( string $text ): string {
		$read = static fn( array $found ): string => '\\' === $found[0][0] ? $found[0][1] : html_entity_decode( $found[0], ENT_QUOTES | ENT_HTML5, 'UTF-8' );
		return preg_replace_callback( '/' . self::ESCAPED . '|' . self::ENTITY . '/', $read, $text );
	}

	private static function attribute( string $text ): string {
		return strtr( $text, Html::PROSE + array( '"' => '&quot;', "\n" => ' ' ) );
	}

	/** Browsers ignore spaces and control codes in a scheme. */
	private static function is_safe( string $url ): bool {
		$has_scheme = preg_match( '/^([a-z][a-z\d+.-]*+):/i', preg_replace( '/[\x00-\x20]/', '', $url ), $scheme );
		return ! $has_scheme || in_array( strtolower( $scheme[1] ), wp_allowed_protocols(), true );
	}

	private static function url( string $url ): string {
		if ( ! self::is_safe( $url ) ) {
			throw new Refusal( 'respira_unsafe_url', 'The Markdown has an unsafe "' . strtok( $url, ':' ) . ':" address.' );
		}
		return self::attribute( str_replace( ' ', '%20', $url ) );
	}

	private static function image_url( string $url ): string {
		if ( ! preg_match( '~^(https?:/)?/~i', $url ) ) {
			$message = 'The image "' . mb_substr( $url, 0, 60 ) . '" in the Markdown has no web address, so visitors would not see it.';
			throw new Refusal( 'respira_invalid_markdown', $message, 400, 'Upload it with respira_upload_media, and use the url that it gives.' );
		}
		return self::url( $url );
	}
}
