<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\References\Identity;
use RespiraTui\CoreTools\References\PossibleIds;
use RespiraTui\CoreTools\References\SessionRows;
use RespiraTui\Model\MetaKinds;

/** Numbers that may be ids, and that nothing has translated. One travels as it is only if it means the same on both sites. */
final class UnclearNumbers {
	/** @return array[] On the source: those that the session brought into a part, each with its `name`, `id` and `objects`. */
	public static function of( Export $export, array $part ): array {
		$meta   = $part['meta'] ?? array();
		$option = 'option' === $part['kind'] ? array( $part['name'] => $part['values'] ) : array();
		$texts  = array_intersect_key( $part['columns'] ?? array(), array_flip( array( 'post_content', 'post_excerpt', 'description' ) ) );
		$found  = array();
		foreach ( $texts + $meta + $option as $field => list( $before, $after ) ) {
			$field = (string) $field;
			// Where a plugin has told what a field is, a number in it is no id.
			$is_unknown = isset( $meta[ $field ] ) && ! MetaKinds::is( MetaKinds::MACHINERY | MetaKinds::INCIDENTAL, $field )
				&& ! in_array( $field, $part['typed'] ?? array(), true );
			$numbers    = PossibleIds::in( $after, $field, $is_unknown );
			$found     += $numbers ? array_diff_key( $numbers, PossibleIds::in( $before, $field, $is_unknown ) ) : array();
		}
		$is_open  = static fn( array $number ): bool => '' !== ( $export->marker->kinds[ $number['name'] ] ?? null );
		$describe = static fn( array $number ): array => $number
			+ array( 'objects' => PossibleIds::identities( $number['name'], $number['id'], $export->rows ) );
		return array_values( array_map( $describe, array_filter( $found, $is_open ) ) );
	}

	/** @return array[] On the target: the `name` and a `message` for each that would stand for something else. */
	public static function differing( array $numbers ): array {
		$here  = new Identity( new SessionRows() );
		$found = array();
		foreach ( $numbers as list( 'name' => $name, 'id' => $id, 'objects' => $objects ) ) {
			foreach ( $objects as $object ) {
				$own = $object ? $here->of( $object['kind'], $id ) : null;
				if ( ! $own || Identity::describe( $own ) !== Identity::describe( $object ) ) {
					$what    = $object ? 'the ' . Identity::describe( $object ) : 'a post that you may not read';
					$message = PossibleIds::is_row( $name )
						? "Its $name is $id, in a plugin's own table. Keep it only if the target has the same thing under that number."
						: "Its $name is $id, which may be an id: $what on the source, but not on the target.";
					$found[] = compact( 'name', 'message' );
					break;
				}
			}
		}
		return $found;
	}
}
