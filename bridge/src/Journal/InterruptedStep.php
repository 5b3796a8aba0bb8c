<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Journal\Files\Upload;
use RespiraTui\Journal\Writes\Insert;
use RespiraTui\Journal\Writes\NewPost;
use RespiraTui\Journal\Writes\Write;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;

/** Turns what a dead process was about to write into entries. People have worked since, so it claims only what the log shows to be its own. */
final class InterruptedStep {
	/** The dead statement's post is among the first above its mark, if it is there at all. */
	private const NEAREST_POSTS = 20;

	private Log $log;
	/** The number of the record that ended the last whole step. */
	private int $start;
	/** The number of the last intent. */
	private int $since;
	/** @var array<string, array> The entries that the process saved after that, by place. */
	private array $saved;

	private function __construct( Log $log ) {
		$this->log = $log;
	}

	public static function settle( Log $log ): void {
		$boundary    = $log->last( array( 'run', 'step', 'end' ) );
		$log->run    = $boundary->run ?? '';
		$step        = new self( $log );
		$step->start = $boundary->seq ?? 0;
		$intent      = $log->last( array( 'intent' ), null, $step->start );
		$step->since = $intent->seq ?? $step->start;
		$step->saved = array_column( $step->data_after( 'entry', $step->since ), null, 'place' );

		foreach ( array_filter( array_map( array( Write::class, 'from_stored' ), $intent->data ?? array() ) ) as $write ) {
			$step->add( $step->rows_of( $write ) );
		}
		$step->add( $step->parts_of_earlier_post() );
		$uploads = array_map( array( Upload::class, 'from_stored' ), $step->data_after( 'upload', $step->start ) );
		$step->add( Upload::entries( $uploads, $log ) );
	}

	/** @return array[] */
	private function data_after( string $kind, int $seq ): array {
		return array_column( $this->log->records( array( $kind ), null, $seq ), 'data' );
	}

	/** @param Entry[] $entries */
	private function add( array $entries ): void {
		$unsaved = array_diff_key( array_column( $entries, null, 'place' ), $this->saved );
		// What the step wrote may hold a secret input, and only the dead process knew its value.
		if ( $unsaved && ( $this->log->last( array( 'run', 'inputs' ), array( $this->log->run ) )->data['has_secrets'] ?? false ) ) {
			foreach ( $unsaved as $entry ) {
				$entry->secret_columns = array_fill_keys( array_keys( $entry->after ?? $entry->before ), true );
			}
		}
		$this->log->add_entries( $unsaved );
	}

	/** @return Entry[] */
	private function rows_of( Write $write ): array {
		$entries = NewPost::is_made_by( $write ) ? $this->new_post( $write ) : $write->settle();
		if ( $write->doubt && ! $this->saved ) {
			$this->log->add( 'effect', SideEffectRecorder::doubted( $write->table->name ) );
		}
		$is_new_term = $write instanceof Insert && 'terms' === $write->table->role && null !== $write->mark;
		return $is_new_term ? array_filter( $entries, array( self::class, 'is_unfinished_term' ) ) : $entries;
	}

	/** @return Entry[] What a new post was given after another write had come between. */
	private function parts_of_earlier_post(): array {
		$records = array_filter( $this->data_after( 'parts', $this->since ), static fn( array $record ): bool => isset( $record['of'] ) );
		return $records ? NewPost::parts_of( reset( $records )['of'], array_merge( ...array_column( $records, 'parts' ) ) ) : array();
	}

	/** A term's taxonomy gets an intent of its own. So a term that has its taxonomy is one that someone else made, with the same name. */
	private static function is_unfinished_term( Entry $entry ): bool {
		return ! Table::core( 'term_taxonomy' )->where( 'term_id = ' . (int) $entry->key['term_id'] );
	}

	/** @return Entry[] */
	private function new_post( Insert $insert ): array {
		$from  = $this->log->last( array( 'intent' ), null, $this->start, $this->since )->seq ?? $this->start;
		$ahead = $this->log->last( array( 'parts' ), null, $from, $this->since )->data ?? array();
		$later = array_filter( $this->data_after( 'parts', $this->since ), static fn( array $record ): bool => null !== $record['post'] );

		$entry = $later ? self::as_post( $insert, reset( $later )['post'] ) : $this->find_post( $insert );
		if ( ! $entry ) {
			return array();
		}
		$parts = array_merge( isset( $ahead['post'] ) || isset( $ahead['of'] ) ? array() : $ahead['parts'] ?? array(), ...array_column( $later, 'parts' ) );
		return array_merge( array( NewPost::labelled( $entry, $insert ) ), NewPost::parts_of( (int) $entry->key['ID'], $parts ) );
	}

	/** The post that is just as the statement gave it, or else one that may be it, edited since. The latter is a conflict. */
	private function find_post( Insert $insert ): ?Entry {
		$given = $insert->tuples[0];
		// An upload has its address from the start, which tells it from another with the same title.
		$fixed = array_filter( array_intersect_key( $given, array_flip( array( 'post_type', 'post_author', 'guid' ) ) ) );
		foreach ( $insert->settle() as $entry ) {
			if ( ( $fixed['guid'] ?? $entry->after['guid'] ) === $entry->after['guid'] ) {
				return $entry;
			}
		}
		if ( $this->saved || ! $fixed || 'revision' === ( $given['post_type'] ?? '' ) ) {
			return null;
		}
		$texts = array_filter( array_intersect_key( $given, array_flip( array( 'post_title', 'post_content' ) ) ) );
		$where = "ID > $insert->mark AND " . Db::pairs( $fixed, ' AND ' ) . ' ORDER BY ID LIMIT ' . self::NEAREST_POSTS;
		foreach ( Db::column( 'SELECT ID FROM ' . Db::name( $insert->table->name ) . " WHERE $where" ) as $id ) {
			$entry = self::as_post( $insert, (int) $id );
			if ( $entry && array_filter( array_intersect_key( $entry->after, $texts ) ) ) {
				$insert->doubt = false;
				// The dates that any save moves never conflict, and may be all that differs.
				$entry->after['post_date_gmt'] = false;
				return $entry;
			}
		}
		return null;
	}

	/** That post as the statement's row, with false for each column that differs. */
	private static function as_post( Insert $insert, int $id ): ?Entry {
		$keyed                  = clone $insert;
		$keyed->mark            = null;
		$keyed->tuples[0]['ID'] = (string) $id;
		return $keyed->settle()[0] ?? null;
	}
}
