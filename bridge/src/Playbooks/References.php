<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use RespiraTui\Templates\Parser;
use RespiraTui\Templates\Renderer;
use RespiraTui\Templates\Scope;
use stdClass;

/** Checks the templates in part of a playbook against the types in scope, and proposes fixes. */
final class References {
	private Problems $problems;
	private Problems $extensions;
	/** @var array<string, int> The step that makes each capture. */
	private array $captured_by;
	private bool $has_inputs;

	public function __construct( Problems $problems, Problems $extensions, array $captured_by, bool $has_inputs ) {
		$this->problems    = $problems;
		$this->extensions  = $extensions;
		$this->captured_by = $captured_by;
		$this->has_inputs  = $has_inputs;
	}

	/**
	 * The value with each templated string replaced by an Unknown of its type.
	 *
	 * @param mixed $source
	 * @param ?int  $step   Null in `returns`.
	 * @return mixed
	 */
	public function check( $source, Scope $scope, string $pointer, ?int $step ) {
		if ( is_string( $source ) ) {
			$this->check_braces( $source, $scope, $pointer );
		}
		if ( is_string( $source ) && false !== strpos( $source, '{{' ) ) {
			return new Unknown( $this->check_text( $source, $scope, $pointer, $step ) );
		}
		if ( ! Json::is_container( $source ) ) {
			return $source;
		}
		$checked = array();
		foreach ( $source as $key => $entry ) {
			if ( false !== strpos( (string) $key, '{{' ) ) {
				$this->problems->add( 'template_in_key', Json::pointer( $pointer, $key ), 'A key cannot hold a template; only values can.' );
			}
			$checked[ $key ] = $this->check( $entry, $scope, Json::pointer( $pointer, $key ), $step );
		}
		return is_array( $source ) ? $checked : (object) $checked;
	}

	/**
	 * The schema of what check() returned.
	 *
	 * @param mixed $checked
	 */
	public static function schema_of( $checked ): stdClass {
		if ( $checked instanceof Unknown ) {
			return $checked->schema;
		}
		if ( ! Json::is_container( $checked ) ) {
			return Schema::of( Json::type( $checked ) );
		}
		$schemas = array_map( array( self::class, 'schema_of' ), (array) $checked );
		if ( ! is_array( $checked ) ) {
			return Schema::record( $schemas );
		}
		$alike = 1 === count( array_unique( array_map( array( Json::class, 'encode' ), $schemas ) ) );
		return Schema::list( $alike ? $schemas[0] : new stdClass() );
	}

	/** {input.name} would be published as it stands. After a dollar sign it is a script's own. */
	private function check_braces( string $text, Scope $scope, string $pointer ): void {
		preg_match_all( '/(?<![{$])\{ *(input\.([\w-]+)) *\}/', $text, $found, PREG_SET_ORDER );
		foreach ( $found as list( $typed, $path, $name ) ) {
			if ( isset( $scope->bound['input']->schema->properties->$name ) ) {
				$this->problems->add( 'invalid_value', $pointer, "$typed is not a template, and would be written as it stands.", 'Write {{' . $path . '}}.' );
			}
		}
	}

	private function check_text( string $text, Scope $scope, string $pointer, ?int $step ): stdClass {
		try {
			$parts = Parser::parse( $text );
		} catch ( Refusal $fault ) {
			$this->problems->add( $fault->name, $pointer, $fault->getMessage(), $fault->hint, self::span( $text, $fault->data['span'] ) );
			return new stdClass();
		}
		$schema = new stdClass();
		foreach ( array_filter( $parts, 'is_array' ) as $template ) {
			if ( $template['filters'] || ! preg_match( '/^(?!(site|now)(\.|$))./', $template['operand']['path'] ?? '' ) ) {
				$this->extensions->add( 'extension', $pointer, 'Filters, quoted values, site and now go beyond plain Respira.' );
			}
			try {
				$schema = ( new Renderer( $scope, new Secrets() ) )->evaluate( $template )->schema;
			} catch ( Refusal $fault ) {
				$this->report( $fault, $text, $template, $pointer, $step );
			}
		}
		return 1 === count( $parts ) ? $schema : Schema::text();
	}

	private function report( Refusal $fault, string $text, array $template, string $pointer, ?int $step ): void {
		$code     = $fault->name;
		$message  = $fault->getMessage();
		$hint     = $fault->hint;
		$segments = explode( '.', $fault->data['path'] ?? '' );
		$fixes    = self::spelling_fixes( $fault, $text, $template, $pointer );

		$depth = $fault->data['depth'] ?? null;
		$maker = $this->captured_by[ $segments[0] ] ?? null;
		if ( 0 === $depth && null !== $maker ) {
			$code    = 'capture_before_step';
			$message = "\"$segments[0]\" is used before step " . ( $maker + 1 ) . ' has captured it.';
			$hint    = 'A step can read only the captures of the steps above it.';
			$label   = 'Move step ' . ( $maker + 1 ) . ' above this one';
			$fixes   = $maker === $step ? array() : array( Problems::fix( $label, 'move', "/steps/$step", null, "/steps/$maker" ) );
		} elseif ( 0 === $depth && in_array( $segments[0], array( 'item', 'index' ), true ) ) {
			$hint = "\"$segments[0]\" exists only in a step with for_each.";
		} elseif ( 1 === $depth && 'input' === $segments[0] && $this->has_inputs ) {
			$code    = 'unknown_input';
			$fixes[] = Problems::fix( "Create the input \"$segments[1]\"", 'add', "/input_schema/properties/$segments[1]", Schema::text() );
		}
		$this->problems->add( $code, $pointer, $message, $hint, self::span( $text, $template['span'] ) + compact( 'fixes' ) );
	}

	/** The fix that puts the nearest name in place of a misspelt path or filter, if there is one. */
	private static function spelling_fixes( Refusal $fault, string $text, array $template, string $pointer ): array {
		$nearest = $fault->data['nearest'] ?? null;
		$written = $fault->data['path'] ?? $fault->data['filter'] ?? '';
		foreach ( array_merge( Parser::operands( $template ), $template['filters'] ) as $word ) {
			if ( null !== $nearest && ( $word['path'] ?? $word['name'] ?? null ) === $written ) {
				$repaired = substr_replace( $text, $nearest, $word['at'], strlen( $written ) );
				return array( Problems::fix( "Use $nearest", 'replace', $pointer, $repaired ) );
			}
		}
		return array();
	}

	/** @param int[] $bytes */
	private static function span( string $text, array $bytes ): array {
		return array( 'span' => array_map( static fn( int $offset ): int => mb_strlen( substr( $text, 0, $offset ) ), $bytes ) );
	}
}
