<?php
declare( strict_types=1 );

namespace RespiraTui\Templates\Markdown;

use RespiraTui\Support\Limits;

/**
 * Reads the lines of CommonMark, with GitHub's tables, into a tree. The text inside each node is left for InlineParser.
 *
 * A node has a `type`: paragraph, heading, code, separator, quote, list or table.
 */
final class BlockParser {
	private const FENCE      = '/^( {0,3})(`{3,}+(?!.*`)|~{3,}+)[ \t]*+([\w+#.-]*+)/';
	private const HEADING    = '/^ {0,3}(#{1,6})(?:[ \t]++(.*+)|$)/';
	private const UNDERLINE  = '/^ {0,3}(=++|-++)[ \t]*+$/';
	private const SEPARATOR  = '/^ {0,3}([-*_])(?:[ \t]*+\1){2,}+[ \t]*+$/';
	private const QUOTE      = '/^ {0,3}>[ \t]?/';
	private const ITEM       = '/^( {0,3}(?:([-+*])|(\d{1,9})([.)])))(?=[ \t]|$)/';
	private const TABLE_RULE = '/^(?=.*\|)[ \t]*+\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$/';
	/** A label that begins with ^ is a footnote's, and stays text. */
	private const DEFINITION = '/^ {0,3}\[(?!\^)([^\[\]]{1,999})\]:[ \t]*+(<[^<>]*+>|\S++)(?:[ \t]++(' . InlineParser::TITLE . '))?[ \t]*+$/';

	/** @var array<string, array{string, string}> The address and title of each link that is defined by a label. */
	public array $links = array();

	/** @param string[] $lines */
	public function parse( array $lines, int $depth = 0 ): array {
		Limits::enforce( 'nesting', $depth, 'The Markdown nests so deeply that it' );
		$nodes = array();
		for ( $at = 0; isset( $lines[ $at ] ); ) {
			$nodes[] = $this->node( $lines, $at, $depth );
		}
		return array_values( array_filter( $nodes ) );
	}

	/** Each reader moves $at past the lines that it takes. */
	private function node( array $lines, int &$at, int $depth ): ?array {
		$line = $lines[ $at ];
		if ( self::is_blank( $line ) ) {
			++$at;
			return null;
		}
		if ( self::indent( $line ) >= 4 ) {
			return self::indented_code( $lines, $at );
		}
		if ( preg_match( self::FENCE, $line, $found ) ) {
			return self::fenced_code( $lines, $at, $found );
		}
		if ( preg_match( self::HEADING, $line, $found ) ) {
			++$at;
			return array( 'type' => 'heading', 'level' => strlen( $found[1] ), 'text' => preg_replace( '/(^|[ \t])#++$/', '', rtrim( $found[2] ?? '' ) ) );
		}
		if ( preg_match( self::SEPARATOR, $line ) ) {
			++$at;
			return array( 'type' => 'separator' );
		}
		if ( preg_match( self::QUOTE, $line ) ) {
			$inside = static fn( string $line ): ?string => preg_match( self::QUOTE, $line, $mark ) ? substr( $line, strlen( $mark[0] ) ) : null;
			return array( 'type' => 'quote', 'children' => $this->parse( self::contained( $lines, $at, $inside( $line ), $inside ), $depth + 1 ) );
		}
		if ( preg_match( self::ITEM, $line, $found ) ) {
			return $this->list( $lines, $at, $found, $depth );
		}
		if ( preg_match( self::DEFINITION, $line, $found ) ) {
			++$at;
			$this->links[ InlineParser::label( $found[1] ) ] ??= array( $found[2], $found[3] ?? '' );
			return null;
		}
		return self::starts_table( $lines, $at ) ? self::table( $lines, $at ) : self::paragraph( $lines, $at );
	}

	private static function paragraph( array $lines, int &$at ): array {
		$text = ltrim( $lines[ $at ] );
		while ( isset( $lines[ ++$at ] ) ) {
			if ( preg_match( self::UNDERLINE, $lines[ $at ], $found ) ) {
				++$at;
				return array( 'type' => 'heading', 'level' => '=' === $found[1][0] ? 1 : 2, 'text' => $text );
			}
			if ( self::ends_paragraph( $lines[ $at ] ) || self::starts_table( $lines, $at ) ) {
				break;
			}
			$text .= "\n" . ltrim( $lines[ $at ] );
		}
		return array( 'type' => 'paragraph', 'text' => $text );
	}

	/** Only a list that starts at 1 does, since a year and a full stop can begin a wrapped line. */
	private static function ends_paragraph( string $line ): bool {
		foreach ( array( self::FENCE, self::HEADING, self::SEPARATOR, self::QUOTE, '/^ {0,3}([-+*]|1[.)])[ \t]++\S/' ) as $start ) {
			if ( preg_match( $start, $line ) ) {
				return true;
			}
		}
		return self::is_blank( $line );
	}

	private static function indented_code( array $lines, int &$at ): array {
		$text = '';
		for ( ; isset( $lines[ $at ] ) && ( self::is_blank( $lines[ $at ] ) || self::indent( $lines[ $at ] ) >= 4 ); ++$at ) {
			$text .= self::outdent( $lines[ $at ], 4 ) . "\n";
		}
		return array( 'type' => 'code', 'text' => rtrim( $text ), 'language' => '' );
	}

	/** @param string[] $fence */
	private static function fenced_code( array $lines, int &$at, array $fence ): array {
		$code = array();
		while ( isset( $lines[ ++$at ] ) && ! self::closes( $fence[2], $lines[ $at ] ) ) {
			$code[] = self::outdent( $lines[ $at ], strlen( $fence[1] ) );
		}
		++$at;
		return array( 'type' => 'code', 'text' => implode( "\n", $code ), 'language' => $fence[3] );
	}

	private static function closes( string $fence, string $line ): bool {
		$mark = trim( $line );
		return self::indent( $line ) < 4 && strlen( $mark ) >= strlen( $fence ) && '' === trim( $mark, $fence[0] );
	}

	/** @param string[] $first The first item's marker. */
	private function list( array $lines, int &$at, array $first, int $depth ): array {
		$items = array();
		while ( preg_match( self::ITEM, $lines[ $at ] ?? '', $marker ) && end( $marker ) === end( $first ) && ! preg_match( self::SEPARATOR, $lines[ $at ] ) ) {
			$line    = substr_replace( $lines[ $at ], str_repeat( ' ', strlen( $marker[1] ) ), 0, strlen( $marker[1] ) );
			$width   = self::is_blank( $line ) || self::indent( $line ) > strlen( $marker[1] ) + 4 ? strlen( $marker[1] ) + 1 : self::indent( $line );
			$inside  = static fn( string $next ): ?string => self::is_blank( $next ) || self::indent( $next ) >= $width ? self::outdent( $next, $width ) : null;
			$items[] = $this->parse( self::contained( $lines, $at, self::outdent( $line, $width ), $inside ), $depth + 1 );
		}
		return array( 'type' => 'list', 'start' => isset( $first[3] ) ? (int) $first[3] : null, 'items' => $items );
	}

	/**
	 * The lines of a quote or a list item. Those that continue a paragraph need no mark or indent.
	 *
	 * @param callable(string): ?string $inside A line without its mark or indent; null where it has none.
	 * @return string[]
	 */
	private static function contained( array $lines, int &$at, string $line, callable $inside ): array {
		$taken = array();
		$fence = null;
		while ( null !== $line ) {
			$taken[] = $line;
			$is_text = ! $fence && ! self::is_blank( $line ) && ! preg_match( self::HEADING, $line ) && ! preg_match( self::SEPARATOR, $line );
			if ( $fence ) {
				$fence = self::closes( $fence, $line ) ? null : $fence;
			} elseif ( preg_match( self::FENCE, $line, $found ) ) {
				$fence   = $found[2];
				$is_text = false;
			}
			$next = $lines[ ++$at ] ?? null;
			$line = null === $next ? null : $inside( $next );
			if ( null === $line && null !== $next && $is_text && ! self::ends_paragraph( $next ) && ! preg_match( self::ITEM, $next ) ) {
				$line = $next;
			}
		}
		return $taken;
	}

	private static function starts_table( array $lines, int $at ): bool {
		$rule = $lines[ $at + 1 ] ?? '';
		return preg_match( self::TABLE_RULE, $rule ) && count( self::cells( $rule ) ) === count( self::cells( $lines[ $at ] ) );
	}

	private static function table( array $lines, int &$at ): array {
		$names = array( ':-' => 'left', '::' => 'center', '-:' => 'right', '--' => '' );
		$align = array_map( static fn( string $rule ): string => $names[ $rule[0] . $rule[-1] ], self::cells( $lines[ $at + 1 ] ) );
		$rows  = array( self::cells( $lines[ $at ] ) );
		for ( $at += 2; isset( $lines[ $at ] ) && ! self::ends_paragraph( $lines[ $at ] ); ++$at ) {
			$rows[] = self::cells( $lines[ $at ] );
		}
		return array( 'type' => 'table' ) + compact( 'align', 'rows' );
	}

	/** @return string[] */
	private static function cells( string $line ): array {
		$cells = preg_split( '/(?<!\\\\)\|/', preg_replace( '/^\||(?<!\\\\)\|$/', '', trim( $line ) ) );
		return array_map( 'trim', str_replace( '\|', '|', $cells ) );
	}

	private static function is_blank( string $line ): bool {
		return strspn( $line, " \t" ) === strlen( $line );
	}

	/** In columns, with a tab stop at every fourth. */
	private static function indent( string $line ): int {
		$column = 0;
		for ( $at = 0, $end = strspn( $line, " \t" ); $at < $end; $at++ ) {
			$column += ' ' === $line[ $at ] ? 1 : 4 - $column % 4;
		}
		return $column;
	}

	/** Takes off that many columns. The tabs after them stay, since code may need them. */
	private static function outdent( string $line, int $columns ): string {
		$column = 0;
		for ( $at = 0; $column < $columns && strspn( $line, " \t", $at, 1 ); $at++ ) {
			$column += ' ' === $line[ $at ] ? 1 : 4 - $column % 4;
		}
		return str_repeat( ' ', max( 0, $column - $columns ) ) . substr( $line, $at );
	}
}
