<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Posts\PostWrite;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Terms\TermWrite;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Integrations\Redirects\Address;
use RespiraTui\Schema\Schema;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** Sets the SEO fields of whatever is at an address, since an audit or a crawl gives addresses and no ids. */
final class SeoByAddress {
	public static function tool(): Tool {
		$seo    = new SeoArgument( 'post' );
		$args   = array( 'address' => Schema::text( 'A path such as /about/, or a full address on this site.' ), 'seo' => $seo->schema() );
		$result = array(
			'kind'    => Schema::text( 'post or term.' ),
			'id'      => Schema::integer( 'Its id.' ),
			'seo'     => $seo->result_schema(),
			'updated' => Schema::flag( 'Whether anything has changed.' ),
		);
		return new Tool(
			array(
				'name'           => 'respira_update_seo',
				'label'          => 'Update SEO by address',
				'group'          => 'SEO',
				'description'    => 'Changes the given SEO fields of the post, page or term at an address.',
				'capability'     => 'edit_posts',
				'args'           => Schema::record( $args + Writes::overwrite_arg(), array( 'address', 'seo' ) ),
				'result'         => Schema::record( $result ),
				'aliases'        => array( 'url' => 'address' ),
				'subject'        => array( 'address' ),
				'plain'          => false,
				'writes_options' => false,
				'plan'           => array( self::class, 'plan' ),
			)
		);
	}

	public static function plan( array $args, StepContext $context ): Plan {
		list( $kind, $id ) = self::find( trim( $args['address'] ) );

		$subtype = get_object_subtype( $kind, $id );
		$edit    = array( 'seo' => $args['seo'], 'taxonomy' => $subtype );
		$write   = 'post' === $kind ? PostWrite::plan( $subtype, $id, $edit, $context ) : TermWrite::plan( $id, $edit, $context );
		$known   = compact( 'kind', 'id' ) + array( 'updated' => (bool) $write->changes() );
		$apply   = static function () use ( $write, $known, $kind, $subtype, $id ): array {
			$write->apply();
			return $known + array( 'seo' => ( new SeoArgument( $kind ) )->read( $subtype, $id ) );
		};
		$plan    = new Plan( $apply, static fn(): array => $write->changes(), static fn(): array => $known );
		return $plan->matching( $kind, $id, array( $id ), $args['address'] );
	}

	/**
	 * Only an object's own address counts. WordPress would also take a near one.
	 *
	 * @return array{string, int}
	 */
	private static function find( string $given ): array {
		global $wpdb;
		$plain   = static fn( $link ): string => is_string( $link ) ? rtrim( rawurldecode( explode( '#', Address::stored( $link ) ?? '#' )[0] ), '/' ) : '#';
		$address = '' === $given ? null : Address::local( $given );
		$slug    = Db::quote( sanitize_title( basename( $plain( $address ) ) ) );
		$posts   = Db::column( "SELECT ID FROM $wpdb->posts WHERE post_name = $slug AND post_name <> '' AND post_type IN " . Db::list( Posts::types() ) );
		$terms   = Db::column( "SELECT term_id FROM $wpdb->terms WHERE slug = $slug" );
		foreach ( null === $address ? array() : $posts as $id ) {
			if ( $plain( get_permalink( (int) $id ) ) === $plain( $address ) ) {
				return array( 'post', (int) $id );
			}
		}
		foreach ( null === $address ? array() : array_map( 'intval', $terms ) as $id ) {
			if ( in_array( get_object_subtype( 'term', $id ), Terms::taxonomies(), true ) && $plain( get_term_link( $id ) ) === $plain( $address ) ) {
				return array( 'term', $id );
			}
		}
		// A front page, or an address such as /?p=12.
		$id = null === $address ? 0 : url_to_postid( Address::full( $address ) );
		if ( $id && $plain( get_permalink( $id ) ) === $plain( $address ) ) {
			return array( 'post', $id );
		}
		$hint = 'Give the address that it has now. Other archives, and a home page that lists posts, are in the SEO plugin\'s settings.';
		throw new Refusal( 'respira_address_not_found', "No post, page or term of this site is at \"$given\".", 404, $hint );
	}
}
