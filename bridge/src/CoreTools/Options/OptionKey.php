<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Options;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use stdClass;

/** One key of an option that holds many, such as a theme mod. The other keys stay exactly as they are stored. */
final class OptionKey {
	private string $name;
	private string $path;
	/** @var string[] */
	private array $keys;

	/** @param string $path Keys with dots between. A dot in a key is written \. */
	public function __construct( string $name, string $path ) {
		$this->name = $name;
		$this->path = $path;
		$this->keys = str_replace( '\.', '.', preg_split( '/(?<!\\\\)\./', $path ) );
		if ( in_array( '', $this->keys, true ) ) {
			throw new Refusal( 'respira_invalid_args', "The path \"$path\" has an empty key.", 400, 'Write it as colors.accent.' );
		}
	}

	public function is_secret(): bool {
		return (bool) array_filter( array( $this->name, ...$this->keys ), array( Secrets::class, 'is_secret_name' ) );
	}

	/** @return mixed Null where the key is not there. */
	public function read() {
		$value = get_option( $this->name, null );
		foreach ( $this->keys as $depth => $key ) {
			if ( ! is_array( $value ) && ! in_array( $value, array( null, '', false ), true ) ) {
				$place = $depth ? implode( '.', array_slice( $this->keys, 0, $depth ) ) . " in \"$this->name\"" : "The option \"$this->name\"";
				$holds = is_object( $value ) ? 'a PHP object' : 'a single value';
				throw new Refusal( 'respira_option_type_change', "$place holds $holds, not an array with keys." );
			}
			$value = is_array( $value ) ? $value[ $key ] ?? null : null;
		}
		return $value;
	}

	/** For a key that is not there. */
	public function hint(): string {
		$siblings = _wp_array_get( array( get_option( $this->name, null ) ), array( 0, ...array_slice( $this->keys, 0, -1 ) ) );
		return Suggest::hint( end( $this->keys ), is_array( $siblings ) ? array_keys( $siblings ) : array() );
	}

	public function plan( array $args, StepContext $context ): Plan {
		Baseline::option( $this->name );
		$old = $this->read();
		$new = $this->typed_like( $old, Options::given( $old, $args ) );
		$context->secrets()->learn( Json::from_php( array( $old, $new, $args['value'] ) ), new stdClass(), $this->is_secret() );
		Options::check_shape( "$this->name.$this->path", $old, $new, $args );
		Options::check_shape( $this->name, null, array(), $args );
		if ( null === $old ) {
			$others = str_replace( 'Choose from:', 'The other keys are', $this->hint() );
			$context->note( trim( "The option \"$this->name\" had no $this->path, so it is added. $others" ) );
		}
		$object = (string) ObjectId::of( 'option', $this->name );
		$action = null === get_option( $this->name, null ) ? 'created' : 'updated';
		$change = Plan::change( $object, "Option $this->name", $action, array( $this->path => array( $old, $new ) ) );
		$result = array( 'option' => $this->name, 'value' => $new, 'updated' => (bool) $change->fields );
		return Plan::of_one( $change, fn(): array => array( 'value' => $this->write( $old, $new, $context ) ) + $result, $result, $result );
	}

	/**
	 * Inside an array a value keeps its type, and the command line gives text. Stored as text, "false" would count as on.
	 *
	 * @param mixed $old
	 * @param mixed $new
	 * @return mixed
	 */
	private function typed_like( $old, $new ) {
		if ( is_string( $new ) && is_bool( $old ) ) {
			$new = filter_var( $new, FILTER_VALIDATE_BOOLEAN, FILTER_NULL_ON_FAILURE ) ?? $new;
		}
		if ( is_string( $new ) && null === $old ) {
			$new = array( 'true' => true, 'false' => false )[ $new ] ?? $new;
		}
		return is_string( $new ) && is_numeric( $new ) && ( is_int( $old ) || is_float( $old ) ) ? $new + 0 : $new;
	}

	/**
	 * @param mixed $old
	 * @param mixed $new
	 * @return mixed
	 */
	private function write( $old, $new, StepContext $context ) {
		$save = function () use ( $new ): void {
			$option = get_option( $this->name ) ?: array();
			_wp_array_set( $option, $this->keys, $new );
			update_option( $this->name, $option );
		};
		Options::write_keys( $this->name, array( serialize( $old ) ), fn(): array => array( serialize( $this->read() ) ), $save );
		$stored = $this->read();
		$text   = static fn( $value ): string => (string) maybe_serialize( $value );
		if ( $text( $stored ) === $text( $old ) && $text( $new ) !== $text( $old ) ) {
			throw Options::not_accepted( "$this->name.$this->path", '' );
		}
		Writes::note_differences( $context, array( 'value' => $text( $new ) ), array( 'value' => $text( $stored ) ) );
		return $stored;
	}
}
