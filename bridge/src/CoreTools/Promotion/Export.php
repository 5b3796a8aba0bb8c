<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\References\Marker;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\CoreTools\References\SessionRows;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\Table;
use RespiraTui\Schema\Secrets;
use RespiraTui\Sessions\Labels;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Sessions\Session;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;

/** What a session changed, in a form that another site can apply. It is read from the journal, so it is the same whichever tool wrote. */
final class Export {
	public const FORMAT = 2;

	public SessionRows $rows;
	public Marker $marker;
	public int $user_id;
	/** @var array<string, true> What plugins wrote in passing, which the other site's plugins write for themselves. */
	public array $left = array();

	/** @var array<string, true> The lists in options whose rows have been described. */
	public array $lists = array();

	/** @var array<string, string[]> For the object in hand: the plugins and fields that its values need on the target. */
	private array $needs = array();
	/** @var array[] */
	private array $objects = array();
	/** @var array[] */
	private array $refused = array();

	/**
	 * @param string[]              $skipped Objects to leave out.
	 * @param array<string, string> $kinds   For the marker.
	 */
	public static function of( Session $session, array $skipped, array $kinds ): array {
		if ( in_array( $session->status, array( 'running', 'interrupted' ), true ) ) {
			throw new Refusal( 'respira_not_promotable', "The session is $session->status, so it holds only part of a change.", 409 );
		}
		if ( $session->facts->partly_restorable ?? false ) {
			throw new Refusal( 'respira_not_promotable', 'A plugin wrote something in this session that was not recorded, so it cannot be repeated.', 409 );
		}
		$export                = new self( $session );
		$export->marker->kinds = $kinds;
		foreach ( array_diff( $skipped, array_keys( $export->rows->objects ) ) as $object ) {
			throw new Refusal( 'respira_invalid_request', "The session has no change to \"$object\".", 400, '`respira-tui diff` names its objects.' );
		}
		foreach ( array_diff_key( $export->rows->objects, array_flip( $skipped ) ) as $object => $rows ) {
			$export->add( $object, $rows );
		}
		$notes = array(
			$export->rows->restored ? "Left out, since they have been restored: {$export->rows->restored} of the session's objects." : '',
			$export->left ? 'Not carried, since each site makes its own: ' . implode( ', ', array_keys( $export->left ) ) . '.' : '',
		);
		$head  = array( 'format' => self::FORMAT, 'session' => $session->id, 'label' => $session->facts->label, 'from' => get_option( 'home' ) );
		$lists = array( 'objects' => $export->objects, 'references' => $export->marker->references, 'addresses' => $export->marker->addresses->list );
		$head += array( 'plugins' => self::plugins() );
		return array( 'promotion' => $head + $lists, 'refused' => $export->refused, 'notes' => array_values( array_filter( $notes ) ) );
	}

	private function __construct( Session $session ) {
		$this->rows    = new SessionRows( $session );
		$this->marker  = new Marker( $this->rows );
		$this->user_id = $session->user_id;
	}

	public static function refusal( string $cause ): Refusal {
		return new Refusal( 'respira_not_portable', $cause );
	}

	/** Secrets belong to one site, and would be kept in the other's record of the run. */
	public static function refuse_secrets( string $name, array $texts, bool $is_marked ): void {
		foreach ( $texts as $text ) {
			$value     = Json::from_php( Serialized::read( $text ) );
			$holds_one = is_string( $value ) ? Secrets::contains_secret( $value ) : ! Json::same( ( new Secrets() )->scrub( $value ), $value );
			$is_marked = $is_marked || $holds_one;
		}
		if ( $is_marked || Secrets::is_secret_name( $name ) ) {
			throw self::refusal( "\"$name\" holds a secret, which is never carried to another site." );
		}
	}

	/**
	 * Notes what the target must have for a meta key or an option to take effect.
	 *
	 * @param string $sibling The value under that name with an underscore before it.
	 * @return bool Whether it is a field whose type is known.
	 */
	public function note_needs( string $name, string $sibling ): bool {
		$plugin   = Rules::get()->owner_of( $name );
		$is_field = (bool) Rules::get()->defines_field( $sibling );
		if ( $plugin ) {
			$this->needs[ $plugin ] = array( 'plugin', $plugin );
		}
		if ( $is_field ) {
			$this->needs[ $sibling ] = array( 'field', $sibling, $name );
		}
		return $is_field;
	}

	/** @return string[] The folders of the active plugins, for those who may see them. */
	public static function plugins(): array {
		$files = array_merge( (array) get_option( 'active_plugins' ), array_keys( (array) get_site_option( 'active_sitewide_plugins', array() ) ) );
		$names = array_map( static fn( string $file ): string => basename( strtok( $file, '/' ), '.php' ), array_filter( $files ) );
		return current_user_can( 'activate_plugins' ) ? array_values( preg_grep( '/^respira/', $names, PREG_GREP_INVERT ) ) : array();
	}

	/** @param RowHistory[] $rows */
	private function add( string $object, array $rows ): void {
		$id    = ObjectId::parse( $object );
		$named = array( 'object' => $object, 'label' => Labels::object( $object, $rows ) );
		$rows  = array_filter( $rows, static fn( RowHistory $row ): bool => ! $row->created() || ! $row->deleted() );
		try {
			$this->needs = array();

			$parts = array();
			$core  = array();
			foreach ( $rows as $row ) {
				$table = $row->is_file() ? null : Table::find( $row->first->table );
				if ( $row->is_file() || ( $table && $table->role ) ) {
					$core[] = $row;
				} elseif ( ! $table || ! RowKinds::is_queue( $table ) ) {
					$parts[] = RecordExport::of_row( $this, $table, $row );
				}
			}
			$parts = array_filter( array_merge( array( $core ? $this->of_core( $id, $core ) : null ), $parts ) );
			foreach ( $parts as $part ) {
				$needs           = array_merge( array_values( $this->needs ), ContentNeeds::of( $part ) );
				$checks          = array( 'needs' => $needs, 'numbers' => UnclearNumbers::of( $this, $part ) );
				$this->objects[] = array_diff_key( $part, array( 'typed' => true ) ) + $named + $checks;
			}
		} catch ( Refusal $refusal ) {
			$this->refused[] = $named + array( 'field' => '', 'message' => $refusal->getMessage() );
		}
	}

	/** @param RowHistory[] $rows */
	private function of_core( ObjectId $id, array $rows ): ?array {
		switch ( $id->kind ) {
			case 'term':
				$taxonomy = $this->rows->columns( 'term', $id->number(), SessionRows::BEFORE )['taxonomy'] ?? '';
				if ( isset( Rules::get()->records[ $taxonomy ] ) ) {
					return RecordExport::of_term( $this, $taxonomy, $id->number() );
				}
				return ObjectExport::of( $this, $id );
			case 'post':
				return ObjectExport::of( $this, $id );
			case 'option':
				return OptionExport::of( $this, $rows[0] );
			case 'comment':
			case 'user':
				throw self::refusal( "Each site has its own {$id->kind}s." );
			default:
				throw self::refusal( 'Nothing tells what it would be on another site.' );
		}
	}
}
