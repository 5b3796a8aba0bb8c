<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use Throwable;

/** Says which object, in people's terms, a row belongs to. */
final class RowOwners {
	/** @var array<int, int> For each post met lately, itself, or for a revision its post. */
	private array $posts = array();
	/** @var array<int, array> */
	private array $terms = array();

	/** Others may have changed the site since it last looked. */
	public static function forget(): void {
		RequestState::drop( self::class );
	}

	public static function owning( Table $table, array $row ): string {
		$known = RequestState::of( self::class );
		if ( 'posts' === $table->role ) {
			$known->posts[ (int) $row['ID'] ] = (int) $row[ 'revision' === $row['post_type'] ? 'post_parent' : 'ID' ];
		}
		$owner = $table->role ? self::of_core_row( $table, $row ) : self::of_plugin_row( $table, $row );
		if ( ! $owner ) {
			return (string) ObjectId::of( 'row', $table->short_name, implode( ',', $table->key_of( $row ) ) );
		}
		return (string) ( 'post' === $owner->kind ? ObjectId::of( 'post', $known->post_behind( $owner->number() ) ) : $owner );
	}

	/** A relationship names its term only by a number that means nothing once the term is gone. */
	public static function context( Table $table, array $row ): array {
		global $wpdb;
		if ( 'term_relationships' !== $table->role ) {
			return array();
		}
		$id = (int) $row['term_taxonomy_id'];
		return RequestState::of( self::class )->terms[ $id ] ??= Db::rows(
			"SELECT t.term_id, t.name, x.taxonomy FROM $wpdb->term_taxonomy x JOIN $wpdb->terms t ON t.term_id = x.term_id WHERE x.term_taxonomy_id = $id"
		)[0] ?? array();
	}

	private static function of_core_row( Table $table, array $row ): ?ObjectId {
		$owner = CoreTables::owner( $table->role );
		$kind  = 'term_relationships' === $table->role ? Relationships::kind_of_object( $row ) ?? 'post' : $owner['kind'] ?? 'other';
		return 'other' === $kind ? null : ObjectId::of( $kind, $row[ $owner['column'] ] );
	}

	/** Without an integration, a row with a `post_id` is that post's. */
	private static function of_plugin_row( Table $table, array $row ): ?ObjectId {
		if ( get_current_blog_id() !== SiteLock::blog() ) {
			return null;
		}
		foreach ( Integrations::all() as $integration ) {
			$owner = self::ask( $integration, $table, $row );
			if ( $owner ) {
				return $owner;
			}
		}
		$post_id = (string) ( $row['post_id'] ?? '' );
		return $post_id && ctype_digit( $post_id ) ? ObjectId::of( 'post', $post_id ) : null;
	}

	/** It is asked after the row has been written, so its fault must not keep the journal from recording that. The row then stands alone. */
	private static function ask( Integration $integration, Table $table, array $row ): ?ObjectId {
		try {
			return $integration->owner_of( $table->short_name, $row );
		} catch ( Throwable $error ) {
			error_log( Integrations::fault( $integration->name(), Refusal::from( $error )->getMessage() )->getMessage() );
			return null;
		}
	}

	private function post_behind( int $id ): int {
		global $wpdb;
		return $this->posts[ $id ] ??= (int) ( Db::value( "SELECT post_parent FROM $wpdb->posts WHERE ID = $id AND post_type = 'revision'" ) ?? $id );
	}
}
