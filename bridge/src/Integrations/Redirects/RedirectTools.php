<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PageCaches;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Runs\Guard\WriteGuard;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The tools that list and write redirects. */
final class RedirectTools {
	private const GONE = 410;

	/** @return Tool[] */
	public static function tools( RedirectPlugin $plugin ): array {
		$redirect = Schema::record(
			array(
				'id'         => Schema::integer( 'Its id.' ),
				'from'       => Schema::text( 'The address that it answers.' ),
				'to'         => Schema::text( 'Where it sends visitors.' ),
				'code'       => Schema::integer( 'Its HTTP status.' ),
				'enabled'    => Schema::flag( 'Whether it is in use.' ),
				'is_pattern' => Schema::flag( 'Whether it matches by a pattern or has conditions.' ),
				'hits'       => Schema::integer( 'How often it has been followed.' ),
			)
		);
		$codes    = array( 'enum' => array( 301, 302, 303, 307, 308, self::GONE ) );
		$args     = array(
			'from'    => Schema::text( 'The old address: a path such as /old-page/, or a full address on this site.' ),
			'to'      => Schema::text( 'Where to send visitors: a path or a full address.' ),
			'code'    => Schema::integer( '301 for good, 302 for now, or 410 for gone, which takes no "to". A new one has 301 unless set.', $codes ),
			'enabled' => Schema::flag( 'False switches it off.', Schema::ADVANCED ),
		);
		$specs    = array(
			array(
				'name'        => 'respira_list_redirects',
				'label'       => 'List redirects',
				'description' => "Finds the redirects of {$plugin->label()}, oldest first.",
				'args'        => Schema::record( Paging::args() ),
				'result'      => Paging::schema( 'redirects', $redirect ),
				'read'        => static fn( array $args ): array => self::list( $plugin, $args ),
			),
			array(
				'name'           => 'respira_upsert_redirect',
				'label'          => 'Create or update a redirect',
				'description'    => "Sends visitors from one address to another, with {$plugin->label()}. It refuses a loop. A second run changes nothing.",
				'args'           => Schema::record( $args + Writes::keep_existing_arg() + Writes::overwrite_arg(), array( 'from' ) ),
				'result'         => Writes::outcome_schema( $redirect ),
				'aliases'        => array( 'source' => 'from', 'target' => 'to' ),
				'writes_options' => false,
				'plan'           => static fn( array $args, StepContext $context ): Plan => self::plan( $plugin, $args, $context ),
			),
		);
		return Tool::several( array( 'group' => 'Redirects', 'capability' => $plugin->capability(), 'plain' => false ), $specs );
	}

	private static function list( RedirectPlugin $plugin, array $args ): array {
		$paging  = new Paging( $args );
		$search  = $args['search'] ?? '';
		$matches = array_filter( $plugin->all(), static fn( Redirect $one ): bool => '' === $search || false !== mb_stripos( "$one->from $one->to", $search ) );
		$result  = static fn( Redirect $one ): array => self::result( $plugin, $one );
		return $paging->result( 'redirects', array_map( $result, array_slice( $matches, $paging->offset, $paging->size ) ), count( $matches ) );
	}

	private static function result( RedirectPlugin $plugin, Redirect $redirect ): array {
		Reads::row( $plugin->table(), $redirect->id, self::settings( $redirect ) );
		return get_object_vars( $redirect );
	}

	/** What a person or a step sets, under the names that an error gives. */
	private static function settings( Redirect $redirect ): array {
		return array( 'target' => $redirect->to, 'code' => $redirect->code, 'status' => $redirect->enabled );
	}

	private static function plan( RedirectPlugin $plugin, array $args, StepContext $context ): Plan {
		$from = Address::source( $args['from'] );
		$old  = self::existing( $plugin, $from );
		if ( $old && ! empty( $args['keep_existing'] ) ) {
			return Plan::nothing( self::result( $plugin, $old ) )->with_outcome( false );
		}
		// In a preview, the target may be a page that an earlier step would make.
		$is_known = ! array_intersect( array( 'to', 'code' ), $context->unknown_args() );
		$new      = self::wanted( $old, $from, $args, $is_known );
		if ( $new->enabled ) {
			$plugin->check( $new );
			if ( $is_known ) {
				LoopCheck::require_none( $plugin, $new );
			}
		}
		if ( $old ) {
			WriteGuard::require_row_as_read( $plugin->table(), $old->id, array_diff_assoc( self::settings( $old ), self::settings( $new ) ) );
		}
		$was   = $old ? self::result( $plugin, $old ) : array();
		$row   = (string) ObjectId::of( 'row', $plugin->table(), $old->id ?? 'new' );
		$pairs = Plan::pairs( $was + array( 'enabled' => true ), Writes::pick( get_object_vars( $new ), array( 'from', 'to', 'code', 'enabled' ) ) );
		$pairs = array_combine( preg_filter( '/^/', 'redirect ', array_keys( $pairs ) ), $pairs );
		$write = static function () use ( $plugin, $new, $context ): array {
			$new->id = $plugin->save( $new );
			self::after_saving( $plugin, $new, $context );
			return self::result( $plugin, $new );
		};
		$known = array_diff_key( get_object_vars( $new ), $old ? array() : array( 'id' => true ) );
		$plan  = Plan::of_one( Plan::change( $row, "Redirect \"$new->from\"", $old ? 'updated' : 'created', $pairs ), $write, $was, $known );
		$key   = array( $plugin->catches( $from, strtoupper( $from ) ) ? strtolower( rtrim( $from, '/' ) ) : rtrim( $from, '/' ) );
		return $plan->with_outcome( ! $old )->matching( 'redirect', null, $key, "the redirect from $from" );
	}

	/** Of several, the one that answers visitors. */
	private static function existing( RedirectPlugin $plugin, string $from ): ?Redirect {
		$found = $plugin->find( $from );
		return current( array_filter( $found, static fn( Redirect $one ): bool => $one->enabled ) ) ?: $found[0] ?? null;
	}

	private static function wanted( ?Redirect $old, string $from, array $args, bool $is_known ): Redirect {
		$new   = $old ? clone $old : new Redirect( $from, '', 301 );
		$given = trim( $args['to'] ?? '' );
		if ( '' !== $given && $given !== $new->to ) {
			$new->to = Address::target( $given );
		}
		$new->code    = $args['code'] ?? ( '' !== $given && ( $new->code < 300 || $new->code >= 400 ) ? 301 : $new->code );
		$new->enabled = $args['enabled'] ?? true;
		if ( self::GONE === $new->code ) {
			if ( '' !== $given ) {
				throw new Refusal( 'respira_invalid_args', 'The code 410 says that a page is gone, so it takes no "to".' );
			}
			$new->to = '';
		} elseif ( $is_known && ( '' === $new->to || ( isset( $args['to'] ) && '' === $given ) ) ) {
			throw new Refusal( 'respira_invalid_args', "The redirect from $from needs a \"to\".", 400, 'For a page that is gone, set "code" to 410.' );
		}
		return $new;
	}

	private static function after_saving( RedirectPlugin $plugin, Redirect $saved, StepContext $context ): void {
		if ( $saved->enabled && ( $plugin->answer( $saved->from )->id ?? 0 ) !== $saved->id ) {
			throw new Refusal( 'respira_write_failed', "{$plugin->label()} saved the redirect from $saved->from, but does not answer that address with it." );
		}
		$post = LoopCheck::post_at( $saved->from );
		if ( $post && 'publish' === get_post_status( $post ) ) {
			PageCaches::purge_post( $post );
			if ( $saved->enabled && false === strpos( $saved->from, '?' ) ) {
				$context->note( Labels::object( "post:$post" ) . " is published at $saved->from, and visitors no longer reach it there." );
			}
		}
	}
}
