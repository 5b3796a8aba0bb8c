<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Journal\StatementGuard;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Runs\Guard\Condition;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** One stored value. It is written raw, since WordPress's writers would filter, slash and serialize all of it anew. */
final class Cell {
	private const ATTEMPTS = 5;

	public string $object;
	/** Its name, for people. */
	public string $field;
	/** Its meta key or option name. */
	public string $name = '';
	public bool $is_html = false;
	/** Why it must stay as it is, if it must. */
	public string $barred = '';
	public int $count = 0;

	private string $table;
	private string $column;
	private array $key;

	public function __construct( string $object, string $field, string $table, string $column, array $key ) {
		$this->object = $object;
		$this->field  = $field;
		$this->table  = $table;
		$this->column = $column;
		$this->key    = $key;
	}

	/** Why the current user may not change it; empty where they may. */
	public function obstacle(): string {
		list( $kind, $id ) = explode( ':', $this->object, 2 );
		if ( $this->barred || 'option' === $kind ) {
			return $this->barred;
		}
		$may = current_user_can( "edit_$kind", (int) $id ) && ( '' === $this->name || Meta::may_write( $kind, (int) $id, $this->name ) );
		wp_cache_delete( (int) $id, "{$kind}s" );
		return $may ? '' : 'this user may not edit it';
	}

	public function read(): string {
		return (string) Db::value( "SELECT $this->column FROM $this->table WHERE " . Db::pairs( $this->key, ' AND ' ) );
	}

	/**
	 * Where someone saves the value between the read and the write, the change is made again on their version.
	 *
	 * @param callable(string): string $change
	 */
	public function rewrite( callable $change ): void {
		for ( $attempt = 1; $attempt <= self::ATTEMPTS; $attempt++ ) {
			$old = $this->read();
			$new = $change( $old );
			if ( $new === $old || $this->replace( $old, $new ) ) {
				return;
			}
		}
		$message = "Someone else keeps changing the $this->field of " . Labels::object( $this->object ) . '.';
		throw new Refusal( StatementGuard::REFUSED, $message, 409, 'Run it again.', array( 'object' => $this->object, 'field' => $this->field ) );
	}

	/** False where the old value is no longer there. */
	private function replace( string $old, string $new ): bool {
		$start   = 'UPDATE ' . Db::name( $this->table );
		$guarded = fn( string $sql ): string => 0 === strpos( $sql, $start ) ? "$sql AND " . Condition::holds( $this->column, array( $old ) ) : $sql;
		$changed = Writes::filtered( 'query', $guarded, fn() => $GLOBALS['wpdb']->update( $this->table, array( $this->column => $new ), $this->key ) );
		if ( false === $changed ) {
			$message = "The database did not take the new $this->field of " . Labels::object( $this->object ) . '.';
			throw new Refusal( 'respira_write_failed', $message, 400, Writes::CHARSET_HINT );
		}
		return $changed > 0;
	}

	/** Those of its whole object. */
	public function clean_caches(): void {
		list( $kind, $id ) = explode( ':', $this->object, 2 );
		if ( 'post' === $kind ) {
			clean_post_cache( (int) $id );
			MetaKinds::drop_caches( (int) $id );
		} elseif ( 'term' === $kind ) {
			wp_cache_delete( (int) $id, 'terms' );
			wp_cache_delete( (int) $id, 'term_meta' );
			wp_cache_set( 'last_changed', microtime(), 'terms' );
		} else {
			wp_cache_delete_multiple( array( $this->name, 'alloptions' ), 'options' );
		}
	}
}
