<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\Schema\SecretRule;
use RespiraTui\Schema\Secrets;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;

/** Reads some columns of many objects. Each value comes with a version, which changes whenever the field does. */
final class SheetReader {
	private const CHUNK       = 500;
	private const REPLY_BYTES = 2 * MB_IN_BYTES;

	private Sheet $sheet;
	/** @var array<string, Column> */
	private array $columns = array();
	/** @var array<string, bool> Whether each custom column is a secret as a whole. */
	private array $is_secret = array();

	/** @param string[] $fields */
	public function __construct( Sheet $sheet, array $fields ) {
		$this->sheet = $sheet;
		foreach ( $fields as $name ) {
			$this->columns[ $name ] = $sheet->column( (string) $name );
			if ( $this->columns[ $name ]->is_custom ) {
				$column                   = $this->columns[ $name ];
				$this->is_secret[ $name ] = Secrets::is_secret_name( end( $column->argument ) ) || SecretRule::marks( $column->schema );
			}
		}
	}

	/**
	 * @param int[] $ids
	 * @return array{read: int, rows: array[]} How many of the first ids one reply has room and time for, and their rows: [id, versions, values].
	 */
	public function page( array $ids ): array {
		$deadline = microtime( true ) + Limits::BATCH_SECONDS;
		$page     = array( 'read' => 0, 'rows' => array() );
		$bytes    = 0;
		foreach ( array_chunk( $ids, self::CHUNK ) as $chunk ) {
			$objects = $this->load( $chunk );
			foreach ( $chunk as $id ) {
				++$page['read'];
				if ( isset( $objects[ $id ] ) ) {
					list( $versions, $values ) = $this->cells( $objects[ $id ], $bytes );

					$page['rows'][] = array( $id, implode( '', $versions ), array_values( $values ) );
				}
				if ( $bytes > self::REPLY_BYTES || microtime( true ) > $deadline ) {
					return $page;
				}
			}
			// Otherwise little has been cached, and all options would have to be read again.
			if ( $this->needs() ) {
				ObjectCache::forget_runtime();
			}
		}
		return $page;
	}

	/** @return array{array<string, string>, array<string, mixed>}|null Versions and values, past the cache. */
	public function fresh( int $id ): ?array {
		$this->sheet->forget( $id );
		$object = $this->load( array( $id ) )[ $id ] ?? null;
		$bytes  = 0;
		return $object ? $this->cells( $object, $bytes ) : null;
	}

	private function load( array $ids ): array {
		return $this->sheet->load( $ids, $this->needs() );
	}

	/** @return string[] */
	private function needs(): array {
		return array_unique( array_filter( array_column( $this->columns, 'needs' ) ) );
	}

	private function cells( object $object, int &$bytes ): array {
		$versions = array();
		$values   = array();
		foreach ( $this->columns as $name => $column ) {
			$value  = ( $column->read )( $object );
			$value  = is_scalar( $value ) ? $value : Json::from_php( $value );
			$text   = is_string( $value ) ? $value : ( null === $value || is_int( $value ) ? (string) $value : Json::encode( $value ) );
			$bytes += strlen( $text ) + 12;

			$values[ $name ] = isset( $this->is_secret[ $name ] ) && '' !== $text ? self::masked( $value, $column, $this->is_secret[ $name ] ) : $value;
			$text            = $column->stored ? ( $column->stored )( $object ) : $text;
			// A weak secret could be guessed from a plain checksum.
			$is_masked         = $values[ $name ] !== $value && ! Json::same( $values[ $name ], $value );
			$versions[ $name ] = hash( 'crc32b', $is_masked ? wp_hash( $text ) : $text );
		}
		return array( $versions, $values );
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	private static function masked( $value, Column $column, bool $is_named ) {
		if ( $is_named && ! SecretRule::is_switch( $value ) ) {
			return Secrets::MASK;
		}
		if ( is_string( $value ) ) {
			// Most cells hold neither JSON nor a credential, which is quicker to tell than the whole check.
			$may_hold_one = false !== strpbrk( $value, '{[' ) || preg_match( SecretRule::credentials(), $value );
			return $may_hold_one && Secrets::contains_secret( $value ) ? Secrets::MASK : $value;
		}
		$secrets = new Secrets();
		$secrets->learn( $value, $column->schema );
		return $secrets->scrub( $value );
	}
}
