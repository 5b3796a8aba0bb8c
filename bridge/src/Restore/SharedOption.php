<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Support\Serialized;

/** Takes a session's entries out of an option that holds many people's: scheduled events, sticky posts, menus that gain new pages. */
final class SharedOption {
	private string $name;
	private Selection $selection;

	public function __construct( string $name, Selection $selection ) {
		$this->name      = $name;
		$this->selection = $selection;
	}

	/**
	 * Never a conflict. Entries about an object that stays, such as its scheduled publishing, stay too.
	 *
	 * @param array[] $moves The session's writes, as a RowHistory has them.
	 */
	public function take_back( ?string $value, array $moves ): ?string {
		// As long as nobody else has written, nothing needs to be unpacked.
		while ( $moves && end( $moves )['after'] === $value && ! $this->selection->is_partial() ) {
			$value = array_pop( $moves )['before'];
		}
		if ( ! $moves ) {
			return $value;
		}
		$present = $this->entries( $value );
		$merged  = $present;
		foreach ( $this->net_changes( $moves ) as $id => $change ) {
			if ( ! $this->selection->covers_entry( $this->name, $change['entry']['object'] ) ) {
				continue;
			}
			if ( $change['added'] ) {
				unset( $merged[ $id ] );
			} else {
				$merged[ $id ] ??= $change['entry'];
			}
		}
		$original = $moves[0]['before'];
		$earliest = $this->entries( $original );
		if ( ! array_diff_key( $merged, $earliest ) && ! array_diff_key( $earliest, $merged ) ) {
			return $original;
		}
		return $merged === $present ? $value : $this->pack( $merged, Serialized::read_array( $value ) ?? array() );
	}

	/**
	 * An event that was cleared and scheduled again, as on each save of a scheduled post, is no change.
	 *
	 * @return array<string, array{added: bool, entry: array}>
	 */
	private function net_changes( array $moves ): array {
		$changes = array();
		foreach ( $moves as $move ) {
			if ( false === $move['after'] ) {
				continue;
			}
			$old = $this->entries( $move['before'] );
			$new = $this->entries( $move['after'] );
			foreach ( array_diff_key( $new, $old ) + array_diff_key( $old, $new ) as $id => $entry ) {
				$added = isset( $new[ $id ] );
				if ( isset( $changes[ $id ] ) && $changes[ $id ]['added'] !== $added ) {
					unset( $changes[ $id ] );
				} else {
					$changes[ $id ] = array( 'added' => $added, 'entry' => $entry );
				}
			}
		}
		return $changes;
	}

	/** @return array<string, array{object: ?string, value: mixed}> */
	private function entries( ?string $text ): array {
		$stored = Serialized::read_array( $text ) ?? array();
		if ( 'cron' === $this->name ) {
			return self::events( $stored );
		}
		return 'sticky_posts' === $this->name ? self::ids( 'post', $stored ) : self::ids( 'term', (array) ( $stored['auto_add'] ?? array() ) );
	}

	private static function ids( string $kind, array $ids ): array {
		$entries = array();
		foreach ( array_filter( $ids, 'is_scalar' ) as $id ) {
			$entries[ "id $id" ] = array( 'object' => "$kind:$id", 'value' => $id );
		}
		return $entries;
	}

	private static function events( array $cron ): array {
		$entries = array();
		foreach ( array_filter( $cron, 'is_array' ) as $time => $hooks ) {
			foreach ( $hooks as $hook => $events ) {
				foreach ( $events as $signature => $event ) {
					$entries[ "$time $hook $signature" ] = array(
						'object' => is_numeric( $event['args'][0] ?? null ) ? "post:{$event['args'][0]}" : null,
						'value'  => compact( 'time', 'hook', 'signature', 'event' ),
					);
				}
			}
		}
		return $entries;
	}

	private function pack( array $entries, array $stored ): string {
		$values = array_column( $entries, 'value' );
		if ( 'sticky_posts' === $this->name ) {
			return serialize( $values );
		}
		if ( 'cron' !== $this->name ) {
			$stored['auto_add'] = $values;
			return serialize( $stored );
		}
		$cron = array();
		foreach ( $values as $value ) {
			$cron[ $value['time'] ][ $value['hook'] ][ $value['signature'] ] = $value['event'];
		}
		ksort( $cron );
		$cron['version'] = $stored['version'] ?? 2;
		return serialize( $cron );
	}
}
