<?php

declare(strict_types=1);

namespace RespiraTui\Runs;

use RespiraTui\Playbooks\Definition;
use RespiraTui\Playbooks\Step;
use RespiraTui\Support\Refusal;
use RespiraTui\Templates\Parser;
use RespiraTui\Templates\Value;

/** A list step gives one page unless told otherwise, and a loop over that would seem to have done every match. */
final class FirstPageCheck {

	private const PAGING = array( 'all', 'page', 'per_page', 'perPage' );

	/** @param array<string, Value> $bound */
	public static function enforce( Definition $definition, Step $loop, array $bound ): void {
		$template = is_string( $loop->for_each ) ? Parser::parse( $loop->for_each )[0] ?? null : null;
		$path     = explode( '.', $template['operand']['path'] ?? '' );
		$list     = 2 === count( $path ) ? $bound[ $path[0] ]->data ?? null : null;
		if ( ! isset( $list->total, $list->per_page, $list->total_pages ) || ! is_int( $list->total_pages ) || $list->total_pages < 2 ) {
			return;
		}
		$filter = $template['filters'][0] ?? null;
		if ( $filter && 'first' === $filter['name'] && ( $filter['operands'][0]['literal'] ?? INF ) <= $list->per_page ) {
			return;
		}
		foreach ( $definition->steps as $index => $source ) {
			if ( $path[0] === $source->capture && ! array_intersect( array_keys( (array) $source->args ), self::PAGING ) ) {
				$number = $index + 1;
				throw new Refusal(
					'respira_list_incomplete',
					"Step $number listed only the first $list->per_page of $list->total matches.",
					400,
					"In step $number, set \"all\" to loop over every match, or \"per_page\" for only that many."
				);
			}
		}
	}
}
