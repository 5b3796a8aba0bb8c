<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Media\Media;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Posts\CustomCss;
use RespiraTui\CoreTools\RawMeta;
use RespiraTui\CoreTools\References\FieldRows;
use RespiraTui\CoreTools\References\Identity;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Table;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Package;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;

/** What promoted posts and terms have in common: columns, meta and terms. */
abstract class ObjectWrite extends Write {
	/** Protected meta that the tools set for whoever may edit the post. */
	private const OPEN_META = '/^(_thumbnail_id|_wp_page_template|' . Media::ALT . '|_menu_item_\w+)$/D';

	/** Null until a new object is made. */
	public ?int $id = null;

	protected string $kind;
	protected string $type;
	protected int $position;
	protected bool $is_new = false;
	/** @var array<string, Field> Those that must be written. */
	protected array $columns = array();
	/** @var array<string, Field> */
	protected array $meta = array();
	/** @var array<string, TermsField> */
	private array $terms = array();

	/** Checks that the site has the type, and that the user may make or edit the object. */
	abstract protected function require_access(): void;

	/** Its columns, read anew as the baseline of the write. */
	abstract protected function row(): array;

	/** @param array<string, string> $columns Those that would be written. */
	abstract protected function check_columns( array $columns ): void;

	/** Makes a new object as far as others need it to refer to it. */
	abstract protected function begin(): int;

	public function locate(): void {
		$this->kind     = $this->part['kind'];
		$this->type     = $this->part['type'];
		$this->position = $this->part['reference'];
		$this->id       = $this->resolver->found( $this->position );
		if ( $this->id ) {
			return;
		}
		if ( empty( $this->part['created'] ) && empty( $this->part['seed'] ) ) {
			throw $this->resolver->missing( $this->position );
		}
		$this->is_new = true;
		$this->resolver->expect( $this->position, fn(): int => $this->id = $this->begin() );
	}

	public function check(): void {
		$this->require_access();
		$row = $this->id ? $this->row() : array();
		if ( $this->id ) {
			Baseline::meta( $this->kind, $this->id );
		}
		$this->read_columns( $row );
		$this->read_meta();
		foreach ( $this->part['terms'] ?? array() as $taxonomy => $lists ) {
			$this->read_terms( new TermsField( $this->resolver, $this->kind, $this->type, (string) $taxonomy, $lists, $this->id ) );
		}
		// What the session made is here already. That is no conflict only if it is the same in every field.
		if ( $this->id && ! empty( $this->part['created'] ) && ( $this->conflicts || $this->columns || $this->meta || $this->terms ) ) {
			$this->conflicts = array();
			$this->conflict( '', 'The target already has another ' . Identity::describe( $this->resolver->references[ $this->position ]['identity'] ) . '.' );
		}
		if ( ! $this->conflicts ) {
			$this->check_columns( array_map( static fn( Field $field ): string => $field->foreseen()[0], $this->columns ) );
		}
	}

	public function change(): ?Change {
		$fields   = array();
		$is_shown = static fn( Field $field, $key ): bool => ! Labels::is_annotation( (string) $key, $field->after[0] ?? $field->current[0] ?? '' );
		$meta     = array_filter( $this->meta, $is_shown, ARRAY_FILTER_USE_BOTH );
		$shown    = array_merge( array_values( $this->columns ), array_values( $meta ), array_values( $this->terms ) );
		foreach ( $shown ?: $this->meta as $field ) {
			$fields[ $field->label ] = $field->pair();
		}
		// The reader knows the other site's ids, if any.
		$name = fn( $id ) => is_numeric( $id ) ? ( $id ? Labels::object( "$this->kind:$id" ) : '' ) : $id;
		foreach ( array_intersect_key( $this->columns, array_flip( array( 'parent', 'post_parent' ) ) ) as $field ) {
			$fields[ $field->label ] = array_map( $name, $field->pair() );
		}
		if ( $this->is_new ) {
			return Changes::created( $this->kind, 'New ' . lcfirst( preg_replace( '/ \d+(?= "|$)/', '', $this->part['label'], 1 ) ), $fields );
		}
		return $fields ? Changes::updated( ObjectId::of( $this->kind, $this->id ), $fields ) : null;
	}

	/** @return array<string, string> */
	protected function filled_columns(): array {
		return array_map( static fn( Field $field ): string => $field->filled()[0], $this->columns );
	}

	protected function write_parts(): void {
		// A plugin may choose a post's other terms by its language, which is in a taxonomy that the plugin manages.
		uasort( $this->terms, static fn( TermsField $left, TermsField $right ): int => $right->is_managed() <=> $left->is_managed() );
		foreach ( $this->terms as $field ) {
			$field->write( $this->id, $this->is_new );
		}
		foreach ( $this->meta as $key => $field ) {
			$this->require_meta_right( (string) $key, $field, $this->id );
			RawMeta::replace( $this->kind, $this->id, (string) $key, $field->filled() );
		}
	}

	private function read_columns( array $row ): void {
		$seed = $this->is_new ? array_map( static fn( string $value ): array => array( array(), array( $value ) ), $this->part['seed'] ?? array() ) : array();
		foreach ( $seed + ( $this->part['columns'] ?? array() ) as $column => $sides ) {
			if ( ! in_array( $column, PostTypes::columns( $this->kind, $this->type ), true ) ) {
				throw Export::refusal( "Its $column cannot be carried." );
			}
			$label   = Labels::field( Table::core( "{$this->kind}s" ), $column, array() );
			$merge   = PostTypes::STYLES === $this->type && 'post_content' === $column ? Field::BY_JSON_KEY : '';
			$current = $row ? array( (string) $row[ $column ] ) : array();
			$field   = new Field( $this->resolver, $label, $this->is_new && ! $merge ? array( array(), $sides[1] ) : $sides, $current, $merge );
			if ( $this->check_field( $field ) ) {
				$this->columns[ $column ] = $field;
			}
		}
	}

	private function read_meta(): void {
		$stored = $this->id ? RawMeta::of( $this->kind, $this->id ) : array();
		foreach ( $this->part['meta'] ?? array() as $key => $sides ) {
			$field = new Field( $this->resolver, Labels::meta( (string) $key ), $sides, $stored[ $key ] ?? array() );
			// Before a conflict shows this site's value.
			$this->require_meta_right( (string) $key, $field, $this->id );
			array_map( array( Serialized::class, 'read_plain' ), $field->after );
			if ( $this->check_field( $field ) ) {
				$this->meta[ $key ] = $field;
			}
		}
		$this->check_rows( $this->meta, static fn( string $list ): array => FieldRows::digests( $list, $stored ) );
	}

	private function read_terms( TermsField $field ): void {
		if ( $field->conflicts() ) {
			$this->conflict( $field->label, 'They differ on the target from what the session found.', $field->difference() );
		} elseif ( $field->differs() ) {
			$this->terms[ $field->taxonomy ] = $field;
		}
	}

	private function require_meta_right( string $key, Field $field, ?int $id ): void {
		if ( 'post' === $this->kind && Package::post_css_key() === $key ) {
			CustomCss::accept( $field->after[0] ?? '', $id );
		} elseif ( Meta::is_refused( $key ) ) {
			throw new Refusal( 'respira_meta_refused', "The meta key \"$key\" cannot be written." );
		} elseif ( ! preg_match( self::OPEN_META, $key ) && ! Meta::may_write( $this->kind, $id, $key ) ) {
			throw Refusal::forbidden( "write the meta \"$key\"" );
		}
	}
}
