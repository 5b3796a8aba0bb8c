<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes;

use RespiraTui\CoreTools\Changes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Tools\Plan;
use stdClass;
use WP_Block_Template;
use WP_Post;

/**
 * A template or a template part, as visitors get it: the saved copy, or else the theme's file.
 *
 * The first write saves a copy, as the Site Editor does. A restore deletes that copy, and so the file applies again.
 */
final class SiteTemplate {
	/** The post type of each kind. */
	public const KINDS = array( 'template' => 'wp_template', 'template_part' => 'wp_template_part' );

	public WP_Block_Template $template;
	/** Null where nothing is saved yet. */
	public ?WP_Post $post;

	private ?string $content = null;

	public function __construct( WP_Block_Template $template ) {
		$this->template = $template;
		$this->post     = $template->wp_id ? DesignPost::fresh( (int) $template->wp_id ) : null;
	}

	/**
	 * @param string  $name A slug, an id such as "twentytwentyfive//footer", or a kind and a slug such as "template_part:footer".
	 * @param ?string $kind Null for either.
	 */
	public static function get( string $name, ?string $kind = null ): self {
		Refusal::unless_allowed( 'work on the theme\'s templates', DesignPost::CAPABILITY );
		preg_match( '~^(?:(template|template_part):)?(?:(.*)//)?(.*)$~sD', trim( $name ), $parts );
		$kind     = $parts[1] ?: $kind;
		$themes   = array( '', get_stylesheet() );
		$is_named = static fn( WP_Block_Template $one ): bool => $one->slug === $parts[3] && in_array( $parts[2], array( ...$themes, $one->theme ), true );
		$found    = array_column( array_reverse( array_filter( self::query( $kind, array( 'slug__in' => array( $parts[3] ) ) ), $is_named ) ), null, 'type' );
		if ( count( $found ) > 1 ) {
			$hint = "Write \"template:$parts[3]\" or \"template_part:$parts[3]\".";
			throw new Refusal( 'respira_ambiguous_match', "Both a template and a template part are called \"$parts[3]\".", 409, $hint );
		}
		if ( ! $found ) {
			throw self::not_found( $name, $kind );
		}
		return new self( reset( $found ) );
	}

	/** @return WP_Block_Template[] Only those that the active theme can show. */
	public static function query( ?string $kind, array $query = array() ): array {
		$found = array();
		foreach ( $kind ? array( self::KINDS[ $kind ] ) : self::KINDS as $type ) {
			if ( wp_is_block_theme() || current_theme_supports( 'wp_template' === $type ? 'block-templates' : 'block-template-parts' ) ) {
				$found = array_merge( $found, get_block_templates( $query, $type ) );
			}
		}
		return $found;
	}

	/** Its blocks, with those of its patterns in place. */
	public function content(): string {
		if ( $this->post ) {
			Reads::post( $this->post, array( 'post_content' ) );
			return $this->content ??= Patterns::expand( $this->post->post_content );
		}
		return $this->content ??= $this->first_copy( Patterns::expand( $this->template->content ) )->post_content;
	}

	/** For expected_version. */
	public function version(): string {
		return 'v' . substr( md5( $this->content() ), 0, 15 );
	}

	public function require_version( ?string $expected ): void {
		if ( null !== $expected && $expected !== $this->version() ) {
			$data = array( 'content_version' => $this->version() );
			throw new Refusal( 'respira_version_conflict', "{$this->label()} has changed since it was read.", 409, 'Read it again first.', $data );
		}
	}

	public function kind(): string {
		return (string) array_search( $this->template->type, self::KINDS, true );
	}

	public function label(): string {
		return Labels::named( 'template' === $this->kind() ? 'Template' : 'Template part', (string) $this->template->title );
	}

	/** Saves new content. The result has `id`, the saved copy's (0 where there is none), `slug`, `kind`, `content_version` and `updated`. */
	public function plan( string $content ): Plan {
		$known = array( 'slug' => $this->template->slug, 'kind' => $this->kind(), 'updated' => $content !== $this->content() );
		if ( ! $known['updated'] ) {
			return Plan::nothing( $known + array( 'id' => $this->post->ID ?? 0, 'content_version' => $this->version() ) );
		}
		DesignPost::refuse_if_filtered( $content, $this->label() );
		$fields = array( 'content' => array( $this->content(), $content ) );
		$object = ObjectId::of( 'post', $this->post->ID ?? 'new' );
		$change = $this->post ? Changes::updated( $object, $fields ) : Changes::created( 'post', $this->label(), $fields );
		$write  = function () use ( $content, $known ): array {
			$id = $this->post ? DesignPost::update( $this->post, $content ) : $this->insert( $content );
			return $known + array( 'id' => $id, 'content_version' => self::get( $this->template->slug, $this->kind() )->version() );
		};

		$plan          = Plan::of_one( $change, $write, array(), $known + array_filter( array( 'id' => $this->post->ID ?? 0 ) ) );
		$plan->targets = $this->post ? array( (string) $object ) : array();
		return $plan;
	}

	private function insert( string $content ): int {
		$columns = (array) $this->first_copy( $content );
		$terms   = $columns['tax_input'];
		unset( $columns['tax_input'] );
		return DesignPost::insert( array( 'post_content' => $content ) + $columns, $terms );
	}

	/** The post that the Site Editor would save. It marks the blocks that plugins hook in, such as a cart, so that they are not added a second time. */
	private function first_copy( string $content ): stdClass {
		$template = $this->template;
		$area     = 'template_part' === $this->kind() ? array( 'wp_template_part_area' => $template->area ?: WP_TEMPLATE_PART_AREA_UNCATEGORIZED ) : array();
		$copy     = (object) array(
			'post_type'    => $template->type,
			'post_status'  => 'publish',
			'post_name'    => $template->slug,
			'post_title'   => (string) $template->title,
			'post_excerpt' => (string) $template->description,
			'post_content' => $content,
			'tax_input'    => array( 'wp_theme' => $template->theme ) + $area,
			'meta_input'   => array( 'origin' => $template->source ),
		);
		// Since WordPress 6.5.
		$has_hooks = function_exists( 'inject_ignored_hooked_blocks_metadata_attributes' );
		return $has_hooks ? Refusal::unless_error( inject_ignored_hooked_blocks_metadata_attributes( $copy ) ) : $copy;
	}

	private static function not_found( string $name, ?string $kind ): Refusal {
		$noun    = $kind ? strtr( $kind, '_', ' ' ) : 'template or template part';
		$message = "There is no $noun \"$name\"";
		if ( ! wp_is_block_theme() ) {
			$message .= ': ' . wp_get_theme()->get( 'Name' ) . ' is a classic theme, whose header and footer are PHP files';
		}
		return new Refusal( 'respira_template_not_found', "$message.", 404, Suggest::hint( $name, array_column( self::query( $kind ), 'slug' ) ) );
	}
}
