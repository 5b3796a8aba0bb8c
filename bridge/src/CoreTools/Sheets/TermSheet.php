<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Terms\TermTools;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use WP_Term;

/** The terms of one taxonomy. */
final class TermSheet extends Sheet {
	public function __construct( string $name, string $taxonomy ) {
		$this->name    = $name;
		$this->kind    = 'term';
		$this->subtype = $taxonomy;
		$this->title   = 'name';
		$this->label   = get_taxonomy( $taxonomy )->label ?: $name;
	}

	/** @return string[] Without those that are plugins' bookkeeping. */
	public static function taxonomies(): array {
		return array_filter( Terms::taxonomies(), static fn( string $name ): bool => get_taxonomy( $name )->show_ui || get_taxonomy( $name )->public );
	}

	public function defaults(): array {
		return array_merge( array( 'id', 'name', 'slug', 'description' ), is_taxonomy_hierarchical( $this->subtype ) ? array( 'parent' ) : array() );
	}

	public function list_call(): array {
		return array( 'respira_list_terms', array( 'taxonomy' => $this->subtype ) );
	}

	public function load( array $ids, array $needs ): array {
		Refusal::unless_allowed( "read $this->subtype", get_taxonomy( $this->subtype )->cap->assign_terms );
		_prime_term_caches( $ids, false );
		if ( $needs ) {
			update_termmeta_cache( $ids );
		}
		$terms = array_map( fn( int $id ) => get_term( $id, $this->subtype ), array_combine( $ids, $ids ) );
		return array_filter( $terms, static fn( $term ): bool => $term instanceof WP_Term );
	}

	public function forget( int $id ): void {
		wp_cache_delete( $id, 'terms' );
		wp_cache_delete( $id, 'term_meta' );
	}

	public function calls( ?int $id, array $args ): array {
		if ( is_string( $args['parent'] ?? null ) ) {
			// Another language may have a term of the same name.
			$others         = array_diff_key( $args, array( 'parent' => true ) );
			$scope          = $id ? ArgumentScope::of( 'term', $this->subtype, $id, $others ) : ArgumentScope::named( 'term', $this->subtype, $others );
			$args['parent'] = $scope->run( fn(): int => Terms::named( $this->subtype, $args['parent'], 'A new parent needs a row of its own.' )->term_id );
		}
		return array( $id ? 'respira_update_term' : 'respira_create_term' => array_filter( array( 'taxonomy' => $this->subtype, 'id' => $id ) ) + $args );
	}

	protected function id_of( object $object ): int {
		return (int) $object->term_id;
	}

	protected function listed( Tool $tool, array $args, StepContext $context ): array {
		return array_map( 'intval', array_values( get_terms( array( 'fields' => 'ids' ) + TermTools::query( $args ) ) ) );
	}

	protected function own_columns(): array {
		$names  = new TermNames();
		$parent = ( new Column( Schema::text(), static fn( WP_Term $term ): string => $names->of( (int) $term->parent ), 'parent' ) )->emptied_as( 0 );

		$parent->convert = static fn( $name ): string => (string) $name;
		// A term has not moved when a row above renames or moves its parent.
		$parent->stored = static fn( WP_Term $term ): string => (string) $term->parent;
		return array(
			'name'        => ( new Column( Schema::text(), static fn( WP_Term $term ): string => Html::to_text( $term->name ), 'name' ) )->emptied_as(),
			'slug'        => new Column( Schema::text(), static fn( WP_Term $term ): string => $term->slug, 'slug' ),
			'description' => new Column( Schema::text(), static fn( WP_Term $term ): string => $term->description, 'description' ),
			'parent'      => $parent,
			'count'       => new Column( Schema::integer(), static fn( WP_Term $term ): int => (int) $term->count ),
			'link'        => new Column( Schema::text(), static fn( WP_Term $term ): string => Refusal::unless_error( get_term_link( $term ) ) ),
		);
	}
}
