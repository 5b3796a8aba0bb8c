<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Site;

use RespiraTui\CoreTools\Options\Options;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Model\Addon;
use RespiraTui\Model\Integration;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\PageBuilder;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Tool;
use stdClass;

/** The tools for the site as a whole. */
final class SiteTools {
	/** @return Tool[] */
	public static function tools(): array {
		$detail = Schema::text( 'Respira\'s switch. The result is always full.', array( 'enum' => array( 'basic', 'full' ) ) + Schema::ADVANCED );
		$purge  = array(
			'post_id' => Schema::integer( 'Only this post.', Schema::picker( 'post' ) ),
			'scope'   => Schema::text( 'Unless set, post where one is given, and else site.', array( 'enum' => array( 'site', 'post' ) ) ),
		);
		$purged = array(
			'scope'   => Schema::text( 'post or site.' ),
			'post_id' => Schema::integer( 'The post, or 0.' ),
			'purged'  => Schema::list( Schema::text(), 'The functions and hooks of the page caches that answered.' ),
		);
		$specs  = array(
			array(
				'name'        => 'respira_get_site_context',
				'label'       => 'Read about the site',
				'description' => 'Gives the site\'s name, versions, theme, plugins, post types and taxonomies.',
				'args'        => Schema::record( compact( 'detail' ) ),
				'result'      => self::context_schema(),
				'read'        => array( self::class, 'context' ),
			),
			array(
				'name'           => 'respira_purge_cache',
				'label'          => 'Purge caches',
				'description'    => 'Empties the page caches of known plugins and hosts, and what ' . Integrations::data()->builder_names() . ' has rendered.',
				'args'           => Schema::record( $purge ),
				'aliases'        => array( 'page_id' => 'post_id' ),
				'result'         => Schema::record( $purged ),
				'overwrites'     => false,
				'writes_options' => false,
				'plan'           => array( Purge::class, 'plan' ),
			),
		);
		return Tool::several( array( 'group' => 'Site', 'capability' => 'edit_posts' ), $specs );
	}

	public static function context(): array {
		$is_admin = current_user_can( 'activate_plugins' );
		return array(
			'site_name'         => Options::read( 'blogname' ),
			'tagline'           => Options::read( 'blogdescription' ),
			'site_url'          => site_url(),
			'home_url'          => home_url(),
			'language'          => get_locale(),
			'timezone'          => wp_timezone_string(),
			'environment'       => wp_get_environment_type(),
			'is_https'          => wp_is_home_url_using_https(),
			'is_indexable'      => (bool) get_option( 'blog_public' ),
			'is_multisite'      => is_multisite(),
			'wordpress_version' => $GLOBALS['wp_version'],
			'php_version'       => $is_admin ? PHP_VERSION : '',
			'active_theme'      => Software::theme( wp_get_theme() ),
			'active_plugins'    => $is_admin ? Software::plugins( array( 'status' => 'active' ) )['plugins'] : array(),
			'custom_post_types' => array_values( array_diff( Posts::types(), array( 'post', 'page', 'wp_block' ) ) ),
			'taxonomies'        => Terms::taxonomies(),
			'page_builder'      => self::names( PageBuilder::class, Integrations::active() )[0] ?? 'gutenberg',
			'addons'            => self::names( Addon::class, Integrations::active() ),
		);
	}

	/**
	 * @param Integration[] $integrations
	 * @return string[] The names of those that implement the interface.
	 */
	private static function names( string $interface, array $integrations ): array {
		$matching = array_filter( $integrations, static fn( Integration $one ): bool => $one instanceof $interface );
		return array_map( static fn( Integration $one ): string => $one->name(), array_values( $matching ) );
	}

	private static function context_schema(): stdClass {
		$builder = current( self::names( PageBuilder::class, Integrations::all() ) );
		$addons  = implode( ', ', self::names( Addon::class, Integrations::all() ) );
		return Schema::record(
			array(
				'site_name'         => Schema::text( 'Its title.' ),
				'tagline'           => Schema::text( 'Its tagline.' ),
				'site_url'          => Schema::text( 'Where WordPress is.' ),
				'home_url'          => Schema::text( 'Its home address.' ),
				'language'          => Schema::text( 'Such as en_US.' ),
				'timezone'          => Schema::text( 'Its time zone.' ),
				'environment'       => Schema::text( 'production, staging, development or local.' ),
				'is_https'          => Schema::flag( 'Whether its address begins with https.' ),
				'is_indexable'      => Schema::flag( 'Whether search engines may list it.' ),
				'is_multisite'      => Schema::flag( 'Whether it is part of a network.' ),
				'wordpress_version' => Schema::text( 'WordPress\'s version.' ),
				'php_version'       => Schema::text( 'PHP\'s version, for those who manage plugins.' ),
				'active_theme'      => Software::theme_schema(),
				'active_plugins'    => Schema::list( Software::plugin_schema(), 'For those who manage plugins.' ),
				'custom_post_types' => Schema::list( Schema::text() ),
				'taxonomies'        => Schema::list( Schema::text() ),
				'page_builder'      => Schema::text( "Such as $builder, or else gutenberg." ),
				'addons'            => Schema::list( Schema::text(), "Which of $addons are active." ),
			)
		);
	}
}
