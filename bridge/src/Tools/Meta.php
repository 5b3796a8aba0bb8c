<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Caches;
use RespiraTui\Json;
use RespiraTui\Playbooks\Shape;
use RespiraTui\Playbooks\Templates\Html;
use RespiraTui\Refusal;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Serialized;
use stdClass;

/** The `meta` argument and result of posts and terms. */
final class Meta {
	/** These name files on the server. */
	private const REFUSED = '/^_wp_(attached_file|attachment_metadata|attachment_backup_sizes|font_face_file)$/iD';

	private string $kind;
	private array $values;

	/** @param ?int $id Null for an object that is yet to be made. */
	public function __construct( string $kind, ?int $id, ?stdClass $given ) {
		$this->kind   = $kind;
		$this->values = Json::to_php( $given ?? array() );
		foreach ( $this->values as $key => $value ) {
			$key = (string) $key;
			// The database takes accented and padded spellings for the plain key, so it is the plain one that counts.
			if ( '' === $key || mb_strlen( $key ) > 255 || trim( $key ) !== $key || preg_match( '/[\p{C}\\\\]/u', $key ) || preg_match( self::REFUSED, remove_accents( $key ) ) ) {
				throw new Refusal( 'respira_meta_refused', "The meta key \"$key\" cannot be written by a step." );
			}
			// Who may write a registered key can depend on the object, so for a new one that waits until it exists.
			if ( $id || ! array_column( $GLOBALS['wp_meta_keys'][ $kind ] ?? array(), $key ) ) {
				$this->require_right( $id, $key );
			}
			if ( '_elementor_data' === $key && is_array( $value ) ) {
				$this->values[ $key ] = wp_json_encode( $given->$key );
			}
		}
	}

	/** @param string[] $subtypes The post types or taxonomies whose registered keys forms should offer. */
	public static function schema( string $kind, array $subtypes, string $description ): stdClass {
		$known = array();
		foreach ( array_merge( array( '' ), $subtypes ) as $subtype ) {
			foreach ( get_registered_meta_keys( $kind, $subtype ) as $key => $registration ) {
				$known[ $key ] = Shape::of( null, (string) $registration['description'], Shape::ADVANCED );
			}
		}
		return Shape::of( 'object', $description, $known ? array( 'properties' => (object) $known, 'additionalProperties' => true ) : array() );
	}

	/** What the current user may see of an object's meta. A key with several values gives a list. */
	public static function read( string $kind, int $id ): stdClass {
		$meta = array();
		foreach ( (array) get_metadata( $kind, $id ) as $key => $stored ) {
			if ( current_user_can( 'manage_options' ) || current_user_can( "edit_{$kind}_meta", $id, (string) $key ) ) {
				$values       = array_map( static fn( ?string $text ) => Serialized::read( (string) $text ), $stored );
				$meta[ $key ] = 1 === count( $values ) ? $values[0] : $values;
			}
		}
		return (object) $meta;
	}

	/** @return array<string, array{mixed, mixed}> */
	public function fields( ?int $id ): array {
		$fields = array();
		foreach ( $this->values as $key => $value ) {
			$old = $id && metadata_exists( $this->kind, $id, (string) $key ) ? get_metadata_raw( $this->kind, $id, (string) $key, true ) : null;

			$fields[ Labels::meta( (string) $key ) ] = array( $old, is_scalar( $value ) ? (string) $value : $value );
		}
		return $fields;
	}

	/** Null removes a key. */
	public function write( int $id ): void {
		foreach ( $this->values as $key => $value ) {
			$key = (string) $key;
			$this->require_right( $id, $key );
			if ( null === $value ) {
				delete_metadata( $this->kind, $id, $key );
				continue;
			}
			$value = is_scalar( $value ) ? (string) $value : $value;
			// False also means "as it was", so only the stored value tells a failure.
			if ( ! update_metadata( $this->kind, $id, $key, wp_slash( $value ) ) && ! $this->holds( $id, $key, $value ) ) {
				throw new Refusal( 'respira_write_failed', "WordPress did not save the meta \"$key\". " . Html::to_text( $GLOBALS['wpdb']->last_error ), 400, Writes::CHARSET_HINT );
			}
		}
		if ( 'post' === $this->kind && preg_grep( '/^_elementor_/', array_keys( $this->values ) ) ) {
			Caches::forget_rendering( $id );
		}
	}

	/** @param mixed $value */
	private function holds( int $id, string $key, $value ): bool {
		$clean = sanitize_meta( $key, $value, $this->kind, get_object_subtype( $this->kind, $id ) );
		return metadata_exists( $this->kind, $id, $key ) && get_metadata_raw( $this->kind, $id, $key, true ) === ( is_scalar( $clean ) ? (string) $clean : $clean );
	}

	/** Keys that begin with _ are plugins' own, such as an SEO title. WordPress lets nobody edit those; administrators may here. */
	private function require_right( ?int $id, string $key ): void {
		$is_protected = is_protected_meta( $key, $this->kind );
		if ( ! ( $is_protected && current_user_can( 'manage_options' ) ) && ( $id ? ! current_user_can( "edit_{$this->kind}_meta", $id, $key ) : $is_protected ) ) {
			throw Refusal::forbidden( "write the meta \"$key\"" );
		}
	}
}
