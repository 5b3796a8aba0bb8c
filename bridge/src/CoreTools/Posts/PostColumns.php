<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Site\Users;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Support\Dates;
use RespiraTui\Support\Percent;
use RespiraTui\Support\Refusal;
use WP_Post;
use WP_Post_Type;

/** The columns of a post's own row that a step's arguments set, checked with WordPress's capabilities. */
final class PostColumns {
	public const NAMES = array(
		'title'          => 'post_title',
		'content'        => 'post_content',
		'excerpt'        => 'post_excerpt',
		'status'         => 'post_status',
		'slug'           => 'post_name',
		'menu_order'     => 'menu_order',
		'password'       => 'post_password',
		'comment_status' => 'comment_status',
		'ping_status'    => 'ping_status',
	);

	/** @var array<string, string|int> */
	public array $given;

	private WP_Post_Type $type;
	private ?WP_Post $post;

	public function __construct( WP_Post_Type $type, ?WP_Post $post, array $args ) {
		$args        = Writes::with_typed_title( $args, 'title', $post->post_title ?? null );
		$args        = Writes::with_typed_title( $args, 'excerpt', $post->post_excerpt ?? null );
		$this->type  = $type;
		$this->post  = $post;
		$this->given = Writes::renamed( array_intersect_key( $args, self::NAMES ), self::NAMES );
		if ( isset( $args['slug'] ) && ( $post->post_name ?? null ) !== $args['slug'] ) {
			$this->given['post_name'] = sanitize_title( $args['slug'] );
		}
		$this->given += $post ? array() : array( 'post_status' => 'draft' );
		$this->given += $this->date( $args['date'] ?? null ) + $this->author( $args['author'] ?? null ) + $this->parent( $args['post_parent'] ?? null );
		$this->given  = $this->status() + $this->given;
		$this->given  = $this->password() + $this->first_slug() + $this->given;
	}

	/** The columns that a write would change. Text is compared as WordPress would store it, so that a second run finds nothing to do. */
	public function differing(): array {
		if ( ! $this->post ) {
			return $this->given;
		}
		$differing = array();
		foreach ( $this->given as $column => $value ) {
			$old = (string) $this->post->$column;
			if ( (string) $value !== $old && ! $this->is_stored_as( $column, $old ) ) {
				$differing[ $column ] = $value;
			}
		}
		return $differing;
	}

	/** A column's new value after WordPress's filters, which strip what the user may not save. */
	public function filtered( string $column ): string {
		$value = (string) $this->given[ $column ];
		return isset( PostRow::HTML[ $column ] ) ? wp_unslash( sanitize_post_field( $column, wp_slash( $value ), $this->post->ID ?? 0, 'db' ) ) : $value;
	}

	private function is_stored_as( string $column, string $old ): bool {
		$new = $this->filtered( $column );
		if ( $new === $old ) {
			return true;
		}
		// In a table that cannot hold emoji, WordPress stores their entities.
		return isset( PostRow::HTML[ $column ] ) && false !== strpos( $old, '&#x' ) && wp_encode_emoji( $new ) === $old;
	}

	private function status(): array {
		$old    = $this->post->post_status ?? '';
		$status = $this->given['post_status'] ?? $old;
		$date   = $this->given['post_date_gmt'] ?? $this->post->post_date_gmt ?? '';
		$is_due = $date < gmdate( 'Y-m-d H:i:s', time() + MINUTE_IN_SECONDS );
		// WordPress would publish it at once.
		if ( 'future' === ( $this->given['post_status'] ?? '' ) && $is_due ) {
			throw new Refusal( 'respira_invalid_args', 'The status "future" needs a "date" in the future.' );
		}
		if ( in_array( $status, array( 'publish', 'future' ), true ) && ( isset( $this->given['post_status'] ) || isset( $this->given['post_date'] ) ) ) {
			if ( 'publish' === $old && 'publish' === $status && ! $is_due ) {
				$message = 'It is published, and a date in the future would take it off the site until then.';
				throw new Refusal( 'respira_invalid_args', $message, 400, 'To do that, also give it the status "future".' );
			}
			$status = $is_due ? 'publish' : 'future';
		}
		if ( ! in_array( $status, array( 'draft', 'pending', $old ), true ) ) {
			Refusal::unless_allowed( "publish a {$this->type->name}", $this->type->cap->publish_posts );
		}
		return $status !== $old || isset( $this->given['post_status'] ) ? array( 'post_status' => $status ) : array();
	}

	/** A post gets its slug from its title once it is no draft. */
	private function first_slug(): array {
		$post   = $this->given + ( $this->post ? get_object_vars( $this->post ) : array( 'post_name' => '', 'post_title' => '' ) );
		$is_due = '' === $post['post_name'] && ! in_array( $post['post_status'], array( 'draft', 'pending', $this->post->post_status ?? '' ), true );
		return $is_due && Percent::is_in( $post['post_title'] ) ? array( 'post_name' => Percent::slug( $post['post_title'] ) ) : array();
	}

	/** WordPress drops the password of a private post. */
	private function password(): array {
		if ( 'private' !== ( $this->given['post_status'] ?? $this->post->post_status ) ) {
			return array();
		}
		if ( ! in_array( $this->given['post_password'] ?? '', array( '', $this->post->post_password ?? '' ), true ) ) {
			throw new Refusal( 'respira_invalid_args', 'A private post cannot have a password.', 400, 'Give it the status "publish", or no password.' );
		}
		return $this->post && 'private' !== $this->post->post_status ? array( 'post_password' => '' ) : array();
	}

	private function date( ?string $given ): array {
		$date = null === $given ? null : Dates::parse( $given );
		return $date ? array( 'post_date' => $date->format( 'Y-m-d H:i:s' ), 'post_date_gmt' => gmdate( 'Y-m-d H:i:s', $date->getTimestamp() ) ) : array();
	}

	/** @param int|string|null $given */
	private function author( $given ): array {
		if ( null === $given ) {
			return array();
		}
		if ( get_current_user_id() !== ( Users::find( $given )->ID ?? null ) ) {
			Refusal::unless_allowed( 'name another author', $this->type->cap->edit_others_posts );
		}
		return array( 'post_author' => Users::get( $given )->ID );
	}

	private function parent( ?int $id ): array {
		if ( $id && ( ! get_post( $id ) || ! current_user_can( 'read_post', $id ) ) ) {
			throw new Refusal( 'respira_post_not_found', "There is no parent with the id $id.", 404 );
		}
		if ( $id && $this->post && in_array( $this->post->ID, array_merge( array( $id ), get_post_ancestors( $id ) ), true ) ) {
			throw new Refusal( 'respira_invalid_args', 'A post cannot be its own ancestor.' );
		}
		return null === $id ? array() : array( 'post_parent' => $id );
	}
}
