<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sharing;

use RespiraTui\Support\Json;
use WP_Post;

/** One link that shows a draft without a login. It is a row of the post's meta, which holds only a hash of the link's secret. */
final class ShareLink {
	public const META     = '_respira_tui_share';
	public const STATUSES = array( 'draft', 'pending', 'future' );
	/** Plugin looks for this too, without loading the class. */
	public const PARAMETER = 'respira_share';

	public int $post_id;
	public string $row;
	public string $hash;
	public int $expires;
	public int $user_id;

	public function __construct( int $post_id, string $row ) {
		list( $hash, $expires, $user_id ) = array_pad( explode( ':', $row ), 3, '' );

		$this->post_id = $post_id;
		$this->row     = $row;
		$this->hash    = $hash;
		$this->expires = (int) $expires;
		$this->user_id = (int) $user_id;
	}

	/** @return array{self, string} The link, not yet saved, and its address, which nothing can tell again. */
	public static function make( WP_Post $post, int $expires ): array {
		$secret = bin2hex( random_bytes( 20 ) );
		$link   = new self( $post->ID, implode( ':', array( hash( 'sha256', $secret ), $expires, get_current_user_id() ) ) );
		return array( $link, add_query_arg( self::PARAMETER, "$post->ID-$secret", get_permalink( $post ) ) );
	}

	/** @return self[] */
	public static function of_post( int $id ): array {
		return array_map( static fn( string $row ): self => new self( $id, $row ), array_filter( get_post_meta( $id, self::META ), 'is_string' ) );
	}

	public static function from_token( string $token ): ?self {
		$links = preg_match( '/^([1-9]\d{0,17})-([a-f0-9]{40})$/D', $token, $parts ) ? self::of_post( (int) $parts[1] ) : array();
		return current( array_filter( $links, static fn( self $link ): bool => hash_equals( $link->hash, hash( 'sha256', $parts[2] ) ) ) ) ?: null;
	}

	/** It names the link, and does not open it. */
	public function id(): string {
		return "$this->post_id-" . substr( $this->hash, 0, 8 );
	}

	/** A link ends with its maker's right to edit the post. */
	public function works(): bool {
		$is_draft = in_array( get_post_status( $this->post_id ), self::STATUSES, true );
		return $is_draft && time() < $this->expires && user_can( $this->user_id, 'edit_post', $this->post_id );
	}

	public function result(): array {
		return array(
			'link_id'    => $this->id(),
			'post_id'    => $this->post_id,
			'title'      => get_post( $this->post_id )->post_title,
			'expires_at' => Json::time( $this->expires ),
			'created_by' => get_userdata( $this->user_id )->user_login ?? '',
		);
	}
}
