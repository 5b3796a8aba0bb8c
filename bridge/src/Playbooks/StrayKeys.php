<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Schema\Problems;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use stdClass;

/** Keys that nothing reads, though their author expects them to act. One that starts with x- is the author's own. */
final class StrayKeys {
	private const OWN_KEYS   = 'A key of your own must start with x-.';
	private const CONDITIONS = 'unless|skip|skip_if|disabled|enabled|if|when|conditions?';
	/** Other workflow formats' words for ours. */
	private const SYNONYMS = array(
		'when'         => 'if|condition|only_if|run_if',
		'for_each'     => 'loop|each|items|with_items',
		'args'         => 'with|arguments|params|parameters',
		'capture'      => 'register|as|save_as',
		'label'        => 'name|title|description|comment|note',
		'input_schema' => 'inputs?|params|parameters',
		'returns'      => 'outputs?|result',
	);
	/** What those formats do and this one does not, with the way to get it. */
	private const PROMISES = array(
		self::CONDITIONS                                           => 'Give a step a "when", such as {{input.skip | not}}.',
		'schedules?|cron|triggers?|on|every|interval|webhooks?'    => 'A playbook does not start itself: run it, or schedule its run.',
		'(continue_)?on_(error|failure)|ignore_errors|catch'       => 'A step that fails always stops the run, which is then undone.',
		'retry|(max_)?retries|timeout|finally|on_success|rollback' => 'Each step runs once, and a run that fails is undone.',
		'dry_run|preview|confirm|(requires?_)?approval'            => 'Whoever runs a playbook chooses to preview it first.',
		'for_each|loop|parallel|concurrency'                       => 'Give a step a "for_each", or run the playbook for each row of a sheet.',
	);

	public static function check_step( stdClass $step, string $at, Problems $problems ): void {
		$unused = array_diff( Step::KEYS, array_keys( (array) $step ) );
		foreach ( self::among( $step, Step::KEYS ) as $key ) {
			self::report( 'A step', $key, self::meant( $key, $unused ), $at, $problems );
		}
	}

	/**
	 * Other keys, such as an author or a version, are kept.
	 *
	 * @param string[] $known
	 */
	public static function check_playbook( stdClass $definition, array $known, Problems $problems ): void {
		$unused = array_diff( $known, array_keys( (array) $definition ), array( 'label' ) );
		foreach ( self::among( $definition, $known ) as $key ) {
			$meant = self::meant( $key, $unused );
			if ( $meant || self::lookup( self::PROMISES, $key ) ) {
				self::report( 'A playbook', $key, $meant, '', $problems );
			}
		}
	}

	/** A playbook that was stored with stray keys still runs, unless a step would run without the guard that its author wrote. */
	public static function refuse_ignored_condition( stdClass $step, int $index ): void {
		foreach ( self::among( $step, Step::KEYS ) as $key ) {
			if ( self::meant( $key, array( 'when' ) ) || self::lookup( array( self::CONDITIONS => 'when' ), $key ) ) {
				$number = $index + 1;
				$hint   = 'Edit the playbook: write the condition as "when", or remove the key.';
				throw new Refusal( 'respira_playbook_invalid', "Step $number would always run: a step has no \"$key\".", 400, $hint );
			}
		}
	}

	/**
	 * @param string[] $known
	 * @return string[]
	 */
	private static function among( stdClass $object, array $known ): array {
		return preg_grep( '/^x-/', array_diff( array_map( 'strval', array_keys( (array) $object ) ), $known ), PREG_GREP_INVERT );
	}

	/** @param string[] $unused */
	private static function meant( string $key, array $unused ): ?string {
		$synonyms = array_flip( array_intersect_key( self::SYNONYMS, array_flip( $unused ) ) );
		return Suggest::misspelled( $key, $unused ) ?? self::lookup( $synonyms, $key );
	}

	/** @param array<string, string> $by_pattern */
	private static function lookup( array $by_pattern, string $key ): ?string {
		foreach ( $by_pattern as $pattern => $found ) {
			if ( preg_match( '/^(' . str_replace( '_', '[_-]?', $pattern ) . ')$/iD', $key ) ) {
				return $found;
			}
		}
		return null;
	}

	private static function report( string $owner, string $key, ?string $meant, string $at, Problems $problems ): void {
		$pointer = Json::pointer( $at, $key );
		$fixes   = array(
			Problems::fix( 'Rename it to "' . ( $meant ?? "x-$key" ) . '"', 'move', Json::pointer( $at, $meant ?? "x-$key" ), null, $pointer ),
			Problems::fix( "Remove \"$key\"", 'remove', $pointer ),
		);
		$hint    = $meant ? "Did you mean \"$meant\"?" : ltrim( self::lookup( self::PROMISES, $key ) . ' ' . self::OWN_KEYS );
		$problems->add( 'unknown_field', $pointer, "$owner has no \"$key\".", $hint, compact( 'fixes' ) );
	}
}
