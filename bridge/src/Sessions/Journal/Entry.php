<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

/** One change to one row or file. A row that was added has no `before`, one that was deleted no `after`; otherwise both hold the changed columns. */
final class Entry {
	/** Stands for the table in a file's entry. */
	public const FILES = '';
	public const SHORT = 200;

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
	/** It holds a secret input. */
	public bool $secret = false;
	/** A hook wrote this option in passing; the step was about something else. */
	public bool $aside = false;
	public bool $undone = false;

	/**
	 * Null where nothing differs.
	 *
	 * @param ?string $object With $about, what a restore already knows of a row whose neighbours may be gone.
	 */
	public static function between( Table $table, ?array $before, ?array $after, ?string $object = null, array $about = array() ): ?self {
		$row   = $before ?? $after;
		$entry = new self();
		if ( $before && $after ) {
			$changed = array_filter( $after, static fn( $value, string $column ): bool => ( $before[ $column ] ?? null ) !== $value, ARRAY_FILTER_USE_BOTH );
			if ( ! $changed ) {
				return null;
			}
			list( $before, $after ) = array( array_intersect_key( $before, $changed ), $changed );
		}
		$entry->table  = $table->name;
		$entry->place  = $table->place( $row );
		$entry->key    = $table->key_of( $row );
		$entry->before = $before;
		$entry->after  = $after;
		$entry->about  = array_intersect_key( $row, array_flip( self::ABOUT ) ) + ( $about ?: Objects::context( $table, $row ) );
		$entry->object = $object ?? Objects::owning( $table, $row + $entry->about );
		$entry->shown  = ! Rules::is_bookkeeping( $table, $row );
		if ( ! $after && isset( $row['meta_key'], $table->counter ) ) {
			$entry->about['highest'] = $table->highest(); // Tells a value that is added later from its older siblings.
		}
		return $entry;
	}

	/**
	 * @param ?array{hash: string, bytes: string} $before
	 * @param ?array{hash: string}                $after
	 */
	public static function of_file( string $path, string $object, ?array $before, ?array $after ): self {
		return self::revive( array( 'table' => self::FILES, 'place' => "file:$path", 'key' => compact( 'path' ) ) + compact( 'object', 'before', 'after' ) );
	}

	public static function revive( array $fields ): self {
		$entry = new self();
		foreach ( $fields as $name => $value ) {
			$entry->$name = $value;
		}
		return $entry;
	}
}
