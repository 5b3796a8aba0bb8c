<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Media;

use Closure;
use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Posts\PostRow;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Support\Percent;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Changes the texts of attachments. */
final class MediaWrite {
	public const LABELS = array( 'alt' => 'alt text' );

	private const COLUMNS = array( 'title' => 'post_title', 'caption' => 'post_excerpt', 'description' => 'post_content' );

	public static function plan( array $args, StepContext $context ): Plan {
		$id = $args['id'];
		wp_cache_delete( $id, 'posts' );
		$post = Media::get( $id );
		Baseline::post( $post );
		if ( isset( $args['alt'] ) ) {
			Baseline::meta( 'post', $id );
		}
		$old    = Media::result( $post );
		$args   = Writes::without_unchanged( $args, $old, array( 'alt', 'title', 'caption' ) );
		$texts  = array_diff_assoc( self::texts( $args ), $old );
		$change = Changes::updated( ObjectId::of( 'post', $id ), Plan::pairs( $old, $texts, self::LABELS ) );
		$write  = static function () use ( $id, $texts, $args, $context ): array {
			$columns = self::columns( $texts );
			if ( $columns ) {
				PostRow::update( get_post( $id ), $columns );
			}
			return self::finish( $id, $args, $context );
		};
		$plan   = Plan::of_one( $change, $write, $old, $texts + $old );

		$plan->targets = array( (string) ObjectId::of( 'post', $id ) );
		return $plan;
	}

	public static function plan_batch( array $args, StepContext $context ): Plan {
		$items = array();
		foreach ( $args['items'] as $item ) {
			$items[ $item->id ] = (array) $item + ( $items[ $item->id ] ?? array() );
		}
		$plans   = array_map( static fn( array $item ): Plan => self::plan( $item, $context ), array_values( $items ) );
		$changes = array_merge( ...array_map( static fn( Plan $plan ): array => $plan->changes(), $plans ) );
		$result  = static fn( Closure $each ): array => array( 'media' => array_map( $each, $plans ), 'updated' => count( $changes ) );
		return new Plan(
			static fn(): array => $result( static fn( Plan $plan ): array => $plan->apply() ),
			static fn(): array => $changes,
			static fn(): array => $result( static fn( Plan $plan ): array => $plan->known() )
		);
	}

	/** The texts that the arguments give. Themes trust alt text to hold no markup. */
	public static function texts( array $args ): array {
		$alt = isset( $args['alt'] ) ? array( 'alt' => Percent::show( sanitize_text_field( Percent::hide( $args['alt'] ) ) ) ) : array();
		return array_intersect_key( Writes::with_typed_title( Writes::with_typed_title( $args, 'title', null ), 'caption', null ), self::COLUMNS ) + $alt;
	}

	public static function columns( array $texts ): array {
		return Writes::renamed( array_intersect_key( $texts, self::COLUMNS ), self::COLUMNS );
	}

	/** Writes the alt text, and gives the result. */
	public static function finish( int $id, array $args, StepContext $context ): array {
		if ( isset( $args['alt'] ) ) {
			Meta::store( 'post', $id, Media::ALT, self::texts( $args )['alt'] );
		}
		$result = Media::result( get_post( $id ) );
		Writes::note_differences( $context, array_intersect_key( $args, self::COLUMNS + self::LABELS ), $result );
		return $result;
	}
}
