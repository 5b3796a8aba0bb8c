<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\RawMeta;
use RespiraTui\CoreTools\References\FieldRows;
use RespiraTui\CoreTools\References\Marker;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\CoreTools\References\SessionRows;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Json;
use RespiraTui\Support\Package;

/** A session's change to one post or term: its columns, meta and terms. A field's old and new value are each a list of texts. */
final class ObjectExport {
	private const UNDATED   = '0000-00-00 00:00:00';
	private const FILE_META = array( '_wp_attached_file', '_wp_attachment_metadata' );
	private const LINKS     = array( 'post_parent' => 'post', 'post_author' => 'user', 'parent' => 'term' );
	/** They follow from other columns, or from the time and place of the write. */
	private const AUTOMATIC = '/^(ID|guid|post_(modified|date$|type|mime_type)|comment_count|to_ping|pinged|term_|taxonomy|count)/';

	private Export $export;
	private SessionRows $rows;
	private Marker $marker;
	private string $object;
	private string $kind;
	private int $id;
	private string $type;
	private bool $created;
	private array $before;
	private array $after;
	/** @var string[] The meta keys that are fields of a known type. */
	private array $typed = array();

	public static function of( Export $export, ObjectId $id ): ?array {
		return ( new self( $export, $id ) )->describe();
	}

	private function __construct( Export $export, ObjectId $id ) {
		$this->export  = $export;
		$this->rows    = $export->rows;
		$this->marker  = $export->marker;
		$this->object  = (string) $id;
		$this->kind    = $id->kind;
		$this->id      = $id->number();
		$this->created = $this->rows->created( $this->object );
		$this->before  = $this->rows->columns( $this->kind, $this->id, SessionRows::BEFORE );
		$this->after   = $this->rows->columns( $this->kind, $this->id, SessionRows::AFTER );
		$this->type    = $this->before['post_type'] ?? $this->before['taxonomy'] ?? '';
	}

	private function describe(): ?array {
		$is_given_up = $this->created && in_array( $this->after['post_status'] ?? '', array( 'trash', 'auto-draft' ), true );
		if ( $is_given_up || 'oembed_cache' === $this->type || in_array( $this->type, PostTypes::ON_DEMAND_TAXONOMIES, true ) ) {
			return null;
		}
		$this->require_portable();
		$fields = array_filter( array( 'columns' => $this->columns(), 'meta' => $this->meta(), 'terms' => $this->terms() ) );
		if ( ! $fields ) {
			return null;
		}
		$part = array( 'kind' => $this->kind, 'type' => $this->type, 'reference' => $this->marker->position( $this->kind, $this->id ) );
		if ( null === $part['reference'] ) {
			throw Export::refusal( 'It has been deleted since.' );
		}
		$part += array( 'typed' => $this->typed ) + array_filter( array( 'rows' => $this->field_rows( array_keys( $fields['meta'] ?? array() ) ) ) );
		$part += PostTypes::is_of_theme( $this->type ) && get_stylesheet() === $this->theme() ? array( 'theme' => get_stylesheet() ) : array();
		return $part + ( isset( PostTypes::BLANK[ $this->type ] ) ? $this->made_on_demand( $fields ) : $fields + array( 'created' => $this->created ) );
	}

	private function require_portable(): void {
		$main = $this->rows->in( $this->object, 'posts', 'terms' );
		if ( array_filter( $main, static fn( RowHistory $row ): bool => $row->deleted() ) ) {
			throw Export::refusal( 'It was deleted, and a promotion deletes nothing for good.' );
		}
		if ( '' === $this->type ) {
			throw Export::refusal( 'It has been deleted since.' );
		}
		if ( 'post' === $this->kind && ! PostTypes::is_portable( $this->type ) ) {
			throw Export::refusal( "Each site has its own posts of the type $this->type." );
		}
		$files = array_filter( $this->rows->objects[ $this->object ], static fn( RowHistory $row ): bool => $row->is_file() );
		if ( $files && ! ( $this->created && 'attachment' === $this->type ) ) {
			throw Export::refusal( 'Its files were changed, and only a new upload can be carried.' );
		}
	}

	private function theme(): string {
		$term = $this->rows->terms( 'post', $this->id, 'wp_theme', SessionRows::AFTER )[0] ?? 0;
		return $term ? get_term( $term )->name ?? '' : (string) $this->after['post_name'];
	}

	private function columns(): array {
		$carried = PostTypes::columns( $this->kind, $this->type );
		$fields  = array();
		foreach ( $this->rows->in( $this->object, 'posts', 'terms', 'term_taxonomy' ) as $row ) {
			foreach ( $row->after() as $column => $new ) {
				$old = $this->created ? null : (string) $this->before[ $column ];
				if ( $old === $new || preg_match( self::AUTOMATIC, $column ) || ( $this->created && in_array( $new, array( '', '0' ), true ) ) ) {
					continue;
				}
				if ( ! is_string( $new ) || 'post_content_filtered' === $column ) {
					throw Export::refusal( "Its $column cannot be carried." );
				}
				if ( in_array( $column, $carried, true ) && ! $this->is_automatic( $column, $old, $new ) ) {
					if ( isset( $row->secret_columns[ $column ] ) && 'post_password' !== $column ) {
						Export::refuse_secrets( $column, array(), true );
					}
					$fields[ $column ] = $this->column( $column, $old, $new );
				}
			}
		}
		return $fields;
	}

	/** A post takes the date of its promotion, and its promoter as the author, unless someone chose others. */
	private function is_automatic( string $column, ?string $old, string $new ): bool {
		if ( 'post_date_gmt' === $column && ( $old ?? self::UNDATED ) === self::UNDATED && 'future' !== $this->after['post_status'] ) {
			$saves = array_column( current( $this->rows->in( $this->object, 'posts' ) )->moves['post_modified_gmt'] ?? array(), 'after' );
			return self::UNDATED === $new || array_filter( $saves, static fn( $time ): bool => abs( strtotime( "$time" ) - strtotime( $new ) ) < 3 );
		}
		$is_trashed = 'post_name' === $column && 'trash' === $this->after['post_status'];
		return $is_trashed || ( 'post_author' === $column && $this->created && $this->export->user_id === (int) $new );
	}

	private function column( string $column, ?string $old, string $new ): array {
		if ( PostTypes::STYLES === $this->type && 'post_content' === $column ) {
			$sides             = Delta::between( (array) json_decode( $old ?? '{}', true ), (array) json_decode( $new, true ) );
			list( $old, $new ) = array_map( static fn( array $side ): string => Json::readable( array_diff_key( $side, Field::STYLES_HEAD ) ), $sides );
		}
		$kind = self::LINKS[ $column ] ?? null;
		$mark = fn( string $text ): string => $kind ? $this->marker->id( $kind, (int) $text ) : $this->marker->value( $text );
		return array( array_map( $mark, (array) $old ), array( $mark( $new ) ) );
	}

	private function meta(): array {
		$keys = array();
		foreach ( $this->rows->in( $this->object, "{$this->kind}meta" ) as $row ) {
			$keys[ $row->about['meta_key'] ][ (int) current( $row->first->key ) ] = $row;
		}
		$fields = array();
		foreach ( $keys as $key => $rows ) {
			$key   = (string) $key;
			$sides = $this->is_carried( $key, $rows ) ? $this->meta_sides( $key, $rows ) : array( null, null );
			if ( $sides[0] !== $sides[1] ) {
				if ( Meta::is_refused( $key ) && Package::post_css_key() !== $key ) {
					throw Export::refusal( "Its meta \"$key\" belongs to this site alone." );
				}
				Export::refuse_secrets( $key, array_merge( ...$sides ), (bool) array_filter( array_column( $rows, 'secret_columns' ) ) );
				if ( $sides[1] && $this->export->note_needs( $key, $this->rows->meta( $this->kind, $this->id, "_$key", SessionRows::AFTER ) ) ) {
					$this->typed[] = $key;
				}
				$fields[ $key ] = array( $this->mark_meta( $key, $sides[0], SessionRows::BEFORE ), $this->mark_meta( $key, $sides[1], SessionRows::AFTER ) );
			}
		}
		return $fields;
	}

	/** The repeating fields that some of the keys are in, as the session found them. */
	private function field_rows( array $keys ): array {
		if ( $this->created || ! preg_grep( '/_\d+_/', $keys ) ) {
			return array();
		}
		$meta = RawMeta::of( $this->kind, $this->id );
		foreach ( $keys as $key ) {
			$meta[ $key ] = array();
		}
		foreach ( $this->rows->in( $this->object, "{$this->kind}meta" ) as $row ) {
			if ( isset( $row->before()['meta_value'] ) ) {
				$meta[ $row->about['meta_key'] ] = array( $row->before()['meta_value'] );
			}
		}
		$lists = array();
		foreach ( $keys as $key ) {
			foreach ( array_keys( FieldRows::around( (string) $key, $meta ) ) as $list ) {
				$lists[ $list ] ??= FieldRows::digests( (string) $list, $meta );
			}
		}
		return array_filter( $lists );
	}

	/** @param RowHistory[] $rows */
	private function is_carried( string $key, array $rows ): bool {
		if ( isset( Rules::get()->left_behind[ $key ] ) ) {
			$this->export->left[ Rules::get()->left_behind[ $key ] ] = true;
			return false;
		}
		if ( ! RawMeta::is_content( $key ) || Rules::get()->is_local( $key ) || ( $this->created && in_array( $key, self::FILE_META, true ) ) ) {
			return false;
		}
		if ( ! in_array( false, array_column( $rows, 'is_side_write' ), true ) ) {
			$this->export->left[ "meta $key" ] = true;
			return false;
		}
		return true;
	}

	/**
	 * A key can have several rows, of which the journal knows only those that changed.
	 *
	 * @param array<int, RowHistory> $rows By number.
	 * @return array{string[], string[]}
	 */
	private function meta_sides( string $key, array $rows ): array {
		$sides = array( array(), array() );
		if ( ! $this->created && isset( RawMeta::of( $this->kind, $this->id )[ $key ] ) ) {
			$highest = max( 0, ...array_keys( $rows ), ...array_map( 'intval', array_column( array_column( $rows, 'about' ), 'highest' ) ) );
			$where   = "{$this->kind}_id = $this->id AND meta_id <= $highest AND meta_key = " . Db::quote( $key );
			$others  = array_diff_key( array_column( Table::core( "{$this->kind}meta" )->where( $where ), 'meta_value', 'meta_id' ), $rows );
			$sides   = array( $others, $others );
		}
		foreach ( $rows as $number => $row ) {
			foreach ( array( $row->before(), $row->after() ) as $side => $values ) {
				$sides[ $side ] += array_key_exists( 'meta_value', $values ) ? array( $number => $values['meta_value'] ) : array();
			}
		}
		// A plugin may add its own stamp again with each save.
		$sides = MetaKinds::is( MetaKinds::INCIDENTAL, $key ) ? array_map( 'array_unique', $sides ) : $sides;
		return array_map( static fn( array $texts ): array => ksort( $texts ) ? array_values( array_map( 'strval', $texts ) ) : array(), $sides );
	}

	/** @param string[] $texts */
	private function mark_meta( string $key, array $texts, int $side ): array {
		$read = fn( string $name, int $when ): string => $this->rows->meta( $this->kind, $this->id, $name, $when );
		if ( '_menu_item_object_id' === $key ) {
			$kind = 'taxonomy' === $read( '_menu_item_type', $side ) ? 'term' : 'post';
			return array_map( fn( string $id ): string => $this->marker->id( $kind, (int) $id ), $texts );
		}
		return array_map( fn( string $text ): string => $this->marker->value( $text, $key, $read( "_$key", $side ) ?: $read( "_$key", 1 - $side ) ), $texts );
	}

	/** For each taxonomy, the references of the terms that were `removed`, `added` and `kept`. */
	private function terms(): array {
		$about  = array_column( $this->rows->in( $this->object, 'term_relationships' ), 'about' );
		$fields = array();
		foreach ( array_diff( array_unique( array_column( $about, 'taxonomy' ) ), array_keys( Rules::get()->records ) ) as $taxonomy ) {
			$old   = $this->created ? array() : $this->rows->terms( $this->kind, $this->id, $taxonomy, SessionRows::BEFORE );
			$new   = $this->rows->terms( $this->kind, $this->id, $taxonomy, SessionRows::AFTER );
			$lists = array( 'removed' => array_diff( $old, $new ), 'added' => array_diff( $new, $old ), 'kept' => array_intersect( $old, $new ) );
			if ( $lists['removed'] || $lists['added'] ) {
				$fields[ $taxonomy ] = array_map( array( $this, 'term_positions' ), $lists );
			}
		}
		return $fields;
	}

	/** @param int[] $ids */
	private function term_positions( array $ids ): array {
		$position = fn( int $id ): int => $this->marker->position( 'term', $id ) ?? self::raise( "Its term $id has been deleted since." );
		return array_values( array_map( $position, $ids ) );
	}

	private static function raise( string $cause ): int {
		throw Export::refusal( $cause );
	}

	/** It is a change from the blank one. The `seed` makes the post where the target has none. */
	private function made_on_demand( array $fields ): array {
		$blank = array( PostTypes::BLANK[ $this->type ] );
		$seed  = array( 'post_title' => $this->after['post_title'], 'post_name' => $this->after['post_name'], 'post_status' => $this->after['post_status'] );
		if ( $this->created ) {
			$fields['columns'] = array( 'post_content' => array( $blank, $fields['columns']['post_content'][1] ?? $blank ) );
			unset( $fields['terms'] );
		}
		$from_blank = PostTypes::STYLES === $this->type || ( $fields['columns']['post_content'][0] ?? null ) === $blank;
		return $fields + ( $from_blank ? compact( 'seed' ) : array() );
	}
}
