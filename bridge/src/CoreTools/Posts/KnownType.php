<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use Closure;
use RespiraTui\Schema\Problems;
use RespiraTui\Support\Json;
use RespiraTui\Support\Unknown;
use stdClass;

/** Follows a post's type from the step that gives its id to the step that takes it, so that a mismatch shows at save time. */
final class KnownType {
	private const MARK = 'x-post-type';

	/**
	 * A post's schema, with an id that says which type it is of.
	 *
	 * @param mixed $type Unknown where a template gives it.
	 */
	public static function mark( stdClass $post, $type ): stdClass {
		if ( ! is_string( $type ) ) {
			return $post;
		}
		$marked                 = clone $post;
		$marked->properties     = clone $post->properties;
		$marked->properties->id = (object) ( (array) $post->properties->id + array( self::MARK => $type ) );
		return $marked;
	}

	/** @param mixed $id An argument at save time. */
	public static function of( $id ): ?string {
		$type = $id instanceof Unknown ? $id->schema->{self::MARK} ?? null : null;
		return is_string( $type ) ? $type : null;
	}

	/**
	 * A tool's `check`.
	 *
	 * @param ?string               $type  The one that the tool takes; null where its argument `type` names it.
	 * @param array<string, string> $tools Those that do the same job, by type. The one under `*` takes any.
	 */
	public static function check( string $argument, ?string $type, array $tools ): Closure {
		return static function ( array $args, Problems $problems, string $at, stdClass $definition ) use ( $argument, $type, $tools ): void {
			$given  = self::of( $args[ $argument ] ?? null );
			$wanted = $type ?? $args['type'] ?? null;
			if ( null === $given || ! is_string( $wanted ) || $given === $wanted ) {
				return;
			}
			$step_at = dirname( $at );
			$step    = $definition->steps[ (int) basename( $step_at ) ];
			// A fallback may be of another type.
			if ( preg_match( '/\|\s*default\b/', Json::encode( $step->args->$argument ?? $step->args ) ) ) {
				return;
			}
			$fix = $type ? self::other_tool( $step, $step_at, $given, $tools ) : Problems::fix( "Set the type to $given", 'replace', "$at/type", $given );
			$why = "This id is of the type \"$given\", and the step takes only \"$wanted\".";
			$problems->add( 'wrong_post_type', "$at/$argument", $why, '', array( 'fixes' => array( $fix ) ) );
		};
	}

	private static function other_tool( stdClass $step, string $at, string $type, array $tools ): array {
		if ( isset( $tools[ $type ] ) || ! isset( $tools['post'], $tools['page'] ) ) {
			$tool = $tools[ $type ] ?? $tools['*'];
			return Problems::fix( "Use $tool", 'replace', "$at/tool", $tool );
		}
		$fixed       = clone $step;
		$fixed->tool = $tools['*'];
		$fixed->args = (object) ( compact( 'type' ) + (array) $step->args );
		return Problems::fix( "Use $fixed->tool", 'replace', $at, $fixed );
	}
}
