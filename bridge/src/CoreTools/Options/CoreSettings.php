<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Options;

use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\SchemaValidator;
use RespiraTui\Support\Refusal;
use stdClass;

/** What WordPress's own settings can hold. It takes any text there: "false" turns a switch on, and "yes" in blog_public hides the site. */
final class CoreSettings {
	private const SWITCHES = '/^(comment_(moderation|registration|previously_approved)|(comments|moderation)_notify|require_name_email|default_pingback_flag'
		. '|close_comments_for_old_posts|(thread|page)_comments|show_(avatars|comments_cookies_opt_in)|rss_use_excerpt|use_smilies|thumbnail_crop'
		. '|uploads_use_yearmonth_folders|wp_attachment_pages_enabled)$/D';
	private const COUNTS   = '/^((thumbnail|medium|medium_large|large)_size_[wh]|comments_per_page|comment_max_links|close_comments_days_old'
		. '|thread_comments_depth|page_(on_front|for_posts)|wp_page_for_privacy_policy|default_category|site_icon)$/D';
	private const CHOICES  = array(
		'show_on_front'          => array( 'posts', 'page' ),
		'default_comment_status' => array( 'open', 'closed' ),
		'default_ping_status'    => array( 'open', 'closed' ),
		'default_comments_page'  => array( 'newest', 'oldest' ),
		'comment_order'          => array( 'asc', 'desc' ),
	);

	/**
	 * @param mixed $value
	 * @return mixed As WordPress means it. That of any other option stays as it is.
	 */
	public static function accept( string $name, $value ) {
		$schema = is_string( $value ) && '' !== $value ? self::schema( $name, $value ) : null;
		if ( ! $schema ) {
			return $value;
		}
		$problems = new Problems();
		$checked  = ( new SchemaValidator( $problems, SchemaValidator::ARGUMENT, 'option' ) )->check( $value, $schema, '/value', "The option \"$name\"" );
		$problems->refuse( 'respira_invalid_args' );
		return false === $checked ? '0' : (string) $checked;
	}

	/** Asked as the step writes: in a preview, the page may be one that an earlier step has yet to make. */
	public static function require_target( string $name, int $id ): void {
		$is_page = in_array( $name, array( 'page_on_front', 'page_for_posts', 'wp_page_for_privacy_policy' ), true );
		if ( $id && $is_page && ! get_post( $id ) ) {
			throw new Refusal( 'respira_post_not_found', "There is no page with the id $id.", 404 );
		}
		if ( $id && 'default_category' === $name && ! term_exists( $id, 'category' ) ) {
			throw new Refusal( 'respira_term_not_found', "There is no category with the id $id.", 404 );
		}
	}

	private static function schema( string $name, string $value ): ?stdClass {
		// Networks give blog_public more levels than on and off.
		if ( preg_match( self::SWITCHES, $name ) || ( 'blog_public' === $name && ! is_numeric( $value ) ) ) {
			return Schema::flag( '' );
		}
		if ( isset( self::CHOICES[ $name ] ) ) {
			return Schema::text( '', array( 'enum' => self::CHOICES[ $name ] ) );
		}
		switch ( $name ) {
			case 'posts_per_page':
			case 'posts_per_rss':
				return Schema::integer( '', array( 'minimum' => -1 ) );
			case 'start_of_week':
				return Schema::of( 'integer', '0 is Sunday.', array( 'minimum' => 0, 'maximum' => 6 ) );
			case 'gmt_offset':
				return Schema::of( 'number' );
		}
		return preg_match( self::COUNTS, $name ) ? Schema::integer( '', array( 'minimum' => 0 ) ) : null;
	}
}
