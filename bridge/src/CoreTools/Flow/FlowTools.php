<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Flow;

use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use RespiraTui\Templates\Value;
use RespiraTui\Tools\Tool;
use stdClass;

/** The tools that steer a playbook, and touch nothing themselves. */
final class FlowTools {
	/** @return Tool[] */
	public static function tools(): array {
		$assertion = array(
			'that'    => Schema::of( null, 'What must hold, such as {{found.total | gt: 0}}. Empty, false and 0 do not.' ),
			'message' => Schema::text( 'What to tell the person where it does not.', array( 'minLength' => 1 ) ),
		);
		$specs     = array(
			array(
				'name'        => 'respira_assert',
				'label'       => 'Stop unless',
				'description' => 'Stops the run with a message, and undoes it, unless something holds.',
				// "that" is not required: an input that was left out drops it, and does not hold.
				'args'        => Schema::record( $assertion, array( 'message' ) ),
				'result'      => Schema::record( array( 'holds' => Schema::flag( 'Always true.' ) ) ),
				'read'        => array( self::class, 'assert' ),
				'check'       => array( self::class, 'check_assertion' ),
			),
			array(
				'name'        => 'respira_compose_html',
				'label'       => 'Compose HTML',
				'description' => 'Gives its HTML back, for a later step. With for_each it makes rows, and with when an optional block.',
				'args'        => Schema::record( array( 'html' => Schema::text( 'HTML and blocks.', Schema::DOCUMENT ) ), array( 'html' ) ),
				'result'      => Schema::record( array( 'html' => Schema::text( 'The HTML.', Schema::HTML ) ) ),
				'read'        => static fn( array $args ): array => $args,
			),
			NestedPlaybook::spec(),
		);
		return Tool::several( array( 'group' => 'Flow', 'capability' => 'edit_posts', 'plain' => false ), $specs );
	}

	public static function assert( array $args ): array {
		if ( ! ( new Value( $args['that'] ?? null ) )->is_true() ) {
			throw new Refusal( 'respira_assertion_failed', $args['message'] );
		}
		return array( 'holds' => true );
	}

	public static function check_assertion( array $args, Problems $problems, string $pointer, stdClass $definition ): void {
		$written = $definition->steps[ (int) explode( '/', $pointer )[2] ]->args->that ?? null;
		if ( ! array_key_exists( 'that', $args ) ) {
			$problems->add( 'missing_argument', "$pointer/that", 'The argument "that" is required.', '', array( 'name' => 'that', 'guess_from' => null ) );
		} elseif ( is_string( $written ) && preg_match( '/^.+\{\{|\}\}.+$/sD', $written ) ) {
			// "{{a}} == {{b}}" is text, which always holds.
			$problems->add( 'invalid_value', "$pointer/that", '"that" must be exactly one template.', 'Compare with a filter: {{a | eq: b}}.' );
		}
	}
}
