<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use stdClass;

/** What the tools that write have in common. */
final class Writes {
	public const CHARSET_HINT = 'A table that is not utf8mb4 cannot hold emoji.';

	/** The result of a tool that creates or updates. */
	public static function outcome_schema( stdClass $object ): stdClass {
		$outcome = array(
			'created' => Schema::flag( 'Whether it is new.' ),
			'updated' => Schema::flag( 'Whether it was there, and has changed.' ),
		);
		return Schema::record( (array) $object->properties + $outcome );
	}

	public static function keep_existing_arg(): array {
		return array( 'keep_existing' => Schema::flag( 'Only create: leave a match as it is.' ) );
	}

	/** The runner applies this argument, so a tool only has to list it. */
	public static function overwrite_arg(): array {
		$text = 'Write even a field that someone else has changed since the run read it, or a post that is open in the editor.';
		return array( 'overwrite_newer' => Schema::flag( $text, Schema::ADVANCED ) );
	}

	/** @param string[] $names */
	public static function pick( array $args, array $names ): array {
		return array_intersect_key( $args, array_flip( $names ) );
	}

	/**
	 * Without those of the named arguments that repeat what a read gives. Cleaned as new values are, they might change or be refused.
	 *
	 * @param string[] $names
	 */
	public static function without_unchanged( array $args, array $read, array $names ): array {
		$is_same = static fn( $value, string $name ): bool => ( $read[ $name ] ?? null ) === $value;
		return array_diff_key( $args, array_filter( self::pick( $args, $names ), $is_same, ARRAY_FILTER_USE_BOTH ) );
	}

	/** A title, excerpt or caption is HTML, but in "Size <M>" the person means text. One that is written back as it was read stays as it is. */
	public static function with_typed_title( array $args, string $name, ?string $stored ): array {
		$is_new = is_string( $args[ $name ] ?? null ) && $args[ $name ] !== $stored;
		return $is_new ? array_replace( $args, array( $name => Html::escape_stray_tags( $args[ $name ] ) ) ) : $args;
	}

	/**
	 * The one match of a create-or-update, if any.
	 *
	 * @param array<int|string> $ids
	 */
	public static function single_match( array $ids, string $what ): ?int {
		if ( count( $ids ) > 1 ) {
			$listed = implode( ', ', array_slice( $ids, 0, 10 ) );
			throw new Refusal( 'respira_ambiguous_match', "More than one $what: $listed.", 409, 'Match by something that only one of them has.' );
		}
		return $ids ? (int) reset( $ids ) : null;
	}

	/**
	 * Returns the result of a WordPress write function, or throws if it is an error.
	 *
	 * @param mixed $outcome
	 * @return mixed
	 */
	public static function saved( $outcome ) {
		if ( is_wp_error( $outcome ) && 0 === strpos( (string) $outcome->get_error_code(), 'db_' ) ) {
			throw new Refusal( 'respira_write_failed', Html::to_text( $outcome->get_error_message() ), 400, self::CHARSET_HINT );
		}
		return Refusal::unless_error( $outcome );
	}

	/**
	 * Runs a write with one more filter in place.
	 *
	 * @return mixed
	 */
	public static function with_filter( string $hook, callable $filter, callable $write ) {
		add_filter( $hook, $filter, PHP_INT_MIN, 2 );
		try {
			return self::saved( $write() );
		} finally {
			remove_filter( $hook, $filter, PHP_INT_MIN );
		}
	}

	/**
	 * The same values under other keys.
	 *
	 * @param array<string, string> $names
	 */
	public static function renamed( array $values, array $names ): array {
		return array_combine( array_map( static fn( string $key ): string => $names[ $key ] ?? $key, array_keys( $values ) ), $values );
	}

	/**
	 * Tells the person where WordPress or a plugin stored something other than what was given.
	 *
	 * @param array<string, string> $given
	 */
	public static function note_differences( StepContext $context, array $given, array $stored ): void {
		$as_read = static fn( string $html ): string => trim( html_entity_decode( $html, ENT_QUOTES | ENT_HTML5 ) );
		foreach ( $given as $name => $text ) {
			if ( $text !== $stored[ $name ] && $as_read( $text ) !== $as_read( $stored[ $name ] ) ) {
				$is_filtered = false !== strpos( $text, '<' ) && ! current_user_can( 'unfiltered_html' );
				$cause       = $is_filtered ? ', since this user may not save unfiltered HTML' : '';
				$context->note( "WordPress changed the $name as it saved it$cause." );
			}
		}
	}
}
