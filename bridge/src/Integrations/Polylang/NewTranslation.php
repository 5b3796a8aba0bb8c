<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Polylang;

use Closure;
use RespiraTui\CoreTools\AddedArguments;
use RespiraTui\CoreTools\Copies\CopyFields;
use RespiraTui\CoreTools\OwnedFields;
use RespiraTui\CoreTools\Posts\Duplicates;
use RespiraTui\CoreTools\Posts\PostWrite;
use RespiraTui\CoreTools\Terms\TermWrite;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Copies a post or a term into another language, and links it to its source. */
final class NewTranslation {
	private string $kind;
	private int $source;
	private string $language;
	private StepContext $context;

	public static function plan( string $kind, array $args, StepContext $context ): Plan {
		$new    = new self( $kind, $args, $context );
		$create = 'post' === $kind ? $new->plan_post( $args ) : $new->plan_term( $args );
		$apply  = static fn(): array => TranslationTools::brief( $kind, $new->complete( $create->apply()['id'] ) );
		return new Plan( $apply, Closure::fromCallable( array( $create, 'changes' ) ), static fn(): array => array( 'language' => $new->language ) );
	}

	private function __construct( string $kind, array $args, StepContext $context ) {
		$this->kind     = $kind;
		$this->source   = $args['source_id'];
		$this->language = Languages::named( $args['target_language'] )->slug;
		$this->context  = $context;
		if ( '' === Languages::of( $kind, $this->source ) ) {
			throw new Refusal( 'respira_no_language', "{$this->label( $kind, $this->source )} has no language.", 400, 'Set its "language" first.' );
		}
		$existing = Languages::translations( $kind, $this->source )[ $this->language ] ?? null;
		if ( $existing ) {
			$message = "{$this->label( $kind, $this->source )} already exists in the language $this->language, with the id $existing.";
			throw new Refusal( 'respira_translation_exists', $message, 409, 'respira_get_translations tells which are missing.', array( 'id' => $existing ) );
		}
	}

	private function plan_post( array $args ): Plan {
		$source = get_post( $this->source );
		if ( isset( $args['content'] ) ) {
			// The copy gets the source's meta, and with it any page builder.
			$content = array( 'content' => array( $source->post_content, $args['content'] ) );
			$change  = Plan::change( '', $this->label( 'post', $source->ID ), 'updated', $content );
			OwnedFields::check( 'post', $source->post_type, $source->ID, Writes::pick( $args, array( 'content' ) ), static fn(): Change => $change );
		}
		$terms = array();
		foreach ( array_diff( CopyFields::taxonomies( $source ), array( 'post_format', 'language' ) ) as $taxonomy ) {
			$ids                = wp_get_object_terms( $source->ID, $taxonomy, array( 'fields' => 'ids' ) );
			$terms[ $taxonomy ] = array_values( array_filter( array_map( fn( int $id ): int => $this->counterpart( 'term', $id ), $ids ) ) );
		}
		$copied = array(
			'title'          => $source->post_title,
			'content'        => $source->post_content,
			'excerpt'        => $source->post_excerpt,
			'status'         => 'draft',
			'language'       => $this->language,
			'menu_order'     => $source->menu_order,
			'post_parent'    => $this->counterpart( 'post', $source->post_parent ),
			'password'       => $source->post_password,
			'comment_status' => 'open' === $source->comment_status ? 'open' : 'closed',
			'format'         => get_post_format( $source ),
			'taxonomies'     => (object) array_filter( $terms ),
		);
		$given  = Writes::pick( $args, array( 'title', 'content', 'excerpt', 'slug', 'status' ) );
		return PostWrite::plan( $source->post_type, null, $given + array_filter( $copied ) + array( 'title' => '' ), $this->context );
	}

	private function plan_term( array $args ): Plan {
		foreach ( array_keys( Writes::pick( $args, array( 'excerpt', 'status' ) ) ) as $name ) {
			throw new Refusal( 'respira_invalid_args', "A term has no \"$name\"." );
		}
		$source = get_term( $this->source );
		Refusal::unless_allowed( "edit term $source->term_id", 'edit_term', $source->term_id );
		$copied = array(
			'taxonomy'    => $source->taxonomy,
			'name'        => Html::to_text( $args['title'] ?? $source->name ),
			'description' => $args['content'] ?? $source->description,
			'language'    => $this->language,
			'parent'      => $this->counterpart( 'term', $source->parent ),
		);
		return TermWrite::plan( null, $copied + Writes::pick( $args, array( 'slug' ) ), $this->context );
	}

	/** Copies the meta, and links the two. */
	private function complete( int $id ): int {
		if ( 'post' === $this->kind ) {
			Duplicates::copy_meta( $this->source, $id );
			Integrations::rebuild( array( ObjectId::of( 'post', $id ) ) );
			$type = get_post_type( $id );
			// The source's canonical address would keep the translation out of search engines.
			if ( AddedArguments::read( 'post', $type, $id )['seo']->canonical ?? '' ) {
				( new AddedArguments( 'post', $type, $id, array( 'seo' => (object) array( 'canonical' => '' ) ) ) )->write( $id );
			}
		} else {
			PLL()->sync->term_metas->copy( $this->source, $id, $this->language );
		}
		PLL()->model->{$this->kind}->save_translations( $id, array( $this->language => $id ) + Languages::translations( $this->kind, $this->source ) );
		return $id;
	}

	/** A parent or a term in the new language; 0 where there is none. */
	private function counterpart( string $kind, int $id ): int {
		if ( ! $id || '' === Languages::of( $kind, $id ) ) {
			return $id;
		}
		$translation = Languages::translations( $kind, $id )[ $this->language ] ?? 0;
		if ( ! $translation ) {
			$this->context->note( "{$this->label( $kind, $id )} has no translation into $this->language, so the copy is left without it." );
		}
		return $translation;
	}

	private function label( string $kind, int $id ): string {
		return Labels::object( (string) ObjectId::of( $kind, $id ) );
	}
}
