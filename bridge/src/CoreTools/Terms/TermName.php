<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Terms;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Support\Html;
use RespiraTui\Support\Percent;

/** Saves a term's name whole. */
final class TermName {
	/** With plain, single spaces: a sheet's no-break space must not make a second term. */
	public static function clean( string $name ): string {
		return trim( preg_replace( '/(?:[\r\n\t ]|\xc2\xa0)++/', ' ', $name ) );
	}

	/**
	 * @param array $columns Slashed, as wp_insert_term takes them.
	 * @return int The new term's id.
	 */
	public static function insert( string $taxonomy, string $name, array $columns ): int {
		$columns += Percent::is_in( $name ) ? array( 'slug' => Percent::slug( $name ) ) : array();
		$insert   = static fn() => wp_insert_term( wp_slash( Html::escape_name( $name ) ), $taxonomy, $columns );
		return (int) self::kept_during( $insert )['term_id'];
	}

	/**
	 * Runs anything that saves a term, since each save filters the name again.
	 *
	 * @return mixed
	 */
	public static function kept_during( callable $write ) {
		$hide = static fn( $name ) => Percent::hide( (string) $name );
		$show = static fn( $name ) => Percent::show( (string) $name );
		add_filter( 'pre_term_name', $show, PHP_INT_MAX );
		try {
			return Writes::with_filter( 'pre_term_name', $hide, $write );
		} finally {
			remove_filter( 'pre_term_name', $show, PHP_INT_MAX );
		}
	}
}
