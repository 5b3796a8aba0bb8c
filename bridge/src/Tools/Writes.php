<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Runs\Execution;

/** What the tools that write have in common. */
final class Writes {
	public const CHARSET_HINT = 'A table that is not utf8mb4 cannot hold emoji.';

	/**
	 * Tells the person where WordPress or a plugin stored something other than what was given.
	 *
	 * @param array<string, array{string, string}> $fields Each field's given and stored text.
	 */
	public static function note_differences( Execution $execution, array $fields ): void {
		$as_read = static fn( string $html ): string => trim( html_entity_decode( $html, ENT_QUOTES | ENT_HTML5 ) );
		foreach ( $fields as $name => list( $given, $stored ) ) {
			if ( $given !== $stored && $as_read( $given ) !== $as_read( $stored ) ) {
				$cause = false !== strpos( $given, '<' ) && ! current_user_can( 'unfiltered_html' ) ? ', since this user may not save unfiltered HTML' : '';
				$execution->note( "WordPress changed the $name as it saved it$cause." );
			}
		}
	}
}
