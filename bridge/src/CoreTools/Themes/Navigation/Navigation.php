<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Navigation;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Themes\DesignPost;
use RespiraTui\CoreTools\Themes\SiteTemplate;
use RespiraTui\Model\ObjectId;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Blocks\Block;
use RespiraTui\Support\Blocks\BlockTree;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use WP_Classic_To_Block_Menu_Converter;
use WP_Post;
use WP_Term;

/** Where a Navigation block's items are kept: in a navigation's post, inside the block, or nowhere until someone views the site. */
final class Navigation {
	private const PAGE_LIST = '<!-- wp:page-list /-->';

	/** The navigation's post, or the synced pattern that holds the block. */
	public ?WP_Post $post = null;
	public ?SiteTemplate $template = null;
	/** The items' markup. */
	public string $content = '';
	/** The classic menu that WordPress will copy at the next page view. */
	public ?WP_Term $menu = null;

	/** The markup on either side of items that are inside their block. */
	private string $before = '';
	private string $after  = '';
	/** The id that the block names, where no navigation has it. */
	private int $lost = 0;

	public static function get( int $id ): self {
		if ( $id < 1 || 'wp_navigation' !== get_post_type( $id ) || 'trash' === get_post_status( $id ) ) {
			throw new Refusal( 'respira_navigation_not_found', "There is no navigation with the id $id.", 404 );
		}
		$navigation          = new self();
		$navigation->post    = DesignPost::fresh( $id );
		$navigation->content = $navigation->post->post_content;
		return $navigation;
	}

	/**
	 * By the rules with which WordPress renders the block.
	 *
	 * @param SiteTemplate|int $holder The template, or the id of the synced pattern, that the tree is of.
	 */
	public static function of_block( $holder, BlockTree $tree, Block $block ): self {
		$attributes = (array) json_decode( $block->json, true );
		$id         = (int) ( $attributes['navigationMenuId'] ?? $attributes['ref'] ?? 0 );
		$navigation = new self();
		if ( $id && 'wp_navigation' === get_post_type( $id ) ) {
			return 'publish' === get_post_status( $id ) ? self::get( $id ) : self::fallback();
		}
		if ( $id ) {
			$navigation->lost = $id;
			return $navigation;
		}
		if ( ! $block->children ) {
			return self::fallback();
		}
		$navigation->template = is_int( $holder ) ? null : $holder;
		$navigation->post     = is_int( $holder ) ? DesignPost::fresh( $holder ) : null;
		$navigation->content  = substr( $tree->text, $block->inner_start, $block->inner_end - $block->inner_start );
		$navigation->before   = substr( $tree->text, 0, $block->inner_start );
		$navigation->after    = substr( $tree->text, $block->inner_end );
		return $navigation;
	}

	/** The newest navigation; or else what WordPress would make one from, without making it. */
	private static function fallback(): self {
		$newest     = get_posts( array( 'post_type' => 'wp_navigation', 'numberposts' => 1, 'fields' => 'ids', 'suppress_filters' => false ) );
		$navigation = $newest ? self::get( (int) $newest[0] ) : new self();
		// WordPress copies menus since 6.3.
		if ( ! $newest && class_exists( WP_Classic_To_Block_Menu_Converter::class ) ) {
			$menus               = wp_list_sort( wp_get_nav_menus(), 'term_id', 'DESC' );
			$primary             = wp_list_filter( $menus, array( 'term_id' => (int) ( get_nav_menu_locations()['primary'] ?? 0 ) ) );
			$navigation->menu    = current( $primary ?: wp_list_filter( $menus, array( 'slug' => 'primary' ) ) ?: $menus ) ?: null;
			$navigation->content = $navigation->menu ? (string) Refusal::unless_error( WP_Classic_To_Block_Menu_Converter::convert( $navigation->menu ) ) : '';
		}
		$navigation->content = has_blocks( $navigation->content ) ? $navigation->content : self::PAGE_LIST;
		return $navigation;
	}

	/** Equal for blocks that show the same stored items. */
	public function key(): string {
		return implode( ' ', array( $this->post->ID ?? $this->lost, $this->template->template->id ?? '', strlen( $this->before ) ) );
	}

	/** 0 unless it is a navigation's post. */
	public function id(): int {
		return $this->post && '' === $this->before ? $this->post->ID : 0;
	}

	public function title(): string {
		return Html::to_text( $this->post->post_title ?? $this->template->template->title ?? $this->menu->name ?? 'Navigation' );
	}

	public function items(): Items {
		return new Items( $this->content );
	}

	/**
	 * @param array $fields What a preview shows in place of the markup: each item's old and new description.
	 * @param array $result It gains `navigation_id`.
	 */
	public function plan( string $content, array $fields, array $result ): Plan {
		if ( $this->lost ) {
			$message = "The Navigation block names navigation $this->lost, which has been deleted, so it shows nothing.";
			throw new Refusal( 'respira_navigation_not_found', $message, 404, 'Choose a menu for the block in the Site Editor.' );
		}
		$known = $result + array( 'navigation_id' => $this->id() );
		if ( $content === $this->content ) {
			return Plan::nothing( $known );
		}
		$content = $this->before . $content . $this->after;
		$saved   = $this->template ? $this->template->post : $this->post;
		$label   = $this->template ? $this->template->label() : Labels::named( 'Navigation', Html::escape( $this->title() ) );
		$change  = $saved ? Changes::updated( ObjectId::of( 'post', $saved->ID ), $fields ) : Changes::created( 'post', $label, $fields );
		DesignPost::refuse_if_filtered( $content, $label );
		$write = function () use ( $content, $known ): array {
			if ( $this->template ) {
				$this->template->plan( $content )->apply();
			} elseif ( $this->post ) {
				DesignPost::update( $this->post, $content );
			} else {
				$columns                = array( 'post_type' => 'wp_navigation', 'post_title' => Html::escape( $this->title() ), 'post_content' => $content );
				$known['navigation_id'] = DesignPost::insert( $columns );
			}
			return $known;
		};
		return Plan::of_one( $change, $write, array(), $this->template || $this->post ? $known : $result );
	}
}
