<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Storage\Db;

/** Pieces of text, one of which every use must hold, so that the database can pass over most rows. No encoding changes them. */
final class SearchTerms {
	/** Each costs the database a search of every value. */
	private const MOST = 4;

	/** @var array<int, true> */
	private array $ids = array();
	/** @var array<string, bool>|null Each with whether its case counts. Null where they are too many, or one has no piece to look for. */
	private ?array $names = array();
	/** @var array<string, true> What serves then. */
	private array $common = array();
	private string $before_id;

	/** @param string $before_id What every id follows. */
	public function __construct( string $before_id = '' ) {
		$this->before_id = $before_id;
	}

	public function add_id( int $id ): void {
		$this->ids[ $id ] = true;
	}

	/** @param string ...$common Marks that every use of such a name holds one of. */
	public function add_name( string $name, string ...$common ): void {
		$this->add( $name, true, $common );
	}

	/** The same, for a name that a link may spell in any letter case. */
	public function add_slug( string $slug, string ...$common ): void {
		$this->add( strtolower( $slug ), false, $common );
	}

	/** @param string[] $common */
	private function add( string $name, bool $is_exact, array $common ): void {
		$this->common += array_fill_keys( $common, true );
		if ( null === $this->names ) {
			return;
		}
		preg_match_all( '/[A-Za-z0-9]++(?:[_-][A-Za-z0-9]++)*/', $name, $pieces );
		$longest = array_reduce( $pieces[0], static fn( string $best, string $piece ): string => strlen( $piece ) > strlen( $best ) ? $piece : $best, '' );

		$this->names[ $longest ] = $is_exact && ( $this->names[ $longest ] ?? true );
		if ( '' === $longest || count( $this->names ) > self::MOST ) {
			$this->names = null;
		}
	}

	public function is_empty(): bool {
		return ! $this->ids && ! $this->common;
	}

	/** @param string[] $columns */
	public function condition( array $columns ): string {
		$marks = ( $this->names ?? $this->common ) + array_fill_keys( preg_filter( '/^/', $this->before_id, $this->id_starts() ), true );
		$likes = array();
		foreach ( $columns as $column ) {
			foreach ( $marks as $mark => $is_exact ) {
				$likes[] = Db::contains( $is_exact ? Db::name( $column ) : 'LOWER(' . Db::name( $column ) . ')', (string) $mark );
			}
		}
		return $likes ? '(' . implode( ' OR ', $likes ) . ')' : '1 = 0';
	}

	/** @return int[] A session's ids are close together, so a few beginnings cover them all. */
	private function id_starts(): array {
		$starts = array_keys( $this->ids );
		while ( count( $starts ) > self::MOST && max( $starts ) > 9 ) {
			$starts = array_keys( array_flip( array_map( static fn( int $id ): int => $id > 9 ? intdiv( $id, 10 ) : $id, $starts ) ) );
		}
		return $starts;
	}
}
