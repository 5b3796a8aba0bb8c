<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Reply;
use RespiraTui\Api\Request;
use RespiraTui\CoreTools\Flow\NestedPlaybook;
use RespiraTui\Playbooks\Analysis;
use RespiraTui\Playbooks\Callees;
use RespiraTui\Playbooks\SavedSecrets;
use RespiraTui\Playbooks\Store;
use RespiraTui\Schema\Inputs;
use RespiraTui\Schema\Problems;
use RespiraTui\Sessions\ReviewRule;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use stdClass;

/** Managing playbooks. */
final class PlaybookRoutes {
	public static function list( Request $request ): array {
		if ( ! $request->flag( 'full' ) ) {
			return Store::summaries();
		}
		$ids = $request->list( 'ids', 'string' );
		return array_map( array( SavedSecrets::class, 'shown' ), $ids ? Store::some( $ids ) : Store::all() );
	}

	public static function get( Request $request, string $id ): stdClass {
		$playbook = SavedSecrets::shown( Store::saved( $id ) );
		return $request->flag( 'brief' ) ? (object) array_diff_key( (array) $playbook, array( 'output_schema' => true ) ) : $playbook;
	}

	public static function create( Request $request ): stdClass {
		$definition = $request->required( 'definition', 'object' );
		// Taking the id of a deleted playbook would edit those that still call it.
		$caller = ReviewRule::applies() && is_string( $definition->id ?? null ) ? NestedPlaybook::first_caller( $definition->id ) : null;
		if ( null !== $caller ) {
			ReviewRule::refuse_if_applies( "save a playbook under an id that \"$caller\" calls" );
		}
		$saved = Store::create( $definition, $request->flag( 'from_file' ) );
		return SavedSecrets::shown( $saved );
	}

	public static function replace( Request $request, string $id ): stdClass {
		// Other people run it, and would run the edit unreviewed.
		ReviewRule::refuse_if_applies( 'edit a saved playbook' );
		$version = $request->optional( 'expected_version', 'integer' );
		$saved   = Store::replace( $id, $request->required( 'definition', 'object' ), $version, $request->flag( 'from_file' ) );
		return SavedSecrets::shown( $saved );
	}

	/** @return array[] A reply for each of the first saves. One that is refused does not hold up the others. */
	public static function save_all( Request $request ): array {
		$save = static function ( stdClass $body ) use ( $request ): array {
			$one = new Request( '', '', $body, $request->transport );
			try {
				$id    = $one->optional( 'replaces', 'string' );
				$reply = new Reply( 200, null === $id ? self::create( $one ) : self::replace( $one, $id ) );
			} catch ( Refusal $refusal ) {
				$reply = Reply::refusing( $refusal );
			}
			return (array) $reply;
		};
		return Limits::map_in_time( $save, $request->list( 'saves', 'object' ) );
	}

	public static function update( Request $request, string $id ): stdClass {
		$saved = Store::update( $id, $request->required( 'changes', 'object' ), $request->optional( 'expected_version', 'integer' ) );
		return SavedSecrets::shown( $saved );
	}

	public static function delete( Request $request, string $id ): array {
		Store::delete( $id );
		return array( 'id' => $id, 'deleted' => true );
	}

	public static function versions( Request $request, string $id ): array {
		return SavedSecrets::shown_versions( Store::versions( $id ) );
	}

	public static function validate( Request $request ): array {
		$definitions = $request->list( 'definitions', 'object' );
		if ( $definitions ) {
			$check = static fn(): array => Limits::map_in_time( static fn( stdClass $one ): array => self::problems_of( $one ), $definitions );
			return Callees::including( $request->list( 'callees', 'object' ), $check );
		}
		return ( new Analysis( $request->required( 'definition', 'object' ) ) )->describe();
	}

	public static function check_rows( Request $request, string $id ): array {
		$schema = Store::get( $id )->definition->input_schema;
		$found  = array();
		foreach ( $request->list( 'rows', 'object' ) as $row => $args ) {
			$problems = new Problems();
			Inputs::check( $schema, $args, $problems );
			array_push( $found, ...array_map( static fn( array $problem ): array => array( 'row' => $row ) + $problem, $problems->found ) );
		}
		return $found;
	}

	/** Being past a limit is one file's problem, and no reason to leave the others unchecked. */
	private static function problems_of( stdClass $definition ): array {
		try {
			$analysis = new Analysis( $definition );
			return array( 'problems' => $analysis->problems_to_save(), 'extensions' => $analysis->extensions->found );
		} catch ( Refusal $refusal ) {
			return array( 'problems' => array( array( 'pointer' => '' ) + $refusal->body() ) );
		}
	}
}
