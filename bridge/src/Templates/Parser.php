<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Support\Refusal;

/**
 * Splits text into literal parts and templates.
 *
 * A template is {span, operand, filters}; a filter is {name, operands, at}; an operand is {path, at} or {literal}. Offsets count bytes.
 */
final class Parser {
	private const SPACE    = " \t\r\n";
	private const NAME     = '[A-Za-z_][A-Za-z0-9_-]*+';
	private const QUOTED   = '"(?<double>(?:[^"\\\\]++|\\\\.)*+)"|\'(?<single>(?:[^\'\\\\]++|\\\\.)*+)\'';
	private const OPERAND  = '/\G(?:' . self::QUOTED . '|(?<number>-?\d++(?:\.\d++)?)|(?<path>' . self::NAME . '(?:\.[\w\x80-\xff-]++)*+))/s';
	private const KEYWORDS = array( 'true' => true, 'false' => false, 'null' => null );

	private string $text;
	private int $at = 0;

	private function __construct( string $text ) {
		$this->text = $text;
	}

	/** @return array<string|array> */
	public static function parse( string $text ): array {
		$parser = new self( $text );
		$parts  = array();
		for ( $start = strpos( $text, '{{' ); false !== $start; $start = strpos( $text, '{{', $parser->at ) ) {
			// In a run of braces the last two open the template, so that JSON can hold one.
			$start += strspn( $text, '{', $start ) - 2;
			if ( $start > $parser->at ) {
				$parts[] = substr( $text, $parser->at, $start - $parser->at );
			}
			$parts[] = $parser->template( $start );
		}
		if ( $parser->at < strlen( $text ) ) {
			$parts[] = substr( $text, $parser->at );
		}
		return $parts;
	}

	/** @return array[] A template's own operand, and those of its filters. */
	public static function operands( array $template ): array {
		return array_merge( array( $template['operand'] ), ...array_column( $template['filters'], 'operands' ) );
	}

	private function template( int $start ): array {
		$this->at = $start + 2;
		$operand  = $this->operand( $start );
		$filters  = array();
		while ( $this->accept( '|' ) ) {
			$this->at += strspn( $this->text, self::SPACE, $this->at );
			if ( ! preg_match( '/\G' . self::NAME . '/', $this->text, $name, 0, $this->at ) ) {
				throw $this->syntax_error( $start, 'a filter\'s name' );
			}
			$filter    = array( 'name' => $name[0], 'operands' => array(), 'at' => $this->at );
			$this->at += strlen( $name[0] );
			for ( $separator = ':'; $this->accept( $separator ); $separator = ',' ) {
				$filter['operands'][] = $this->operand( $start );
			}
			$filters[] = $filter;
		}
		if ( ! $this->accept( '}}' ) ) {
			throw $this->syntax_error( $start, '}} or |' );
		}
		return array( 'span' => array( $start, $this->at ) ) + compact( 'operand', 'filters' );
	}

	private function operand( int $start ): array {
		$this->at += strspn( $this->text, self::SPACE, $this->at );
		if ( ! preg_match( self::OPERAND, $this->text, $found, PREG_UNMATCHED_AS_NULL, $this->at ) ) {
			throw $this->syntax_error( $start, 'a name or a quoted value' );
		}
		$at        = $this->at;
		$this->at += strlen( $found[0] );
		if ( isset( $found['number'] ) ) {
			return array( 'literal' => $found['number'] + 0 );
		}
		if ( ! isset( $found['path'] ) ) {
			return array( 'literal' => preg_replace( '/\\\\(["\'\\\\])/', '$1', $found['double'] ?? $found['single'] ) );
		}
		if ( array_key_exists( $found['path'], self::KEYWORDS ) ) {
			return array( 'literal' => self::KEYWORDS[ $found['path'] ] );
		}
		return array( 'path' => $found['path'], 'at' => $at );
	}

	private function accept( string $token ): bool {
		$this->at += strspn( $this->text, self::SPACE, $this->at );
		$present   = substr( $this->text, $this->at, strlen( $token ) ) === $token;
		$this->at += $present ? strlen( $token ) : 0;
		return $present;
	}

	private function syntax_error( int $start, string $expected ): Refusal {
		$read = mb_substr( substr( $this->text, $start, $this->at - $start ), 0, 60 );
		return new Refusal(
			'template_syntax',
			"A template is unfinished: $expected must follow \"$read\".",
			400,
			'Write {{input.name}}, {{found.posts.0.id}} or {{input.name | default: "x"}}. {{"{{"}} gives literal braces.',
			array( 'span' => array( $start, $this->at ) )
		);
	}
}
