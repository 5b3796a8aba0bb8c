<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Sessions\Journal\Files;
use RespiraTui\Sessions\Journal\Table;

/** What a restore will do to one row or file: make `current` into `target`. Null is absence. */
final class Edit {
	public string $object;
	public string $place;
	/** Null for a file. */
	public ?Table $table;
	public array $key;
	public ?array $current;
	public ?array $target;
	public array $about = array();

	/** @var array<string, true> */
	private array $secret_columns = array();

	private function __construct( ?Table $table, ?array $current, ?array $target ) {
		$this->table   = $table;
		$this->current = $current;
		$this->target  = $target;
	}

	/** For what the session wrote. */
	public static function of_trail( Trail $trail, ?Table $table, ?array $current, ?array $target ): self {
		$edit                 = new self( $table, $current, $target );
		$edit->object         = $trail->first->object;
		$edit->place          = $trail->first->place;
		$edit->key            = $trail->first->key;
		$edit->about          = $trail->about;
		$edit->secret_columns = $trail->secret_columns;
		return $edit;
	}

	/** For someone else's row, which has to give way to the object's restore. */
	public static function of_row( Table $table, array $current, ?array $target, string $object ): self {
		$edit         = new self( $table, $current, $target );
		$edit->object = $object;
		$edit->place  = $table->place( $current );
		$edit->key    = $table->key_of( $current );
		return $edit;
	}

	public function role(): string {
		return $this->table->role ?? '';
	}

	public function deletes(): bool {
		return $this->current && ! $this->target;
	}

	public function inserts(): bool {
		return $this->target && ! $this->current;
	}

	/** The columns to write. */
	public function changed(): array {
		if ( ! $this->current || ! $this->target ) {
			return $this->target ?? array();
		}
		$changed = array();
		foreach ( $this->target as $column => $value ) {
			if ( $this->current[ $column ] !== $value ) {
				$changed[ $column ] = $value;
			}
		}
		return $changed;
	}

	public function does_anything(): bool {
		return $this->deletes() || $this->changed();
	}

	/** The same change as the restore's own session records it. */
	public function entry(): Entry {
		if ( ! $this->table ) {
			$after = $this->target ? array( 'hash' => $this->target['hash'] ) : null;
			return Entry::of_file( $this->key['path'], $this->object, Files::read( $this->key['path'], true ), $after );
		}
		$entry                 = Entry::between( $this->table, $this->current, $this->target, $this->object, $this->about );
		$entry->secret_columns = $this->secret_columns;
		return $entry;
	}
}
