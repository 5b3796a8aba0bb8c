<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\AddedArguments;
use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\OwnedFields;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Table;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\BlockCheck;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WP_Post;
use WP_Post_Type;

/** Creates or updates one post of any type. All is checked, with WordPress's own capabilities, before anything is written. */
final class PostWrite {
	/** The result's fields that a preview cannot know. */
	private const KNOWN_AFTER_WRITE = array( 'modified', 'content_version', 'meta', 'meta_rows', 'categories', 'tags', 'taxonomies', 'date' );

	private WP_Post_Type $type;
	private ?WP_Post $post;
	private StepContext $context;
	private PostColumns $columns;
	private PostSettings $settings;
	private Meta $meta;
	private TermAssignment $terms;
	private AddedArguments $added;
	private ?int $image;
	private ?string $css;
	private ?array $changes = null;

	public static function plan( string $type, ?int $id, array $args, StepContext $context ): Plan {
		$scope = ArgumentScope::of( 'post', Posts::type( $type )->name, $id, $args );
		$write = $scope->run( static fn(): self => new self( Posts::type( $type ), $id, $args, $context ) );
		OwnedFields::check( 'post', $type, $id, $args, static fn(): ?Change => $write->changes()[0] ?? null );

		$terms = $scope->run( static fn(): array => $write->terms->creations() );
		$apply = static fn(): array => $scope->run( static fn(): array => $write->apply() );
		$plan  = new Plan( $apply, fn(): array => array_merge( $write->changes(), $terms ), fn(): array => $write->expected() );

		$plan->provides = array_column( $terms, 'object' );
		$plan->targets  = $id ? array( (string) ObjectId::of( 'post', $id ) ) : array();
		return $plan;
	}

	private function __construct( WP_Post_Type $type, ?int $id, array $args, StepContext $context ) {
		if ( null === $id ) {
			Refusal::unless_allowed( "create a $type->name", $type->cap->create_posts );
		}
		$this->type    = $type;
		$this->post    = null === $id ? null : Posts::fresh( $id, $type->name );
		$args          = $this->post ? UnchangedArgs::drop( $this->post, $args ) : $args;
		$this->context = $context;
		$this->columns = new PostColumns( $type, $this->post, $args );
		$this->meta    = new Meta( 'post', $id, $args['meta'] ?? null, $type->name, $args['meta_rows'] ?? array() );
		$this->terms   = new TermAssignment( $type->name, $args );
		$this->added   = new AddedArguments( 'post', $type->name, $id, $args );
		$this->css     = CustomCss::accept( $args['custom_css'] ?? null, $id );
		$this->image   = $args['featured_media'] ?? null;
		if ( $this->image && ( ! wp_attachment_is_image( $this->image ) || ! current_user_can( 'read_post', $this->image ) ) ) {
			throw new Refusal( 'respira_media_not_found', "There is no image with the id $this->image.", 404 );
		}
		$this->settings = PostSettings::accept( $type, $this->post, $args );
		if ( isset( $args['content'] ) ) {
			BlockCheck::require_sound( $args['content'], $this->post->post_content ?? '', $context );
		}
		if ( $this->post ) {
			$this->take_baseline( $args );
		}
	}

	private function take_baseline( array $args ): void {
		Baseline::post( $this->post );
		if ( isset( $args['featured_media'] ) || isset( $args['custom_css'] ) ) {
			Baseline::meta( 'post', $this->post->ID );
		}
		$this->terms->take_baseline( $this->post->ID );
	}

	private function apply(): array {
		// A step that changes nothing leaves no revision and no new modified date.
		if ( $this->post && ! $this->changes() ) {
			return Posts::result( $this->post, $this->context );
		}
		if ( $this->post ) {
			$this->terms->require_as_read( $this->post->ID );
			$this->added->write_scope( $this->post->ID );
			PostRow::update( $this->post, $this->columns->differing() );
		}
		$id = $this->post->ID ?? $this->insert();
		$this->meta->write( $id, $this->context );
		$this->terms->write( $id );
		$this->settings->write( $id );
		CustomCss::write( $id, $this->css );
		if ( null !== $this->image ) {
			$this->image ? update_post_meta( $id, '_thumbnail_id', $this->image ) : delete_post_thumbnail( $id );
		}
		$this->added->write( $id, $this->meta->keys() );
		wp_after_insert_post( $id, (bool) $this->post, $this->post );

		$result = Posts::result( get_post( $id ), $this->context );
		$given  = Writes::renamed( $this->columns->given, array_flip( PostColumns::NAMES ) );
		Writes::note_differences( $this->context, array_filter( Writes::pick( $given, array( 'title', 'content', 'excerpt', 'slug' ) ) ), $result );
		return $result;
	}

	private function insert(): int {
		$columns = $this->columns->given + array( 'post_type' => $this->type->name, 'post_category' => $this->terms->known_categories() );
		return PostRow::insert( $columns );
	}

	private function changes(): array {
		return $this->changes ??= $this->compare();
	}

	private function compare(): array {
		$id     = $this->post->ID ?? null;
		$fields = array();
		foreach ( array_diff( array_keys( $this->columns->differing() ), array( 'post_date_gmt' ) ) as $column ) {
			$label            = Labels::field( Table::core( 'posts' ), $column, array() );
			$fields[ $label ] = array( $id ? (string) $this->post->$column : null, $this->columns->filtered( $column ) );
		}
		$fields += $this->meta->fields( $id ) + $this->terms->fields( $id ) + $this->settings->fields( $this->post ) + $this->added->fields;
		if ( null !== $this->image ) {
			$fields['featured image'] = array( $id ? ( get_post_thumbnail_id( $id ) ?: null ) : null, $this->image ?: null );
		}
		if ( null !== $this->css ) {
			$fields['custom CSS'] = array( $id ? CustomCss::of( $id ) : '', $this->css );
		}
		if ( ! $id ) {
			$noun = 'New ' . Labels::noun( $this->type );
			return array( Changes::created( 'post', Labels::named( $noun, $this->columns->given['post_title'] ), $fields ) );
		}
		$change = Changes::updated( ObjectId::of( 'post', $id ), $fields );
		return $change->fields ? array( $change ) : array();
	}

	private function expected(): array {
		$known = $this->post ? Posts::result( $this->post, $this->context ) : array( 'type' => $this->type->name, 'content' => '', 'excerpt' => '' );
		if ( $this->post && ! $this->changes() ) {
			return $known;
		}
		$differing = $this->columns->differing();
		foreach ( array_keys( array_intersect_key( PostRow::HTML, $differing ) ) as $column ) {
			$differing[ $column ] = $this->columns->filtered( $column );
		}
		$new     = Writes::renamed( $differing, array_flip( PostColumns::NAMES ) + array( 'post_author' => 'author' ) );
		$new    += array_filter( array( 'featured_media' => $this->image, 'custom_css' => $this->css ), 'is_scalar' ) + $this->settings->given;
		$moves   = Writes::pick( $new, array( 'slug', 'status', 'post_parent', 'post_date' ) );
		$unknown = array_merge( self::KNOWN_AFTER_WRITE, array( 'post_date', 'post_date_gmt' ), $moves ? array( 'link', 'url', 'slug' ) : array() );
		return array_diff_key( $new + $known, array_flip( $unknown ), AddedArguments::result_schemas( 'post' ) );
	}
}
