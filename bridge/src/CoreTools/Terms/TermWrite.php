<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Terms;

use RespiraTui\CoreTools\AddedArguments;
use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\OwnedFields;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WP_Taxonomy;

/** Creates or updates one term. */
final class TermWrite {
	private WP_Taxonomy $taxonomy;
	private ?int $id;
	/** The term as a result; empty for a new one. */
	private array $old = array();
	/** The fields that differ. */
	private array $given;
	private Meta $meta;
	private AddedArguments $added;

	public static function plan( ?int $id, array $args, StepContext $context ): Plan {
		$write = new self( $id, $args );
		$scope = ArgumentScope::of( 'term', $write->taxonomy->name, $id, $args );
		if ( ! array_intersect( array( 'parent', 'slug' ), $context->unknown_args() ) ) {
			$scope->run( static fn() => $write->check_names() );
		}
		$change = $write->change();
		OwnedFields::check( 'term', $write->taxonomy->name, $id, $args, static fn(): Change => $change );

		$known = $write->given + $write->old + array( 'taxonomy' => $args['taxonomy'] );
		$moves = Writes::pick( $write->given, array( 'slug', 'parent' ) );
		$known = array_diff_key( $known, array_flip( $moves ? array( 'meta', 'link' ) : array( 'meta' ) ) );
		$plan  = Plan::of_one( $change, static fn(): array => $scope->run( static fn(): array => $write->apply( $context ) ), $write->old, $known );

		$plan->targets = $id ? array( (string) ObjectId::of( 'term', $id ) ) : array();

		$names = Writes::pick( $write->given, array( 'name', 'slug' ) );
		if ( isset( $names['name'] ) ) {
			$parent  = Terms::find( $args['taxonomy'], $known['parent'] ?? 0 );
			$names[] = sanitize_title( $names['name'] );
			$names[] = ( $parent ? TermLookup::path_of( $parent ) : '' ) . " > {$names['name']}";
		}
		foreach ( $names as $name ) {
			$plan->provides[] = Terms::reference( $args['taxonomy'], $name );
		}
		return $plan;
	}

	private function __construct( ?int $id, array $args ) {
		$this->taxonomy = Terms::taxonomy( $args['taxonomy'] );
		$this->id       = $id;
		if ( null === $id ) {
			Terms::require_right_to_create( $this->taxonomy );
		} else {
			Baseline::term( $id );
			$this->old = Terms::result( Terms::get( $this->taxonomy->name, $id ) );
			Refusal::unless_allowed( "edit term $id", 'edit_term', $id );
		}
		$this->given = array_filter( $this->fields( $args ), array( $this, 'differs' ), ARRAY_FILTER_USE_BOTH );
		$this->meta  = new Meta( 'term', $id, $args['meta'] ?? null, $this->taxonomy->name );
		$this->added = new AddedArguments( 'term', $this->taxonomy->name, $id, $args );
		$this->check_parent( $this->given['parent'] ?? 0 );
	}

	private function fields( array $args ): array {
		$args   = Writes::without_unchanged( $args, $this->old, array( 'name', 'slug' ) );
		$fields = Writes::pick( $args, array( 'name', 'description', 'parent' ) );
		if ( isset( $fields['name'] ) ) {
			// Exports and feeds spell "Tea & Cake" with an entity.
			$fields['name'] = TermName::clean( html_entity_decode( $fields['name'], ENT_QUOTES | ENT_HTML5 ) );
		}
		$slug = sanitize_title( $args['slug'] ?? '' );
		return $fields + ( '' === $slug ? array() : array( 'slug' => $slug ) );
	}

	/** @param string|int $value */
	private function differs( $value, string $name ): bool {
		if ( ! $this->old || $this->old[ $name ] === $value ) {
			return ! $this->old;
		}
		if ( 'description' === $name ) {
			return wp_unslash( sanitize_term_field( $name, wp_slash( $value ), $this->id, $this->taxonomy->name, 'db' ) ) !== $this->old[ $name ];
		}
		return true;
	}

	private function check_parent( int $parent ): void {
		$taxonomy = $this->taxonomy->name;
		if ( ! $parent ) {
			return;
		}
		if ( ! $this->taxonomy->hierarchical ) {
			throw new Refusal( 'respira_invalid_args', "Terms of $taxonomy have no parents." );
		}
		Terms::get( $taxonomy, $parent );
		if ( $this->id && ( $this->id === $parent || term_is_ancestor_of( $this->id, $parent, $taxonomy ) ) ) {
			throw new Refusal( 'respira_invalid_args', 'A term cannot be its own ancestor.' );
		}
	}

	/** WordPress would refuse these too, but a preview must know. */
	private function check_names(): void {
		$taxonomy = $this->taxonomy->name;
		if ( '' === ( $this->given['name'] ?? null ) ) {
			throw new Refusal( 'respira_invalid_args', 'A term needs a name.' );
		}
		if ( isset( $this->given['slug'] ) ) {
			$taken = Terms::ids_with( $taxonomy, array( 'slug' => $this->given['slug'] ) );
		} else {
			$taken = $this->id ? array() : Terms::ids_named( $taxonomy, $this->given['name'], $this->given['parent'] ?? 0 );
		}
		if ( $taken ) {
			$message = "The term $taken[0] of $taxonomy already has that " . ( isset( $this->given['slug'] ) ? 'slug.' : 'name.' );
			throw new Refusal( 'respira_term_exists', $message, 409, 'respira_upsert_term uses the one that is there.', array( 'term_id' => $taken[0] ) );
		}
	}

	private function change(): Change {
		$fields = Plan::pairs( $this->old, $this->given ) + $this->meta->fields( $this->id ) + $this->added->fields;
		if ( $this->id ) {
			return Changes::updated( ObjectId::of( 'term', $this->id ), $fields );
		}
		$noun = 'New ' . Labels::noun( $this->taxonomy );
		return Changes::created( 'term', Labels::named( $noun, Html::escape( $this->given['name'] ) ), $fields );
	}

	private function apply( StepContext $context ): array {
		if ( $this->id ) {
			$this->added->write_scope( $this->id );
		}
		$id = $this->given ? $this->save() : $this->id;
		$this->meta->write( $id, $context );
		$this->added->write( $id, $this->meta->keys() );
		$result = Terms::result( Terms::get( $this->taxonomy->name, $id ) );
		Terms::verify( $this->given, $this->old, $result, $context );
		return $result;
	}

	private function save(): int {
		$taxonomy = $this->taxonomy->name;
		$columns  = wp_slash( ( isset( $this->given['name'] ) ? array( 'name' => Html::escape_name( $this->given['name'] ) ) : array() ) + $this->given );
		if ( ! $this->id ) {
			return TermName::insert( $taxonomy, $this->given['name'], $columns );
		}
		// WordPress would strip the HTML from a description that the step never touched.
		$keep = fn( $description ) => isset( $columns['description'] ) ? $description : wp_slash( $this->old['description'] );
		$save = fn() => wp_update_term( $this->id, $taxonomy, $columns );
		Writes::with_filter( "pre_{$taxonomy}_description", $keep, static fn() => TermName::kept_during( $save ) );
		return $this->id;
	}
}
