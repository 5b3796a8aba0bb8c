<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Posts\TermAssignment;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\CoreTools\References\SessionRows;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;

/** An object's terms in one taxonomy: those that the session removed, added and kept, against those that it has here. */
final class TermsField {
	public string $taxonomy;
	public string $label;

	private Resolver $resolver;
	/** @var array{removed: int[], added: int[], kept: int[]} References. */
	private array $lists;
	/** @var int[] */
	private array $current;
	private bool $exists;

	public function __construct( Resolver $resolver, string $kind, string $type, string $taxonomy, array $lists, ?int $id ) {
		if ( ! is_object_in_taxonomy( 'post' === $kind ? $type : 'term', $taxonomy ) ) {
			throw Export::refusal( "On the target, a $type has no taxonomy $taxonomy." );
		}
		Refusal::unless_allowed( "assign $taxonomy", get_taxonomy( $taxonomy )->cap->assign_terms );
		$this->resolver = $resolver;
		$this->taxonomy = $taxonomy;
		$this->label    = Labels::taxonomy( $taxonomy );
		$this->lists    = $lists;
		$this->exists   = (bool) $id;
		$this->current  = $id ? SessionRows::present_terms( $id, $taxonomy ) : array();
		array_map( array( $this, 'require_term' ), $lists['added'] );
	}

	public function is_managed(): bool {
		return isset( Rules::get()->term_writers[ $this->taxonomy ] );
	}

	public function differs(): bool {
		return array_intersect( $this->found( 'removed' ), $this->current ) || array_diff( $this->found( 'added' ), $this->current );
	}

	/** A term that the session kept may be missing here: the source may have gained it after the session. */
	public function conflicts(): bool {
		$known  = array_merge( $this->found( 'removed' ), $this->found( 'added' ), $this->found( 'kept' ) );
		$is_set = $this->exists && ! in_array( $this->taxonomy, Rules::get()->flag_taxonomies, true );
		return $is_set && $this->differs() && ( array_diff( $this->current, $known ) || array_diff( $this->found( 'removed' ), $this->current ) );
	}

	/** @return array{?string, ?string} The terms that go, and those that come. */
	public function pair(): array {
		return array( $this->names( $this->lists['removed'] ), $this->names( $this->lists['added'] ) );
	}

	/** @return array{?string, ?string} The terms that the session found, and those here. */
	public function difference(): array {
		$here = array_map( fn( int $id ): string => Rules::get()->shown_path( $this->taxonomy, get_term( $id )->slug ), $this->current );
		return array( $this->names( array_merge( $this->lists['kept'], $this->lists['removed'] ) ), implode( ', ', $here ) ?: null );
	}

	/** @param bool $is_new A new object loses the terms that WordPress gave it by default. */
	public function write( int $id, bool $is_new ): void {
		$added = array_map( array( $this->resolver, 'id' ), $this->lists['added'] );
		$stay  = $is_new ? array() : array_diff( SessionRows::present_terms( $id, $this->taxonomy ), $this->found( 'removed' ) );
		if ( $this->is_managed() && $added ) {
			Rules::get()->term_writers[ $this->taxonomy ]( $id, $added[0] );
		} else {
			Writes::saved( wp_set_object_terms( $id, array_unique( array_merge( $stay, $added ) ), $this->taxonomy ) );
		}
		if ( array_diff( $added, SessionRows::present_terms( $id, $this->taxonomy ) ) ) {
			throw new Refusal( 'respira_write_failed', "WordPress or a plugin did not keep the $this->label {$this->names( $this->lists['added'] )}." );
		}
	}

	private function require_term( int $position ): void {
		$identity = $this->resolver->references[ $position ]['identity'];
		$id       = $this->resolver->found( $position );
		if ( ( $identity['type'] ?? '' ) !== $this->taxonomy || 'term' !== $identity['kind'] ) {
			throw Export::refusal( "One of its $this->label is of another taxonomy." );
		}
		if ( $id ) {
			TermAssignment::require_right( get_term( $id ) );
		} elseif ( in_array( $this->taxonomy, PostTypes::ON_DEMAND_TAXONOMIES, true ) ) {
			$make = fn() => term_exists( $identity['path'], $this->taxonomy ) ?: wp_insert_term( $identity['path'], $this->taxonomy );
			$this->resolver->expect( $position, static fn(): int => (int) Writes::saved( $make() )['term_id'] );
		} elseif ( ! $this->resolver->is_available( $position ) ) {
			throw $this->resolver->missing( $position );
		}
	}

	/** @return int[] With 0 for each that this site lacks. */
	private function found( string $list ): array {
		return array_map( fn( int $position ): int => (int) $this->resolver->found( $position ), $this->lists[ $list ] );
	}

	/** @param int[] $positions */
	private function names( array $positions ): ?string {
		$name = fn( int $position ): string => Rules::get()->shown_path( $this->taxonomy, $this->resolver->references[ $position ]['identity']['path'] );
		return implode( ', ', array_map( $name, $positions ) ) ?: null;
	}
}
