<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\Posts\PostColumns;
use RespiraTui\CoreTools\Posts\PostQuery;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Posts\PostSettings;
use RespiraTui\Schema\Schema;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use WP_Post;

/** The posts of one type. */
class PostSheet extends Sheet {
	private const SHORT_COLUMNS = 'ID, post_author, post_date, post_date_gmt, post_title, post_excerpt, post_status, comment_status, ping_status, '
		. 'post_name, post_modified, post_parent, menu_order, post_type';

	/** @var string[] The post types of its rows. */
	protected array $post_types;

	private TermNames $terms;

	public function __construct( string $type ) {
		$this->name       = $type;
		$this->subtype    = $type;
		$this->post_types = array( $type );
		$this->label      = get_post_type_object( $type )->label ?: $type;
		$this->terms      = new TermNames();
	}

	public function defaults(): array {
		return array_merge( array( 'id', 'title', 'slug', 'status', 'date' ), array_keys( $this->term_columns() ) );
	}

	public function list_call(): array {
		return array( 'respira_list_custom_posts', array( 'type' => $this->subtype ) );
	}

	public function load( array $ids, array $needs ): array {
		$is_whole = array_intersect( $needs, array( 'meta', 'content' ) );
		if ( $is_whole ) {
			_prime_post_caches( $ids, false, in_array( 'meta', $needs, true ) );
		}
		foreach ( array_diff( $needs, $is_whole ) as $taxonomy ) {
			$this->terms->load( $taxonomy, $ids );
		}
		$posts   = array();
		$answers = array();
		$is_core = self::has_core_rights();
		$policy  = (int) get_option( 'wp_page_for_privacy_policy' );
		foreach ( $is_whole ? array_map( array( WP_Post::class, 'get_instance' ), $ids ) : self::without_content( $ids ) as $post ) {
			if ( ! $post || ! in_array( $post->post_type, $this->post_types, true ) ) {
				continue;
			}
			// WordPress's own rules give one answer for all posts of an author and a status.
			$is_usual = $is_core && $this->subtype === $post->post_type && 'trash' !== $post->post_status && $post->ID !== $policy;
			if ( $answers[ $is_usual ? "$post->post_author $post->post_status" : $post->ID ] ??= $this->may_edit( $post ) ) {
				$posts[ $post->ID ] = $post;
			}
		}
		return $posts;
	}

	public function forget( int $id ): void {
		wp_cache_delete( $id, 'posts' );
		wp_cache_delete( $id, 'post_meta' );
	}

	public function calls( ?int $id, array $args ): array {
		$tool = $id ? 'respira_update_custom_post' : 'respira_create_custom_post';
		return array( $tool => array_filter( array( 'type' => $this->subtype, 'id' => $id ) ) + $args );
	}

	public function check_edits( int $id, array $values ): void {
		if ( 'publish' === ( $values['status'] ?? '' ) && ! isset( $values['date'] ) && 'future' === get_post_status( $id ) ) {
			$message = 'It is scheduled for ' . get_post( $id )->post_date . ', and stays so until then.';
			throw new Refusal( 'respira_invalid_args', $message, 400, 'To publish it now, also give it a date that has come.' );
		}
	}

	/** @return WP_Post[] The content is most of a row's bytes. These stay out of the cache, since they lack it. */
	private static function without_content( array $ids ): array {
		global $wpdb;
		$posts = array();
		foreach ( Db::rows( 'SELECT ' . self::SHORT_COLUMNS . " FROM $wpdb->posts WHERE ID IN (" . implode( ',', $ids ) . ')' ) as $row ) {
			// All that sanitize_post does to raw columns, in a tenth of its time.
			$numbers = array( 'ID' => (int) $row['ID'], 'post_parent' => (int) $row['post_parent'], 'menu_order' => (int) $row['menu_order'] );
			$posts[] = new WP_Post( (object) ( array( 'filter' => 'raw' ) + $numbers + $row ) );
		}
		return $posts;
	}

	/** Whether no plugin has a say in who may edit what. */
	private static function has_core_rights(): bool {
		$filters = array_merge( array(), ...array_values( $GLOBALS['wp_filter']['user_has_cap']->callbacks ?? array() ) );
		return ! has_filter( 'map_meta_cap' ) && ! preg_grep( '/^wp_maybe_grant_/', array_keys( $filters ), PREG_GREP_INVERT );
	}

	protected function may_edit( WP_Post $post ): bool {
		return current_user_can( 'edit_post', $post );
	}

	protected function id_of( object $object ): int {
		return (int) $object->ID;
	}

	protected function listed( Tool $tool, array $args, StepContext $context ): array {
		return $tool->read( array( PostQuery::ONLY_IDS => true ) + $args, $context )['ids'];
	}

	protected function own_columns(): array {
		$switch  = array( 'enum' => array( 'open', 'closed' ) );
		$choices = array( 'status' => array( 'enum' => Posts::statuses() ), 'comment_status' => $switch, 'ping_status' => $switch );
		$columns = array();
		foreach ( array_diff_key( PostColumns::NAMES, array_flip( array( 'password', 'menu_order' ) ) ) as $name => $stored ) {
			$columns[ $name ] = new Column( Schema::text( '', $choices[ $name ] ?? array() ), static fn( WP_Post $post ) => $post->$stored, $name );
		}
		$columns['content']->needing( 'content' );
		$moment  = Schema::text( '', array( 'format' => 'date-time' ) );
		$setting = static fn( string $name ) => static fn( WP_Post $post ) => PostSettings::of( $post )[ $name ];
		$image   = static fn( WP_Post $post ): int => (int) get_post_meta( $post->ID, '_thumbnail_id', true );
		$login   = static fn( WP_Post $post ): string => get_userdata( (int) $post->post_author )->user_login ?? '';
		return $columns + $this->term_columns() + array(
			'date'           => ( new Column( $moment, static fn( WP_Post $post ): string => $post->post_date, 'date' ) )->emptied_as(),
			'author'         => ( new Column( Schema::text(), $login, 'author' ) )->emptied_as(),
			'post_parent'    => new Column( Schema::integer(), static fn( WP_Post $post ): int => (int) $post->post_parent, 'post_parent' ),
			'menu_order'     => new Column( Schema::integer(), static fn( WP_Post $post ): int => (int) $post->menu_order, 'menu_order' ),
			'featured_media' => ( new Column( Schema::integer(), $image, 'featured_media' ) )->needing( 'meta' ),
			'template'       => ( new Column( Schema::text(), $setting( 'template' ), 'template' ) )->needing( 'meta' ),
			'format'         => ( new Column( Schema::text(), $setting( 'format' ), 'format' ) )->emptied_as( 'standard' ),
			'sticky'         => new Column( Schema::flag(), static fn( WP_Post $post ): bool => is_sticky( $post->ID ), 'sticky' ),
			'modified'       => new Column( $moment, static fn( WP_Post $post ): string => $post->post_modified ),
			'link'           => ( new Column( Schema::text(), static fn( WP_Post $post ): string => (string) get_permalink( $post ) ) )->needing( 'meta' ),
		);
	}

	/** @return array<string, Column> */
	protected function term_columns(): array {
		$columns = array();
		foreach ( array_intersect( TermSheet::taxonomies(), get_object_taxonomies( $this->subtype ) ) as $taxonomy ) {
			$argument = array( 'category' => array( 'categories' ), 'post_tag' => array( 'tags' ) )[ $taxonomy ] ?? array( 'taxonomies', $taxonomy );

			$columns[ implode( '.', $argument ) ] = $this->term_column( $taxonomy, ...$argument );
		}
		return $columns;
	}

	protected function term_column( string $taxonomy, string ...$argument ): Column {
		$read = fn( WP_Post $post ): array => $this->terms->of_post( (int) $post->ID, $taxonomy );
		return ( new Column( Schema::list( Schema::text() ), $read, ...$argument ) )->needing( $taxonomy );
	}
}
