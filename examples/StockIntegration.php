<?php
declare( strict_types=1 );

namespace ExampleStock;

use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Tool;

/** Tells respira-tui what the plugin's tables mean, and gives playbooks a tool for it. */
final class StockIntegration extends BaseIntegration {
	public function name(): string {
		return 'example-stock';
	}

	public function is_active(): bool {
		return function_exists( __NAMESPACE__ . '\set_quantity' );
	}

	public function describe( PluginData $data ): void {
		$data->counters( 'stock', 'views' );
		$data->tables( PluginData::DERIVED, 'stock_total' );
	}

	public function owner_of( string $table, array $row ): ?ObjectId {
		return 'stock' === $table ? ObjectId::of( 'post', $row['item'] ) : null;
	}

	public function rebuild( array $objects ): void {
		if ( ObjectId::numbers( 'post', $objects ) ) {
			add_up();
		}
	}

	public function tools(): array {
		$fields = array( 'id' => Schema::integer( 'The post.' ), 'quantity' => Schema::integer( 'How many there are.', array( 'minimum' => 0 ) ) );
		$spec   = array(
			'name'           => 'stock_set_quantity',
			'label'          => 'Set stock',
			'group'          => 'Stock',
			'description'    => 'Sets how many of an item are in stock.',
			'capability'     => 'edit_posts',
			'args'           => Schema::record( $fields, array( 'id', 'quantity' ) ),
			'result'         => Schema::record( $fields ),
			'writes_options' => false,
			'plan'           => array( self::class, 'plan' ),
		);
		return array( new Tool( $spec ) );
	}

	/** Makes every check, and writes nothing: a preview only describes the plan. */
	public static function plan( array $args ): Plan {
		list( 'id' => $id, 'quantity' => $quantity ) = $args;
		Refusal::unless_allowed( "edit post $id", 'edit_post', $id );
		$change = Plan::change( "post:$id", get_the_title( $id ), 'updated', array( 'stock' => array( quantity( $id ), $quantity ) ) );
		$write  = static function () use ( $args ): array {
			set_quantity( $args['id'], $args['quantity'] );
			return $args;
		};
		$result = array( 'id' => $id, 'quantity' => $quantity );
		// The result if nothing changes, and the one that a preview may assume, are the same here.
		return Plan::of_one( $change, $write, $result, $result );
	}
}
