<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use stdClass;

/** Saved playbooks. Every save adds a version, and one row points at the current one. */
final class Store {
	/** @return stdClass[] */
	public static function summaries(): array {
		$rows = self::exists() ? Db::rows( 'SELECT * FROM ' . Tables::name( 'playbooks' ) . ' ORDER BY id' ) : array();
		return array_map( array( self::class, 'summary' ), $rows );
	}

	/** @return stdClass[] */
	public static function all(): array {
		return self::select( '1 = 1' );
	}

	/**
	 * @param string[] $ids
	 * @return stdClass[] Those that exist.
	 */
	public static function some( array $ids ): array {
		$ids = array_filter( $ids, array( self::class, 'is_id' ) );
		return $ids ? self::select( 'id IN ' . Db::list( $ids ) ) : array();
	}

	/** @return string[] */
	public static function ids( int $most ): array {
		return self::exists() ? Db::column( 'SELECT id FROM ' . Tables::name( 'playbooks' ) . " ORDER BY id LIMIT $most" ) : array();
	}

	public static function find( string $id ): ?stdClass {
		return self::is_id( $id ) ? ( self::select( 'id = ' . Db::quote( $id ) )[0] ?? null ) : null;
	}

	/** For running it: every secret input is marked as one. */
	public static function get( string $id ): stdClass {
		$playbook                           = self::saved( $id );
		$playbook->definition->input_schema = SavedSecrets::marked_schema( $playbook );
		return $playbook;
	}

	public static function saved( string $id ): stdClass {
		$playbook = self::find( $id );
		if ( ! $playbook ) {
			$hint = Suggest::hint( $id, array_column( self::summaries(), 'id' ) );
			throw new Refusal( 'respira_playbook_not_found', "There is no playbook \"$id\".", 404, $hint );
		}
		return $playbook;
	}

	/** @return stdClass[] Newest first. Those of a deleted playbook stay, as its sessions refer to them. */
	public static function versions( string $id ): array {
		$table = Tables::name( 'versions' );
		$sql   = "SELECT version, saved FROM $table WHERE playbook = '$id' ORDER BY version DESC";
		$rows  = Tables::exist( 'versions' ) && self::is_id( $id ) ? Db::rows( $sql ) : array();
		if ( ! $rows ) {
			self::saved( $id );
		}
		$version = static fn( array $row ): stdClass => (object) ( array( 'version' => (int) $row['version'] ) + (array) Json::decode( $row['saved'] ) );
		return array_map( $version, $rows );
	}

	/** @param bool $from_file Whether it is kept in a file too, so that a later push may replace it unseen. */
	public static function create( stdClass $definition, bool $from_file = false ): stdClass {
		return self::save( self::unmasked( $definition ), null, $from_file );
	}

	public static function replace( string $id, stdClass $definition, ?int $expected_version, bool $from_file = false ): stdClass {
		$current = self::saved( $id );
		if ( ( $definition->id ?? null ) !== $id ) {
			throw new Refusal( 'respira_playbook_id_fixed', "The id of \"$id\" cannot change.", 400, 'Create a new playbook under the other id.' );
		}
		$definition = self::unmasked( $definition );
		if ( Json::encode( $definition ) === Json::encode( $current->definition ) ) {
			return $current;
		}
		if ( null !== $expected_version && $expected_version !== $current->version ) {
			throw self::conflict( $id );
		}
		return self::save( $definition, $current, $from_file );
	}

	/** Replaces top-level keys; null removes one. */
	public static function update( string $id, stdClass $changes, ?int $expected_version ): stdClass {
		$current = self::saved( $id );
		$merged  = array_filter( array_replace( (array) $current->definition, (array) $changes ), static fn( $value ): bool => null !== $value );
		return self::replace( $id, (object) $merged, $expected_version ?? $current->version );
	}

	public static function delete( string $id ): void {
		self::saved( $id );
		Tables::prepare_for_writing();
		Db::run( 'DELETE FROM ' . Tables::name( 'playbooks' ) . ' WHERE id = ' . Db::quote( $id ) );
	}

	public static function count_invocations( string $id, int $count ): void {
		$set = "invocation_count = invocation_count + $count, last_invoked_at = " . time();
		if ( self::exists() ) {
			Db::run( 'UPDATE ' . Tables::name( 'playbooks' ) . " SET $set WHERE id = " . Db::quote( $id ) );
		}
	}

	/** @return array{playbooks: string, definitions: string} Both change when a playbook does, and the first also when one runs. */
	public static function stamps(): array {
		$columns = "CONCAT(id, ' ', version) AS saved, invocation_count";
		$rows    = self::exists() ? Db::rows( "SELECT $columns FROM " . Tables::name( 'playbooks' ) . ' ORDER BY id' ) : array();
		$saved   = md5( implode( ',', array_column( $rows, 'saved' ) ) );
		return array( 'playbooks' => $saved . array_sum( array_column( $rows, 'invocation_count' ) ), 'definitions' => $saved );
	}

	private static function unmasked( stdClass $definition ): stdClass {
		$unmasking = new Unmasking( $definition );
		$unmasking->problems->refuse( 'respira_playbook_invalid' );
		return $unmasking->definition;
	}

	private static function save( stdClass $definition, ?stdClass $current, bool $from_file ): stdClass {
		$analysis = new Analysis( $definition );
		$analysis->refuse_if_invalid();
		Tables::prepare_for_writing();

		$id       = $definition->id;
		$versions = Tables::name( 'versions' );
		$version  = 1 + (int) Db::value( "SELECT MAX(version) FROM $versions WHERE playbook = '$id'" );
		$by       = wp_get_current_user()->user_login;
		$at       = Json::time( time() );
		$saved    = array( 'saved_by' => $by, 'saved_at' => $at, 'definition' => $definition )
			+ array( 'output_schema' => $analysis->output_schema, 'writes' => $analysis->writes, 'from_file' => $from_file );
		$summary  = array(
			'label'       => $definition->label,
			'description' => $definition->description ?? '',
			'step_count'  => count( $definition->steps ),
			'created_by'  => $current->created_by ?? $by,
			'created_at'  => $current->created_at ?? $at,
		);
		$head     = array( 'version' => $version, 'summary' => Json::encode( $summary ) );

		// Each statement takes effect only if nobody else got there first, so saving needs no lock.
		if ( Db::insert( $versions, array( array( 'playbook' => $id, 'version' => $version, 'saved' => Json::encode( $saved ) ) ), 'INSERT IGNORE' ) ) {
			$moved = $current
				? Db::update( Tables::name( 'playbooks' ), $head, "id = '$id' AND version = $current->version" )
				: Db::insert( Tables::name( 'playbooks' ), array( compact( 'id' ) + $head ), 'INSERT IGNORE' );
			if ( $moved ) {
				return self::saved( $id );
			}
			Db::run( "DELETE FROM $versions WHERE playbook = '$id' AND version = $version" );
		}
		if ( $current ) {
			throw self::conflict( $id );
		}
		throw new Refusal( 'respira_playbook_exists', "The playbook \"$id\" already exists.", 409, 'Update it, or pick another id.' );
	}

	private static function conflict( string $id ): Refusal {
		$current = self::saved( $id );
		return new Refusal(
			'respira_version_conflict',
			"\"$id\" has changed since you read it: $current->updated_by saved version $current->version at $current->updated_at.",
			409,
			'Read it again, and make your change on that version.',
			array( 'version' => $current->version )
		);
	}

	/** @return stdClass[] */
	private static function select( string $where ): array {
		$from      = Tables::name( 'playbooks' ) . ' p JOIN ' . Tables::name( 'versions' ) . ' v ON v.playbook = p.id AND v.version = p.version';
		$playbooks = array();
		foreach ( self::exists() ? Db::rows( "SELECT p.*, v.saved FROM $from WHERE $where ORDER BY p.id" ) : array() as $row ) {
			$saved                   = Json::decode( $row['saved'] );
			$playbook                = self::summary( $row );
			$playbook->definition    = $saved->definition;
			$playbook->output_schema = $saved->output_schema;
			$playbook->writes        = $saved->writes;
			$playbook->updated_by    = $saved->saved_by;
			$playbook->updated_at    = $saved->saved_at;
			$playbook->from_file     = $saved->from_file ?? false;
			$playbooks[]             = $playbook;
		}
		return $playbooks;
	}

	private static function summary( array $row ): stdClass {
		$names  = array( 'id' => $row['id'], 'ability_id' => AbilityName::PREFIX . $row['id'] );
		$counts = array(
			'version'          => (int) $row['version'],
			'invocation_count' => (int) $row['invocation_count'],
			'last_invoked_at'  => Json::time( (int) $row['last_invoked_at'] ),
		);
		return (object) array_merge( $names, (array) Json::decode( $row['summary'] ), $counts );
	}

	private static function exists(): bool {
		return Tables::exist( 'playbooks', 'versions' );
	}

	private static function is_id( string $id ): bool {
		return (bool) preg_match( '/^[a-z0-9-]{1,48}$/D', $id );
	}
}
