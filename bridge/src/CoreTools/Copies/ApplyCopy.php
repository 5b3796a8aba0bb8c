<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Copies;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Posts\CustomCss;
use RespiraTui\CoreTools\Posts\Duplicates;
use RespiraTui\CoreTools\Posts\PostRow;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Posts\TermAssignment;
use RespiraTui\CoreTools\RawMeta;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\CoreTools\Themes\DesignPost;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Package;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WP_Post;

/** Writes a copy's edits to its original, which keeps its id, address, status and comments. The copy goes to the trash. */
final class ApplyCopy {
	private WP_Post $copy;
	private WP_Post $original;
	private CopyMerge $merge;

	public static function plan( array $args, StepContext $context ): Plan {
		$write = new self( $args['id'] );
		if ( empty( $args['overwrite_newer'] ) ) {
			$write->refuse_conflicts();
		}
		$write->require_rights();
		if ( 'publish' !== $write->original->post_status ) {
			$context->note( "The original keeps its status, \"{$write->original->post_status}\"." );
		}
		$applied = array_map( array( CopyFields::class, 'label' ), array_keys( $write->merge->edits ) );
		$plan    = new Plan(
			static fn(): array => Posts::brief( $write->apply() ),
			static fn(): array => $write->changes(),
			static fn(): array => array( 'id' => $write->original->ID )
		);
		return $plan->adding( array( 'duplicate_id' => $args['id'], 'applied' => $applied ) );
	}

	private function __construct( int $id ) {
		$this->copy = Posts::fresh( $id, Posts::get_any( $id )->post_type );
		$label      = self::label( $this->copy );
		$original   = Duplicates::original_of( $id );
		if ( ! $original ) {
			throw new Refusal( 'respira_not_a_duplicate', "$label is not a copy.", 400, 'Give the id of the copy, not of its original.' );
		}
		if ( 'trash' === $this->copy->post_status ) {
			throw new Refusal( 'respira_duplicate_retired', "$label is in the trash: it was applied already, or given up.", 409 );
		}
		if ( in_array( get_post_status( $original ), array( false, 'trash' ), true ) ) {
			throw new Refusal( 'respira_post_not_found', "The original of $label is gone, or in the trash.", 404, 'Publish the copy itself.' );
		}
		$this->original = Posts::fresh( $original, $this->copy->post_type );
		foreach ( array( $this->copy, $this->original ) as $post ) {
			Baseline::post( $post );
			Baseline::meta( 'post', $post->ID );
		}
		Baseline::terms_of( $original, CopyFields::taxonomies( $this->original ), true );
		$this->merge = new CopyMerge( $this->original, $this->copy );
	}

	private function refuse_conflicts(): void {
		if ( ! $this->merge->conflicts ) {
			return;
		}
		$fields  = array_map( array( CopyFields::class, 'label' ), $this->merge->conflicts );
		$message = $this->merge->knows_start
			? 'Both ' . self::label( $this->original ) . ' and its copy have changed: '
			: 'An earlier version made this copy, so it is not known whether it or ' . self::label( $this->original ) . ' has changed: ';
		$hint    = 'Make them agree in the copy, or set overwrite_newer to take the copy\'s values. A preview shows those.';
		throw new Refusal( 'respira_duplicate_conflict', $message . implode( ', ', $fields ) . '.', 409, $hint, compact( 'fields' ) );
	}

	private function require_rights(): void {
		$id      = $this->original->ID;
		$columns = $this->columns();
		Refusal::unless_allowed( 'trash ' . self::label( $this->copy ), 'delete_post', $this->copy->ID );
		if ( isset( $columns['post_author'] ) ) {
			Refusal::unless_allowed( 'name another author', Posts::type( $this->original->post_type )->cap->edit_others_posts );
		}
		$parent = (int) ( $columns['post_parent'] ?? 0 );
		if ( $parent && in_array( $id, array( $parent, ...get_post_ancestors( $parent ) ), true ) ) {
			throw new Refusal( 'respira_invalid_args', 'A post cannot be its own ancestor.' );
		}
		DesignPost::refuse_if_filtered( $columns['post_content'] ?? '', self::label( $this->copy ) );
		foreach ( CopyFields::of_kind( 'meta', $this->merge->edits ) as $key => $rows ) {
			// A plugin writes its own keys for whoever may edit the post, unless it has registered a rule.
			$has_rule = ! is_protected_meta( (string) $key, 'post' ) || has_filter( "auth_post_meta_$key" );
			if ( Package::post_css_key() === $key ) {
				CustomCss::accept( $rows[0] ?? '', $id );
			} elseif ( $has_rule && ! Meta::may_write( 'post', $id, (string) $key ) ) {
				throw Refusal::forbidden( "write the meta \"$key\"" );
			}
		}
		foreach ( CopyFields::of_kind( 'terms', $this->merge->edits ) as $taxonomy => $ids ) {
			Refusal::unless_allowed( "assign $taxonomy", get_taxonomy( $taxonomy )->cap->assign_terms );
			array_map( static fn( string $term ) => TermAssignment::require_right( get_term( (int) $term ) ), $ids );
		}
	}

	/** @return array<string, string> */
	private function columns(): array {
		$columns = array_map( 'current', CopyFields::of_kind( 'column', $this->merge->edits ) );
		return $columns + ( isset( $columns['post_date_gmt'] ) ? array( 'post_date' => $this->copy->post_date ) : array() );
	}

	private function changes(): array {
		$fields = array();
		foreach ( $this->merge->edits as $field => $values ) {
			$old = $this->merge->live[ $field ] ?? array();

			$fields[ CopyFields::label( $field ) ] = array( CopyFields::shown( $field, $old ), CopyFields::shown( $field, $values ) );
		}
		$retired = Changes::updated( ObjectId::of( 'post', $this->copy->ID ), array( 'status' => array( $this->copy->post_status, 'trash' ) ) );
		return $fields ? array( Changes::updated( ObjectId::of( 'post', $this->original->ID ), $fields ), $retired ) : array( $retired );
	}

	private function apply(): WP_Post {
		$id = $this->original->ID;
		// First, so that its slug is free.
		if ( ! wp_trash_post( $this->copy->ID ) ) {
			throw new Refusal( 'respira_write_failed', 'WordPress did not move the copy to the trash.' );
		}
		if ( ! $this->merge->edits ) {
			return $this->original;
		}
		$columns = $this->columns();
		PostRow::update( $this->original, $columns );
		foreach ( CopyFields::of_kind( 'meta', $this->merge->edits ) as $key => $rows ) {
			RawMeta::replace( 'post', $id, (string) $key, $rows );
		}
		foreach ( CopyFields::of_kind( 'terms', $this->merge->edits ) as $taxonomy => $ids ) {
			Writes::saved( wp_set_object_terms( $id, array_map( 'intval', $ids ), $taxonomy ) );
		}
		$saved = get_post( $id );
		if ( ( $columns['post_name'] ?? $saved->post_name ) !== $saved->post_name ) {
			throw new Refusal( 'respira_slug_taken', "The copy's slug \"{$columns['post_name']}\" is taken.", 409, 'Give the copy another slug.' );
		}
		Integrations::rebuild( array( ObjectId::of( 'post', $id ) ) );
		wp_after_insert_post( $id, true, $this->original );
		Rules::get()->announce_save( $id, false, array_keys( CopyFields::of_kind( 'meta', $this->merge->edits ) ) );
		return $saved;
	}

	private static function label( WP_Post $post ): string {
		return Labels::object( (string) ObjectId::of( 'post', $post->ID ) );
	}
}
