<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use stdClass;
use WP_Block_Patterns_Registry;
use WP_Post;

/** Block patterns: those that WordPress, the theme and plugins register, and those that people have saved. */
final class Patterns {
	public const SOURCES = array( 'theme', 'user', 'plugin', 'core' );

	private const REFERENCE = '~<!--\s+wp:(?:core/)?pattern\s+(\{[^>]*?\})\s+/-->~';

	/**
	 * Puts each pattern's blocks in place of the reference to it, and leaves every other byte.
	 *
	 * @param string[] $within The patterns that the markup is part of. One that names itself shows nothing there.
	 */
	public static function expand( string $markup, array $within = array() ): string {
		$expand = static function ( array $found ) use ( $within ): string {
			$slug    = json_decode( $found[1], true )['slug'] ?? null;
			$pattern = is_string( $slug ) ? WP_Block_Patterns_Registry::get_instance()->get_registered( $slug ) : null;
			if ( ! $pattern ) {
				return $found[0];
			}
			return in_array( $slug, $within, true ) ? '' : self::expand( trim( $pattern['content'] ), array_merge( $within, array( $slug ) ) );
		};
		return preg_replace_callback( self::REFERENCE, $expand, $markup );
	}

	public static function schema( array $more = array() ): stdClass {
		$fields = array(
			'id'          => Schema::text( 'A name such as twentytwentyfive/footer, or the post id of a saved one.' ),
			'title'       => Schema::text( 'Its title.' ),
			'description' => Schema::text( 'Its description.' ),
			'source'      => Schema::text( 'theme, user, plugin or core.' ),
			'sync_status' => Schema::text( 'synced where a change to it shows on every page that uses it; else unsynced.' ),
			'categories'  => Schema::list( Schema::text(), 'Its categories\' slugs.' ),
		);
		return Schema::record( $fields + $more );
	}

	public static function list( array $args ): array {
		$saved = get_posts( array( 'post_type' => 'wp_block', 'numberposts' => -1, 'orderby' => 'title', 'order' => 'ASC' ) );
		$saved = array_filter( $saved, static fn( WP_Post $post ): bool => current_user_can( 'edit_post', $post->ID ) );
		$all   = array_merge( array_map( array( self::class, 'saved' ), $saved ), array_map( array( self::class, 'registered' ), self::all() ) );
		return Listing::page( 'patterns', $all, $args, array( 'id', 'title', 'description' ), array( 'source', 'sync_status' ) );
	}

	public static function read( array $args ): array {
		$id = (string) $args['id'];
		if ( ctype_digit( $id ) ) {
			$post = Posts::get( (int) $id, 'wp_block' );
			Reads::post( $post, array( 'post_content' ) );
			return self::saved( $post ) + array( 'content' => $post->post_content );
		}
		$pattern = WP_Block_Patterns_Registry::get_instance()->get_registered( $id );
		if ( ! $pattern ) {
			throw new Refusal( 'respira_pattern_not_found', "There is no pattern \"$id\".", 404, Suggest::hint( $id, array_column( self::all(), 'name' ) ) );
		}
		return self::registered( $pattern ) + array( 'content' => self::expand( trim( $pattern['content'] ), array( $id ) ) );
	}

	private static function all(): array {
		return WP_Block_Patterns_Registry::get_instance()->get_all_registered();
	}

	private static function registered( array $pattern ): array {
		$owners = array( get_stylesheet() => 'theme', get_template() => 'theme', 'core' => 'core' );
		return array(
			'id'          => $pattern['name'],
			'title'       => Html::to_text( $pattern['title'] ),
			'description' => Html::to_text( (string) ( $pattern['description'] ?? '' ) ),
			'source'      => $owners[ strtok( $pattern['name'], '/' ) ] ?? ( self::is_in_theme( $pattern['name'] ) ? 'theme' : 'plugin' ),
			'sync_status' => 'unsynced',
			'categories'  => array_values( array_filter( (array) ( $pattern['categories'] ?? array() ), 'is_string' ) ),
		);
	}

	/** A theme's patterns need not carry its name. WordPress lists them since 6.4. */
	private static function is_in_theme( string $name ): bool {
		foreach ( array_filter( array( wp_get_theme(), wp_get_theme()->parent() ) ) as $theme ) {
			if ( method_exists( $theme, 'get_block_patterns' ) && in_array( $name, array_column( $theme->get_block_patterns(), 'slug' ), true ) ) {
				return true;
			}
		}
		return false;
	}

	private static function saved( WP_Post $post ): array {
		$categories = get_the_terms( $post, 'wp_pattern_category' );
		return array(
			'id'          => (string) $post->ID,
			'title'       => Html::to_text( $post->post_title ),
			'description' => Html::to_text( $post->post_excerpt ),
			'source'      => 'user',
			'sync_status' => 'unsynced' === get_post_meta( $post->ID, 'wp_pattern_sync_status', true ) ? 'unsynced' : 'synced',
			'categories'  => is_array( $categories ) ? array_column( $categories, 'slug' ) : array(),
		);
	}
}
