<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;
use RespiraTui\Support\Reading;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Updates the post that has a meta value, a slug or else a title, or creates it. */
final class PostUpsert {
	/** WordPress cuts a slug at 200 bytes, and the number of a second one has to fit. */
	private const SLUG_BYTES = 190;

	private string $type;
	private array $args;
	/** The posts that may match, as the FROM and WHERE of a query. */
	private string $posts;
	private ArgumentScope $scope;

	public static function plan( array $args, StepContext $context ): Plan {
		$upsert  = new self( $args );
		$unknown = $context->unknown_args();
		$by      = isset( $args['match_meta_key'] ) ? 'meta' : ( isset( $upsert->args['slug'] ) || in_array( 'slug', $unknown, true ) ? 'slug' : 'title' );
		$key     = in_array( $by, $unknown, true ) || ! empty( $args['keep_existing'] ) ? null : $upsert->key( $by );
		// In a preview, a value from an earlier write is unknown, so no existing post can match it.
		$id = array_intersect( 'meta' === $by ? array( $by ) : array( $by, 'post_parent' ), $unknown ) ? null : $upsert->{"by_$by"}();
		if ( $id && ( $args['keep_existing'] ?? false ) ) {
			return Plan::nothing( Posts::result( Posts::get( $id, $upsert->type ), $context ) )->with_outcome( false );
		}
		$plan = PostWrite::plan( $upsert->type, $id, $upsert->args, $context )->with_outcome( ! $id );
		return $key ? $plan->matching( 'post', $id, array( $key, $upsert->scope->names() ), Labels::named( "the $upsert->type", $args['title'] ) ) : $plan;
	}

	private function __construct( array $args ) {
		$this->type = Posts::type( $args['type'] )->name;
		$this->args = '' === ( $args['slug'] ?? null ) ? array_diff_key( $args, array( 'slug' => true ) ) : $args;
		$this->scope = ArgumentScope::named( 'post', $this->type, $args );
		// The plus keeps SQLite from walking all posts of the type, in place of the index of slugs.
		$this->posts = "{$GLOBALS['wpdb']->posts} WHERE +post_type = " . Db::quote( $this->type ) . " AND post_status NOT IN ('trash', 'auto-draft')";
	}

	/** The same for all arguments that would match one post. */
	private function key( string $by ): array {
		if ( 'meta' === $by ) {
			$value = $this->args['meta']->{$this->args['match_meta_key']} ?? null;
			return array( $this->type, $by, is_scalar( $value ) ? (string) $value : null );
		}
		return array( $this->type, $by, 'slug' === $by ? sanitize_title( $this->args['slug'] ) : self::reading( $this->args['title'] ), $this->siblings() );
	}

	private function by_meta(): ?int {
		$ids = Meta::matching( 'post', $this->args, "SELECT ID FROM $this->posts AND ID" );
		return $this->single_match( $ids, "$this->type has that \"{$this->args['match_meta_key']}\"" );
	}

	private function by_slug(): ?int {
		$slug = self::slug( $this->args['slug'] );
		$ids  = Db::column( "SELECT ID FROM {$this->siblings()} AND post_name = " . Db::quote( $slug ) );
		$id   = $this->single_match( $ids, "$this->type has the slug \"$slug\"" );

		$this->args['slug'] = $slug;
		if ( $id ) {
			return $id;
		}
		self::require_free_slug( $this->type, $this->args );
		return $this->titled( $this->without_slugs() );
	}

	/** Titles such as "Learn C" and "Learn C++" give one slug, so the slug only narrows the search: no index holds titles. */
	private function by_title(): ?int {
		$whole = self::slug( str_replace( '%', ' ', Html::escape_stray_tags( $this->args['title'] ) ) );
		$stem  = _truncate_post_slug( $whole, self::SLUG_BYTES );
		$exact = Db::list( array( $stem, $whole, sanitize_title( $this->args['title'] ) ) );
		$range = Db::quote( "$stem-0" ) . ' AND ' . Db::quote( "$stem-9999999" );
		$rows  = Db::rows( "SELECT ID, post_title, post_name FROM {$this->siblings()} AND (post_name IN $exact OR post_name BETWEEN $range)" );
		$id    = $this->titled( array_merge( $rows, $this->without_slugs() ) );
		// WordPress gives no slug to a pending post of someone who may not publish.
		if ( ! $id && ( 'pending' !== ( $this->args['status'] ?? '' ) || current_user_can( get_post_type_object( $this->type )->cap->publish_posts ) ) ) {
			$this->args['slug'] = $this->free_slug( $stem, array_column( $rows, 'ID', 'post_name' ) );
		}
		return $id;
	}

	/** WordPress keeps only published posts' slugs apart, but drafts must not share one either. */
	private function free_slug( string $stem, array $taken ): string {
		$slug   = $stem;
		$number = 1;
		while ( isset( $taken[ $slug ] ) ) {
			$slug = "$stem-" . ++$number;
		}
		$free = wp_unique_post_slug( $slug, 0, 'publish', $this->type, $this->args['post_parent'] ?? 0 );
		return $free === $slug || count( $taken ) > 1000 ? $free : $this->free_slug( $stem, $taken + array( $slug => true ) );
	}

	/** @return array[] Drafts that may have the title. One gets its slug only when it is published. */
	private function without_slugs(): array {
		$where = "post_name = '' AND " . Db::contains( 'post_title', Reading::anchor( self::reading( $this->args['title'] ) ) );
		$rows  = Db::rows( "SELECT ID, post_title FROM {$this->siblings()} AND $where" );
		return array_filter( $rows, fn( array $row ): bool => $this->has_title( $row ) && ! Duplicates::original_of( (int) $row['ID'] ) );
	}

	private static function reading( string $title ): string {
		return Reading::of_html( Html::escape_stray_tags( $title ) );
	}

	private function has_title( array $row ): bool {
		return self::reading( $row['post_title'] ) === self::reading( $this->args['title'] );
	}

	/** @param array[] $rows */
	private function titled( array $rows ): ?int {
		$ids = array_column( array_filter( $rows, array( $this, 'has_title' ) ), 'ID' );
		return $this->single_match( $ids, "$this->type has the title \"" . self::reading( $this->args['title'] ) . '"' );
	}

	private function siblings(): string {
		$is_nested = isset( $this->args['post_parent'] ) && is_post_type_hierarchical( $this->type );
		return $this->posts . ( $is_nested ? " AND post_parent = {$this->args['post_parent']}" : '' );
	}

	/**
	 * A draft copy shares its original's meta, and must not be taken for it.
	 *
	 * @param string[] $ids
	 */
	private function single_match( array $ids, string $what ): ?int {
		$ids         = $this->scope->narrow( 'post', $ids );
		$is_original = static fn( string $id ): bool => ! in_array( (string) Duplicates::original_of( (int) $id ), $ids, true );
		return Writes::single_match( count( $ids ) > 1 ? array_filter( $ids, $is_original ) : $ids, $what );
	}

	private static function slug( string $text ): string {
		$slug = sanitize_title( $text );
		if ( '' === $slug ) {
			throw new Refusal( 'respira_invalid_args', 'There is no slug to match by: give a "slug" with letters or digits in it.' );
		}
		return $slug;
	}

	/** WordPress would store another slug, and then every run would create the post again. */
	private static function require_free_slug( string $type, array $args ): void {
		if ( wp_unique_post_slug( $args['slug'], 0, 'publish', $type, $args['post_parent'] ?? 0 ) !== $args['slug'] ) {
			$message = "A $type cannot have the slug \"{$args['slug']}\": WordPress reserves it, or a media file or another language's $type has it.";
			throw new Refusal( 'respira_slug_taken', $message, 409, 'Give another slug, or match by meta.' );
		}
		if ( 'pending' === ( $args['status'] ?? '' ) ) {
			Refusal::unless_allowed( "give a pending $type its slug", get_post_type_object( $type )->cap->publish_posts );
		}
	}
}
