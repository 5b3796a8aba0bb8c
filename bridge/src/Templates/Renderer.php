<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Schema\Schema;
use RespiraTui\Schema\SecretRule;
use RespiraTui\Schema\Secrets;
use RespiraTui\Schema\Variants;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use stdClass;

/** Evaluates templates. What one yields is never evaluated again. */
final class Renderer {
	private Scope $scope;
	private Secrets $secrets;
	private bool $optional;
	/** @var array<string, string[]> */
	private array $builders;

	/**
	 * @param bool                    $optional Whether a missing entry is absent, not an error, as it is in `when`.
	 * @param array<string, string[]> $builders The keys of each page builder's addresses, by the meta key of its data.
	 */
	public function __construct( Scope $scope, Secrets $secrets, bool $optional = false, array $builders = array() ) {
		$this->scope    = $scope;
		$this->secrets  = $secrets;
		$this->optional = $optional;
		$this->builders = $builders;
	}

	/**
	 * Any JSON value with its templates filled in, for the place that $wanted describes.
	 *
	 * @param mixed $source
	 */
	public function render( $source, stdClass $wanted ): Value {
		if ( is_string( $source ) && false !== strpos( $source, '{{' ) ) {
			return $this->render_text( $source, $wanted );
		}
		if ( ! Json::is_container( $source ) ) {
			return new Value( $source, Schema::of( Json::type( $source ) ) );
		}
		$wanted   = $this->form_of( $source, $wanted );
		$rendered = array();
		foreach ( $source as $key => $entry ) {
			$place = $this->place_of( $wanted, $key );
			$value = $this->render( $entry, $place );
			// Here, since a step can be refused before the playbook that it calls has said what is secret.
			if ( SecretRule::marks( $place ) ) {
				$this->secrets->learn( $value->data, $place );
			}
			if ( ! $value->absent ) {
				$rendered[ $key ] = $value->data;
			}
		}
		return new Value( is_array( $source ) ? array_values( $rendered ) : (object) $rendered );
	}

	/**
	 * The items of a `for_each`, each with its own schema, so that HTML stays HTML and a left-out input stays left out.
	 *
	 * @param mixed $source
	 * @return Value[]
	 */
	public function render_items( $source ): array {
		if ( is_array( $source ) ) {
			$items = array_map( array( $this, 'render_with_schema' ), $source );
			return array_values( array_filter( $items, static fn( Value $item ): bool => ! $item->absent ) );
		}
		$list   = $this->render( $source, new stdClass() );
		$schema = Schema::items( $list->schema );
		if ( $list->is_unknown() ) {
			$item                  = Value::unknown( $schema );
			$item->stands_for_many = true;
			return array( $item );
		}
		if ( ! is_array( $list->data ) && ! $list->absent ) {
			throw new Refusal( 'respira_invalid_loop', '"for_each" must be a list, not ' . Json::type( $list->data ) . '.' );
		}
		return array_map( static fn( $data ): Value => new Value( $data, $schema ), $list->data ?? array() );
	}

	/**
	 * Which keys take HTML can depend on another, such as a row's layout.
	 *
	 * @param array|stdClass $source
	 */
	private function form_of( $source, stdClass $wanted ): stdClass {
		$key = $wanted->{'x-chosen-by'} ?? null;
		return is_string( $key ) && isset( $source->$key )
			? Variants::of( $wanted, (object) array( $key => $this->render( $source->$key, new stdClass() )->data ) )
			: $wanted;
	}

	/**
	 * A page builder prints its settings as HTML, at any depth, except for addresses.
	 *
	 * @param string|int $key
	 */
	private function place_of( stdClass $parent, $key ): stdClass {
		$address_keys = $parent->{'x-address-keys'} ?? null;
		if ( null !== $address_keys ) {
			return Schema::of( null, '', array( 'x-address-keys' => $address_keys ) + ( in_array( $key, $address_keys, true ) ? array() : Schema::HTML ) );
		}
		return isset( $this->builders[ $key ] ) ? Schema::of( null, '', array( 'x-address-keys' => $this->builders[ $key ] ) ) : Schema::child( $parent, $key );
	}

	public function evaluate( array $template ): Value {
		$has_default = in_array( 'default', array_column( $template['filters'], 'name' ), true );
		$value       = $this->operand( $template['operand'], $has_default );
		foreach ( $template['filters'] as $filter ) {
			$operands = array();
			foreach ( $filter['operands'] as $operand ) {
				$operands[] = $this->operand( $operand, 'default' === $filter['name'] );
			}
			$source = $value;
			try {
				$value = Filters::apply( $filter['name'], $source, $operands );
			} catch ( Refusal $refusal ) {
				// By these the editor finds the field at fault.
				$refusal->data += array( 'filter' => $filter['name'], 'subject' => $template['operand']['path'] ?? '' );
				throw $refusal;
			}
			$this->secrets->follow( $source->data, $value->data );
			if ( 'pluck' === $filter['name'] ) {
				$this->learn_by_name( $operands[0]->text(), (array) $value->data );
			}
			if ( 'default' === $filter['name'] && $source->absent ) {
				$this->secrets->learn( $value->data, $this->declared( $template['operand']['path'] ?? '' ) );
			}
		}
		return $value;
	}

	/** The schema of a path that has no value. What stands in for a secret is one. */
	private function declared( string $path ): stdClass {
		$names  = explode( '.', $path );
		$schema = $this->scope->bound[ array_shift( $names ) ]->schema ?? new stdClass();
		return array_reduce( $names, array( Schema::class, 'child' ), $schema );
	}

	/** @param mixed $source */
	private function render_with_schema( $source ): Value {
		if ( ! $source instanceof stdClass ) {
			return $this->render( $source, new stdClass() );
		}
		$data    = new stdClass();
		$schemas = array();
		foreach ( $source as $key => $entry ) {
			$value           = $this->render_with_schema( $entry );
			$schemas[ $key ] = $value->schema;
			if ( ! $value->absent ) {
				$data->$key = $value->data;
			}
		}
		return new Value( $data, Schema::of( 'object', '', array( 'properties' => (object) $schemas ) ) );
	}

	private function operand( array $operand, bool $optional ): Value {
		if ( ! isset( $operand['path'] ) ) {
			return new Value( $operand['literal'], Schema::of( Json::type( $operand['literal'] ) ) );
		}
		$value = $this->scope->resolve( $operand['path'], $optional || $this->optional );
		$this->learn_by_name( $operand['path'], array( $value->data ) );
		return $value;
	}

	/** Some secrets are marked only by their name, which stays behind when a template puts them elsewhere. */
	private function learn_by_name( string $path, array $values ): void {
		$name = (string) preg_replace( '/^.*\./', '', $path );
		foreach ( array_filter( $values, 'is_string' ) as $text ) {
			$this->secrets->learn( (object) array( $name => $text ), new stdClass() );
		}
	}

	private function render_text( string $source, stdClass $wanted ): Value {
		$parts = Parser::parse( $source );
		if ( 1 === count( $parts ) ) {
			$value  = $this->evaluate( $parts[0] );
			$fitted = $this->fit( $value, $wanted );
			$this->secrets->follow( $value->data, $fitted->data );
			return $fitted;
		}
		$html = Schema::is_html( $wanted ) ? new HtmlPlacement() : null;
		$text = '';
		foreach ( $parts as $index => $part ) {
			if ( is_array( $part ) ) {
				$following = $parts[ $index + 1 ] ?? '';
				$value     = $this->evaluate( $part );
				$part      = $html ? $html->place( $value, $text, is_string( $following ) ? $following : '' ) : $this->fit( $value, $wanted )->text();
				$this->secrets->follow( $value->data, $part );
			}
			$text .= $part;
			Limits::enforce( 'text_bytes', strlen( $text ), 'The text that a template makes' );
		}
		return new Value( $text, Schema::text() );
	}

	/** A value keeps its type and bytes, except that text bound for HTML must stay text, and HTML bound for a name becomes text. At any depth. */
	private function fit( Value $value, stdClass $wanted ): Value {
		if ( $value->raw || isset( $value->schema->{'x-comment'}, $wanted->{'x-comment'} ) ) {
			return $value;
		}
		if ( is_string( $value->data ) && Schema::is_html( $wanted ) && ! $value->is_html() ) {
			return new Value( empty( $wanted->{'x-document'} ) ? Html::escape( $value->data ) : TextDocument::accept( $value->data, $this->secrets ), $wanted );
		}
		if ( is_string( $value->data ) && Schema::is_plain( $wanted ) ) {
			return new Value( $value->plain_text(), $wanted );
		}
		if ( ! Json::is_container( $value->data ) || ! ( isset( $wanted->items ) || isset( $wanted->properties ) ) ) {
			return $value;
		}
		$fitted = array();
		foreach ( $value->data as $key => $entry ) {
			$fitted[ $key ] = $this->fit( new Value( $entry, Schema::child( $value->schema, $key ) ), Schema::child( $wanted, $key ) )->data;
		}
		return new Value( is_array( $value->data ) ? $fitted : (object) $fitted, $value->schema );
	}
}
