<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Json;
use stdClass;

/** Keeps passwords, keys and hashes out of records, diffs and errors. */
final class Secrets {
	public const MASK = '••••••';

	private const NAME = '/pass(word|wd|phrase)|(^|[^a-z])(pass|pwd|salt|auth)($|[^a-z])|secret|token|credential|webhook'
		. '|(api|access|private|license|licence|activation|consumer|encryption|signing)[^a-z]?key|(?<!meta)[_-]keys?$/i';
	private const HASH = '/(\$wp)?\$2[aby]\$\d\d\$[.\/\w]{53}|\$[PH]\$[.\/\w]{31}|\$(argon2id?|generic)\$[\w$=,+\/-]+/';

	/** @var array<string, string> Each secret, in each spelling that a step may give it. */
	private array $spellings = array();
	/** @var string[] Files that were given as their bytes, which no record keeps. */
	private array $files = array();

	public static function is_secret_name( string $name ): bool {
		return (bool) preg_match( self::NAME, $name );
	}

	/**
	 * Learns the secrets in a value: what its schema marks, and what stands under a telling name.
	 *
	 * @param mixed $value
	 */
	public function learn( $value, stdClass $schema, bool $secret = false ): void {
		$secret = $secret || ! empty( $schema->writeOnly ) || 'password' === ( $schema->format ?? null );
		if ( Json::is_container( $value ) ) {
			foreach ( $value as $key => $entry ) {
				$named = is_string( $key ) && is_string( $entry ) && self::is_secret_name( $key );
				$this->learn( $entry, Shape::child( $schema, $key ), $secret || $named );
			}
		} elseif ( 'file' === ( $schema->format ?? null ) && is_string( $value ) && FileValue::is_inline( $value ) ) {
			$this->files[] = $value;
		} elseif ( $secret && is_scalar( $value ) && ! is_bool( $value ) && '' !== $value ) {
			$text = (string) $value;
			// WordPress respells a title for its slug, and a name for HTML.
			$this->spellings += array_fill_keys( array_filter( array( $text, esc_html( $text ), sanitize_title( $text ) ), 'strlen' ), self::MASK );
		}
	}

	/**
	 * What a filter or escaping makes of a secret is as secret.
	 *
	 * @param mixed $source
	 * @param mixed $made
	 */
	public function follow( $source, $made ): void {
		if ( is_string( $made ) && $made !== $source && is_scalar( $source ) && isset( $this->spellings[ (string) $source ] ) ) {
			$this->learn( $made, new stdClass(), true );
		}
	}

	public function are_known(): bool {
		return (bool) $this->spellings;
	}

	/** @param mixed $value */
	public function appear_in( $value ): bool {
		if ( $this->spellings && Json::is_container( $value ) ) {
			return (bool) array_filter( (array) $value, array( $this, 'appear_in' ) );
		}
		return $this->spellings && is_scalar( $value ) && ! is_bool( $value ) && $this->mask( (string) $value ) !== (string) $value;
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	public function scrub( $value ) {
		if ( is_string( $value ) ) {
			$value = in_array( $value, $this->files, true ) ? FileValue::OMITTED : $this->mask( $value );
			return false === strpos( $value, '$' ) ? $value : preg_replace( self::HASH, self::MASK, $value );
		}
		if ( ! Json::is_container( $value ) ) {
			return $this->appear_in( $value ) ? self::MASK : $value;
		}
		$scrubbed = array();
		foreach ( $value as $key => $entry ) {
			$named            = is_string( $key ) && ! empty( $entry ) && ! is_bool( $entry ) && self::is_secret_name( $key );
			$scrubbed[ $key ] = $named ? self::MASK : $this->scrub( $entry );
		}
		return is_array( $value ) ? $scrubbed : (object) $scrubbed;
	}

	private function mask( string $text ): string {
		if ( ! $this->spellings ) {
			return $text;
		}
		// A very short secret is masked only where it stands alone; it would otherwise riddle every text.
		$long = array_filter( $this->spellings, static fn( $spelling ): bool => strlen( (string) $spelling ) > 3, ARRAY_FILTER_USE_KEY );
		return $this->spellings[ $text ] ?? strtr( $text, $long );
	}
}
