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
	public array $about;
	public bool $secret = false;

	public function __construct( string $object, string $place, ?Table $table, array $key, ?array $current, ?array $target, array $about = array() ) {
		$this->object  = $object;
		$this->place   = $place;
		$this->table   = $table;
		$this->key     = $key;
		$this->current = $current;
		$this->target  = $target;
		$this->about   = $about;
	}

	public static function of_row( Table $table, array $current, ?array $target, string $object ): self {
		return new self( $object, $table->place( $current ), $table, $table->key_of( $current ), $current, $target );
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
		$differs = fn( $value, string $column ): bool => ! $this->current || $this->current[ $column ] !== $value;
		return array_filter( $this->target ?? array(), $differs, ARRAY_FILTER_USE_BOTH );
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
		$entry         = Entry::between( $this->table, $this->current, $this->target, $this->object, $this->about );
		$entry->secret = $this->secret;
		return $entry;
	}
}
