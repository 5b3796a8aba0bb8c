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
use RespiraTui\Tools\StepContext;
use stdClass;

/** The `meta` argument and result of posts and terms. */
final class Meta {
	private string $kind;
	private string $subtype;
	/** @var array<string, mixed> The keys that the step changes. Null removes one. */
	private array $values = array();
	/** @var array<string, true> Those whose value is a list of rows. */
	private array $in_rows = array();

	/**
	 * @param ?int     $id       Null for an object that does not exist yet.
	 * @param string   $subtype  Its post type or taxonomy.
	 * @param string[] $row_keys Unregistered keys whose lists are to be stored as one row for each entry.
	 */
	public function __construct( string $kind, ?int $id, ?stdClass $given, string $subtype = '', array $row_keys = array() ) {
		$this->kind    = $kind;
		$this->subtype = $subtype ?: ( $id ? get_object_subtype( $kind, $id ) : '' );
		if ( $id && (array) $given ) {
			Baseline::meta( $kind, $id );
		}
		foreach ( (array) $given as $key => $value ) {
			$this->accept( $id, (string) $key, $value, in_array( (string) $key, $row_keys, true ) );
		}
	}

	/** @param mixed $value */
	private function accept( ?int $id, string $key, $value, bool $wants_rows ): void {
		$type = new MetaType( $this->kind, $this->subtype, $key );
		$rows = MetaRows::of( $this->kind, $id, $key );
		// What a read gave is left as it is stored, even where it could not be written anew.
		if ( $rows && self::may_see( $this->kind, $id, $key ) && ( ! $wants_rows || MetaRows::read_as_list( $type, $rows ) )
			&& Json::encode( Json::from_php( self::shown( $type, $rows ) ) ) === Json::encode( $value ) ) {
			return;
		}
		if ( self::is_refused( $key ) ) {
			throw new Refusal( 'respira_meta_refused', "The meta key \"$key\" cannot be written by a step." );
		}
		// Who may write a registered key can depend on the object, so for a new one that waits until it exists.
		if ( $id || ! array_column( $GLOBALS['wp_meta_keys'][ $this->kind ] ?? array(), $key ) ) {
			$this->require_right( $id, $key );
		}
		if ( Json::is_container( $value ) && strpos( Json::encode( $value ), '"__PHP_Incomplete_Class_Name":' ) ) {
			throw new Refusal( 'respira_meta_refused', "The meta \"$key\" holds a PHP object, which a step cannot write.", 400, 'Leave that key out.' );
		}
		if ( Json::is_container( $value ) && isset( Integrations::data()->builders[ $key ] ) ) {
			$this->values[ $key ] = wp_json_encode( $value );
		} elseif ( is_array( $value ) && ! ( $type->is_single() ?? ! ( $wants_rows || MetaRows::takes_rows( $this->kind, $key, $rows, $value ) ) ) ) {
			$this->values[ $key ]  = array_values( array_filter( array_map( array( $type, 'convert' ), $value ), static fn( $row ): bool => null !== $row ) );
			$this->in_rows[ $key ] = true;
		} else {
			$this->values[ $key ] = $type->convert( $value );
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

	/** What the current user may see of an object's meta. A key with several values gives a list, as does one that is registered to have several. */
	public static function read( string $kind, int $id ): stdClass {
		Reads::meta( $kind, $id );
		$meta = array();
		foreach ( self::visible( $kind, $id ) as $key => $type ) {
			$meta[ $key ] = self::shown( $type, MetaRows::of( $kind, $id, (string) $key ) );
		}
		return (object) $meta;
	}

	/** @return string[] The keys that a read gives as a list of rows. */
	public static function row_keys( string $kind, int $id ): array {
		$stored  = get_metadata( $kind, $id );
		$is_list = static fn( MetaType $type, $key ): bool => MetaRows::read_as_list( $type, $stored[ $key ] );
		return array_map( 'strval', array_keys( array_filter( self::visible( $kind, $id ), $is_list, ARRAY_FILTER_USE_BOTH ) ) );
	}

	/** @return array<string, MetaType> */
	private static function visible( string $kind, int $id ): array {
		$types    = array();
		$subtype  = get_object_subtype( $kind, $id );
		$sees_all = current_user_can( 'manage_options' );
		foreach ( array_keys( get_metadata( $kind, $id ) ?: array() ) as $key ) {
			if ( 0 !== strpos( (string) $key, '_respira_tui_' ) && ( $sees_all || self::may_see( $kind, $id, (string) $key ) ) ) {
				$types[ $key ] = new MetaType( $kind, $subtype, (string) $key );
			}
		}
		return $types;
	}

	private static function may_see( string $kind, int $id, string $key ): bool {
		return current_user_can( 'manage_options' ) || current_user_can( "edit_{$kind}_meta", $id, $key );
	}

	/** @return mixed */
	private static function shown( MetaType $type, array $rows ) {
		return MetaRows::read_as_list( $type, $rows ) ? $rows : $rows[0];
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
		$type  = $args['type'] ?? $args['taxonomy'];
		$value = (string) sanitize_meta( $key, ( new MetaType( $kind, $type, $key ) )->convert( $value ), $kind, $type );
		$ids   = Db::column( "$candidates IN (" . self::ids_sql( $kind, $key, $value ) . ')' );
		// The database ignores case and accents.
		return array_filter( $ids, static fn( string $id ): bool => in_array( $value, (array) get_metadata_raw( $kind, (int) $id, $key ), true ) );
	}

	public static function match_arg(): array {
		return array( 'match_meta_key' => Schema::text( 'Match by this key of meta, instead of by slug.', Schema::ADVANCED ) );
	}

	/** @return string[] The keys that the step changes. */
	public function keys(): array {
		return array_map( 'strval', array_keys( $this->values ) );
	}

	/** @return array<string, array{mixed, mixed}> */
	public function fields( ?int $id ): array {
		$fields = array();
		foreach ( $this->values as $key => $value ) {
			$key  = (string) $key;
			$rows = MetaRows::of( $this->kind, $id, $key );
			$old  = count( $rows ) > 1 || ( $rows && isset( $this->in_rows[ $key ] ) ) ? $rows : $rows[0] ?? null;

			$fields[ Labels::meta( $key ) ] = array( $old, $id && $this->stored_form( $key ) === $rows ? $old : $value );
		}
		return $fields;
	}

	public function write( int $id, ?StepContext $context = null ): void {
		foreach ( $this->values as $key => $value ) {
			$key = (string) $key;
			$this->require_right( $id, $key );
			$old = MetaRows::of( $this->kind, $id, $key );
			if ( null === $value || isset( $this->in_rows[ $key ] ) || count( $old ) > 1 ) {
				$this->replace_rows( $id, $key, $old );
			} else {
				self::store( $this->kind, $id, $key, $value );
			}
			if ( $context && $this->stored_form( $key ) !== $this->rows( $key ) ) {
				$context->note( "WordPress changed the meta \"$key\" as it saved it." );
			}
		}
		if ( 'post' === $this->kind && array_filter( array_keys( $this->values ), static fn( $key ): bool => MetaKinds::feeds_cache( (string) $key ) ) ) {
			MetaKinds::drop_caches( $id );
		}
	}

	/** Rows have no place but their order, so all are written again unless the new ones only add to the end. */
	private function replace_rows( int $id, string $key, array $old ): void {
		$kept = $old && array_slice( $this->stored_form( $key ), 0, count( $old ) ) === $old ? count( $old ) : 0;
		if ( ! $kept ) {
			delete_metadata( $this->kind, $id, $key );
		}
		foreach ( array_slice( $this->rows( $key ), $kept ) as $row ) {
			if ( ! add_metadata( $this->kind, $id, $key, wp_slash( $row ) ) ) {
				throw self::not_saved( $this->kind, $id, $key );
			}
		}
	}

	/** The rows that a key is to have. */
	private function rows( string $key ): array {
		$value = $this->values[ $key ];
		return null === $value || isset( $this->in_rows[ $key ] ) ? (array) $value : array( $value );
	}

	/** Those rows after the key's sanitizer. */
	private function stored_form( string $key ): array {
		return array_map( fn( $row ) => self::as_stored( sanitize_meta( $key, $row, $this->kind, $this->subtype ) ), $this->rows( $key ) );
	}

	private static function not_saved( string $kind, int $id, string $key ): Refusal {
		WriteGuard::require_baseline( "{$kind}meta", $id, strtolower( $key ) );
		return new Refusal( 'respira_write_failed', "WordPress did not save the meta \"$key\".", 400, Writes::CHARSET_HINT );
	}

	/** @param mixed $value */
	public static function store( string $kind, int $id, string $key, $value ): void {
		// False also means "unchanged", so the stored value must be checked.
		if ( ! update_metadata( $kind, $id, $key, wp_slash( $value ) ) && ! self::holds( $kind, $id, $key, $value ) ) {
			throw self::not_saved( $kind, $id, $key );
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
