<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\Model\MetaKinds;
use RespiraTui\Support\Json;
use RespiraTui\Support\Serialized;

/** Numbers that no rule has translated, though they may name one of this site's objects. They travel as they are, so people are told. */
final class PossibleIds {
	/** A key or an attribute such as form_id, formId or ids, and its number. */
	private const NAMED  = '/(?<![\w-])((?:[\w-]*[_-])?ids?|\w+Ids?|\w*IDs?)\\\\*"?[:=][\\\\"\'\[ ]*([1-9]\d{0,10})(?![\w.-])/';
	/** Names that tell of a quantity or a switch. */
	private const AMOUNT = '/(^|_)(amount|price|count|limit|total|width|height|size|order|position|quantity|rating|is|has|show|hide|enabled?)(_|$)/';

	/**
	 * @param array $part As it is exported.
	 * @return string[] Those that the session brought in, each with its name.
	 */
	public static function in( array $part ): array {
		$meta  = $part['meta'] ?? array();
		$found = array();
		$whole = 'option' === $part['kind'] ? array( $part['name'] => $part['values'] ) : array();
		foreach ( ( $part['columns'] ?? array() ) + $meta + $whole as $name => $sides ) {
			// Where a plugin has told what a field is, a number in it is no id.
			$is_unknown = isset( $meta[ $name ] ) && ! MetaKinds::is( MetaKinds::MACHINERY | MetaKinds::INCIDENTAL, (string) $name )
				&& ! in_array( $name, $part['typed'] ?? array(), true ) && ! preg_match( self::AMOUNT, (string) $name );
			$read       = static fn( array $texts ): array => self::read( (string) $name, $texts, $is_unknown );
			array_push( $found, ...array_diff( $read( $sides[1] ), $read( $sides[0] ) ) );
		}
		return array_unique( $found );
	}

	/**
	 * @param string[] $texts      With marks.
	 * @param bool     $is_unknown Whether a text that is only numbers counts, whatever its name.
	 * @return string[]
	 */
	public static function read( string $name, array $texts, bool $is_unknown ): array {
		$found = array();
		foreach ( $texts as $text ) {
			$value = Serialized::read_plain( $text );
			$text  = is_string( $value ) ? $value : Json::readable( $value );
			$named = preg_match( '/^[\d,"\[\] ]+$/D', $text ) ? ( $is_unknown ? 'id' : $name ) . "=$text" : $text;
			preg_match_all( self::NAMED, $named, $matches, PREG_SET_ORDER );
			foreach ( $matches as list( , $key, $id ) ) {
				if ( ! in_array( get_post_type( (int) $id ), array( false, 'revision' ), true ) || get_term( (int) $id ) instanceof \WP_Term ) {
					$found[] = ( false === strpos( $text, $key ) ? $name : $key ) . " $id";
				}
			}
		}
		return $found;
	}
}
