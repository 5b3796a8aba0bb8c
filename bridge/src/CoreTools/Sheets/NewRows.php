<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\MetaIndex;
use RespiraTui\Model\CoreTables;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;

/** An object that an import made keeps its row's marks, so that importing the file again finds it and makes no second one. */
final class NewRows {
	private const META = '_respira_tui_row';

	public static function find( Sheet $sheet, string $mark ): ?int {
		$mark  = self::stored( $sheet, $mark );
		$where = MetaIndex::condition( $sheet->kind, self::META, array( $mark ) ) . ' AND meta_value = ' . Db::quote( $mark );
		$owner = CoreTables::owner( "{$sheet->kind}meta" )['column'];
		return (int) Db::value( "SELECT $owner FROM " . _get_meta_table( $sheet->kind ) . " WHERE $where LIMIT 1" ) ?: null;
	}

	/** @return array[] The `id`, `title` and `row` mark of each object that was made from a file, and that the user may edit. */
	public static function made_from( Sheet $sheet, string $file ): array {
		$owner = CoreTables::owner( "{$sheet->kind}meta" )['column'];
		$where = "meta_key = '" . self::META . "' AND meta_value LIKE " . Db::quote( self::stored( $sheet, $file ) . ' %' );
		$rows  = Db::rows( "SELECT $owner, meta_value FROM " . _get_meta_table( $sheet->kind ) . " WHERE $where ORDER BY meta_id" );
		$made  = array();
		foreach ( array_column( $rows, 'meta_value', $owner ) as $id => $stored ) {
			$post = 'post' === $sheet->kind ? get_post( $id ) : null;
			if ( 'trash' !== ( $post->post_status ?? '' ) && current_user_can( "edit_$sheet->kind", $id ) ) {
				$made[] = array( 'id' => $id, 'title' => Html::to_text( $post->post_title ?? get_term( $id )->name ), 'row' => explode( ' ', $stored, 2 )[1] );
			}
		}
		return $made;
	}

	/** @param array{digest?: string, row?: string, file?: string} $marks */
	public static function remember( Sheet $sheet, int $id, array $marks ): void {
		foreach ( $marks as $name => $mark ) {
			add_metadata( $sheet->kind, $id, self::META, self::stored( $sheet, $mark ) . ( 'file' === $name ? ' ' . ( $marks['row'] ?? '' ) : '' ) );
		}
	}

	private static function stored( Sheet $sheet, string $mark ): string {
		return md5( "$sheet->name $mark" );
	}
}
