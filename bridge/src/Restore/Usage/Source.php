<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use Generator;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\RowOwners;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Serialized;

/** One table's text, read once and a little at a time. */
final class Source {
	private const LISTED_AT_ONCE = 2000;
	private const LOADED_AT_ONCE = 250;
	private const BATCH_BYTES    = 2 * MB_IN_BYTES;
	/** With its key, these say what a row is. */
	private const ABOUT = array(
		'post_id', 'term_id', 'comment_id', 'user_id', 'object_id', 'product_id', 'attachment_id', 'meta_key',
		'post_type', 'post_parent', 'comment_approved', 'comment_type', 'comment_date_gmt',
	);

	private Table $table;
	/** @var string[] */
	private array $columns;
	/** @var string[] */
	private array $id_columns;
	private string $where;

	/**
	 * @param string[] $columns    Those with text.
	 * @param string[] $id_columns Those that hold the id that their name says.
	 */
	public function __construct( Table $table, array $columns, string $where, array $id_columns = array() ) {
		$this->table      = $table;
		$this->columns    = $columns;
		$this->where      = $where;
		$this->id_columns = $id_columns;
	}

	/** @return Generator<Reference[]> */
	public function references( Targets $targets ): Generator {
		foreach ( $this->batches() as $rows ) {
			$references = array();
			foreach ( $rows as $row ) {
				if ( ! Noise::is_row( $this->table->role, $row ) ) {
					array_push( $references, ...$this->in_row( $row, $targets ) );
				}
			}
			yield $this->with_users( $references, $targets );
		}
	}

	/** @return Generator<array[]> */
	private function batches(): Generator {
		$table  = $this->table;
		$wanted = array_unique( array_merge( $table->key, $this->columns, $this->id_columns, array_intersect( self::ABOUT, array_keys( $table->columns ) ) ) );
		$select = 'SELECT ' . implode( ', ', array_map( array( Db::class, 'name' ), $wanted ) ) . ' FROM ' . Db::name( $table->name );
		if ( $table->counter ) {
			foreach ( $this->numbers() as $numbers ) {
				yield Db::rows( "$select WHERE " . Db::name( $table->counter ) . ' IN ' . Db::list( $numbers ) );
			}
			return;
		}
		$order  = $table->key ? 'ORDER BY ' . implode( ', ', array_map( array( Db::class, 'name' ), $table->key ) ) : '';
		$offset = 0;
		do {
			$rows    = Db::rows( "$select WHERE $this->where $order LIMIT " . self::LOADED_AT_ONCE . " OFFSET $offset" );
			$offset += self::LOADED_AT_ONCE;
			yield $rows;
		} while ( self::LOADED_AT_ONCE === count( $rows ) );
	}

	/** @return Generator<int[]> The numbers of the rows that match, as many at a time as are cheap to hold. */
	private function numbers(): Generator {
		$counter = Db::name( $this->table->counter );
		$size    = implode( ' + ', array_map( static fn( string $column ): string => 'COALESCE(LENGTH(' . Db::name( $column ) . '), 0)', $this->columns ) );
		$select  = "SELECT $counter AS n, " . ( $size ?: 0 ) . ' AS size FROM ' . Db::name( $this->table->name ) . " WHERE $this->where";
		$last    = -1;
		do {
			$rows    = Db::rows( "$select AND $counter > $last ORDER BY $counter LIMIT " . self::LISTED_AT_ONCE );
			$batches = array();
			$bytes   = 0;
			foreach ( $rows as $row ) {
				$last   = (int) $row['n'];
				$bytes += max( (int) $row['size'], intdiv( self::BATCH_BYTES, self::LOADED_AT_ONCE ) );

				$batches[ intdiv( $bytes, self::BATCH_BYTES ) ][] = $last;
			}
			yield from $batches;
		} while ( self::LISTED_AT_ONCE === count( $rows ) );
	}

	/** @return Reference[] */
	private function in_row( array $row, Targets $targets ): array {
		$references = array();
		foreach ( $this->columns as $column ) {
			$text = (string) $row[ $column ];
			$name = 'meta_value' === $column || 'option_value' === $column ? (string) ( $row['meta_key'] ?? $row['option_name'] ?? '' ) : '';
			foreach ( $this->in_custom_field( $row, $name, $text, $targets ) + $targets->in( $text, $name ) as $target => $form ) {
				if ( $this->table->role || ! Noise::is_about( $row, $target ) ) {
					$references[] = $this->reference( $row, $column, $name, $target, $form );
				}
			}
		}
		foreach ( $this->id_columns as $column ) {
			foreach ( $targets->in( (string) $row[ $column ], $column ) as $target => $form ) {
				$reference = $this->reference( $row, $column, $column, $target, $form );
				// A row that someone has added is not the post's own, though its post_id says so.
				if ( ! $targets->owner_of_row( $this->table->place( $row ) ) ) {
					$reference->user = (string) ObjectId::of( 'row', $this->table->short_name, implode( ',', $this->table->key_of( $row ) ) );
				}
				$references[] = $reference;
			}
		}
		return $references;
	}

	private function reference( array $row, string $column, string $name, string $target, int $form ): Reference {
		$reference         = new Reference();
		$reference->target = $target;
		$reference->form   = $form;
		$reference->table  = $this->table;
		$reference->row    = $this->table->key_of( $row ) + array_diff_key( $row, array_flip( $this->columns ) );
		$reference->column = $column;
		$reference->name   = $name;
		return $reference;
	}

	/** @return array<string, int> A bare id counts where the value beside it, under the same name with an underscore, says what it is. */
	private function in_custom_field( array $row, string $name, string $text, Targets $targets ): array {
		if ( '' === $name || '_' === $name[0] || ! $this->table->role ) {
			return array();
		}
		$ids   = preg_match( '/^(\d+$|a:\d+:\{i:0;[is]:)/D', $text ) ? Ids::listed( Serialized::read( $text ) ) : array();
		$named = static fn( string $kind ): array => $targets->by_ids( preg_filter( '/^/', "$kind:", $ids ) );
		if ( ! $named( 'post' ) && ! $named( 'term' ) ) {
			return array();
		}
		$owner = array_intersect_key( $row, array_flip( array( 'post_id', 'term_id', 'comment_id', 'user_id' ) ) );
		$where = Db::pairs( $owner ? $owner + array( 'meta_key' => "_$name" ) : array( 'option_name' => "_$name" ), ' AND ' );
		$other = Db::value( "SELECT {$this->columns[0]} FROM " . Db::name( $this->table->name ) . " WHERE $where" );
		return null === $other ? array() : $targets->by_ids( array_keys( Ids::declared_in( array( $name => $ids, "_$name" => $other ) ) ) );
	}

	/**
	 * @param Reference[] $references
	 * @return Reference[] Without those in revisions, the trash and the like.
	 */
	private function with_users( array $references, Targets $targets ): array {
		global $wpdb;
		$column = array( 'posts' => 'ID', 'postmeta' => 'post_id' )[ $this->table->role ] ?? null;
		$posts  = array();
		if ( $column && $references ) {
			$ids   = Db::list( array_unique( array_column( array_column( $references, 'row' ), $column ) ) );
			$posts = Db::rows( "SELECT ID, post_type, post_status, post_modified, post_modified_gmt FROM $wpdb->posts WHERE ID IN $ids" );
			$posts = array_column( array_filter( $posts, static fn( array $post ): bool => ! Noise::is_post( $post ) ), null, 'ID' );
		}
		$kept = array();
		foreach ( $references as $reference ) {
			$reference->post = $column ? ( $posts[ $reference->row[ $column ] ] ?? null ) : null;
			if ( $reference->post || ! $column ) {
				$reference->user ??= $column ? "post:{$reference->post['ID']}"
					: $targets->owner_of_row( $this->table->place( $reference->row ) ) ?? RowOwners::owning( $this->table, $reference->row );
				$kept[]            = $reference;
			}
		}
		return $kept;
	}
}
