<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Unknown;
use stdClass;

/** A template's result, with the schema that describes it. */
final class Value {
	/** @var mixed */
	public $data;
	public stdClass $schema;
	/** An optional input that was left out, or the capture of a skipped step. */
	public bool $absent = false;
	public bool $raw    = false;
	/** A placeholder item, which a preview uses for a list that is known only in a real run. */
	public bool $stands_for_many = false;

	/** @param mixed $data */
	public function __construct( $data, ?stdClass $schema = null ) {
		$this->data   = $data;
		$this->schema = $schema ?? new stdClass();
	}

	public static function absent(): self {
		$value         = new self( null );
		$value->absent = true;
		return $value;
	}

	public static function unknown( stdClass $schema ): self {
		return new self( new Unknown( $schema ), $schema );
	}

	public function is_unknown(): bool {
		return $this->data instanceof Unknown;
	}

	public function is_html(): bool {
		return Schema::is_html( $this->schema );
	}

	public function is_true(): bool {
		$data = $this->data instanceof stdClass ? (array) $this->data : $this->data;
		return ! empty( $data ) && 'false' !== $data;
	}

	public function text(): string {
		if ( $this->is_unknown() ) {
			return Unknown::TEXT;
		}
		if ( is_float( $this->data ) ) {
			return preg_replace( '/\.0$/D', '', Json::readable( $this->data ) );
		}
		return is_string( $this->data ) || null === $this->data ? (string) $this->data : Json::readable( $this->data );
	}

	/** The text as a reader sees it. */
	public function plain_text(): string {
		return $this->is_html() ? Html::to_text( $this->text() ) : $this->text();
	}
}
