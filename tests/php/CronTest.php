<?php
declare( strict_types=1 );

use PHPUnit\Framework\TestCase;
use RespiraTui\Schedules\Cron;
use RespiraTui\Support\Refusal;

final class CronTest extends TestCase {
	/** In 2030, London's clocks skip from 01:00 on 31 March, and go back from 02:00 on 27 October. */
	public static function times(): array {
		return array(
			'weekly, over the change'  => array( '0 9 * * 1', '03-20 00:00', '03-25 09:00 GMT, 04-01 09:00 BST' ),
			'a time that is skipped'   => array( '30 1 * * *', '03-30 12:00', '03-31 02:30 BST, 04-01 01:30 BST' ),
			'a time that comes twice'  => array( '30 1 * * *', '10-26 12:00', '10-27 01:30 BST, 10-28 01:30 GMT' ),
			'hourly, as it repeats'    => array( '30 * * * *', '10-27 00:45', '10-27 01:30 BST, 10-27 01:30 GMT, 10-27 02:30 GMT' ),
			'hourly, as it skips'      => array( '30 * * * *', '03-31 00:15', '03-31 00:30 GMT, 03-31 02:30 BST, 03-31 03:30 BST' ),
			'steps and lists'          => array( '*/40 8,20 * * *', '01-01 08:00', '01-01 08:40 GMT, 01-01 20:00 GMT' ),
			'names, to Sunday'         => array( '0 0 * JAN Sat-Sun', '01-01 00:00', '01-05 00:00 GMT, 01-06 00:00 GMT, 01-12 00:00 GMT' ),
			'the day or the weekday'   => array( '0 0 8 * 7', '01-01 00:00', '01-06 00:00 GMT, 01-08 00:00 GMT' ),
			'months that have the day' => array( '0 0 31 * *', '01-31 00:00', '03-31 00:00 GMT, 05-31 00:00 BST' ),
			'a name'                   => array( '@monthly', '01-01 00:00', '02-01 00:00 GMT' ),
		);
	}

	/** @dataProvider times */
	public function test_the_next_times( string $line, string $from, string $expected ): void {
		$zone  = new DateTimeZone( 'Europe/London' );
		$cron  = new Cron( $line );
		$time  = ( new DateTimeImmutable( "2030-$from", $zone ) )->getTimestamp();
		$found = array();
		while ( count( $found ) <= substr_count( $expected, ',' ) ) {
			$time    = $cron->next( $time, $zone );
			$found[] = ( new DateTimeImmutable( "@$time" ) )->setTimezone( $zone )->format( 'm-d H:i T' );
			$this->assertSame( $time, $cron->last( $time + 59, $zone ) );
		}
		$this->assertSame( $expected, implode( ', ', $found ) );
	}

	public static function mistakes(): array {
		return array(
			array( '0 9 * *', 'five fields' ),
			array( '60 9 * * *', 'minute must be from 0 to 59' ),
			array( '0 9 * * funday', 'weekday must be' ),
			array( '*/0 9 * * *', 'range or step' ),
			array( '0 9-5 * * *', 'backwards' ),
			array( '0 0 30 2 *', 'No such day' ),
		);
	}

	/** @dataProvider mistakes */
	public function test_a_mistake_is_named( string $line, string $cause ): void {
		$this->expectException( Refusal::class );
		$this->expectExceptionMessage( $cause );
		( new Cron( $line ) )->next( 0, new DateTimeZone( 'UTC' ) );
	}
}
