<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use Closure;
use RespiraTui\CoreTools\References\Finder;
use RespiraTui\CoreTools\References\FindTool;
use RespiraTui\CoreTools\References\Identity;
use RespiraTui\CoreTools\References\Leaves;
use RespiraTui\CoreTools\References\Marks;
use RespiraTui\Support\Refusal;

/** Puts this site's ids and addresses in the place of a portable value's marks. An object that is yet to be made is made when it is first needed. */
final class Resolver {
	/** @var array[] */
	public array $references;
	/** @var array<int, true> The references whose address the promotion changes. */
	public array $moving = array();

	private Finder $finder;
	private bool $keeps_marks = false;
	private array $addresses;
	/** @var array<int, ?int> */
	private array $ids = array();
	/** @var array<int, Closure(): int> */
	private array $makers = array();
	/** @var array<int, string> The objects' addresses that have been written. */
	private array $written = array();

	public function __construct( array $references, array $addresses ) {
		$this->references = $references;
		$this->addresses  = $addresses;
		$this->finder     = new Finder();
	}

	/** Under the name that it had before the session, or else the one that the session gave it. */
	public function found( int $position ): ?int {
		if ( ! array_key_exists( $position, $this->ids ) ) {
			$reference = $this->references[ $position ];
			$id        = $this->finder->find( $reference['identity'] );

			$this->ids[ $position ] = $id ?? ( empty( $reference['later'] ) ? null : $this->finder->find( $reference['later'] ) );
		}
		return $this->ids[ $position ];
	}

	/** @param Closure(): int $make */
	public function expect( int $position, Closure $make ): void {
		$this->ids[ $position ]    = null;
		$this->makers[ $position ] = $make;
	}

	public function is_available( int $position ): bool {
		return isset( $this->makers[ $position ] ) || $this->found( $position );
	}

	public function made( int $position, int $id ): int {
		return $this->ids[ $position ] = $id;
	}

	public function id( int $position ): ?int {
		$id = $this->found( $position );
		return $id || ! isset( $this->makers[ $position ] ) ? $id : $this->made( $position, $this->makers[ $position ]() );
	}

	public function missing( int $position ): Refusal {
		return new Refusal( 'respira_object_not_found', 'The target has no ' . Identity::describe( $this->references[ $position ]['identity'] ) . '.' );
	}

	/**
	 * @param string[] $texts
	 * @return int[] The references that they hold.
	 */
	public function references_in( array $texts ): array {
		$addresses = $this->addresses_in( $texts );
		preg_match_all( Marks::ID, implode( ' ', array_merge( $texts, array_column( $addresses, 'rest' ) ) ), $found );
		return array_unique( array_map( 'intval', array_merge( $found[1], array_column( $addresses, 'reference' ) ) ) );
	}

	/**
	 * @param string[] $texts
	 * @return array[]
	 */
	public function addresses_in( array $texts ): array {
		preg_match_all( Marks::ADDRESS, implode( ' ', $texts ), $found );
		return array_map( fn( string $position ): array => $this->addresses[ (int) $position ], array_unique( $found[1] ) );
	}

	/** The value as things stand, for comparing and showing. What is yet to be made has the id 0. */
	public function foresee( string $text, bool $by_path = false ): string {
		return $this->replace( $text, false, $by_path );
	}

	/** For a diff: what is yet to be made keeps its mark, for `named` to put into words once the value is a text. */
	public function with_new_marked( string $text ): string {
		$this->keeps_marks = true;
		$text              = $this->foresee( $text );
		$this->keeps_marks = false;
		return $text;
	}

	public function named( ?string $text ): ?string {
		$name = fn( array $found ): string => '‹new ' . Identity::describe( $this->references[ (int) $found[1] ]['identity'] ) . '›';
		return null === $text ? null : preg_replace_callback( Marks::ID, $name, $text );
	}

	/** The value to write. */
	public function fill( string $text ): string {
		return $this->replace( $text, true, false );
	}

	/** Whether an object whose address has been written has another one now. */
	public function has_moved(): bool {
		$written       = $this->written;
		$this->written = array();
		return (bool) array_filter( $written, fn( string $url, int $at ): bool => $url !== $this->address( $at, true, false ), ARRAY_FILTER_USE_BOTH );
	}

	private function replace( string $text, bool $writes, bool $by_path ): string {
		if ( false === strpos( $text, Marks::PREFIX ) ) {
			return $text;
		}
		$spelled = function ( array $found ) use ( $writes, $by_path ): string {
			$url = $this->address( (int) $found[1], $writes, $by_path );
			return 'e' === $found[2] ? rawurlencode( $url ) : str_replace( '/', str_repeat( '\\', (int) $found[2] ) . '/', $url );
		};
		return Leaves::map( $text, fn( string $leaf ): string => preg_replace_callback( Marks::ADDRESS, $spelled, $this->with_ids( $leaf, $writes ) ), true );
	}

	/** An id that this site cannot match stays as it was. That is allowed only where the field had it before. */
	private function with_ids( string $text, bool $writes ): string {
		$number = function ( array $found ) use ( $writes ): string {
			$position = (int) $found[1];
			$id       = $writes ? $this->id( $position ) : $this->found( $position );
			$pending  = $this->keeps_marks ? $found[0] : 0;
			return (string) ( $id ?? ( isset( $this->makers[ $position ] ) ? $pending : (int) $this->references[ $position ]['id'] ) );
		};
		return preg_replace_callback( Marks::ID, $number, $text );
	}

	private function address( int $at, bool $writes, bool $by_path ): string {
		$address  = $this->addresses[ $at ];
		$position = $address['reference'] ?? null;
		$moves    = null !== $position && ( isset( $this->moving[ $position ] ) || ! empty( $this->references[ $position ]['later'] ) );
		$id       = null === $position || $by_path || ( $moves && ! $writes ) ? null : ( $writes ? $this->id( $position ) : $this->found( $position ) );
		$kind     = isset( $address['size'] ) ? 'media' : ( $id && 'term' === $this->references[ $position ]['identity']['kind'] ? 'term' : 'post' );
		$url      = $id
			? FindTool::address( $kind, $id, $address['size'] ?? null ) . ( $address['query'] ?? '' )
			: Marks::bases()[ $address['base'] ] . $this->with_ids( $address['rest'], $writes );
		$url      = $address['relative'] ? wp_make_link_relative( $url ) : $url;
		if ( $id && $writes ) {
			$this->written[ $at ] ??= $url;
		}
		return $url;
	}
}
