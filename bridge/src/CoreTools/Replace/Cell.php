<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\CoreTools\Meta;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\ObjectId;
use RespiraTui\Storage\Db;

/** One stored value. */
final class Cell {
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
	/** A core table, without its prefix. */
	public string $table;
	public string $column;
	/** @var array<string, string> */
	public array $key;
	/** About how much memory its whole row takes. */
	public int $row_bytes;

	/** @param array $row Holds its long columns, the column $key, which identifies it, and the column that names its object. */
	public function __construct( string $table, array $row, string $key, string $column, string $field ) {
		$owner        = CoreTables::owner( $table );
		$this->object = ObjectId::of( $owner['kind'], $row[ $owner['column'] ] );
		$this->field  = $field;
		$this->table  = $table;
		$this->column = $column;
		$this->key    = array( $key => $row[ $key ] );

		$this->row_bytes = strlen( implode( '', $row ) );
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
		return (string) Db::value( "SELECT $this->column FROM {$GLOBALS['wpdb']->{$this->table}} WHERE " . Db::pairs( $this->key, ' AND ' ) );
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
