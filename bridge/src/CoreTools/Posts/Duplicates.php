<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Copies\CopyFields;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use stdClass;
use WP_Post;

/** Draft copies of posts. */
final class Duplicates {
	private const ORIGINAL = '_respira_tui_original';
	/** On a copy that holds edits for review: the original's id and version. */
	private const STAGED = '_respira_tui_staged';
	/** Digests of the copy's fields and of its original's, as they were when it was made. */
	private const START   = '_respira_tui_start';
	private const COLUMNS = array(
		'post_type',
		'post_content',
		'post_excerpt',
		'post_parent',
		'post_password',
		'menu_order',
		'comment_status',
		'ping_status',
	);

	/** @return array<string, stdClass> */
	public static function result_fields(): array {
		return array(
			'duplicate_id' => Schema::integer( 'The copy\'s id, or 0.' ),
			'approval_url' => Schema::text( 'Where a person reviews the copy in wp-admin.' ),
		);
	}

	public static function result_for( int $copy_id ): array {
		return array( 'duplicate_id' => $copy_id, 'approval_url' => (string) get_edit_post_link( $copy_id, 'raw' ) );
	}

	public static function plan( string $type, array $args, StepContext $context ): Plan {
		$original = 'page' === $type ? Posts::get( $args['original_id'], $type ) : Posts::get_any( $args['original_id'] );
		self::require_right( $original );
		$title = trim( "$original->post_title " . Html::escape( trim( $args['suffix'] ?? '(copy)' ) ) );
		$write = static function () use ( $original, $title, $context ): array {
			$copy = self::copy( $original, $title, $context );
			return Posts::result( $copy, $context ) + self::result_for( $copy->ID );
		};
		$known = array( 'title' => $title, 'content' => $original->post_content, 'excerpt' => $original->post_excerpt ) + self::known( $original );
		return Plan::of_one( self::change( $original, $title ), $write, array(), $known );
	}

	public static function require_right( WP_Post $original ): void {
		Refusal::unless_allowed( "create a $original->post_type", Posts::type( $original->post_type )->cap->create_posts );
		foreach ( CopyFields::taxonomies( $original ) as $taxonomy ) {
			array_map( array( TermAssignment::class, 'require_right' ), wp_get_object_terms( $original->ID, $taxonomy ) );
		}
	}

	public static function change( WP_Post $original, string $title ): Change {
		$fields = Plan::pairs( array(), array( 'title' => $title, 'status' => 'draft', 'content' => $original->post_content ) );
		return Changes::created( 'post', 'New draft copy of ' . Labels::object( (string) ObjectId::of( 'post', $original->ID ) ), $fields );
	}

	public static function known( WP_Post $original ): array {
		return array( 'type' => $original->post_type, 'status' => 'draft', 'is_duplicate' => true, 'original_id' => $original->ID );
	}

	public static function original_of( int $id ): int {
		return (int) get_post_meta( $id, self::ORIGINAL, true );
	}

	/** @return array{original: array<string, string>, copy: array<string, string>, suffix: string}|null Null for an earlier version's copy. */
	public static function start_of( int $id ): ?array {
		return json_decode( (string) get_post_meta( $id, self::START, true ), true ) ?: null;
	}

	/** Whether it holds edits for review, and the original has not been saved since it was made. */
	public static function is_staged_from( WP_Post $copy, WP_Post $original ): bool {
		return get_post_meta( $copy->ID, self::STAGED, true ) === self::stamp( $original );
	}

	/** Whether it is a copy that nobody has published. */
	public static function is_unpublished_copy( WP_Post $post ): bool {
		return in_array( $post->post_status, array( 'draft', 'pending' ), true ) && self::original_of( $post->ID );
	}

	public static function staged_for( WP_Post $original ): ?WP_Post {
		$where = "meta_key = '" . self::STAGED . "' AND meta_value = " . Db::quote( self::stamp( $original ) );
		foreach ( Db::column( "SELECT post_id FROM {$GLOBALS['wpdb']->postmeta} WHERE $where ORDER BY post_id DESC" ) as $id ) {
			$copy = get_post( (int) $id );
			if ( $copy && self::is_unpublished_copy( $copy ) && get_current_user_id() === (int) $copy->post_author ) {
				return $copy;
			}
		}
		return null;
	}

	public static function stage( WP_Post $original, StepContext $context ): WP_Post {
		$copy = self::copy( $original, $original->post_title, $context );
		Meta::store( 'post', $copy->ID, self::STAGED, self::stamp( $original ) );
		return $copy;
	}

	private static function stamp( WP_Post $original ): string {
		return "$original->ID:" . Posts::version( $original );
	}

	private static function copy( WP_Post $original, string $title, StepContext $context ): WP_Post {
		$columns = array( 'post_title' => $title, 'post_status' => 'draft' ) + Writes::pick( get_object_vars( $original ), self::COLUMNS );
		$id      = PostRow::insert( $columns );
		foreach ( CopyFields::taxonomies( $original ) as $taxonomy ) {
			$terms = wp_get_object_terms( $original->ID, $taxonomy, array( 'fields' => 'ids' ) );
			Refusal::unless_error( wp_set_object_terms( $id, $terms, $taxonomy ) );
		}
		self::copy_meta( $original->ID, $id );
		Meta::store( 'post', $id, self::ORIGINAL, (string) $original->ID );
		wp_after_insert_post( $id, false, null );
		$copy = get_post( $id );
		self::keep_start( $original, $copy );
		Writes::note_differences( $context, array( 'content' => $original->post_content ), array( 'content' => $copy->post_content ) );
		return $copy;
	}

	private static function keep_start( WP_Post $original, WP_Post $copy ): void {
		$start = array(
			'original' => CopyFields::digests( CopyFields::of( $original ) ),
			'copy'     => CopyFields::digests( CopyFields::of( $copy ) ),
			'suffix'   => 0 === strpos( $copy->post_title, "$original->post_title " ) ? substr( $copy->post_title, strlen( $original->post_title ) ) : '',
		);
		Meta::store( 'post', $copy->ID, self::START, Json::encode( $start ) );
	}

	/** Copies the raw rows, so that no slash is lost and nothing is unserialized. */
	public static function copy_meta( int $from, int $to ): void {
		global $wpdb;
		$defaults = Db::column( "SELECT meta_key FROM $wpdb->postmeta WHERE post_id = $to" );
		foreach ( Db::rows( "SELECT meta_key, meta_value FROM $wpdb->postmeta WHERE post_id = $from ORDER BY meta_id" ) as $row ) {
			$key = (string) $row['meta_key'];
			if ( MetaKinds::is( MetaKinds::NOT_COPIED, $key ) ) {
				continue;
			}
			if ( in_array( $key, $defaults, true ) ) {
				$wpdb->delete( $wpdb->postmeta, array( 'post_id' => $to, 'meta_key' => $key ) );
				$defaults = array_diff( $defaults, array( $key ) );
			}
			if ( ! $wpdb->insert( $wpdb->postmeta, array( 'post_id' => $to ) + $row ) ) {
				throw new Refusal( 'respira_write_failed', "WordPress did not copy the meta \"$key\"." );
			}
		}
		clean_post_cache( $to );
	}
}
