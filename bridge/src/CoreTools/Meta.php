<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Model\CoreTables;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Runs\Guard\WriteGuard;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;
use stdClass;

/** The `meta` argument and result of posts and terms. */
final class Meta {
	private string $kind;
	private array $values;

	/** @param ?int $id Null for an object that does not exist yet. */
	public function __construct( string $kind, ?int $id, ?stdClass $given ) {
		$this->kind   = $kind;
		$this->values = Json::to_php( $given ?? array() );
		if ( $id && $this->values ) {
			Baseline::meta( $kind, $id );
		}
		foreach ( $this->values as $key => $value ) {
			$key = (string) $key;
			if ( self::is_refused( $key ) ) {
				throw new Refusal( 'respira_meta_refused', "The meta key \"$key\" cannot be written by a step." );
			}
			// Who may write a registered key can depend on the object, so for a new one that waits until it exists.
			if ( $id || ! array_column( $GLOBALS['wp_meta_keys'][ $kind ] ?? array(), $key ) ) {
				$this->require_right( $id, $key );
			}
			if ( is_array( $value ) && isset( Integrations::data()->builders[ $key ] ) ) {
				$this->values[ $key ] = wp_json_encode( $given->$key );
			}
		}
	}

	/** The database ignores accents and trailing spaces in a key, so the check must too. */
	public static function is_refused( string $key ): bool {
		$is_malformed = '' === $key || mb_strlen( $key ) > 255 || trim( $key ) !== $key || preg_match( '/[\p{C}\\\\]/u', $key );
		return $is_malformed || MetaKinds::is( MetaKinds::READ_ONLY, remove_accents( $key ) );
	}

	/** Keys that begin with _ are plugins' own, such as an SEO title. WordPress lets nobody edit those; administrators may here. */
	public static function may_write( string $kind, ?int $id, string $key ): bool {
		$is_protected = is_protected_meta( remove_accents( $key ), $kind );
		if ( $is_protected && current_user_can( 'manage_options' ) ) {
			return true;
		}
		return $id ? current_user_can( "edit_{$kind}_meta", $id, $is_protected ? remove_accents( $key ) : $key ) : ! $is_protected;
	}

	/** @param string[] $subtypes The post types or taxonomies whose registered keys forms should offer. */
	public static function schema( string $kind, array $subtypes, string $description, array $more = array() ): stdClass {
		$known = array();
		foreach ( array_merge( array( '' ), $subtypes ) as $subtype ) {
			foreach ( get_registered_meta_keys( $kind, $subtype ) as $key => $registration ) {
				$known[ $key ] = Schema::of( null, (string) $registration['description'], Schema::ADVANCED );
			}
		}
		$keys = $known ? array( 'properties' => (object) $known, 'additionalProperties' => true ) : array();
		return Schema::of( 'object', $description, $keys + $more );
	}

	/** What the current user may see of an object's meta. A key with several values gives a list. */
	public static function read( string $kind, int $id ): stdClass {
		Reads::meta( $kind, $id );
		$meta     = array();
		$sees_all = current_user_can( 'manage_options' );
		foreach ( (array) get_metadata( $kind, $id ) as $key => $stored ) {
			if ( $sees_all || current_user_can( "edit_{$kind}_meta", $id, (string) $key ) ) {
				$values       = array_map( static fn( ?string $text ) => Serialized::read( (string) $text ), $stored );
				$meta[ $key ] = 1 === count( $values ) ? $values[0] : $values;
			}
		}
		return (object) $meta;
	}

	/** SQL for the ids of the objects that have a key, or that value under it. */
	public static function ids_sql( string $kind, ?string $key, ?string $value ): string {
		if ( null === $key ) {
			throw new Refusal( 'respira_invalid_args', '"meta_value" needs a "meta_key".' );
		}
		$key   = self::searchable( $kind, $key );
		$where = null === $value
			? 'meta_key = ' . Db::quote( $key )
			: MetaIndex::condition( $kind, $key, array( $value ) ) . ' AND meta_value = ' . Db::quote( $value );
		return 'SELECT ' . CoreTables::owner( "{$kind}meta" )['column'] . ' FROM ' . _get_meta_table( $kind ) . " WHERE $where";
	}

	public static function searchable( string $kind, string $key ): string {
		if ( ! self::may_write( $kind, null, $key ) ) {
			throw Refusal::forbidden( "search by the meta \"$key\"" );
		}
		return $key;
	}

	/**
	 * For a create-or-update: the objects whose `match_meta_key` has exactly the value that `meta` gives it.
	 *
	 * @param string $candidates SQL for ids, ending in the column that holds them.
	 * @return string[]
	 */
	public static function matching( string $kind, array $args, string $candidates ): array {
		$key   = $args['match_meta_key'];
		$value = $args['meta']->$key ?? null;
		if ( ! is_scalar( $value ) || '' === (string) $value ) {
			throw new Refusal( 'respira_invalid_args', "To match by \"$key\", \"meta\" must give it a value." );
		}
		$value = (string) sanitize_meta( $key, (string) $value, $kind, $args['type'] ?? $args['taxonomy'] );
		$ids   = Db::column( "$candidates IN (" . self::ids_sql( $kind, $key, $value ) . ')' );
		// The database ignores case and accents.
		return array_filter( $ids, static fn( string $id ): bool => in_array( $value, (array) get_metadata_raw( $kind, (int) $id, $key ), true ) );
	}

	public static function match_arg(): array {
		return array( 'match_meta_key' => Schema::text( 'Match by this key of meta, instead of by slug.', Schema::ADVANCED ) );
	}

	/** @return array<string, array{mixed, mixed}> */
	public function fields( ?int $id ): array {
		$fields = array();
		foreach ( $this->values as $key => $value ) {
			$key = (string) $key;
			$old = $id && metadata_exists( $this->kind, $id, $key ) ? get_metadata_raw( $this->kind, $id, $key, true ) : null;
			$new = self::as_stored( $value );

			$fields[ Labels::meta( $key ) ] = array( $old, $id && null !== $new && self::holds( $this->kind, $id, $key, $new ) ? $old : $new );
		}
		return $fields;
	}

	/** Null removes a key. */
	public function write( int $id ): void {
		foreach ( $this->values as $key => $value ) {
			$this->require_right( $id, (string) $key );
			if ( null === $value ) {
				delete_metadata( $this->kind, $id, (string) $key );
			} else {
				self::store( $this->kind, $id, (string) $key, self::as_stored( $value ) );
			}
		}
		if ( 'post' === $this->kind && array_filter( array_keys( $this->values ), static fn( $key ): bool => MetaKinds::feeds_cache( (string) $key ) ) ) {
			MetaKinds::drop_caches( $id );
		}
	}

	/** @param mixed $value */
	public static function store( string $kind, int $id, string $key, $value ): void {
		// False also means "unchanged", so the stored value must be checked.
		if ( ! update_metadata( $kind, $id, $key, wp_slash( $value ) ) && ! self::holds( $kind, $id, $key, $value ) ) {
			WriteGuard::require_baseline( "{$kind}meta", $id, strtolower( $key ) );
			throw new Refusal( 'respira_write_failed', "WordPress did not save the meta \"$key\".", 400, Writes::CHARSET_HINT );
		}
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	private static function as_stored( $value ) {
		return is_scalar( $value ) ? (string) $value : $value;
	}

	/** @param mixed $value */
	private static function holds( string $kind, int $id, string $key, $value ): bool {
		$clean = self::as_stored( sanitize_meta( $key, $value, $kind, get_object_subtype( $kind, $id ) ) );
		return metadata_exists( $kind, $id, $key ) && get_metadata_raw( $kind, $id, $key, true ) === $clean;
	}

	private function require_right( ?int $id, string $key ): void {
		if ( ! self::may_write( $this->kind, $id, $key ) ) {
			throw Refusal::forbidden( "write the meta \"$key\"" );
		}
	}
}
