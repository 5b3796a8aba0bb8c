<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Styles;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Themes\DesignPost;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WP_Post;

/** The site's own CSS. The Site Editor keeps it in the global styles, and the Customizer in a post. */
final class AdditionalCss {
	public const PLACES = array( 'site_editor', 'customizer' );

	public static function read( array $args, StepContext $context ): array {
		$place = self::place( $args );
		$post  = self::customizer_post();
		$saved = wp_is_block_theme() ? new SavedStyles() : null;
		$css   = array( 'site_editor' => (string) ( $saved->data['styles']['css'] ?? '' ), 'customizer' => $post->post_content ?? '' );
		if ( 'site_editor' === $place ) {
			$saved->note_read();
		} elseif ( $post ) {
			Reads::post( $post, array( 'post_content' ) );
		}
		foreach ( array_keys( array_filter( array_diff_key( $css, array( $place => true ) ) ) ) as $other ) {
			$context->note( "The site has more CSS, in the place \"$other\"." );
		}
		return array( 'css' => $css[ $place ], 'place' => $place );
	}

	public static function plan( array $args, StepContext $context ): Plan {
		StyleCheck::require_css( $args['css'] );
		$place = self::place( $args );
		$saved = 'site_editor' === $place ? new SavedStyles() : null;
		$post  = $saved ? null : self::customizer_post();
		$old   = (string) ( $saved->data['styles']['css'] ?? $post->post_content ?? '' );
		$css   = isset( $args['section'] ) ? self::with_section( $old, $args['section'], trim( $args['css'] ) ) : $args['css'];
		if ( ! isset( $args['section'] ) && empty( $args['replace_all'] ) ) {
			self::require_kept( $old, $css );
		}
		$result = compact( 'css', 'place' );
		if ( $saved ) {
			return $saved->plan( StyleTree::merge( $saved->data, array( 'styles' => array( 'css' => '' === $css ? null : $css ) ) ), $result );
		}
		if ( $css === $old ) {
			return Plan::nothing( $result + array( 'updated' => false, 'id' => $post->ID ?? 0 ) );
		}
		$fields  = array( 'CSS' => array( $old, $css ) );
		$change  = $post ? Changes::updated( ObjectId::of( 'post', $post->ID ), $fields ) : Changes::created( 'post', 'Additional CSS', $fields );
		$result += array( 'updated' => true );
		$write   = static fn(): array => $result + array( 'id' => Writes::saved( wp_update_custom_css_post( $css ) )->ID );
		return Plan::of_one( $change, $write, array(), $result );
	}

	/** Whoever adds a rule seldom knows what CSS the site has already. */
	public static function require_kept( string $old, string $new ): void {
		$plain = static fn( string $css ): string => trim( preg_replace( '/[ \t\r\n]+/', ' ', $css ) );
		if ( '' !== $plain( $old ) && false === strpos( $plain( $new ), $plain( $old ) ) ) {
			$hint = 'Give respira_update_additional_css a "section" to add rules and keep the rest, or "replace_all" to replace it.';
			throw new Refusal( 'respira_would_lose_css', 'This would replace all of the Additional CSS that the site has.', 409, $hint );
		}
	}

	/** A classic theme prints only the Customizer's. */
	private static function place( array $args ): string {
		return wp_is_block_theme() ? $args['place'] ?? 'site_editor' : 'customizer';
	}

	/** Not wp_get_custom_css_post, which saves a theme mod as it reads. */
	private static function customizer_post(): ?WP_Post {
		$id    = (int) get_theme_mod( 'custom_css_post_id' );
		$query = array( 'post_type' => 'custom_css', 'post_status' => get_post_stati(), 'name' => sanitize_title( get_stylesheet() ), 'fields' => 'ids' );
		$id    = $id > 0 && get_post( $id ) ? $id : ( $id < 0 ? 0 : (int) current( get_posts( $query ) ) );
		return $id ? DesignPost::fresh( $id ) : null;
	}

	/** The section lies between two comments, so that a second run finds it. Empty CSS takes it out. */
	private static function with_section( string $css, string $name, string $rules ): string {
		$section = '' === $rules ? '' : "/* Begin $name */\n$rules\n/* End $name */";
		$start   = strpos( $css, "/* Begin $name */" );
		$end     = false === $start ? false : strpos( $css, "/* End $name */", $start );
		if ( false === $end ) {
			return '' === $rules ? $css : ltrim( rtrim( $css ) . "\n\n" ) . $section;
		}
		$before = substr( $css, 0, $start );
		return ( '' === $rules ? rtrim( $before ) : $before ) . $section . substr( $css, $end + strlen( "/* End $name */" ) );
	}
}
