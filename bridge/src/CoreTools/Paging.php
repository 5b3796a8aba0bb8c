<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Schema\Schema;
use RespiraTui\Support\Dates;
use RespiraTui\Support\Limits;
use stdClass;

/** The arguments and result that every list tool shares. */
final class Paging {
	public int $page;
	public int $size;
	public int $offset;

	private bool $all;

	public function __construct( array $args ) {
		$this->all    = $args['all'] ?? false;
		$this->page   = $this->all ? 1 : ( $args['page'] ?? 1 );
		$this->size   = $this->all ? Limits::ALL['loop_items'] : ( $args['per_page'] ?? 20 );
		$this->offset = ( $this->page - 1 ) * $this->size;
	}

	/** @return array<string, stdClass> */
	public static function args(): array {
		return array(
			'search'   => Schema::text( 'Words to look for.' ),
			'all'      => Schema::flag( 'Every match, not one page.' ),
			'per_page' => Schema::integer( 'How many to a page; 20 unless set.', array( 'minimum' => 1, 'maximum' => 1000 ) ),
			'page'     => Schema::integer( 'Which page, from 1.', array( 'minimum' => 1, 'maximum' => 1000000 ) + Schema::ADVANCED ),
		);
	}

	public static function schema( string $key, stdClass $item, array $more = array() ): stdClass {
		$counts = array(
			'total'       => Schema::integer( 'How many match in all.' ),
			'page'        => Schema::integer(),
			'per_page'    => Schema::integer(),
			'perPage'     => Schema::integer( 'The same as per_page.' ),
			'total_pages' => Schema::integer(),
		);
		return Schema::record( array( $key => Schema::list( $item ) ) + $counts + $more );
	}

	/** "Every match" is refused, not cut short, where there are too many. */
	public function check_total( int $total ): void {
		if ( $this->all ) {
			Limits::enforce( 'loop_items', $total, "The number of matches ($total)" );
		}
	}

	public function result( string $key, array $items, int $total ): array {
		$this->check_total( $total );
		return array(
			$key          => array_values( $items ),
			'total'       => $total,
			'page'        => $this->page,
			'per_page'    => $this->size,
			'perPage'     => $this->size,
			'total_pages' => (int) ceil( $total / $this->size ),
		);
	}

	/** @return array<string, stdClass> */
	public static function date_args( string $prefix = '', string $verb = 'dated' ): array {
		$date = array( 'format' => 'date-time' ) + Schema::ADVANCED;
		return array(
			"{$prefix}after"  => Schema::text( "Only those $verb at or after this, in the site's time.", $date ),
			"{$prefix}before" => Schema::text( "Only those $verb before this, in the site's time.", $date ),
		);
	}

	/** The clauses of a WordPress date query for date_args(). */
	public static function date_query( array $args, string $column, string $prefix = '' ): array {
		$clauses = array();
		foreach ( array( 'after', 'before' ) as $side ) {
			if ( isset( $args[ $prefix . $side ] ) ) {
				$moment    = Dates::parse( $args[ $prefix . $side ] )->format( 'Y-m-d H:i:s' );
				$clauses[] = array( 'column' => $column, $side => $moment, 'inclusive' => 'after' === $side );
			}
		}
		return $clauses;
	}
}
