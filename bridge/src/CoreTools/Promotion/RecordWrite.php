<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\References\RecordType;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Sessions\Change;
use RespiraTui\Support\Json;
use RespiraTui\Tools\Plan;

/** Something of a plugin's, such as a redirect. That plugin's integration checks and writes it. */
final class RecordWrite extends Write {
	private RecordType $type;
	private ?Change $change = null;

	public function check(): void {
		$type = Rules::get()->records[ $this->part['source'] ] ?? null;
		if ( ! $type ) {
			throw Export::refusal( "The plugin that keeps {$this->part['source']} is not active on the target." );
		}
		$this->type = $type;
		$key        = json_decode( $this->resolver->foresee( $this->part['match'] ), true );
		$found      = $this->waits( array( $this->part['match'] ) ) ? null : $type->find( $key );
		$field      = new Field( $this->resolver, 'value', $this->part['values'], $found ? array( Json::readable( $found ) ) : array() );
		if ( ! $this->check_field( $field ) ) {
			return;
		}
		if ( ! $this->waits( $field->after ) ) {
			$type->plan( $key, json_decode( $field->foreseen()[0], true ), $this->context );
		}
		$this->change = Plan::change( 'row:new', $this->part['label'], $found ? 'updated' : 'created', array( 'value' => $field->pair() ) );
	}

	public function change(): ?Change {
		return $this->change;
	}

	public function write(): void {
		// A plugin that keeps records as terms may delete those whose count is still 0.
		wp_defer_term_counting( false );
		$fill = fn( string $text ): array => json_decode( $this->resolver->fill( $text ), true );
		$this->type->plan( $fill( $this->part['match'] ), $fill( $this->part['values'][1][0] ), $this->context )->apply();
	}

	/** @param string[] $texts Whether they name an object that is yet to be made. */
	private function waits( array $texts ): bool {
		return (bool) array_filter( $this->resolver->references_in( $texts ), fn( int $at ): bool => ! $this->resolver->found( $at ) );
	}
}
