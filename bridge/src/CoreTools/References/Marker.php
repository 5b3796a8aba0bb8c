<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\CoreTools\Media\Media;
use RespiraTui\Model\ObjectId;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;

/** Makes values portable: each of this site's ids and addresses becomes a mark, and the object behind it a reference that another site can find. */
final class Marker {
	/** @var array[] */
	public array $references = array();
	public AddressMarker $addresses;
	/** @var array<string, string> What the user says that the numbers of a name are: a kind, or empty where they are no ids. */
	public array $kinds = array();

	private SessionRows $rows;
	/** @var array<string, ?int> */
	private array $positions = array();

	public function __construct( SessionRows $rows ) {
		$this->rows      = $rows;
		$this->addresses = new AddressMarker( $this );
	}

	/**
	 * @param string  $name    The value's meta key or option name.
	 * @param ?string $sibling The value under that name with an underscore before it.
	 */
	public function value( string $text, string $name = '', ?string $sibling = null ): string {
		if ( ! preg_match( '//u', $text ) || preg_match( Marks::ID, $text ) || preg_match( Marks::ADDRESS, $text ) ) {
			throw new Refusal( 'respira_not_portable', 'It holds binary data.' );
		}
		$text = IdFinder::replace( Leaves::map( $text, array( $this->addresses, 'mark' ) ), $name, $sibling, array( $this, 'id' ) );
		$mark = function ( string $label, int $id ): string {
			$kind = $this->kinds[ $label ] ?? PossibleIds::kind_of( $label, $id );
			return $kind ? $this->id( $kind, $id ) : (string) $id;
		};
		return PossibleIds::replace( $text, $name, $mark );
	}

	/** A number that names nothing here stays as it is. */
	public function id( string $kind, int $id ): string {
		$position = $this->position( $kind, $id );
		return null === $position ? (string) $id : Marks::id( $position );
	}

	/** @param string $kind post, media, term or user. A post may prove to be media. */
	public function position( string $kind, int $id ): ?int {
		$is_media = $id > 0 && in_array( $kind, array( 'post', 'media' ), true ) && 'attachment' === get_post_type( $id );
		if ( $id < 1 || ( 'media' === $kind && ! $is_media ) ) {
			return null;
		}
		$kind = $is_media ? 'media' : $kind;
		if ( ! array_key_exists( "$kind:$id", $this->positions ) ) {
			$reference = $this->reference( $kind, $id );

			$this->positions[ "$kind:$id" ] = $reference ? array_push( $this->references, $reference ) - 1 : null;
		}
		return $this->positions[ "$kind:$id" ];
	}

	private function reference( string $kind, int $id ): ?array {
		if ( 'user' === $kind ) {
			$user = get_userdata( $id );
			return $user ? array( 'id' => $id, 'identity' => array( 'kind' => 'user', 'path' => $user->user_login ) ) : null;
		}
		$object = ObjectId::of( 'term' === $kind ? 'term' : 'post', $id );
		$post   = 'term' === $kind ? null : get_post( $id );
		if ( $post && post_type_exists( $post->post_type ) && ! is_post_publicly_viewable( $post ) && ! current_user_can( 'read_post', $id ) ) {
			throw Refusal::forbidden( "read post $id, which it refers to" );
		}
		$reference = array( 'id' => $id, 'label' => Labels::object( (string) $object ), 'created' => $this->rows->created( (string) $object ) );
		if ( 'media' === $kind ) {
			return $reference + self::media( $id, $reference['created'] );
		}
		$before = ( new Identity( $this->rows ) )->of( $kind, $id );
		$after  = isset( $this->rows->objects[ (string) $object ] ) || false !== strpos( $before['path'] ?? '', '/' )
			? ( new Identity( $this->rows, SessionRows::AFTER ) )->of( $kind, $id )
			: $before;
		$status = $post ? array( 'status' => $this->rows->columns( 'post', $id, SessionRows::BEFORE )['post_status'] ) : array();
		return $before ? $reference + array( 'identity' => $before + $status, 'later' => $after === $before ? null : $after ) : null;
	}

	/** With all that another site needs to take a copy of it. */
	private static function media( int $id, bool $is_new ): array {
		$post     = get_post( $id );
		$file     = MediaFiles::original( $id );
		$identity = MediaFiles::identity( $id );
		$texts    = array( 'title' => $post->post_title, 'caption' => $post->post_excerpt, 'description' => $post->post_content );
		return array(
			// Two sites can each take a different file of one name in the same second.
			'identity' => $is_new ? array_diff_key( $identity, array( 'date' => true ) ) : $identity,
			'file'     => $file ? array( 'name' => wp_basename( $file ), 'size' => filesize( $file ) ) : null,
			'texts'    => array_filter( $texts + array( 'alt' => (string) get_post_meta( $id, Media::ALT, true ) ), 'strlen' ),
		);
	}
}
