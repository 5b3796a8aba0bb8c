<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Media\Media;
use RespiraTui\CoreTools\Posts\PostRow;
use RespiraTui\CoreTools\References\Finder;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\CoreTools\Themes\DesignPost;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;

/** A promoted post of any type, with WordPress's own capabilities and hooks. */
final class PostWrite extends ObjectWrite {
	private const PLACE = array( 'post_name', 'post_parent', 'post_status', 'post_date_gmt' );

	/** It was trashed, and this site does not have it. */
	private bool $is_gone = false;
	/** @var array<string, string> The columns as they were given to WordPress. */
	private array $written = array();

	public function locate(): void {
		$position      = $this->part['reference'];
		$reference     = $this->resolver->references[ $position ];
		$this->is_gone = array( 'trash' ) === ( $this->part['columns']['post_status'][1] ?? null ) && ! $this->resolver->found( $position );
		if ( $this->is_gone ) {
			$this->context->note( "{$this->part['label']} was trashed, and the target does not have it." );
			return;
		}
		// A second upload of one file, with other texts, is another entry in the library.
		$is_upload = 'attachment' === $this->part['type'] && ! empty( $this->part['created'] );
		$twin      = $is_upload ? $this->resolver->found( $position ) : null;
		if ( $twin && array_diff_assoc( $reference['texts'], Writes::pick( Media::result( get_post( $twin ) ), array_keys( $reference['texts'] ) ) ) ) {
			$this->resolver->expect( $position, static fn(): int => 0 );
		}
		parent::locate();
		if ( $is_upload && $this->is_new ) {
			$this->media->expect( $position );
		}
		if ( Writes::pick( $this->part['columns'] ?? array(), self::PLACE ) && ! $is_upload ) {
			$this->resolver->moving[ $position ] = true;
		}
	}

	public function check(): void {
		if ( ! $this->is_gone ) {
			parent::check();
			$this->check_identifying_meta();
		}
	}

	public function change(): ?Change {
		$change = $this->is_gone ? null : parent::change();
		$upload = $change ? $this->media->changes[ $this->position ] ?? null : null;
		if ( $upload ) {
			$fields = array_column( array_merge( $upload->fields, $change->fields ), null, 'name' );

			$this->media->changes[ $this->position ] = $upload->with_fields( array_values( $fields ) );
		}
		return $upload ? null : $change;
	}

	/** Whether it is a file that is yet to be uploaded, whose change the list of files shows. */
	public function is_upload(): bool {
		return $this->is_new && 'attachment' === $this->type;
	}

	/** An upload would take a page's new slug, if it had that name and came first. */
	public function reserve_slug(): void {
		if ( isset( $this->columns['post_name'] ) && ! $this->is_upload() ) {
			$this->media->reserve_slug( $this->columns['post_name']->foreseen()[0] );
		}
	}

	public function write(): void {
		// Filling the columns makes what they refer to, which may be this post.
		$columns  = $this->filled_columns();
		$this->id = $this->is_upload() ? $this->resolver->id( $this->position ) : $this->id;
		$old      = $this->id ? get_post( $this->id ) : null;
		$trashes  = 'trash' === ( $columns['post_status'] ?? '' );
		$columns  = $trashes ? array_diff_key( $columns, array( 'post_status' => true ) ) : $columns;
		$dated    = $columns + ( isset( $columns['post_date_gmt'] ) ? array( 'post_date' => get_date_from_gmt( $columns['post_date_gmt'] ) ) : array() );
		if ( $old ) {
			PostRow::update( $old, array_diff_assoc( $dated, array_filter( get_object_vars( $old ), 'is_scalar' ) ) );
		} else {
			$this->id = $this->resolver->made( $this->position, $this->insert( $dated ) );
		}
		$this->write_parts();
		$this->connect_to_theme();
		$saved = array_map( 'strval', array_filter( get_object_vars( get_post( $this->id ) ), 'is_scalar' ) );
		foreach ( array_diff_assoc( Writes::pick( $columns, array( 'post_name', 'post_parent' ) ), $saved ) as $column => $value ) {
			$message = "WordPress gave {$this->part['label']} another {$this->columns[ $column ]->label}: {$saved[ $column ]}.";
			throw new Refusal( 'respira_write_failed', $message );
		}
		$this->written = $columns;
		wp_after_insert_post( $this->id, (bool) $old, $old );
		if ( $trashes && 'trash' !== $saved['post_status'] && ! wp_trash_post( $this->id ) ) {
			throw new Refusal( 'respira_write_failed', "WordPress did not move {$this->part['label']} to the trash." );
		}
	}

	/** Once all is written and rebuilt, so that whoever listens reads the finished post. */
	public function announce(): void {
		$names = array( 'post_status' => 'status' ) + ( PostTypes::STYLES === $this->type ? array() : PostRow::HTML );
		$saved = Writes::renamed( get_object_vars( get_post( $this->id ) ), $names );
		Writes::note_differences( $this->context, Writes::renamed( array_intersect_key( $this->written, $names ), $names ), $saved );
		if ( 'trash' !== get_post_status( $this->id ) ) {
			Rules::get()->announce_save( $this->id, $this->is_new, array_keys( $this->meta ) );
		}
	}

	protected function require_access(): void {
		if ( ! PostTypes::is_portable( $this->type ) || ( $this->id && get_post_type( $this->id ) !== $this->type ) ) {
			throw Export::refusal( "The target has no post type $this->type." );
		}
		$this->id
			? Refusal::unless_allowed( "edit $this->type $this->id", 'edit_post', $this->id )
			: Refusal::unless_allowed( "create a $this->type", get_post_type_object( $this->type )->cap->create_posts );
		if ( ! $this->id && 'custom_css' === $this->type ) {
			Refusal::unless_allowed( 'write CSS', 'edit_css' );
		}
	}

	protected function row(): array {
		return get_object_vars( DesignPost::fresh( $this->id ) );
	}

	protected function check_columns( array $columns ): void {
		$may    = get_post_type_object( $this->type )->cap;
		$post   = $this->id ? get_post( $this->id ) : null;
		$status = $columns['post_status'] ?? $post->post_status ?? 'draft';
		if ( 'trash' === $status ) {
			$this->require_trashing();
		} elseif ( ! get_post_status_object( $status ) ) {
			throw Export::refusal( "The target has no status \"$status\"." );
		} elseif ( ! in_array( $status, array( 'draft', 'pending', 'inherit' ), true ) && Writes::pick( $columns, array( 'post_status', 'post_date_gmt' ) ) ) {
			Refusal::unless_allowed( "publish a $this->type", $may->publish_posts );
		}
		if ( isset( $columns['post_author'] ) && get_current_user_id() !== (int) $columns['post_author'] ) {
			Refusal::unless_allowed( 'name another author', $may->edit_others_posts );
		}
		if ( ! empty( $columns['post_parent'] ) ) {
			Refusal::unless_allowed( 'read its parent', 'read_post', (int) $columns['post_parent'] );
		}
		if ( isset( $columns['post_content'] ) && PostTypes::STYLES !== $this->type ) {
			DesignPost::refuse_if_filtered( $columns['post_content'], $this->part['label'] );
		}
		$slug   = $columns['post_name'] ?? $post->post_name ?? '';
		$parent = (int) ( $columns['post_parent'] ?? $post->post_parent ?? 0 );
		// Under a parent that is yet to be made, every slug is free.
		$awaits_parent = '0' === ( $columns['post_parent'] ?? '' ) && '0' !== $this->columns['post_parent']->after[0];
		$is_placed     = Writes::pick( $columns, self::PLACE ) && ! $awaits_parent && '' !== $slug && 'attachment' !== $this->type;
		if ( $is_placed && wp_unique_post_slug( $slug, (int) $this->id, $status, $this->type, $parent ) !== $slug ) {
			$this->conflict( 'slug', "Something else on the target has the slug \"$slug\"." );
		}
	}

	/** A draft, so that no hook announces an empty page. */
	protected function begin(): int {
		$columns = array_map( static fn( Field $field ): string => $field->after[0], Writes::pick( $this->columns, array( 'post_title', 'post_name' ) ) );
		return $this->insert( array_map( array( $this->resolver, 'foresee' ), $columns ) + array( 'post_status' => 'draft' ) );
	}

	private function insert( array $columns ): int {
		$allow_empty = static fn(): bool => false;
		$insert      = fn() => wp_insert_post( wp_slash( $columns + array( 'post_type' => $this->type ) ), true, false );
		return Writes::with_filter( 'wp_insert_post_empty_content', $allow_empty, $insert );
	}

	/** A value such as a SKU names one post among all the types that have it. */
	private function check_identifying_meta(): void {
		$by_type = $this->conflicts ? array() : Rules::get()->identifying_meta;
		foreach ( array_intersect_key( $by_type[ $this->type ] ?? array(), $this->part['meta'] ?? array() ) as $key => $word ) {
			$value = $this->part['meta'][ $key ][1][0] ?? '';
			foreach ( array_filter( $by_type, static fn( array $keys ): bool => '' !== $value && isset( $keys[ $key ] ) ) as $type => $keys ) {
				$other = ( new Finder() )->find( array( 'kind' => 'post', 'type' => $type, 'path' => '', 'meta' => array( $key => $value ) ) );
				if ( $other && $other !== $this->id ) {
					$this->conflict( $word, Labels::object( "post:$other" ) . " has the $word \"$value\" on the target." );
				}
			}
		}
	}

	private function require_trashing(): void {
		if ( ! EMPTY_TRASH_DAYS || ! $this->id ) {
			throw Export::refusal( 'It was trashed, and the target has no trash: it would be deleted for good.' );
		}
		Refusal::unless_allowed( "trash $this->type $this->id", 'delete_post', $this->id );
	}

	/** What WordPress does when it makes these posts itself. */
	private function connect_to_theme(): void {
		$theme = $this->resolver->references[ $this->position ]['identity']['terms']['wp_theme'] ?? null;
		if ( $this->is_new && PostTypes::STYLES === $this->type && $theme ) {
			Writes::saved( wp_set_object_terms( $this->id, $theme, 'wp_theme' ) );
		}
		if ( 'custom_css' === $this->type && get_post( $this->id )->post_name === sanitize_title( get_stylesheet() ) ) {
			set_theme_mod( 'custom_css_post_id', $this->id );
		}
		if ( PostTypes::is_of_theme( $this->type ) ) {
			\WP_Theme_JSON_Resolver::clean_cached_data();
		}
	}
}
