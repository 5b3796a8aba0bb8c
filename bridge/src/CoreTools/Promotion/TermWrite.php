<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** A promoted term, or a menu. */
final class TermWrite extends ObjectWrite {
	protected function require_access(): void {
		$taxonomy = get_taxonomy( $this->type );
		if ( ! $taxonomy || ( $this->id && ( get_term( $this->id )->taxonomy ?? '' ) !== $this->type ) ) {
			throw Export::refusal( "The target has no taxonomy $this->type." );
		}
		$this->id ? Refusal::unless_allowed( "edit term $this->id", 'edit_term', $this->id ) : Terms::require_right_to_create( $taxonomy );
	}

	protected function row(): array {
		Baseline::term( $this->id );
		return get_object_vars( get_term( $this->id ) );
	}

	protected function check_columns( array $columns ): void {
		global $wpdb;
		$from  = "$wpdb->terms t JOIN $wpdb->term_taxonomy x ON x.term_id = t.term_id";
		$where = 'x.taxonomy = ' . Db::quote( $this->type ) . ' AND t.slug = ' . Db::quote( $columns['slug'] ?? '' );
		if ( isset( $columns['slug'] ) && Db::rows( "SELECT 1 FROM $from WHERE $where" ) ) {
			$this->conflict( 'slug', "Another term on the target has the slug \"{$columns['slug']}\"." );
		}
	}

	/** Without its description, which may refer to the term itself. */
	protected function begin(): int {
		$columns = array_map( static fn( Field $field ): string => $field->filled()[0], array_diff_key( $this->columns, array( 'description' => true ) ) );
		return (int) Writes::saved( wp_insert_term( wp_slash( $columns['name'] ), $this->type, wp_slash( $columns ) ) )['term_id'];
	}

	public function write(): void {
		$this->resolver->id( $this->position );
		$columns = $this->filled_columns();
		$term    = get_term( $this->id );
		if ( array_diff_assoc( $columns, get_object_vars( $term ) ) ) {
			// WordPress would strip the HTML from a description that the session never touched.
			$keep = static fn( $description ) => isset( $columns['description'] ) ? $description : wp_slash( $term->description );
			Writes::with_filter( "pre_{$this->type}_description", $keep, fn() => wp_update_term( $this->id, $this->type, wp_slash( $columns ) ) );
		}
		$this->write_parts();
		$saved = array_map( 'strval', array_filter( get_object_vars( get_term( $this->id ) ), 'is_scalar' ) );
		if ( array_diff_assoc( Writes::pick( $columns, array( 'slug', 'parent' ) ), $saved ) ) {
			throw new Refusal( 'respira_write_failed', "WordPress gave {$this->part['label']} another slug or parent." );
		}
		Writes::note_differences( $this->context, $columns, $saved );
	}
}
