<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Journal\Files;
use RespiraTui\Sessions\Journal\Objects;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;

/** Finds the files, patterns and menus that a restore would delete, but that content or the theme now shows. Forcing leaves such a mention as it is. */
final class UsageCheck {
	private const LOADED_AT_ONCE = 50;
	private const MANY_MARKS     = 100;

	private Page $page;
	/** @var array<array{object: string, marks: string[], pattern: string}> A mention holds one of the marks, and the pattern decides. */
	private array $in_content = array();
	/** @var array<array{object: string, pattern: string}> */
	private array $in_theme = array();

	private function __construct( Page $page ) {
		$this->page = $page;
	}

	public static function check( Page $page ): void {
		$mentions = new self( $page );
		foreach ( $page->edits as $edit ) {
			if ( $edit->deletes() ) {
				$mentions->expect( $edit );
			}
		}
		if ( $mentions->in_content ) {
			$marks = array_unique( array_merge( ...array_column( $mentions->in_content, 'marks' ) ) );
			$mentions->report( Table::core( 'posts' ), $mentions->posts_holding( $marks ), 'post_content', $mentions->in_content );
		}
		if ( $mentions->in_theme ) {
			$options = Table::core( 'options' );
			$mods    = $options->where( 'option_name = ' . Db::quote( 'theme_mods_' . get_stylesheet() ) );
			$mentions->report( $options, $mods, 'option_value', $mentions->in_theme );
		}
	}

	private function expect( Edit $edit ): void {
		$object = $edit->object;
		$type   = 'posts' === $edit->role() ? $edit->current['post_type'] : '';
		if ( 'attachment' === $type ) {
			$this->in_content[] = compact( 'object' ) + self::of_attachment( $edit->current );
		} elseif ( 'wp_block' === $type || 'wp_navigation' === $type ) {
			$reference          = '"ref":' . $edit->current['ID'];
			$this->in_content[] = array( 'object' => $object, 'marks' => array( $reference ), 'pattern' => "~$reference\\b~" );
		} elseif ( 'term_taxonomy' === $edit->role() && 'nav_menu' === $edit->current['taxonomy'] ) {
			$entry            = ";i:{$edit->current['term_id']};";
			$this->in_theme[] = array( 'object' => $object, 'pattern' => '~nav_menu_locations";a:\d+:\{[^}]*' . "$entry~" );
		}
	}

	/** As an image, in a gallery, or by the address of the file or of one of its sizes. */
	private static function of_attachment( array $post ): array {
		$id       = $post['ID'];
		$marks    = array( "wp-image-$id", 'ids=' );
		$patterns = array( "wp-image-$id\\b", "\\[(gallery|playlist)\\b[^]]*\\bids=[\"']?[\\d, ]*\\b$id\\b" );
		if ( preg_match( '~((?:/[^/]+){3})(\.\w+)$~D', $post['guid'], $address ) ) {
			$marks[]    = $address[1];
			$patterns[] = preg_quote( $address[1], '~' ) . Files::SIZE_SUFFIXES . preg_quote( $address[2], '~' );
		}
		return array( 'marks' => $marks, 'pattern' => '~' . implode( '|', $patterns ) . '~' );
	}

	private function report( Table $table, array $rows, string $column, array $mentions ): void {
		foreach ( $mentions as $mention ) {
			$shows = static fn( ?string $text ): bool => (bool) preg_match( $mention['pattern'], (string) $text );
			$users = array_filter( $rows, static fn( array $row ): bool => $shows( $row[ $column ] ) );
			foreach ( Dependents::still_referring( $this->page, $table, $users, $column, $shows ) as $row ) {
				$user = Labels::object( Objects::owning( $table, $row ) );
				$this->page->conflict( $mention['object'], 'use', "It has been used since, in $user." );
			}
		}
	}

	/** @param string[] $marks */
	private function posts_holding( array $marks ): array {
		$any_of = static fn( array $some ): string => '{' . implode( '|', array_map( 'preg_quote', $some ) ) . '}';
		$tests  = array_map( $any_of, array_chunk( $marks, 50 ) );
		$rows   = array();
		foreach ( array_chunk( $this->candidates( $marks ), self::LOADED_AT_ONCE ) as $keys ) {
			$loaded = Table::core( 'posts' )->read( $keys );
			$texts  = array_map( static fn( array $row ): string => $row['post_content'], $loaded );
			foreach ( $tests as $test ) {
				$rows += array_intersect_key( $loaded, preg_grep( $test, $texts ) );
			}
		}
		return $rows;
	}

	/**
	 * What the search found, which may have been pages ago, and the posts that have been added or have gained a revision since.
	 *
	 * @param string[] $marks
	 * @return array<array{ID: string}>
	 */
	private function candidates( array $marks ): array {
		global $wpdb;
		$index   = $this->page->selection->usage;
		$likes   = array_map( static fn( string $start ): string => Db::contains( 'post_content', $start ), self::common_starts( $marks ) );
		$highest = (int) $index->search( "SELECT MAX(ID) AS ID FROM $wpdb->posts" )[0]['ID'];
		return array_merge(
			$index->search( "SELECT ID FROM $wpdb->posts WHERE post_type <> 'revision' AND (" . implode( ' OR ', $likes ) . ')' ),
			Db::rows( "SELECT CASE WHEN post_type = 'revision' THEN post_parent ELSE ID END AS ID FROM $wpdb->posts WHERE $wpdb->posts.ID > $highest" )
		);
	}

	/**
	 * Each search is a pass over every post, so marks of one kind are searched for by what they all begin with.
	 *
	 * @param string[] $marks
	 * @return string[]
	 */
	private static function common_starts( array $marks ): array {
		// Only ASCII has the same bytes in every table.
		$ends = array( '/[\x80-\xff].*/s' );
		if ( count( $marks ) > self::MANY_MARKS ) {
			// Without files' names and the last digits of ids, one search serves the pages that follow too.
			$ends[] = '~(?<=/)[^/]*$|\d{1,4}$~D';
		}
		$starts = array();
		foreach ( preg_replace( $ends, '', $marks ) as $mark ) {
			$start              = $starts[ $mark[0] ] ?? $mark;
			$starts[ $mark[0] ] = substr( $start, 0, strspn( $start ^ $mark, "\0" ) );
		}
		return $starts;
	}
}
