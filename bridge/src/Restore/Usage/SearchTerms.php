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
	/** @var array<string, true>|null Null where the names are too many, or one has no piece to look for. */
	private ?array $names = array();
	/** @var array<string, true> What serves then. */
	private array $common = array();

	public function add_id( int $id ): void {
		$this->ids[ $id ] = true;
	}

	/** @param string ...$common Marks that every use of such a name holds one of. */
	public function add_name( string $name, string ...$common ): void {
		$this->common += array_fill_keys( $common, true );
		if ( null === $this->names ) {
			return;
		}
		preg_match_all( '/[A-Za-z0-9]++(?:[_-][A-Za-z0-9]++)*/', $name, $pieces );
		$longest = array_reduce( $pieces[0], static fn( string $best, string $piece ): string => strlen( $piece ) > strlen( $best ) ? $piece : $best, '' );

		$this->names[ $longest ] = true;
		if ( '' === $longest || count( $this->names ) > self::MOST ) {
			$this->names = null;
		}
	}

	public function is_empty(): bool {
		return ! $this->ids && ! $this->common;
	}

	/** @param string[] $columns */
	public function condition( array $columns ): string {
		$marks = array_merge( array_keys( $this->names ?? $this->common ), $this->id_starts() );
		$likes = array();
		foreach ( $columns as $column ) {
			foreach ( $marks as $mark ) {
				$likes[] = Db::contains( Db::name( $column ), (string) $mark );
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
