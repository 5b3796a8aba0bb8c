<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\Entry;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** Who has a post open in the editor, by WordPress's edit lock. That tab holds the old text, and its next save writes it back, whoever's tab it is. */
final class OpenEditors {
	public const REFUSED = 'respira_post_being_edited';

	/** WordPress's own default. An open editor renews its lock more often than this. */
	private const LOCK_SECONDS = 150;
	/** A tab that closes dates its lock back, so that this much is left. */
	private const CLOSED_SECONDS = 5;
	/** Ends a lock that we took over, which no tab is behind. WordPress reads only the time and the user before it. */
	private const TAKEN = 'respira-tui';
	private const NAMED = 5;

	/** @var array<int, int> Each open post's user. */
	private array $users = array();

	/** @param array<int, ?string> $locks Each post's _edit_lock. */
	private function __construct( array $locks ) {
		$since = self::oldest_open();
		foreach ( $locks as $id => $lock ) {
			list( $time, $user, $mark ) = explode( ':', "$lock::" );
			if ( (int) $time > $since && self::TAKEN !== $mark ) {
				$this->users[ $id ] = (int) $user;
			}
		}
	}

	/** @param int[] $post_ids */
	public static function among( array $post_ids ): self {
		return new self( $post_ids ? self::locks( 'post_id IN ' . Db::list( $post_ids ) ) : array() );
	}

	/**
	 * For a step, which has usually loaded its post's meta. That saves a query.
	 *
	 * @param int[] $post_ids
	 */
	public static function among_loaded( array $post_ids ): self {
		$meta = 1 === count( $post_ids ) ? wp_cache_get( reset( $post_ids ), 'post_meta' ) : false;
		return is_array( $meta ) ? new self( array( reset( $post_ids ) => $meta['_edit_lock'][0] ?? null ) ) : self::among( $post_ids );
	}

	public static function anywhere(): self {
		return new self( self::locks( 'meta_value > ' . Db::quote( (string) self::oldest_open() ) ) );
	}

	/** Whether an editor's save could write over this change to its post. It leaves counts, stamps, hooks' meta and the bridge's own. */
	public static function could_overwrite( Entry $entry ): bool {
		if ( ! $entry->shown || $entry->is_side_write || Entry::FILES === $entry->table ) {
			return false;
		}
		if ( $GLOBALS['wpdb']->posts === $entry->table && $entry->before && $entry->after ) {
			$is_typed = static fn( string $column ): bool => ! RowKinds::is_volatile_column( Table::core( 'posts' ), $column, $entry->about );
			return (bool) array_filter( array_keys( $entry->after ), $is_typed );
		}
		return ! MetaKinds::is( MetaKinds::READ_ONLY, (string) ( $entry->about['meta_key'] ?? '' ) );
	}

	/** @return int[] */
	public function post_ids(): array {
		return array_keys( $this->users );
	}

	/** @param int[] $post_ids */
	public function only( array $post_ids ): self {
		$some        = clone $this;
		$some->users = array_intersect_key( $this->users, array_flip( $post_ids ) );
		return $some;
	}

	/** Such as "Ann has". */
	public function who_has( int $post_id ): string {
		$name = get_userdata( $this->users[ $post_id ] )->display_name ?? 'Someone';
		return get_current_user_id() === $this->users[ $post_id ] ? "You ($name) have" : "$name has";
	}

	/** @param bool $can_overwrite Whether the tool takes overwrite_newer. */
	public function refusal( bool $can_overwrite ): Refusal {
		$ids     = $this->post_ids();
		$named   = array_map( fn( int $id ): string => $this->sentence( $id ), array_slice( $ids, 0, self::NAMED ) );
		$more    = count( $ids ) > self::NAMED ? ' ' . ( count( $ids ) - self::NAMED ) . ' more are open.' : '';
		$message = implode( ' ', $named ) . "$more Saving there would overwrite this change.";
		$hint    = 'Try again once the editor is closed' . ( $can_overwrite ? ', or set overwrite_newer to take the post over.' : '.' );
		$hint   .= ' After a Quick Edit or a crashed browser, a post counts as open for up to ' . self::lock_seconds() . ' seconds.';
		return new Refusal( self::REFUSED, $message, 409, $hint, array( 'object' => "post:$ids[0]" ) );
	}

	/** @return string[] What taking each post over comes to. WordPress never locks a user out of their own tab. */
	public function notes(): array {
		$note = fn( int $id ): string => $this->sentence( $id ) . ( get_current_user_id() === $this->users[ $id ]
			? ' Reload that tab before you save there.'
			: ' This takes the post over, so WordPress tells them and stops that tab from saving.' );
		return array_map( $note, $this->post_ids() );
	}

	/** As WordPress's "Take over" button does. The other tab finds out at its next heartbeat. */
	public function take_over(): void {
		$others = array_keys( array_diff( $this->users, array( get_current_user_id() ) ) );
		if ( $others ) {
			$lock = time() . ':' . get_current_user_id() . ':' . self::TAKEN;
			Db::update( $GLOBALS['wpdb']->postmeta, array( 'meta_value' => $lock ), "meta_key = '_edit_lock' AND post_id IN " . Db::list( $others ) );
			wp_cache_delete_multiple( $others, 'post_meta' );
		}
	}

	private function sentence( int $post_id ): string {
		return $this->who_has( $post_id ) . ' ' . Labels::object( "post:$post_id" ) . ' open in the editor.';
	}

	/** @return array<int, ?string> */
	private static function locks( string $where ): array {
		$rows = Db::rows( "SELECT post_id, meta_value FROM {$GLOBALS['wpdb']->postmeta} WHERE meta_key = '_edit_lock' AND $where ORDER BY post_id" );
		return array_column( $rows, 'meta_value', 'post_id' );
	}

	private static function oldest_open(): int {
		return time() - self::lock_seconds() + self::CLOSED_SECONDS;
	}

	private static function lock_seconds(): int {
		return (int) apply_filters( 'wp_check_post_lock_window', self::LOCK_SECONDS );
	}
}
