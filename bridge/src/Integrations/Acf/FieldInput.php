<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Support\Dates;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;

/** Checks a new value for a field that holds no others, and gives it as ACF stores it. ACF's update_field checks nothing. */
final class FieldInput {
	private array $field;
	private string $label;

	/** @param string $label The field's place, for messages. */
	public function __construct( array $field, string $label ) {
		$this->field = $field;
		$this->label = $label;
	}

	/**
	 * @param mixed $value Fits the field's schema.
	 * @return mixed Null for none.
	 */
	public function accept( $value ) {
		$value = null === $value ? null : $this->to_stored( Json::to_php( $value ) );
		if ( is_array( $value ) && Field::is_multiple( $this->field ) ) {
			$this->check_count( count( $value ) );
		}
		// wp-admin does not check a field that its conditions hide.
		$rules = array( 'required' => $this->field['required'] && empty( $this->field['conditional_logic'] ) ) + $this->field;
		acf_reset_validation_errors();
		if ( ! acf_validate_value( wp_slash( $value ?? '' ), $rules, $this->field['key'] ) ) {
			$errors = acf_get_validation_errors();
			acf_reset_validation_errors();
			throw $this->invalid( rtrim( Html::to_text( (string) $errors[0]['message'] ), '.' ) . '.' );
		}
		return $value;
	}

	/** For rows, ids or choices. */
	public function check_count( int $count ): void {
		$is_required = $this->field['required'] && empty( $this->field['conditional_logic'] );
		$least       = max( $count || empty( $this->field['conditional_logic'] ) ? (int) ( $this->field['min'] ?? 0 ) : 0, (int) $is_required );
		$most        = (int) ( $this->field['max'] ?? 0 ) ?: PHP_INT_MAX;
		if ( $count < $least || $count > $most ) {
			throw $this->invalid( 'It takes ' . ( $count < $least ? "at least $least" : "at most $most" ) . ", and has $count." );
		}
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	private function to_stored( $value ) {
		$type = $this->field['type'];
		if ( Field::kind( $this->field ) ) {
			$ids = array_map( array( $this, 'id' ), array_values( array_filter( (array) $value ) ) );
			return Field::is_multiple( $this->field ) ? array_values( array_unique( $ids ) ) : $ids[0] ?? '';
		}
		if ( 'true_false' === $type ) {
			return (int) $value;
		}
		if ( 'link' === $type ) {
			$value += array( 'url' => '', 'title' => '', 'target' => '' );
			if ( '' === $value['url'] && '' !== $value['title'] ) {
				throw $this->invalid( 'A link needs its "url".' );
			}
		}
		if ( in_array( $type, array( 'link', 'url' ), true ) ) {
			$this->check_address( 'link' === $type ? $value['url'] : $value );
		}
		if ( '' !== $value && ( isset( Field::DATES[ $type ] ) || 'time_picker' === $type ) ) {
			return $this->moment( trim( $value ) );
		}
		return acf_allow_unfiltered_html() ? $value : map_deep( $value, array( $this, 'filtered' ) );
	}

	/**
	 * ACF's form filters what such a user saves, and says nothing.
	 *
	 * @param mixed $text
	 * @return mixed
	 */
	public function filtered( $text ) {
		if ( ! is_string( $text ) || false === strpos( $text, '<' ) ) {
			return $text;
		}
		$clean = wp_kses_post( $text );
		if ( Html::normalize( $clean ) !== Html::normalize( $text ) ) {
			throw Refusal::forbidden( "save that HTML in \"$this->label\" (that needs unfiltered_html)" );
		}
		return $clean;
	}

	private function check_address( string $address ): void {
		if ( '' !== $address && '' === sanitize_url( $address ) ) {
			throw $this->invalid( 'WordPress allows no link to that kind of address.' );
		}
	}

	private function moment( string $text ): string {
		$is_time = 'time_picker' === $this->field['type'];
		$text    = preg_replace( array( '/^\d:/', '/^(\d{4})(\d\d)(\d\d)$/D' ), array( '0$0', '$1-$2-$3' ), $text );
		$date    = Dates::parse( $is_time ? "2030-01-01 $text" : $text );
		if ( ! $date ) {
			throw $this->invalid( 'Write it as ' . ( $is_time ? '14:30.' : '2030-12-31, or 2030-12-31 14:30.' ) );
		}
		return $date->format( $is_time ? 'H:i:s' : Field::DATES[ $this->field['type'] ][1] );
	}

	/**
	 * @param int|string $given
	 * @return int|string
	 */
	private function id( $given ) {
		$kind = Field::kind( $this->field );
		if ( 'term' === $kind ) {
			$term = Terms::named( $this->field['taxonomy'], $given );
			if ( ! empty( $this->field['save_terms'] ) ) {
				Refusal::unless_allowed( "assign $term->taxonomy", 'assign_term', $term->term_id );
			}
			return $term->term_id;
		}
		if ( ! is_numeric( $given ) ) {
			$this->check_address( $given );
			return $given;
		}
		$id    = (int) $given;
		$found = 'user' === $kind ? $this->is_user( $id ) : $this->is_post( $id );
		if ( ! $found ) {
			$nouns = array( 'image' => 'image', 'file' => 'file', 'gallery' => 'file', 'user' => 'user' );
			$noun  = $nouns[ $this->field['type'] ] ?? ( implode( ' or ', array_filter( (array) $this->field['post_type'] ) ) ?: 'post' );
			throw $this->invalid( "There is no $noun with the id $id that it takes." );
		}
		return $id;
	}

	private function is_user( int $id ): bool {
		$roles = array_filter( (array) $this->field['role'] );
		return get_userdata( $id ) && ( ! $roles || array_intersect( $roles, get_userdata( $id )->roles ) );
	}

	private function is_post( int $id ): bool {
		$post  = $id > 0 ? get_post( $id ) : null;
		$types = 'media' === Field::kind( $this->field ) ? array( 'attachment' ) : array_filter( (array) $this->field['post_type'] );
		$fits  = $post && 'trash' !== $post->post_status && ( ! $types || in_array( $post->post_type, $types, true ) );
		if ( ! $fits || ! current_user_can( 'read_post', $id ) ) {
			return false;
		}
		$endings = wp_parse_list( strtolower( strtr( (string) ( $this->field['mime_types'] ?? '' ), '.', ' ' ) ) );
		return ( 'image' !== $this->field['type'] || 0 === strpos( $post->post_mime_type, 'image/' ) )
			&& ( ! $endings || in_array( strtolower( pathinfo( (string) get_attached_file( $id ), PATHINFO_EXTENSION ) ), $endings, true ) );
	}

	private function invalid( string $cause ): Refusal {
		return new Refusal( 'respira_invalid_args', "The field \"$this->label\" cannot take that value. $cause" );
	}
}
