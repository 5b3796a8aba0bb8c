<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Posts;

use RespiraTui\Caches;
use RespiraTui\Playbooks\Dates;
use RespiraTui\Refusal;
use RespiraTui\Runs\Execution;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Labels;
use RespiraTui\Tools\Meta;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Writes;
use WP_Post;
use WP_Post_Type;

/** Creates or updates one post of any type. All is checked, with WordPress's own capabilities, before anything is written. */
final class PostWrite {
	private const COLUMNS = array( 'title' => 'post_title', 'content' => 'post_content', 'excerpt' => 'post_excerpt', 'status' => 'post_status', 'slug' => 'post_name' );
	private const HTML    = array( 'post_title' => 'title', 'post_content' => 'content', 'post_excerpt' => 'excerpt' );

	private WP_Post_Type $type;
	private ?WP_Post $post;
	private Execution $execution;
	private array $columns = array();
	private Meta $meta;
	private TermAssignment $terms;
	private ?int $image;

	public static function plan( string $type, ?int $id, array $args, Execution $execution ): Plan {
		$write = new self( Posts::type( $type ), $id, $args, $execution );
		$plan  = new Plan( fn(): array => $write->apply(), fn(): array => $write->changes(), fn(): array => $write->expected() );

		$plan->provides = $write->terms->provides();
		return $plan;
	}

	private function __construct( WP_Post_Type $type, ?int $id, array $args, Execution $execution ) {
		if ( null === $id ) {
			Refusal::unless_allowed( "create a $type->name", $type->cap->create_posts );
		} else {
			// WordPress writes every column back, so a cached copy would undo what someone saved a moment ago.
			wp_cache_delete( $id, 'posts' );
		}
		$this->type      = $type;
		$this->post      = null === $id ? null : Posts::get( $id, $type->name );
		$this->execution = $execution;
		foreach ( array_intersect_key( self::COLUMNS, $args ) as $name => $column ) {
			$this->columns[ $column ] = $args[ $name ];
		}
		$this->columns += $this->post ? array() : array( 'post_status' => 'draft' );
		$this->columns += $this->date( $args['date'] ?? null ) + $this->author( $args['author'] ?? null ) + $this->parent( $args['post_parent'] ?? null );
		$this->check_status();

		$this->meta  = new Meta( 'post', $id, $args['meta'] ?? null );
		$this->terms = new TermAssignment( $type->name, $args );
		$this->image = $args['featured_media'] ?? null;
		if ( $this->image && ( ! wp_attachment_is_image( $this->image ) || ! current_user_can( 'read_post', $this->image ) ) ) {
			throw new Refusal( 'respira_media_not_found', "There is no image with the id $this->image.", 404 );
		}
	}

	private function check_status(): void {
		$status = $this->columns['post_status'] ?? null;
		if ( null !== $status && ! in_array( $status, array( 'draft', 'pending', $this->post->post_status ?? '' ), true ) ) {
			Refusal::unless_allowed( "publish a {$this->type->name}", $this->type->cap->publish_posts );
		}
		// WordPress would publish it at once.
		$date = $this->columns['post_date_gmt'] ?? $this->post->post_date_gmt ?? '';
		if ( 'future' === $status && $date < gmdate( 'Y-m-d H:i:s', time() + MINUTE_IN_SECONDS ) ) {
			throw new Refusal( 'respira_invalid_args', 'The status "future" needs a "date" that is still to come.' );
		}
	}

	private function date( ?string $given ): array {
		$date = null === $given ? null : Dates::parse( $given );
		return $date ? array( 'post_date' => $date->format( 'Y-m-d H:i:s' ), 'post_date_gmt' => gmdate( 'Y-m-d H:i:s', $date->getTimestamp() ) ) : array();
	}

	/** @param int|string|null $given */
	private function author( $given ): array {
		if ( null === $given ) {
			return array();
		}
		$user = ( is_string( $given ) ? get_user_by( 'login', $given ) : false ) ?: ( ctype_digit( (string) $given ) ? get_user_by( 'id', $given ) : false );
		if ( ! $user || get_current_user_id() !== $user->ID ) {
			Refusal::unless_allowed( 'name another author', $this->type->cap->edit_others_posts );
		}
		if ( ! $user || ! is_user_member_of_blog( $user->ID ) ) {
			throw new Refusal( 'respira_user_not_found', "There is no user \"$given\".", 404 );
		}
		return array( 'post_author' => (string) $user->ID );
	}

	private function parent( ?int $id ): array {
		if ( $id && ( ! get_post( $id ) || ! current_user_can( 'read_post', $id ) ) ) {
			throw new Refusal( 'respira_post_not_found', "There is no parent with the id $id.", 404 );
		}
		if ( $id && $this->post && in_array( $this->post->ID, array_merge( array( $id ), get_post_ancestors( $id ) ), true ) ) {
			throw new Refusal( 'respira_invalid_args', 'A post cannot be its own ancestor.' );
		}
		return null === $id ? array() : array( 'post_parent' => $id );
	}

	private function differing_columns(): array {
		return array_filter( $this->columns, fn( $value, string $column ): bool => ! $this->post || $this->post->$column !== $value, ARRAY_FILTER_USE_BOTH );
	}

	private function apply(): array {
		// A step that changes nothing leaves no revision and no new modified date.
		if ( $this->post && ! $this->changes() ) {
			return Posts::result( $this->post, $this->execution );
		}
		$id = $this->post ? $this->update() : $this->insert();
		$this->meta->write( $id );
		$this->terms->write( $id );
		if ( null !== $this->image ) {
			$this->image ? update_post_meta( $id, '_thumbnail_id', $this->image ) : delete_post_thumbnail( $id );
		}
		wp_after_insert_post( $id, (bool) $this->post, $this->post );

		$saved  = get_post( $id );
		$fields = array();
		foreach ( array_intersect_key( self::HTML, $this->columns ) as $column => $name ) {
			$fields[ $name ] = $this->columns[ $column ];
		}
		Writes::note_differences( $this->execution, $fields, Writes::renamed( get_object_vars( $saved ), self::HTML ) );
		return Posts::result( $saved, $this->execution );
	}

	private function insert(): int {
		$columns = $this->columns + array( 'post_type' => $this->type->name, 'post_category' => $this->terms->known_categories() );
		return Refusal::unless_error( wp_insert_post( wp_slash( $columns ), true, false ) );
	}

	private function update(): int {
		$post    = $this->post;
		$columns = $this->differing_columns();
		// Without this, editing a title would strip the iframes from content that the step never touched.
		$untouched = wp_slash( array_intersect_key( get_object_vars( $post ), array_diff_key( self::HTML, $columns ) ) );
		$keep      = static fn( array $data, array $given ): array => (int) $given['ID'] === $post->ID ? $untouched + $data : $data;
		$columns  += array( 'ID' => $post->ID, 'edit_date' => isset( $columns['post_date'] ) || isset( $columns['post_date_gmt'] ) );
		add_filter( 'wp_insert_post_data', $keep, PHP_INT_MIN, 2 );
		try {
			Refusal::unless_error( wp_update_post( wp_slash( $columns ), true, false ) );
		} finally {
			remove_filter( 'wp_insert_post_data', $keep, PHP_INT_MIN );
		}
		if ( isset( $columns['post_content'] ) ) {
			Caches::forget_rendering( $post->ID );
		}
		return $post->ID;
	}

	private function changes(): array {
		$id     = $this->post->ID ?? null;
		$fields = array();
		foreach ( array_diff_key( $this->differing_columns(), array( 'post_date_gmt' => true ) ) as $column => $value ) {
			$fields[ Labels::field( Table::core( 'posts' ), $column, array() ) ] = array( $id ? (string) $this->post->$column : null, (string) $value );
		}
		$fields += $this->meta->fields( $id ) + $this->terms->fields( $id );
		if ( null !== $this->image ) {
			$fields['featured image'] = array( $id ? ( get_post_thumbnail_id( $id ) ?: null ) : null, $this->image ?: null );
		}
		if ( ! $id ) {
			$noun = 'New ' . mb_convert_case( $this->type->labels->singular_name, MB_CASE_LOWER );
			return array( Plan::change( 'post:new', Labels::named( $noun, $this->columns['post_title'] ?? '' ), 'created', $fields ) );
		}
		$change = Plan::change( "post:$id", Labels::object( "post:$id" ), 'updated', $fields );
		return $change['fields'] ? array( $change ) : array();
	}

	private function expected(): array {
		$known = $this->post ? Posts::result( $this->post, $this->execution ) : array( 'type' => $this->type->name );
		if ( $this->post && ! $this->changes() ) {
			return $known;
		}
		$moves = array_intersect_key( $this->differing_columns(), array_flip( array( 'post_name', 'post_status', 'post_parent', 'post_date' ) ) );
		$known = array_diff_key( $known, array_flip( array( 'modified', 'meta', 'categories', 'tags', 'taxonomies', 'featured_media', 'author', 'post_parent', 'date' ) ) );
		$known = $moves ? array_diff_key( $known, array_flip( array( 'link', 'url', 'slug' ) ) ) : $known;
		foreach ( array_diff_key( self::COLUMNS, array( 'slug' => true ) ) as $name => $column ) {
			$known[ $name ] = $this->columns[ $column ] ?? $known[ $name ] ?? '';
		}
		return $known;
	}
}
