<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Journal\LogIndex;
use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\Db;

/** Tells later work from a dead link that the session happened to fill, by the journal, revisions and modification times. */
final class ReferenceAge {
	public const OLDER   = 'older';
	public const OWN     = 'own';
	public const LATER   = 'later';
	public const UNKNOWN = 'unknown';

	private const NO_DATE     = '1971-01-01 00:00:00';
	private const MOST_LISTED = 20000;

	private Targets $targets;
	/** Null where the log had no room for the run that is being undone. */
	private ?Session $session;
	private string $since;
	/** @var array<int, bool>|null The posts that sessions have written since, which may not move their dates; true where another session has. */
	private ?array $journaled = null;

	public function __construct( Targets $targets ) {
		$this->targets = $targets;
		$this->session = SessionStore::first_to_write( $targets->oldest );
		$this->since   = gmdate( 'Y-m-d H:i:s', $this->session->facts->started_at ?? 0 );
	}

	/** Whether a run is being undone that failed before anyone could see what it made. */
	public function has_just_begun(): bool {
		return $this->session && $this->is_failed_run() && time() - ( $this->session->log()->last( array( 'run' ) )->data['at'] ?? 0 ) <= 1;
	}

	/** A failed run is undone at once, and a restore only brings back what had been linked to before. Then an old date shows an old link. */
	public function goes_by_dates(): bool {
		return $this->is_failed_run() || 'restore' === $this->session->kind;
	}

	/** The condition for the posts that may have been written since the session began. */
	public function recent_posts(): string {
		if ( count( $this->journaled() ) > self::MOST_LISTED ) {
			return '1 = 1';
		}
		// A draft that has been saved only once has just its local time.
		$local = "post_modified_gmt < '" . self::NO_DATE . "' AND post_modified >= '" . get_date_from_gmt( $this->since ) . "'";
		$dates = "post_modified_gmt >= '$this->since' OR ($local)";
		return "($dates OR ID > {$this->first_post()} OR ID IN " . Db::list( array_keys( $this->journaled() ) ) . ')';
	}

	/** @param array<string, RowHistory> $histories Those of the object that holds the reference, if the session edited it. */
	public function of( Reference $reference, array $histories ): string {
		$history = $histories[ $reference->table->place( $reference->row ) ] ?? null;
		if ( $history && ( $history->created() || isset( $history->moves[ $reference->column ] ) ) ) {
			return $this->by_history( $reference, $history );
		}
		if ( $reference->post ) {
			$verdict = $this->in_post( $reference, $histories );
			$verdict = self::OLDER === $verdict && $this->may_be_replaced( $reference ) ? self::UNKNOWN : $verdict;
		} else {
			$is_old_comment = Reference::ID !== $reference->form && ( $reference->row['comment_date_gmt'] ?? $this->since ) < $this->since;
			$verdict        = $is_old_comment ? self::OLDER : self::UNKNOWN;
		}
		if ( self::UNKNOWN !== $verdict ) {
			return $verdict;
		}
		if ( Reference::DETOUR === $reference->form ) {
			return 'posts' === $reference->table->role && ! $this->is_failed_run() ? self::UNKNOWN : self::OLDER;
		}
		if ( Reference::ADDRESS !== $reference->form ) {
			return self::LATER;
		}
		// What a failed run published must not stay for a link that is almost surely older.
		return $this->is_failed_run() ? self::OLDER : self::UNKNOWN;
	}

	/** Whether SQL may have put the link into the post, and into its revisions, since the run. */
	private function may_be_replaced( Reference $reference ): bool {
		return Reference::DETOUR !== $reference->form && ! $this->goes_by_dates()
			&& ! EarlierLinks::has( $this->session, $reference->target, (int) $reference->post['ID'] );
	}

	private function by_history( Reference $reference, RowHistory $history ): string {
		$before = LongValues::value( $history->before()[ $reference->column ] ?? '' );
		if ( $this->names( $reference, $before ) ) {
			return self::OLDER;
		}
		// Settings go back key by key, and a value that a hook wrote stays once it has changed. Other later edits are conflicts of their own.
		$after    = $history->after()[ $reference->column ] ?? '';
		$may_stay = false !== $after && ( 'options' === $reference->table->role || $history->is_side_write );
		return $may_stay && ! $this->names( $reference, LongValues::value( $after ) ) ? self::LATER : self::OWN;
	}

	/** @param array<string, RowHistory> $histories */
	private function in_post( Reference $reference, array $histories ): string {
		if ( Reference::ID === $reference->form || $reference->post['ID'] > $this->first_post() ) {
			return self::LATER;
		}
		$before = $this->in_earlier_revision( $reference );
		if ( null !== $before ) {
			return $this->names( $reference, $before ) ? self::OLDER : self::LATER;
		}
		// Other meta can be written without moving its post's date.
		$is_dated = 'posts' === $reference->table->role || '_menu_item_url' === $reference->name;
		return $is_dated && $this->is_untouched( $reference, $histories ) ? self::OLDER : self::UNKNOWN;
	}

	/** The value in the last revision from before the session, if that has it. Page builders and field plugins copy their meta to revisions. */
	private function in_earlier_revision( Reference $reference ): ?string {
		global $wpdb;
		$where = 'post_parent = ' . (int) $reference->post['ID'] . " AND post_type = 'revision' AND post_name NOT LIKE '%-autosave-%'";
		$dated = "post_date_gmt > '" . self::NO_DATE . "' AND post_date_gmt < '$this->since'";
		$id    = (int) Db::value( "SELECT MAX(ID) FROM $wpdb->posts WHERE $where AND $dated" );
		if ( ! $id ) {
			return null;
		}
		return 'posts' === $reference->table->role
			? Db::value( "SELECT $reference->column FROM $wpdb->posts WHERE ID = $id" )
			: Db::value( "SELECT meta_value FROM $wpdb->postmeta WHERE post_id = $id AND meta_key = " . Db::quote( $reference->name ) );
	}

	/** @param array<string, RowHistory> $histories */
	private function is_untouched( Reference $reference, array $histories ): bool {
		$post      = $reference->post;
		$journaled = $this->journaled()[ $post['ID'] ] ?? null;
		if ( $journaled || count( $this->journaled() ) > self::MOST_LISTED || ( false === $journaled && ! $this->targets->was_edited( $reference->user ) ) ) {
			return false;
		}
		$history = $histories[ Table::core( 'posts' )->place( $post ) ] ?? null;
		if ( $history && ( $history->after()['post_modified_gmt'] ?? null ) === $post['post_modified_gmt'] ) {
			$post = $history->before() + $post;
		}
		$modified = $post['post_modified_gmt'] < self::NO_DATE ? get_gmt_from_date( $post['post_modified'] ) : $post['post_modified_gmt'];
		// An upload's address holds its month. In a post from before that month, a search and replace has put it there.
		$is_too_old = Reference::FILE === $reference->form && get_option( 'uploads_use_yearmonth_folders' ) && $modified < substr( $this->since, 0, 7 );
		return $modified < $this->since && ! $is_too_old;
	}

	private function names( Reference $reference, string $value ): bool {
		return isset( $this->targets->in( $value, $reference->name )[ $reference->target ] );
	}

	private function is_failed_run(): bool {
		return ! $this->session || ( 'running' === $this->session->status && 'restore' !== $this->session->kind );
	}

	/** A restore adds posts under their old ids. */
	private function first_post(): int {
		return 'restore' === ( $this->session->kind ?? '' ) ? PHP_INT_MAX : $this->targets->first_post;
	}

	/** @return array<int, bool> */
	private function journaled(): array {
		if ( null === $this->journaled && $this->session ) {
			$recent          = SessionStore::active_since( (int) $this->session->facts->started_at );
			$this->journaled = LogIndex::written_posts( $recent, $this->session->number, self::MOST_LISTED + 1 );
		}
		return $this->journaled ?? array();
	}
}
