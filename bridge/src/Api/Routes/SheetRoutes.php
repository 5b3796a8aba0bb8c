<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Request;
use RespiraTui\CoreTools\Sheets\NewRows;
use RespiraTui\CoreTools\Sheets\Sheet;
use RespiraTui\CoreTools\Sheets\SheetReader;
use RespiraTui\CoreTools\Sheets\Sheets;
use RespiraTui\Runs\Preview;

/** Exporting: first the ids of all matches, so that no row is missed or repeated while the site changes, and then their rows in pages. */
final class SheetRoutes {
	/** What visitors browse comes before plugins' templates and queues. */
	public static function list(): array {
		$browsed = array_flip( array( ...array_keys( get_post_types( array( 'show_in_nav_menus' => true ) ) ), 'attachment' ) );
		$first   = array_filter( Sheets::all(), static fn( Sheet $sheet ): bool => 'term' === $sheet->kind || isset( $browsed[ $sheet->subtype ] ) );
		$entry   = static fn( Sheet $sheet ): array => array( 'type' => $sheet->name, 'label' => $sheet->label );
		return array_values( array_map( $entry, $first + Sheets::all() ) );
	}

	public static function get( Request $request, string $type ): array {
		return Sheets::get( $type )->describe();
	}

	public static function made( Request $request, string $type ): array {
		return NewRows::made_from( Sheets::get( $type ), $request->required( 'file', 'string' ) );
	}

	/** @return int[] */
	public static function ids( Request $request, string $type ): array {
		array_map( array( Sheets::get( $type ), 'column' ), $request->list( 'fields', 'string' ) );
		return Sheets::get( $type )->ids( $request->args(), new Preview() );
	}

	public static function rows( Request $request, string $type ): array {
		return ( new SheetReader( Sheets::get( $type ), $request->list( 'fields', 'string' ) ) )->page( $request->list( 'ids', 'integer' ) );
	}
}
