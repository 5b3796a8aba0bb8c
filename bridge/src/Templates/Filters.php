<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use DateTimeImmutable;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Dates;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Percent;
use RespiraTui\Support\PhoneNumber;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Support\Unknown;
use RespiraTui\Templates\Markdown\Markdown;
use stdClass;

/** The filters that may follow | in a template. */
final class Filters {
	private const TEXT = array( 'string', 'integer', 'number' );
	/** Usage, description, the types taken (none: any), the type given (null: it depends), and the minimum and maximum number of operands. */
	private const ALL = array(
		'default'  => array( 'default: ""', 'Another value, where this one is missing or empty.', array(), null, 1, 1 ),
		'slug'     => array( 'slug', 'Lowercase words joined by hyphens.', self::TEXT, 'string', 0, 0 ),
		'upper'    => array( 'upper', 'In capitals.', self::TEXT, 'string', 0, 0 ),
		'lower'    => array( 'lower', 'In lowercase.', self::TEXT, 'string', 0, 0 ),
		'title'    => array( 'title', 'Each word with a capital.', self::TEXT, 'string', 0, 0 ),
		'trim'     => array( 'trim', 'Without spaces at either end.', self::TEXT, 'string', 0, 0 ),
		'replace'  => array( 'replace: "old", "new"', 'With each occurrence of a text replaced. HTML keeps its markup.', self::TEXT, 'string', 2, 2 ),
		'truncate' => array( 'truncate: 80', 'At most this many characters, ending in … or a second operand.', self::TEXT, 'string', 1, 2 ),
		'text'     => array( 'text', 'HTML as plain text.', self::TEXT, 'string', 0, 0 ),
		'markdown' => array( 'markdown', 'Markdown as blocks, for a post\'s content.', self::TEXT, 'string', 0, 0 ),
		'url'      => array( 'url', 'Encoded for one part of an address.', self::TEXT, 'string', 0, 0 ),
		'phone'    => array( 'phone', 'A phone number as a tel: link has it; given a country\'s code, as wa.me has it.', self::TEXT, 'string', 0, 1 ),
		'json'     => array( 'json', 'As JSON text.', array(), 'string', 0, 0 ),
		'raw'      => array( 'raw', 'Placed in HTML without escaping.', array(), null, 0, 0 ),
		'split'    => array( 'split: ","', 'A list of the parts between a separator.', self::TEXT, 'array', 1, 1 ),
		'join'     => array( 'join: ", "', 'A list as one text.', array( 'array' ), 'string', 0, 1 ),
		'pluck'    => array( 'pluck: "id"', 'One field from each entry of a list.', array( 'array' ), 'array', 1, 1 ),
		'length'   => array( 'length', 'How many entries or characters.', array( 'array', 'object', 'string' ), 'integer', 0, 0 ),
		'date'     => array( 'date: "j F Y"', 'A date in a PHP date format, or in the site\'s own.', array( 'string' ), 'string', 0, 1 ),
		'date_add' => array( 'date_add: "-7 days"', 'A date moved by minutes, hours, days, weeks, months or years.', array( 'string' ), 'string', 1, 1 ),
		'plus'     => array( 'plus: 1', 'A number with another added.', self::TEXT, 'number', 1, 1 ),
		'minus'    => array( 'minus: 1', 'A number with another taken away.', self::TEXT, 'number', 1, 1 ),
		'times'    => array( 'times: 0.8', 'A number multiplied by another.', self::TEXT, 'number', 1, 1 ),
		'round'    => array( 'round: 2', 'A number with this many decimals, or none. A half goes away from zero.', self::TEXT, 'number', 0, 1 ),
		'eq'       => array( 'eq: ""', 'Whether it equals a value.', array(), 'boolean', 1, 1 ),
		'ne'       => array( 'ne: ""', 'Whether it differs from a value.', array(), 'boolean', 1, 1 ),
		'gt'       => array( 'gt: 0', 'Whether a number or date is greater.', self::TEXT, 'boolean', 1, 1 ),
		'lt'       => array( 'lt: 0', 'Whether a number or date is less.', self::TEXT, 'boolean', 1, 1 ),
		'contains' => array( 'contains: ""', 'Whether a text or list holds a value.', array( 'string', 'array' ), 'boolean', 1, 1 ),
		'not'      => array( 'not', 'True where it is empty, false or 0.', array(), 'boolean', 0, 0 ),
	) + ListFilters::ALL;

	public static function describe(): array {
		$described = array();
		foreach ( self::ALL as $name => list( $usage, $description, $takes, $gives ) ) {
			$described[] = compact( 'name', 'usage', 'description', 'takes', 'gives' );
		}
		return $described;
	}

	/** @param Value[] $operands */
	public static function apply( string $name, Value $value, array $operands ): Value {
		self::check_use( $name, $value, count( $operands ) );
		if ( 'default' === $name ) {
			return self::with_default( $value, $operands[0] );
		}
		if ( 'raw' === $name ) {
			$value      = clone $value;
			$value->raw = true;
			return $value;
		}
		$schema = self::schema( $name, $value, $operands );
		if ( Unknown::within( array_column( array_merge( array( $value ), $operands ), 'data' ) ) ) {
			if ( 'date_add' === $name && ! $operands[0]->is_unknown() ) {
				self::shift_date( current_datetime(), $operands[0] ); // Reports a bad amount at save time.
			}
			return Value::unknown( $schema );
		}
		// A test or a length has an answer even for what was left out.
		if ( $value->absent && ! in_array( self::spec( $name )['gives'], array( 'boolean', 'integer' ), true ) ) {
			return $value;
		}
		if ( isset( ListFilters::ALL[ $name ] ) ) {
			return ListFilters::apply( $name, $value, $operands, $schema );
		}
		if ( 'replace' === $name ) {
			return MarkupFilters::replace( $value, ...$operands );
		}
		if ( in_array( $name, array( 'upper', 'lower', 'title' ), true ) && MarkupFilters::has_markup( $value ) ) {
			return MarkupFilters::on_words( $value, static fn( string $words ): string => self::change_case( $name, $words ) );
		}
		if ( 'split' === $name || 'truncate' === $name ) {
			MarkupFilters::refuse_to_cut( $name, $value );
		}
		$result      = new Value( self::compute( $name, $value, ...$operands ), $schema );
		$result->raw = $value->raw && 'trim' === $name;
		return $result;
	}

	private static function spec( string $name ): array {
		return array_combine( array( 'usage', 'description', 'takes', 'gives', 'min', 'max' ), self::ALL[ $name ] );
	}

	private static function check_use( string $name, Value $value, int $operands ): void {
		if ( ! isset( self::ALL[ $name ] ) ) {
			$names = array_keys( self::ALL );
			$data  = array( 'filter' => $name, 'nearest' => Suggest::nearest( $name, $names ) );
			throw new Refusal( 'unknown_filter', "There is no filter \"$name\".", 400, Suggest::hint( $name, $names ), $data );
		}
		$spec  = self::spec( $name );
		$takes = $spec['takes'];
		if ( $operands < $spec['min'] || $operands > $spec['max'] ) {
			throw self::invalid_use( $name, $operands < $spec['min'] ? 'needs a value after a colon' : 'was given too many values' );
		}
		$types = $value->is_unknown() ? Schema::types( $value->schema ) : array( Json::type( $value->data ) );
		if ( $takes && $types && array( 'null' ) !== $types && ! array_intersect( $types, $takes ) ) {
			throw self::invalid_use( $name, 'takes ' . implode( ' or ', $takes ) . ", not $types[0]" );
		}
	}

	/** @param ?Value $country The code for a number that has none. */
	private static function phone( string $text, ?Value $country ): string {
		// A 0 that is not dialled from abroad, a label, a remark in brackets, an extension, and words such as "office".
		$asides = array( '/\+\d+\s*\K\(0\)/', '/^[^\d+]+/', '/\([^()]*\pL[^()]*\)/u', '/(?:\b(?:ext\.?|extension)|x|#)\s*\d+\s*$/iD', '/\s\pL\p{Ll}\D*$/uD' );
		$number = (string) preg_replace( $asides, '', $text );
		$digits = preg_replace( '/[^\d+]/', '', $number );
		// Bare digits would dial someone else.
		if ( preg_match( '~\pL|(?:\d\D*){7}[/,;|\n](?:\D*\d){7}~u', $number ) || ! preg_match( '/^\+?\d{0,17}$/D', $digits ) ) {
			throw new Refusal( 'invalid_filter', "\"$text\" is not one phone number that a link can dial.", 400, 'Give one number, in digits.' );
		}
		if ( $country && ! preg_match( '/^[1-9]\d{0,2}$/D', $country->text() ) ) {
			throw self::invalid_use( 'phone', 'takes a country\'s code, such as 44' );
		}
		return $country && '' !== $digits ? ( new PhoneNumber( $digits ) )->in_place_of( $country->text(), 'wa.me/', true ) : $digits;
	}

	private static function with_default( Value $value, Value $fallback ): Value {
		if ( $value->is_unknown() ) {
			return Value::unknown( Schema::types( $value->schema ) === Schema::types( $fallback->schema ) ? $value->schema : new stdClass() );
		}
		return in_array( $value->data, array( null, '', array() ), true ) ? $fallback : $value;
	}

	/** @param Value[] $operands */
	private static function schema( string $name, Value $value, array $operands ): stdClass {
		if ( isset( ListFilters::ALL[ $name ] ) ) {
			return ListFilters::schema( $name, $value, $operands );
		}
		$items = Schema::items( $value->schema );
		if ( 'pluck' === $name && ! $operands[0]->is_unknown() ) {
			return Schema::list( self::field( Value::unknown( $items ), $operands[0] )->schema );
		}
		if ( 'split' === $name ) {
			return Schema::list( Schema::text() );
		}
		$stays_html = ( in_array( $name, array( 'trim', 'replace' ), true ) && $value->is_html() ) || ( 'join' === $name && Schema::is_html( $items ) );
		return Schema::of( self::spec( $name )['gives'], '', $stays_html || 'markdown' === $name ? Schema::HTML : array() );
	}

	/** @return mixed */
	private static function compute( string $name, Value $value, ?Value $operand = null, ?Value $second = null ) {
		$data = $value->data;
		switch ( $name ) {
			case 'slug':
				return Percent::slug( Html::escape( $value->plain_text() ) );
			case 'upper':
			case 'lower':
			case 'title':
				return self::change_case( $name, $value->plain_text() );
			case 'trim':
				return preg_replace( '/^[\s\x{a0}]+|[\s\x{a0}]+$/uD', '', $value->text() );
			case 'truncate':
				return self::truncate( $value->plain_text(), $operand, $second ? $second->text() : '…' );
			case 'text':
				return Html::to_text( $value->text() );
			case 'markdown':
				return Markdown::to_blocks( $value->text() );
			case 'url':
				return rawurlencode( $value->plain_text() );
			case 'phone':
				return self::phone( $value->plain_text(), $operand );
			case 'json':
				return Json::readable( $data );
			case 'split':
				return self::split( $value->plain_text(), '' === $operand->text() ? ',' : $operand->text() );
			case 'join':
				return self::join( $value, $operand ? $operand->text() : ', ' );
			case 'pluck':
				return array_map( static fn( Value $entry ) => self::field( $entry, $operand )->data, self::entries( $value ) );
			case 'length':
				return is_string( $data ) ? mb_strlen( $value->plain_text() ) : count( (array) $data );
			case 'date':
				return wp_date( $operand ? $operand->text() : get_option( 'date_format' ), self::date( $name, $value )->getTimestamp() );
			case 'date_add':
				return self::shift_date( self::date( $name, $value ), $operand )->format( 'c' );
			case 'plus':
				return self::tidy( $name, self::number( $name, $value ) + self::number( $name, $operand ) );
			case 'minus':
				return self::tidy( $name, self::number( $name, $value ) - self::number( $name, $operand ) );
			case 'times':
				return self::tidy( $name, self::number( $name, $value ) * self::number( $name, $operand ) );
			case 'round':
				return self::tidy( $name, round( self::number( $name, $value ), $operand ? self::whole_number( $name, $operand ) : 0 ) );
			case 'eq':
			case 'ne':
				return self::equals( $value, $operand ) === ( 'eq' === $name );
			case 'gt':
				return null !== $data && self::sort_value( $name, $value ) > self::sort_value( $name, $operand );
			case 'lt':
				return null !== $data && self::sort_value( $name, $value ) < self::sort_value( $name, $operand );
			case 'contains':
				return self::contains( $value, $operand );
			default:
				return ! $value->is_true();
		}
	}

	/** @return Value[] */
	public static function entries( Value $list ): array {
		$schema = Schema::items( $list->schema );
		return array_map( static fn( $data ): Value => new Value( $data, $schema ), (array) $list->data );
	}

	/** @return string[] Trimmed, and none of them empty. */
	private static function split( string $text, string $separator ): array {
		$parts = array_map( 'trim', explode( $separator, $text ) );
		return array_values( array_diff( $parts, array( '' ) ) );
	}

	private static function join( Value $list, string $glue ): string {
		$texts = array_map( static fn( Value $entry ): string => $entry->text(), self::entries( $list ) );
		return implode( Schema::is_html( Schema::items( $list->schema ) ) ? Html::escape( $glue ) : $glue, $texts );
	}

	public static function equals( Value $left, Value $right ): bool {
		return Json::same( $left->data, $right->data ) || $left->plain_text() === $right->plain_text();
	}

	/** In HTML, both what a reader sees and the markup count. */
	private static function contains( Value $value, Value $wanted ): bool {
		if ( is_array( $value->data ) ) {
			return (bool) array_filter( self::entries( $value ), static fn( Value $entry ): bool => self::equals( $entry, $wanted ) );
		}
		if ( '' === $wanted->text() || false !== strpos( $value->text(), $wanted->text() ) ) {
			return true;
		}
		return '' !== $wanted->plain_text() && false !== strpos( $value->plain_text(), $wanted->plain_text() );
	}

	/** WordPress runs without mbstring, and has no fallback for mb_convert_case. */
	private static function change_case( string $name, string $text ): string {
		if ( ! extension_loaded( 'mbstring' ) ) {
			throw new Refusal( 'respira_php_extension', "The filter \"$name\" needs PHP's mbstring extension, which this site lacks." );
		}
		return mb_convert_case( $text, array( 'upper' => MB_CASE_UPPER, 'lower' => MB_CASE_LOWER, 'title' => MB_CASE_TITLE )[ $name ] );
	}

	public static function field( Value $entry, Value $path, bool $optional = false ): Value {
		$scope        = new Scope();
		$scope->bound = compact( 'entry' );
		return $scope->resolve( 'entry.' . $path->text(), $optional );
	}

	private static function truncate( string $text, Value $length, string $ending ): string {
		$max = self::whole_number( 'truncate', $length );
		return mb_strlen( $text ) <= $max ? $text : rtrim( mb_substr( $text, 0, max( 0, $max - mb_strlen( $ending ) ) ) ) . $ending;
	}

	public static function whole_number( string $name, Value $value ): int {
		if ( ! ctype_digit( $value->text() ) ) {
			throw self::invalid_use( $name, 'needs a whole number' );
		}
		return (int) $value->text();
	}

	/**
	 * An empty value is not 0: a product with no price must not become free.
	 *
	 * @return int|float
	 */
	private static function number( string $name, Value $value ) {
		$text = trim( $value->text() );
		if ( ! is_numeric( $text ) ) {
			throw self::unreadable( $name, $text, 'a number like 12 or 19.99' );
		}
		return $text + 0;
	}

	/**
	 * Without the error of binary fractions, which makes 0.30000000000000004 of 0.1 plus 0.2.
	 *
	 * @param int|float $number
	 * @return int|float
	 */
	private static function tidy( string $name, $number ) {
		if ( ! is_finite( $number ) ) {
			throw self::invalid_use( $name, 'gives a number that is too large' );
		}
		$number = is_int( $number ) ? $number : (float) sprintf( '%.14e', round( $number, 10 ) );
		return is_float( $number ) && floor( $number ) === $number && abs( $number ) < 2 ** 53 ? (int) $number : $number;
	}

	private static function date( string $name, Value $value ): DateTimeImmutable {
		$date = Dates::parse( $value->text() );
		if ( ! $date ) {
			throw self::unreadable( $name, $value->text(), 'a date like 2030-12-31 or 2030-12-31 14:30' );
		}
		return $date;
	}

	private static function shift_date( DateTimeImmutable $date, Value $amount ): DateTimeImmutable {
		$moved = Dates::shift( $date, $amount->text() );
		if ( ! $moved ) {
			throw self::invalid_use( 'date_add', "cannot read \"{$amount->text()}\" as an amount of time" );
		}
		return $moved;
	}

	private static function sort_value( string $name, Value $value ): float {
		return is_numeric( $value->data ) ? (float) $value->data : self::date( $name, $value )->getTimestamp();
	}

	private static function unreadable( string $name, string $text, string $kind ): Refusal {
		$refusal = self::invalid_use( $name, "cannot read \"$text\" as $kind" );
		if ( '' === $text ) {
			$refusal->hint = 'Where the value may be empty, skip the step with "when", or give it a | default.';
		}
		return $refusal;
	}

	public static function invalid_use( string $name, string $reason ): Refusal {
		$hint = 'Write | ' . self::spec( $name )['usage'];
		return new Refusal( 'invalid_filter', "The filter \"$name\" $reason.", 400, $hint, array( 'filter' => $name ) );
	}
}
