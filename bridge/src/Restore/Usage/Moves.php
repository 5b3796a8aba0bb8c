<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Sessions\RowHistory;

/** The addresses that a session gave to posts and terms which were there before it, and those that it took from them. */
final class Moves {
	/** @var array<string, string> By slug, the object that a restore gives it back to. */
	private array $vacated = array();
	/** @var array<string, string> By object, the slug that it has now. */
	private array $taken = array();

	/**
	 * Whether the first of two states of a post's or a term's row has an address that the second lacks.
	 *
	 * @param array $row   All of it, or as much as says what it is and what differs.
	 * @param array $other The columns that may differ.
	 * @return ?int How a link to that address counts: a post that was only out of sight may well have old ones.
	 */
	public static function form( array $row, array $other ): ?int {
		$is_public = static fn( array $post ): bool => in_array( $post['post_status'] ?? 'publish', array( 'publish', 'future' ), true );
		if ( ! $is_public( $row ) ) {
			return null;
		}
		if ( ! $is_public( $other + $row ) ) {
			return Reference::DETOUR;
		}
		$place = array_intersect_key( $other, array_flip( array( 'post_name', 'post_parent', 'slug' ) ) );
		return array_diff_assoc( $place, $row ) ? Reference::ADDRESS : null;
	}

	/** @param RowHistory $history Of a post's or a term's own row. */
	public function note_vacated( RowHistory $history ): void {
		$before = $history->before();
		if ( isset( $before['post_name'] ) || isset( $before['slug'] ) ) {
			$this->vacated[ self::slug( $before + $history->about ) ] = $history->first->object;
		}
	}

	public function note_taken( string $object, array $row ): void {
		$this->taken[ $object ] = self::slug( $row );
	}

	/** The object that has this one's address after the restore, as when a new page has replaced an old one. */
	public function heir( string $object ): ?string {
		$heir = $this->vacated[ $this->taken[ $object ] ?? '' ] ?? null;
		return $heir === $object ? null : $heir;
	}

	private static function slug( array $row ): string {
		return isset( $row['slug'] ) ? "term {$row['slug']}" : "{$row['post_type']} {$row['post_parent']} {$row['post_name']}";
	}
}
