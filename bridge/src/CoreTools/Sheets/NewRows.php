<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\MetaIndex;
use RespiraTui\Model\CoreTables;
use RespiraTui\Storage\Db;

/** An object that an import made keeps its row's marks, so that importing the file again finds it and makes no second one. */
final class NewRows {
	private const META = '_respira_tui_row';

	public static function find( Sheet $sheet, string $mark ): ?int {
		$mark  = self::stored( $sheet, $mark );
		$where = MetaIndex::condition( $sheet->kind, self::META, array( $mark ) ) . ' AND meta_value = ' . Db::quote( $mark );
		$owner = CoreTables::owner( "{$sheet->kind}meta" )['column'];
		return (int) Db::value( "SELECT $owner FROM " . _get_meta_table( $sheet->kind ) . " WHERE $where LIMIT 1" ) ?: null;
	}

	/** @param string[] $marks */
	public static function remember( Sheet $sheet, int $id, array $marks ): void {
		foreach ( $marks as $mark ) {
			add_metadata( $sheet->kind, $id, self::META, self::stored( $sheet, $mark ) );
		}
	}

	private static function stored( Sheet $sheet, string $mark ): string {
		return md5( "$sheet->name $mark" );
	}
}
