<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use Closure;
use RespiraTui\Support\Json;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Writes some cells of one row, through the tools that own their fields. */
final class RowWrite {
	private Sheet $sheet;
	private StepContext $context;
	private bool $creates_terms;

	public function __construct( Sheet $sheet, StepContext $context, bool $creates_terms ) {
		$this->sheet         = $sheet;
		$this->context       = $context;
		$this->creates_terms = $creates_terms;
	}

	/** @param array<string, mixed> $values By column. */
	public function update( int $id, array $values ): Plan {
		$plans = $values ? $this->plans( $this->sheet->calls( $id, $this->arguments( $values ) ) ) : array();
		$apply = static function () use ( $plans, $id ): array {
			array_map( static fn( Plan $plan ) => $plan->apply(), $plans );
			return compact( 'id' );
		};
		$plan  = self::joined( $plans, $apply, compact( 'id' ) )->with_outcome( false );

		$plan->targets = array( "{$this->sheet->kind}:$id" );
		return $plan;
	}

	/** @param string[] $marks */
	public function create( array $values, array $marks ): Plan {
		$args  = $this->arguments( $values );
		$calls = $this->sheet->calls( null, $args );
		$plans = $this->plans( $calls );
		$apply = function () use ( $plans, $calls, $args, $marks ): array {
			$id   = $plans[0]->apply()['id'];
			$rest = count( $calls ) > 1 ? $this->sheet->calls( $id, array_diff_key( $args, reset( $calls ) ) ) : array();
			array_map( static fn( Plan $plan ) => $plan->apply(), $this->plans( $rest ) );
			NewRows::remember( $this->sheet, $id, $marks );
			return compact( 'id' );
		};
		return self::joined( $plans, $apply, array() )->with_outcome( true );
	}

	private function arguments( array $values ): array {
		$args = array();
		foreach ( $values as $name => $value ) {
			$column = $this->sheet->column( (string) $name );
			$value  = $column->to_argument( (string) $name, $value );
			$this->context->secrets()->learn( $value, $column->schema );
			if ( isset( $column->argument[1] ) ) {
				$value = (object) ( (array) ( $args[ $column->argument[0] ] ?? array() ) + array( $column->argument[1] => $value ) );
			}
			$args[ $column->argument[0] ] = $value;
		}
		return $args;
	}

	/** @return Plan[] */
	private function plans( array $calls ): array {
		$plans = array();
		foreach ( $calls as $name => $args ) {
			$tool  = Catalogue::get( $name );
			$args += $this->creates_terms && isset( $tool->args->properties->create_missing_terms ) ? array( 'create_missing_terms' => true ) : array();
			$plans[] = $tool->plan( $tool->accept( Json::from_php( (object) $args ) ), $this->context );
		}
		return $plans;
	}

	/** @param Plan[] $plans Their changes to one object show as one. */
	private static function joined( array $plans, Closure $apply, array $known ): Plan {
		$changes = array();
		foreach ( array_merge( array(), ...array_map( static fn( Plan $plan ): array => $plan->changes(), $plans ) ) as $change ) {
			$first = $changes[ $change->object ] ?? $change;

			$changes[ $change->object ] = $first->with_fields( array_values( array_column( array_merge( $change->fields, $first->fields ), null, 'name' ) ) );
		}
		$joined = new Plan( $apply, static fn(): array => array_values( $changes ), static fn(): array => $known );

		$joined->provides = array_merge( array(), ...array_column( $plans, 'provides' ) );
		return $joined;
	}
}
