<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Model\RowKinds;
use RespiraTui\Model\Table;

/** The columns of plugins' tables whose names say that they hold the id of a post, a file or a term, such as a booking's `product_id`. */
final class IdColumns {
	/** Not tags, categories, files or templates: in a plugin's table, those are mostly its own. */
	private const NAME = '/(?:^|_)(post|page|product|variation|attachment|thumbnail|image|media|term)_id$/Di';
	/** What plugins record about every post, whether or not anyone uses it. */
	private const RECORDS = '/seo|popular|(^|_)(counts?|counters?|related|sync|scans?|optimi[sz]\w*)(_|$)/i';

	/**
	 * @param string[] $tables The names of all plugins' tables on this site.
	 * @return string[]
	 */
	public static function of( Table $table, array $tables ): array {
		if ( preg_match( self::RECORDS, $table->short_name ) || RowKinds::is_rebuilt( $table ) || RowKinds::is_queue( $table ) ) {
			return array();
		}
		$plugin  = preg_quote( $GLOBALS['wpdb']->prefix . strtok( $table->short_name, '_' ), '/' );
		$columns = array();
		foreach ( $table->columns as $column => $facts ) {
			// A table with one row for each post describes it. And where the plugin has a table of products, product_id means those.
			if ( $facts['type']->is_number() && preg_match( self::NAME, (string) $column, $noun ) && array( $column ) !== $table->key
				&& ! preg_grep( "/^{$plugin}_$noun[1]s?$/Di", array_diff( $tables, array( $table->name ) ) ) ) {
				$columns[] = $column;
			}
		}
		return $columns;
	}
}
