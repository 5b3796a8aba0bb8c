<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\Model\ReadableArgument;
use stdClass;

/** The `fields` of a post or a term. */
final class FieldsArgument implements ReadableArgument {
	private string $kind;
	private FieldsWrite $write;

	public function __construct( string $kind ) {
		$this->kind = $kind;
	}

	public function schema(): stdClass {
		return FieldSchema::of_site( $this->kind );
	}

	public function result_schema(): ?stdClass {
		return FieldSchema::of_result( $this->kind );
	}

	public function read( string $subtype, int $id ): stdClass {
		return FieldReader::all( new FieldOwner( $this->kind, $subtype, $id ) );
	}

	public function plan( string $subtype, ?int $id, $value ): array {
		$this->write = new FieldsWrite( new FieldOwner( $this->kind, $subtype, $id ), $value );
		return $this->write->changes;
	}

	public function write( string $subtype, int $id, $value ): void {
		$this->write->apply( new FieldOwner( $this->kind, $subtype, $id ) );
	}
}
