<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use Closure;
use Elementor\Plugin;
use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\NewContent;
use RespiraTui\CoreTools\Elements\Page;
use RespiraTui\CoreTools\Elements\Place;
use RespiraTui\CoreTools\Elements\Updates;
use RespiraTui\CoreTools\Meta;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use stdClass;
use WP_Post;

/** A page as Elementor stores it, for the element tools. */
final class ElementorPage implements Page {
	private string $json;
	private ?Element $root = null;
	/** @var string[] Paths. */
	private array $touched;

	/** @param string[] $touched */
	public function __construct( string $json, array $touched = array() ) {
		$this->json    = $json;
		$this->touched = $touched;
	}

	public function __clone() {
		$this->root = null;
	}

	public static function of( WP_Post $post ): ?self {
		Baseline::meta( 'post', $post->ID );
		$is_blank = get_post_meta( $post->ID, '_elementor_edit_mode', true ) && '' === trim( $post->post_content );
		if ( ! $is_blank && ! PageData::hides_content( $post->ID ) ) {
			return null;
		}
		$document = Plugin::$instance->documents->get( $post->ID, false );
		if ( ! $document || ! $document->is_editable_by_current_user() ) {
			throw Refusal::forbidden( "edit $post->post_type $post->ID with Elementor" );
		}
		Reads::meta( 'post', $post->ID, array( PageData::KEY ) );
		$stored = get_post_meta( $post->ID, PageData::KEY, true );
		$json   = is_string( $stored ) ? ( $stored ?: '[]' ) : wp_json_encode( $stored );
		if ( ! PageData::is_tree( $json ) ) {
			throw new Refusal( 'respira_invalid_page', 'Elementor\'s data for this page is damaged.', 400, 'Restore one of its revisions in Elementor.' );
		}
		return new self( $json );
	}

	public function format(): string {
		return 'elementor';
	}

	public function root(): Element {
		$read = static fn( stdClass $node ): array => ( new Widget( $node ) )->facts();
		return $this->root ??= self::element( (object) array( 'elType' => '', 'elements' => json_decode( $this->json ) ), $read );
	}

	public function touched(): array {
		$child = static fn( Element $parent, string $index ): Element => $parent->children[ $index ];
		return array_map( fn( string $path ): Element => array_reduce( explode( '.', $path ), $child, $this->root() ), $this->touched );
	}

	public function source( Element $element, bool $with_children = true ): string {
		return $element->parent ? Json::readable( $with_children ? $element->node : $element->node->settings ?? null, JSON_PRETTY_PRINT ) : $this->json;
	}

	public function update( array $elements, Updates $updates, StepContext $context ): Page {
		$edit = new TreeEdit( $this->json );
		foreach ( $elements as $element ) {
			$edit->replace( $element, WidgetUpdate::apply( $element, $updates, $context ) );
		}
		return $this->edited( $edit );
	}

	public function remove( array $elements ): Page {
		$edit = new TreeEdit( $this->json );
		array_map( array( $edit, 'remove' ), $elements );
		return $this->edited( $edit );
	}

	public function insert( array $places, NewContent $content, StepContext $context ): Page {
		$edit  = new TreeEdit( $this->json );
		$nodes = NewWidgets::from( $content, $context );
		foreach ( $places as $place ) {
			$edit->add( $place, array_map( static fn( stdClass $node ): stdClass => $edit->with_new_ids( $node, true ), $nodes ) );
		}
		return $this->edited( $edit );
	}

	public function move( array $elements, Place $place ): Page {
		$edit = new TreeEdit( $this->json );
		array_map( array( $edit, 'remove' ), $elements );
		$edit->add( $place, array_column( $elements, 'node' ) );
		return $this->edited( $edit );
	}

	public function duplicate( array $elements ): Page {
		$edit = new TreeEdit( $this->json );
		foreach ( $elements as $element ) {
			$edit->add( Place::at( $element, 'after' ), array( $edit->with_new_ids( $element->node, false ) ) );
		}
		return $this->edited( $edit );
	}

	/** Not through Elementor's own save, which drops the widgets of an inactive plugin and filters all the others. */
	public function save( WP_Post $post ): void {
		Meta::store( 'post', $post->ID, PageData::KEY, $this->json );
		Integrations::rebuild( array( ObjectId::of( 'post', $post->ID ) ) );
		// WordPress would see no change in a new colour or link. Elementor copies its data to each revision.
		$always = static fn(): bool => false;
		add_filter( 'wp_save_post_revision_check_for_changes', $always );
		try {
			PageData::save_text( $post );
			wp_after_insert_post( $post->ID, true, $post );
		} finally {
			remove_filter( 'wp_save_post_revision_check_for_changes', $always );
		}
	}

	private static function element( stdClass $node, Closure $read ): Element {
		$widget         = new Widget( $node );
		$element        = new Element( $widget->type, $node, $read );
		$element->level = $widget->level();
		foreach ( $node->elements ?? array() as $child ) {
			$element->add( self::element( $child, $read ) );
		}
		return $element;
	}

	private function edited( TreeEdit $edit ): self {
		$nodes = $edit->build( $this->root() );
		return new self( Json::same( $nodes, $this->root()->node->elements ) ? $this->json : wp_json_encode( $nodes ), $edit->touched );
	}
}
