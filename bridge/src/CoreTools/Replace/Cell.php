<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Journal\StatementGuard;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Condition;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** One stored value. It is written raw, since WordPress's functions would filter, slash and serialize the whole value again. */
final class Cell {
	private const ATTEMPTS = 5;

	public ObjectId $object;
	/** Its name, for people. */
	public string $field;
	/** Its meta key or option name. */
	public string $name = '';
	public bool $is_html = false;
	/** Whether square brackets in it are a form's tags. */
	public bool $has_tags = false;
	/** The role of all of it; null where each text's key and shape must tell. */
	public ?string $role = null;
	/** Why no user may change it; empty if some may. */
	public string $locked_reason = '';
	public int $count = 0;

	private string $table;
	private string $column;
	private array $key;

	/**
	 * @param string $table A core table, without its prefix.
	 * @param array  $row   Holds the column $key, which identifies it, and the column that names its object.
	 */
	public function __construct( string $table, array $row, string $key, string $column, string $field ) {
		$owner        = CoreTables::owner( $table );
		$this->object = ObjectId::of( $owner['kind'], $row[ $owner['column'] ] );
		$this->field  = $field;
		$this->table  = $GLOBALS['wpdb']->$table;
		$this->column = $column;
		$this->key    = array( $key => $row[ $key ] );
	}

	/** Why the current user may not change it; empty where they may. */
	public function skip_reason(): string {
		$kind = $this->object->kind;
		$id   = $this->object->number();
		if ( $this->locked_reason || 'option' === $kind ) {
			return $this->locked_reason;
		}
		// WordPress maps no user to edit_post for Additional CSS.
		$cap = 'post' === $kind && 'custom_css' === get_post_type( $id ) ? 'edit_css' : "edit_$kind";
		$may = current_user_can( $cap, $id ) && ( '' === $this->name || Meta::may_write( $kind, $id, $this->name ) );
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
		$message = "Someone else keeps changing the $this->field of " . Labels::object( (string) $this->object ) . '.';
		throw new Refusal( StatementGuard::REFUSED, $message, 409, 'Run it again.', array( 'object' => (string) $this->object, 'field' => $this->field ) );
	}

	/** False where the old value is no longer there. */
	private function replace( string $old, string $new ): bool {
		$start   = 'UPDATE ' . Db::name( $this->table );
		$guarded = fn( string $sql ): string => 0 === strpos( $sql, $start ) ? "$sql AND " . Condition::holds( $this->column, array( $old ) ) : $sql;
		$changed = Writes::with_filter( 'query', $guarded, fn() => $GLOBALS['wpdb']->update( $this->table, array( $this->column => $new ), $this->key ) );
		if ( false === $changed ) {
			$message = "The database did not accept the new $this->field of " . Labels::object( (string) $this->object ) . '.';
			throw new Refusal( 'respira_write_failed', $message, 400, Writes::CHARSET_HINT );
		}
		return $changed > 0;
	}

	/** Cleans WordPress's caches of its whole object. */
	public function clean_caches(): void {
		$kind = $this->object->kind;
		$id   = $this->object->number();
		if ( 'post' === $kind ) {
			clean_post_cache( $id );
		} elseif ( 'term' === $kind ) {
			wp_cache_delete( $id, 'terms' );
			wp_cache_delete( $id, 'term_meta' );
			wp_cache_set( 'last_changed', microtime(), 'terms' );
		} else {
			wp_cache_delete_multiple( array( $this->name, 'alloptions' ), 'options' );
		}
	}
}
