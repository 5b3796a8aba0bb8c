<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use Generator;
use RespiraTui\Storage\Db;
use RespiraTui\Support\RequestState;

/**
 * What plugins without an integration have cached from rows that were then written past their hooks, by a restore or a replace.
 *
 * Writers say what they have outdated, and the caches go once, as the request ends and before the cached pages do.
 */
final class PluginCaches {
	/** Transients that hold where someone is in a task, or someone else's content. They are no copy of the site's. */
	private const STATE = '/(^|[_-])(lock(s|ed|out)?|doing|sessions?|nonces?|tokens?|o?auth|2fa|otp|login|attempts?|limit|licen[cs]e'
		. '|cart|checkout|payment|queue|batch|import|export|progress)([_-]|$)|^(timeout|feed|dash)_/i';
	/** A change that only takes text away is known by the words around it. */
	private const CONTEXT_BYTES  = 40;
	private const PASSAGE_BYTES  = 64 * KB_IN_BYTES;
	private const MOST_WORDS     = 50000;
	private const LISTED_AT_ONCE = 2000;
	private const BATCH_BYTES    = 2 * MB_IN_BYTES;

	private bool $is_due = false;
	/** @var array<string, int> */
	private array $words = array();
	/** @var array<int, true> */
	private array $ids = array();

	/** A value of the object, which visitors may have seen as $old, is now $new. */
	public static function outdate( ObjectId $object, string $old, string $new ): void {
		$stale         = RequestState::of( self::class );
		$stale->is_due = true;
		if ( 'post' === $object->kind || 'term' === $object->kind ) {
			$stale->ids[ $object->number() ] = true;
		}
		if ( $old !== $new && count( $stale->words ) < self::MOST_WORDS ) {
			$words = preg_grep( '/^(\d\d|...)/', self::words( self::changed_passage( $old, $new ) ) );
			// One by one, since a union would copy all that are there.
			foreach ( $words as $word ) {
				$stale->words[ $word ] = 0;
			}
		}
	}

	public static function drop_outdated(): void {
		$stale = RequestState::of( self::class );
		RequestState::drop( self::class );
		if ( ! $stale->is_due ) {
			return;
		}
		if ( ! wp_using_ext_object_cache() ) {
			$stale->drop_transients();
		} elseif ( apply_filters( 'respira_tui_flush_object_cache', true ) ) {
			// It holds the transients too, and has no way to list its keys or groups.
			wp_cache_flush();
		}
	}

	private function drop_transients(): void {
		global $wpdb;
		foreach ( self::transients() as $rows ) {
			$options = array();
			foreach ( array_filter( $rows, array( $this, 'is_outdated' ) ) as $row ) {
				array_push( $options, $row['option_name'], substr_replace( $row['option_name'], 'timeout_', strlen( '_transient_' ), 0 ) );
			}
			if ( $options ) {
				Db::run( "DELETE FROM $wpdb->options WHERE option_name IN " . Db::list( $options ) );
				wp_cache_delete_multiple( array( 'alloptions', ...$options ), 'options' );
			}
		}
	}

	/** By the id in its name or in its list, or by a word that has changed. */
	private function is_outdated( array $row ): bool {
		$words = array_flip( self::words( (string) $row['option_value'] ) );
		$is_id = fn( $word ): bool => isset( $this->ids[ $word ] );
		return array_intersect_key( $words, $this->words ) || array_filter( self::words( $row['option_name'] ), $is_id )
			|| ( count( $words ) > 1 && array_intersect_key( $words, $this->ids ) );
	}

	/** @return Generator<array[]> Their rows, as many at a time as are cheap to hold. */
	private static function transients(): Generator {
		global $wpdb;
		$like = static fn( string $start ): string => 'LIKE ' . Db::quote( $wpdb->esc_like( $start ) . '%' );
		$list = "SELECT option_name, LENGTH(option_value) AS size FROM $wpdb->options WHERE option_name {$like( '_transient_' )}"
			. " AND option_name NOT {$like( '_transient_timeout_' )}";
		$last = '';
		do {
			$rows    = Db::rows( "$list AND option_name > " . Db::quote( $last ) . ' ORDER BY option_name LIMIT ' . self::LISTED_AT_ONCE );
			$batches = array();
			$bytes   = 0;
			foreach ( $rows as list( 'option_name' => $last, 'size' => $size ) ) {
				if ( ! preg_match( self::STATE, substr( $last, strlen( '_transient_' ) ) ) ) {
					$bytes += (int) $size;

					$batches[ intdiv( $bytes, self::BATCH_BYTES ) ][] = $last;
				}
			}
			foreach ( $batches as $names ) {
				yield Db::rows( "SELECT option_name, option_value FROM $wpdb->options WHERE option_name IN " . Db::list( $names ) );
			}
		} while ( self::LISTED_AT_ONCE === count( $rows ) );
	}

	private static function changed_passage( string $old, string $new ): string {
		$start = max( 0, strspn( $old ^ $new, "\0" ) - self::CONTEXT_BYTES );
		$end   = strlen( $old ) - strspn( strrev( $old ) ^ strrev( $new ), "\0" ) + self::CONTEXT_BYTES;
		return (string) substr( $old, $start, min( self::PASSAGE_BYTES, max( $end - $start, 2 * self::CONTEXT_BYTES ) ) );
	}

	/** @return string[] As they read, whether the text is HTML, JSON or serialized. */
	private static function words( string $text ): array {
		$unescape = static fn( array $run ): string => (string) json_decode( "\"$run[0]\"" );
		$text     = html_entity_decode( (string) preg_replace_callback( '/(?:\\\\u[0-9a-f]{4}){1,200}/i', $unescape, $text ) );
		// Besides ASCII's, these part words: lengths and flags in serialized data, escaped line ends, and typographic and East Asian punctuation.
		$breaks = '/\b[saO]:\d+:|\b[bi]:\d;|\\\\[nrt]|\xc2\xa0|[\xe2\xe3]\x80.|\xef\xbc./s';
		return (array) preg_split( '/[^a-z0-9\x80-\xff]+/', strtolower( (string) preg_replace( $breaks, ' ', $text ) ), -1, PREG_SPLIT_NO_EMPTY );
	}
}
