<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Schema\Schema;
use RespiraTui\Schema\SecretRule;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Templates\Parser;
use RespiraTui\Tools\Catalogue;
use stdClass;

/**
 * Finds a definition's secret inputs, and the secrets that are written into it.
 *
 * Besides what SecretRule says, an input or a loop's item is secret when a step puts it where a secret goes.
 */
final class DefinitionSecrets {
	/** A shorter secret is found in other text by chance. */
	private const SHORTEST_COPY = 8;
	/** The filters whose operand stands for the value itself. */
	private const STAND_INS = array( 'default', 'eq', 'ne' );

	/** @var string[] Pointers to the schemas of secret inputs, and of their parts. */
	public array $inputs = array();
	/** @var array<string, scalar> By pointer. */
	public array $literals = array();
	/** @var array<string, true> Template paths that are secret, such as input.pin, without positions in lists. */
	private array $paths;
	/** @var array<string, string> The other texts, by pointer. */
	private array $texts = array();

	/**
	 * @param stdClass $input_schema The definition's, without what the validator could not apply.
	 * @param string[] $paths        Those that other versions of the playbook show to be secret.
	 */
	public function __construct( stdClass $definition, stdClass $input_schema, array $paths = array() ) {
		$this->paths = array_fill_keys( $paths, true );
		$any         = new stdClass();
		foreach ( is_array( $definition->steps ?? null ) ? $definition->steps : array() as $index => $step ) {
			if ( $step instanceof stdClass ) {
				$this->in_value( $step->args ?? null, self::args_schema( Step::from_json( $step ) ), "/steps/$index/args" );
				$this->in_value( $step->for_each ?? null, $any, "/steps/$index/for_each", 'item' );
				$this->in_value( self::without( $step, 'tool', 'capture', 'args', 'for_each' ), $any, "/steps/$index" );
				$this->paths = array_fill_keys( preg_grep( '/^input(\.|$)/', array_keys( $this->paths ) ), true );
			}
		}
		$this->in_value( self::without( $definition, 'id', 'label', 'description', 'input_schema', 'steps' ), $any, '' );
		$this->in_schema( $input_schema, '/input_schema', 'input', false );
		$this->literals += array_filter( $this->texts, fn( string $text ): bool => $this->stands_in_for_secret( $text ) );
		$this->add_copies_of( $this->literals );
	}

	/** @return string[] */
	public function paths(): array {
		return array_keys( $this->paths );
	}

	/** @param scalar[] $secrets */
	public function add_copies_of( array $secrets ): void {
		foreach ( array_unique( array_filter( $secrets, 'is_string' ) ) as $secret ) {
			if ( strlen( $secret ) >= self::SHORTEST_COPY ) {
				$this->literals += array_filter( $this->texts, static fn( string $text ): bool => false !== strpos( $text, $secret ) );
			}
		}
	}

	/** What a client needs, to keep secrets off its screen and disk. */
	public function describe(): array {
		return array( 'secret_inputs' => $this->inputs, 'secret_values' => array_keys( $this->literals ) );
	}

	private function in_schema( stdClass $schema, string $pointer, string $path, bool $secret ): void {
		$secret = SecretRule::marks( $schema ) || ( ( $secret || isset( $this->paths[ $path ] ) ) && ! self::is_switch( $schema ) );
		if ( $secret ) {
			$this->inputs[]       = $pointer;
			$this->paths[ $path ] = true;
		}
		foreach ( Schema::children( $schema ) as $place => list( $child, $name ) ) {
			$named = null !== $name && SecretRule::is_secret_name( $name );
			$this->in_schema( $child, $pointer . $place, null === $name ? $path : "$path.$name", $secret || $named );
		}
		foreach ( Schema::VALUE_KEYWORDS as $keyword ) {
			$rule = in_array( $keyword, array( 'enum', 'examples' ), true ) ? Schema::list( $schema ) : $schema;
			$this->in_value( $schema->$keyword ?? null, $rule, "$pointer/$keyword", $path, $secret );
		}
	}

	/**
	 * @param mixed   $value
	 * @param ?string $path How templates name it, if they can.
	 */
	private function in_value( $value, stdClass $schema, string $pointer, ?string $path = null, bool $secret = false ): void {
		$secret = $secret || SecretRule::marks( $schema ) || ( isset( $this->paths[ $path ?? '' ] ) && ! SecretRule::is_switch( $value ) );
		if ( Json::is_container( $value ) ) {
			foreach ( $value as $key => $entry ) {
				$named = SecretRule::is_secret_key( $value, $key ) && ! SecretRule::is_switch( $entry );
				$below = null === $path || is_int( $key ) ? $path : "$path.$key";
				$this->in_value( $entry, Schema::child( $schema, $key ), Json::pointer( $pointer, $key ), $below, $secret || $named );
			}
		} elseif ( $secret && is_scalar( $value ) && ! is_bool( $value ) && '' !== $value ) {
			// A default is no template, whatever it looks like.
			if ( ! is_string( $value ) || 0 === strpos( $pointer, '/input_schema' ) || ! $this->only_refers( $value ) ) {
				$this->literals[ $pointer ] = $value;
			}
		} elseif ( is_string( $value ) && Secrets::contains_secret( $value ) ) {
			$this->literals[ $pointer ] = $value;
		} elseif ( is_string( $value ) ) {
			$this->texts[ $pointer ] = $value;
		}
	}

	/** Whether text in a secret's place spells nothing out. What a lone template there names is secret too. */
	private function only_refers( string $text ): bool {
		$parts = self::parts( $text );
		if ( 1 === count( $parts ) && isset( $parts[0]['operand']['path'] ) ) {
			$this->paths[ self::path_of( $parts[0] ) ] = true;
		}
		foreach ( $parts as $part ) {
			if ( is_string( $part ) ? preg_match( '/[[:alnum:]]/', $part ) : isset( $part['operand']['literal'] ) || self::has_stand_in( $part ) ) {
				return false;
			}
		}
		return array() !== array_filter( $parts, 'is_array' );
	}

	/** As {{input.api_key | default: "…"}} does. */
	private function stands_in_for_secret( string $text ): bool {
		foreach ( false === strpos( $text, '|' ) ? array() : array_filter( self::parts( $text ), 'is_array' ) as $template ) {
			if ( isset( $this->paths[ self::path_of( $template ) ] ) && self::has_stand_in( $template ) ) {
				return true;
			}
		}
		return false;
	}

	private static function has_stand_in( array $template ): bool {
		foreach ( $template['filters'] as $filter ) {
			if ( in_array( $filter['name'], self::STAND_INS, true ) && array_filter( array_column( $filter['operands'], 'literal' ) ) ) {
				return true;
			}
		}
		return false;
	}

	private static function path_of( array $template ): string {
		return preg_replace( '/\.\d+(?=\.|$)/', '', $template['operand']['path'] ?? '' );
	}

	private static function parts( string $text ): array {
		try {
			return Parser::parse( $text );
		} catch ( Refusal $refusal ) {
			return array( $text );
		}
	}

	private static function is_switch( stdClass $schema ): bool {
		$choices = $schema->enum ?? array();
		return array( 'boolean' ) === Schema::types( $schema )
			|| ( $choices && array_filter( $choices, array( SecretRule::class, 'is_switch' ) ) === $choices );
	}

	/** The schema of a step's arguments, under the names that the step gives them. */
	private static function args_schema( Step $step ): stdClass {
		if ( ! isset( $step->tool, $step->args ) ) {
			return new stdClass();
		}
		try {
			$tool = Catalogue::get( $step->tool );
		} catch ( Refusal $refusal ) {
			return new stdClass();
		}
		$args       = $tool->respell( $step->args );
		$schema     = $tool->args_for( $args );
		$properties = (array) ( $schema->properties ?? array() );
		foreach ( array_diff_key( (array) $step->args, (array) $args ) as $alias => $value ) {
			$properties[ $alias ] = Schema::child( $schema, (string) array_key_first( (array) $tool->respell( (object) array( $alias => $value ) ) ) );
		}
		$id     = is_string( $args->ability ?? null ) ? AbilityName::playbook_id( $args->ability ) : ( $args->playbook ?? null );
		$callee = isset( $args->args ) && is_string( $id ) ? Store::find( $id ) : null;
		if ( $callee ) {
			$properties['args'] = SavedSecrets::marked_schema( $callee );
		}
		return (object) ( array( 'properties' => (object) $properties ) + (array) $schema );
	}

	private static function without( stdClass $object, string ...$keys ): stdClass {
		return (object) array_diff_key( (array) $object, array_flip( $keys ) );
	}
}
