<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use RespiraTui\Support\Suggest;
use WP_Post;
use WP_Post_Type;

/** A post's template, format and stickiness, which WordPress keeps in meta, a term and an option. */
final class PostSettings {
	public const DEFAULTS = array( 'template' => '', 'format' => 'standard', 'sticky' => false );

	private const TEMPLATE_KEY = '_wp_page_template';

	/** @var array<string, string|bool> Those that the step sets. */
	public array $given = array();

	/** @var array<string, string[]> By post type. A block theme runs a query for each list. */
	private array $templates = array();

	/** A template that the theme does not have reads as none, which is how the post shows. */
	public static function of( WP_Post $post ): array {
		$template = (string) get_page_template_slug( $post );
		return array(
			'template' => '' !== $template && in_array( $template, self::templates( $post->post_type ), true ) ? $template : '',
			'format'   => get_post_format( $post ) ?: 'standard',
			'sticky'   => is_sticky( $post->ID ),
		);
	}

	public static function accept( WP_Post_Type $type, ?WP_Post $post, array $args ): self {
		$settings = new self();
		$given    = Writes::pick( $args, array_keys( self::DEFAULTS ) );
		$old      = $post && $given ? self::of( $post ) : self::DEFAULTS;
		$given    = array_filter( $given, static fn( $value, string $name ): bool => $value !== $old[ $name ], ARRAY_FILTER_USE_BOTH );
		if ( isset( $given['template'] ) ) {
			$given['template'] = self::template( $type->name, $given['template'] );
			if ( $post ) {
				Baseline::meta( 'post', $post->ID );
			}
		}
		if ( isset( $given['format'] ) && ! post_type_supports( $type->name, 'post-formats' ) ) {
			throw new Refusal( 'respira_invalid_args', "The type \"$type->name\" has no formats." );
		}
		if ( ! empty( $given['sticky'] ) && 'post' !== $type->name ) {
			throw new Refusal( 'respira_invalid_args', "Only a post can be sticky, not the type \"$type->name\"." );
		}
		if ( isset( $given['sticky'] ) && ! current_user_can( $type->cap->edit_others_posts ) ) {
			Refusal::unless_allowed( 'choose which posts are sticky', $type->cap->publish_posts );
		}
		$settings->given = $given;
		return $settings;
	}

	/** @return array<string, array{mixed, mixed}> */
	public function fields( ?WP_Post $post ): array {
		$old    = $post && $this->given ? array( 'template' => (string) get_page_template_slug( $post ) ) + self::of( $post ) : array();
		$fields = array();
		foreach ( $this->given as $name => $value ) {
			$fields[ $name ] = array( $old[ $name ] ?? null, $value );
		}
		return $fields;
	}

	public function write( int $id ): void {
		if ( '' === ( $this->given['template'] ?? null ) ) {
			delete_post_meta( $id, self::TEMPLATE_KEY );
		} elseif ( isset( $this->given['template'] ) ) {
			Meta::store( 'post', $id, self::TEMPLATE_KEY, $this->given['template'] );
		}
		if ( isset( $this->given['format'] ) ) {
			Refusal::unless_error( set_post_format( $id, $this->given['format'] ) );
		}
		if ( isset( $this->given['sticky'] ) ) {
			Baseline::fresh_option( 'sticky_posts' );
			$this->given['sticky'] ? stick_post( $id ) : unstick_post( $id );
		}
	}

	private static function template( string $type, string $given ): string {
		if ( '' === $given || 'default' === $given ) {
			return '';
		}
		$known = self::templates( $type );
		if ( ! in_array( $given, $known, true ) ) {
			$hint = $known ? Suggest::hint( $given, $known ) : 'It has only the default one.';
			throw new Refusal( 'respira_template_not_found', "The theme has no template \"$given\" for the type \"$type\".", 404, $hint );
		}
		return $given;
	}

	/** @return string[] */
	private static function templates( string $type ): array {
		$key = get_stylesheet() . " $type";
		return RequestState::of( self::class )->templates[ $key ] ??= array_map( 'strval', array_keys( wp_get_theme()->get_page_templates( null, $type ) ) );
	}
}
