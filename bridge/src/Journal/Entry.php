<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Model\Links;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\RowOwners;
use RespiraTui\Model\Table;

/** One change to one row or file. A row that was added has no `before`, one that was deleted no `after`; otherwise both hold the changed columns. */
final class Entry {
	/** Stands for the table in a file's entry. */
	public const FILES = '';

	/** The columns that say what a row is, kept for labels and for finding its neighbours. */
	private const ABOUT = array(
		'post_type', 'post_title', 'post_status', 'post_date_gmt', 'post_parent', 'post_id', 'term_id', 'user_id', 'comment_id', 'meta_key',
		'taxonomy', 'name', 'user_login', 'comment_post_ID', 'comment_author', 'autoload',
	);

	public string $table;
	public string $place;
	public string $object;
	public array $key;
	public ?array $before;
	/** A value of false was lost with the process that wrote it. */
	public ?array $after;
	public array $about = array();
	/** Whether people would call it a change, as opposed to WordPress's bookkeeping. */
	public bool $shown = true;
	/** @var array<string, true> The columns that hold a secret. */
	public array $secret_columns = array();
	/** @var array<string, true> The objects that the old values named, of those that existed. */
	public array $referents = array();
	/** A hook wrote this option or meta in passing; the step was about something else. */
	public bool $is_side_write = false;
	public bool $undone = false;
	/** Schema 1 stored it under the name of another site's table. */
	public bool $is_foreign = false;

	/**
	 * Null where nothing differs.
	 *
	 * @param ?string $object With $about, what a restore already knows of a row whose neighbours may be gone.
	 */
	public static function between( Table $table, ?array $before, ?array $after, ?string $object = null, array $about = array() ): ?self {
		$row = $before ?? $after;
		if ( $before && $after ) {
			$after = self::differing( $after, $before );
			if ( ! $after ) {
				return null;
			}
			$before = array_intersect_key( $before, $after );
		}
		$entry         = new self();
		$entry->table  = $table->name;
		$entry->place  = $table->place( $row );
		$entry->key    = $table->key_of( $row );
		$entry->before = $before;
		$entry->after  = $after;
		$entry->about  = array_intersect_key( $row, array_flip( self::ABOUT ) ) + ( $about ?: RowOwners::context( $table, $row ) );
		$entry->object = $object ?? RowOwners::owning( $table, $row + $entry->about );
		$entry->shown  = ! RowKinds::is_bookkeeping( $table, $row );
		if ( ! $after && isset( $row['meta_key'], $table->counter ) ) {
			$entry->about['highest'] = $table->highest(); // Tells a value that is added later from its older siblings.
		}
		// A post or term that is deleted whole returns whole, whatever it names.
		if ( $before && ( $after || 'postmeta' === $table->role ) ) {
			$existing         = array_filter( Links::in( $table, $row, $before ), array( Links::class, 'row_of' ) );
			$entry->referents = array_fill_keys( $existing, true );
		}
		return $entry;
	}

	/**
	 * @param ?array{hash: string, bytes: string} $before
	 * @param ?array{hash: string}                $after
	 */
	public static function of_file( string $path, string $object, ?array $before, ?array $after ): self {
		$entry         = new self();
		$entry->table  = self::FILES;
		$entry->place  = "file:$path";
		$entry->key    = array( 'path' => $path );
		$entry->object = $object;
		$entry->before = $before;
		$entry->after  = $after;
		return $entry;
	}

	public function is_option(): bool {
		return 0 === strncmp( $this->object, 'option:', 7 );
	}

	/** What the log keeps. The keys are the stored format, whatever the properties are called. */
	public function stored(): array {
		return array(
			'table'          => $this->table,
			'place'          => $this->place,
			'object'         => $this->object,
			'key'            => $this->key,
			'before'         => LongValues::expand( $this->before ),
			'after'          => LongValues::expand( $this->after ),
			'about'          => $this->about,
			'shown'          => $this->shown,
			'secret_columns' => $this->secret_columns,
			'referents'      => $this->referents,
			'aside'          => $this->is_side_write,
		);
	}

	/** With tokens for its long values. */
	public function shortened(): self {
		$entry         = clone $this;
		$entry->before = LongValues::shorten( $this->before );
		$entry->after  = LongValues::shorten( $this->after );
		return $entry;
	}

	public static function from_stored( array $stored ): self {
		$entry                 = new self();
		$entry->table          = $stored['table'];
		$entry->place          = $stored['place'];
		$entry->object         = $stored['object'];
		$entry->key            = $stored['key'];
		$entry->before         = $stored['before'];
		$entry->after          = $stored['after'];
		$entry->about          = $stored['about'];
		$entry->shown          = $stored['shown'];
		$entry->secret_columns = $stored['secret_columns'];
		$entry->referents      = $stored['referents'];
		$entry->is_side_write  = $stored['aside'];
		$entry->is_foreign     = $stored['is_foreign'] ?? false;
		return $entry;
	}

	private static function differing( array $values, array $others ): array {
		$differing = array();
		foreach ( $values as $column => $value ) {
			if ( ( $others[ $column ] ?? null ) !== $value ) {
				$differing[ $column ] = $value;
			}
		}
		return $differing;
	}
}
