<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Options\Options;
use RespiraTui\Journal\Journal;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Plan;

/** A promoted option. The tool for options checks and writes it. */
final class OptionWrite extends Write {
	private ?Change $change = null;
	/** @var string[]|null */
	private ?array $written = null;

	public function check(): void {
		Refusal::unless_allowed( 'promote an option', 'manage_options' );
		$field = $this->field();
		if ( $this->check_field( $field ) ) {
			$this->check_rows( array( $this->part['name'] => $field ), static fn( string $list ): array => OptionRows::digests( $list ) );
			$this->plan( $field->foreseen()[0] );
			$action       = $field->current ? 'updated' : 'created';
			$this->change = Plan::change( $this->part['object'], $this->part['label'], $action, array( 'value' => $field->pair() ) );

			$this->change->is_internal = Labels::is_annotation( $this->part['name'], $field->after[0] );
		}
	}

	public function change(): ?Change {
		return $this->change;
	}

	public function write(): void {
		$field = $this->field();
		// A second write starts from the first.
		$field->before = $this->written ?? $field->before;
		$this->written = array_map( array( $this->resolver, 'fill' ), $field->after );
		$value         = $field->filled();
		if ( null === $value ) {
			throw $this->stale();
		}
		// Options that plugins write in passing stay side effects of the other objects.
		$journal = Journal::active();
		$journal->settle();
		$journal->means_options = true;
		try {
			$this->plan( $value[0] )->apply();
			$journal->settle();
		} finally {
			$journal->means_options = false;
		}
	}

	private function field(): Field {
		$current = Baseline::fresh_option( Options::name( $this->part['name'] ) );
		return new Field( $this->resolver, 'value', $this->part['values'], $current, $this->part['merge'] );
	}

	private function plan( string $stored ): Plan {
		$tool  = Catalogue::get( 'respira_update_option' );
		$value = Serialized::read_plain( $stored );
		if ( serialize( Json::to_php( Json::from_php( $value ) ) ) !== serialize( $value ) ) {
			throw Export::refusal( 'It holds PHP objects, which cannot be carried.' );
		}
		$args = array( 'option' => $this->part['name'], 'value' => Json::from_php( $value ), 'allow_type_change' => true );
		return $tool->plan( $tool->accept( (object) $args ), $this->context );
	}
}
