<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use stdClass;

/** A definition that was read with its secrets masked, and comes back. A mask stands for the saved value, or is a problem. */
final class Unmasking {
	public stdClass $definition;
	/** The masks that stand for nothing. */
	public Problems $problems;
	/** @var string[] Pointers to all the masks. */
	private array $masks = array();

	public function __construct( stdClass $given ) {
		$this->problems   = new Problems();
		$this->definition = $given;
		if ( false !== strpos( Json::encode( $given ), Json::encode( Secrets::MASK ) ) ) {
			$saved            = is_string( $given->id ?? null ) ? Store::find( $given->id ) : null;
			$shown            = $saved ? SavedSecrets::mask( $saved->definition, SavedSecrets::of( $saved )->literals ) : null;
			$this->definition = $this->fill( $given, $shown, $saved->definition ?? null, '' );
		}
	}

	/**
	 * The problems of the definition as it was given, which repeat no secret, corrected for its masks.
	 *
	 * @param array[] $problems
	 * @return array[]
	 */
	public function amend( array $problems ): array {
		$stands = fn( array $problem ): bool => 'masked_secret' !== $problem['code'] && ! in_array( $problem['pointer'], $this->masks, true );
		return array_merge( $this->problems->found, array_filter( $problems, $stands ) );
	}

	/**
	 * @param mixed $given
	 * @param mixed $shown The saved value at this place, masked.
	 * @param mixed $real  The same, in clear.
	 * @return mixed
	 */
	private function fill( $given, $shown, $real, string $pointer ) {
		if ( Secrets::MASK === $given ) {
			$this->masks[] = $pointer;
			if ( Secrets::MASK === $shown ) {
				return $real;
			}
			$hint = 'Put the real value there. An administrator reads a playbook with its secrets.';
			$this->problems->add( 'masked_secret', $pointer, "$pointer holds only the mask of a secret.", $hint );
		}
		if ( ! Json::is_container( $given ) ) {
			return $given;
		}
		$filled = array();
		foreach ( $given as $key => $entry ) {
			$at             = is_array( $given ) ? self::position( $given, $key, $shown ) : $key;
			$filled[ $key ] = $this->fill( $entry, ( (array) $shown )[ $at ] ?? null, ( (array) $real )[ $at ] ?? null, Json::pointer( $pointer, $key ) );
		}
		return is_array( $given ) ? $filled : (object) $filled;
	}

	/**
	 * Steps move, so an entry gets secrets only from the one saved entry that is just like it.
	 *
	 * @param mixed $shown
	 * @return int -1 where there is none.
	 */
	private static function position( array $given, int $index, $shown ): int {
		$alike = static fn( array $list ): array => array_keys( array_filter( $list, static fn( $one ): bool => Json::same( $one, $given[ $index ] ) ) );
		$saved = is_array( $shown ) ? $alike( $shown ) : array();
		if ( count( $saved ) > 1 ) {
			return $alike( $given ) === $saved ? $index : -1;
		}
		return $saved[0] ?? -1;
	}
}
