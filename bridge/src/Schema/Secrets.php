<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use RespiraTui\Support\Json;
use RespiraTui\Support\Serialized;
use stdClass;

/** Keeps passwords, keys and hashes out of records, diffs and errors. */
final class Secrets {
	public const MASK = '••••••';

	/** A shorter secret is masked only where it is the whole value. Otherwise it would match inside most texts. */
	private const SHORTEST_IN_TEXT = 4;
	private const LONGEST_JSON = 65536;

	/** @var array<string, string> Each secret, in each encoding that a step may give it. */
	private array $variants = array();
	/** @var array<string, string> Those that are also masked inside longer text. */
	private array $long_variants = array();
	/** @var string[] Files that were given as their bytes, which no record keeps. */
	private array $files = array();

	public static function is_secret_name( string $name ): bool {
		return SecretRule::is_secret_name( $name );
	}

	/** Whether a text has a credential in it, or is JSON with a secret in it. */
	public static function contains_secret( string $text ): bool {
		$value = false === strpos( $text, '{{' ) ? ( self::as_json( $text ) ?? $text ) : $text;
		return ! Json::same( ( new self() )->scrub( $value ), $value );
	}

	/**
	 * Learns the secrets in a value: those that its schema marks, and those with a secret's name or a credential's form.
	 *
	 * @param mixed $value
	 */
	public function learn( $value, stdClass $schema, bool $secret = false ): void {
		$secret = $secret || SecretRule::marks( $schema );
		if ( Json::is_container( $value ) ) {
			foreach ( $value as $key => $entry ) {
				$named = is_string( $entry ) && SecretRule::is_secret_key( $value, $key ) && ! SecretRule::is_switch( $entry );
				$this->learn( $entry, Schema::child( $schema, $key ), $secret || $named );
			}
		} elseif ( 'file' === ( $schema->format ?? null ) && is_string( $value ) && FileValue::is_inline( $value ) ) {
			$this->files[] = $value;
		} elseif ( $secret && is_scalar( $value ) && ! is_bool( $value ) && '' !== $value ) {
			$this->add( (string) $value );
		} elseif ( is_string( $value ) && self::as_json( $value ) ) {
			$this->learn( self::as_json( $value ), new stdClass() );
		} elseif ( is_string( $value ) && preg_match_all( SecretRule::credentials(), $value, $found ) ) {
			array_map( array( $this, 'add' ), array_unique( $found[0] ) );
		}
	}

	/**
	 * The result of filtering or escaping a secret is a secret too.
	 *
	 * @param mixed $source
	 * @param mixed $result
	 */
	public function follow( $source, $result ): void {
		if ( $result !== $source && is_scalar( $source ) && isset( $this->variants[ (string) $source ] ) && ( is_string( $result ) || is_array( $result ) ) ) {
			$this->learn( $result, new stdClass(), true );
		}
	}

	public function count(): int {
		return count( $this->variants );
	}

	/**
	 * A diff already masks values with a secret's name. It hides a whole column only for a secret that is elsewhere in it.
	 *
	 * @return array<string, true> The columns of a stored row that it must hide.
	 */
	public function columns_in( ?array $row ): array {
		if ( ! $this->variants || ! $row ) {
			return array();
		}
		$columns = array();
		foreach ( array_filter( $row, 'is_string' ) as $column => $text ) {
			$in_a_diff = ( new self() )->scrub( Json::from_php( Serialized::read( $text ) ) );
			if ( $this->appear_in( $in_a_diff ) ) {
				$columns[ $column ] = true;
			}
		}
		return $columns;
	}

	/** Only the named parts of a record hold users' values. The rest must stay readable even if a secret is "1" or "failed". */
	public function scrub_parts( array $record, string ...$parts ): array {
		foreach ( $parts as $part ) {
			if ( isset( $record[ $part ] ) ) {
				$record[ $part ] = $this->scrub( $record[ $part ] );
			}
		}
		return $record;
	}

	/** @param array $error A refusal's body. */
	public function scrub_error( array $error ): array {
		$data          = (array) $error['data'];
		$parts         = array_diff( array_map( 'strval', array_keys( $data ) ), array( 'step', 'item', 'tool', 'pointer', 'conflicts' ) );
		$error['data'] = (object) $this->scrub_parts( $data, ...$parts );
		return $this->scrub_parts( $error, 'message', 'hint' );
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	public function scrub( $value ) {
		if ( is_string( $value ) ) {
			$value = in_array( $value, $this->files, true ) ? FileValue::OMITTED : $this->mask( $value );
			return preg_replace( SecretRule::credentials(), self::MASK, $value );
		}
		if ( ! Json::is_container( $value ) ) {
			return $this->appear_in( $value ) ? self::MASK : $value;
		}
		$scrubbed = array();
		foreach ( $value as $key => $entry ) {
			$named            = ! empty( $entry ) && ! is_bool( $entry ) && SecretRule::is_secret_key( $value, $key );
			$scrubbed[ $key ] = $named ? self::MASK : $this->scrub( $entry );
		}
		return is_array( $value ) ? $scrubbed : (object) $scrubbed;
	}

	/**
	 * Masks the learned secrets in texts, whatever their keys are named.
	 *
	 * @param mixed $value
	 * @return mixed
	 */
	public function mask_texts( $value ) {
		if ( ! Json::is_container( $value ) ) {
			return is_string( $value ) ? $this->mask( $value ) : $value;
		}
		$masked = array_map( array( $this, 'mask_texts' ), (array) $value );
		return is_array( $value ) ? $masked : (object) $masked;
	}

	/** @return array|stdClass|null Plugins keep settings as JSON text. A page builder's tree is longer, and holds no API keys. */
	private static function as_json( string $text ) {
		return strlen( $text ) <= self::LONGEST_JSON && preg_match( '/^\s*(\[\s*)?\{\s*"/', $text ) ? json_decode( $text ) : null;
	}

	/** WordPress turns a title into a slug and escapes a name for HTML. Plugins put values into JSON and URLs. */
	private function add( string $secret ): void {
		$this->variants[ $secret ] = self::MASK;

		$in_json  = substr( (string) wp_json_encode( $secret ), 1, -1 );
		$variants = array( $secret, esc_html( $secret ), sanitize_title( $secret ), $in_json, rawurlencode( $secret ), urlencode( $secret ) );
		foreach ( $variants as $variant ) {
			if ( strlen( $variant ) >= self::SHORTEST_IN_TEXT ) {
				$this->variants[ $variant ]      = self::MASK;
				$this->long_variants[ $variant ] = self::MASK;
			}
		}
	}

	/** @param mixed $value */
	private function appear_in( $value ): bool {
		if ( ! $this->variants ) {
			return false;
		}
		if ( ! Json::is_container( $value ) ) {
			return is_scalar( $value ) && ! is_bool( $value ) && $this->mask( (string) $value ) !== (string) $value;
		}
		foreach ( $value as $key => $entry ) {
			if ( $this->appear_in( $entry ) || ( is_string( $key ) && $this->appear_in( $key ) ) ) {
				return true;
			}
		}
		return false;
	}

	private function mask( string $text ): string {
		return $this->variants ? ( $this->variants[ $text ] ?? strtr( $text, $this->long_variants ) ) : $text;
	}
}
