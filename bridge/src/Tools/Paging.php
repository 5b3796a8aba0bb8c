<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Limits;
use RespiraTui\Playbooks\Dates;
use RespiraTui\Playbooks\Shape;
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
			'search'   => Shape::text( 'Words to look for.' ),
			'all'      => Shape::flag( 'Every match, not one page.' ),
			'per_page' => Shape::integer( 'How many to a page; 20 unless set.', array( 'minimum' => 1, 'maximum' => 1000 ) ),
			'page'     => Shape::integer( 'Which page, from 1.', array( 'minimum' => 1, 'maximum' => 1000000 ) + Shape::ADVANCED ),
		);
	}

	public static function schema( string $key, stdClass $item, array $more = array() ): stdClass {
		$counts = array(
			'total'       => Shape::integer( 'How many match in all.' ),
			'page'        => Shape::integer(),
			'per_page'    => Shape::integer(),
			'perPage'     => Shape::integer( 'The same as per_page.' ),
			'total_pages' => Shape::integer(),
		);
		return Shape::record( array( $key => Shape::list( $item ) ) + $counts + $more );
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
		$date = array( 'format' => 'date-time' ) + Shape::ADVANCED;
		return array(
			"{$prefix}after"  => Shape::text( "Only those $verb at or after this, in the site's time.", $date ),
			"{$prefix}before" => Shape::text( "Only those $verb before this, in the site's time.", $date ),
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
