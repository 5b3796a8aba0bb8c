<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Journal\Files;
use RespiraTui\Sessions\Journal\Objects;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;

/** Finds the files, patterns and menus that a restore would delete, but that content or the theme now shows. Forcing leaves such a mention as it is. */
final class Mentions {
	private Page $page;
	/** @var array<array{object: string, likes: string[], pattern: string}> LIKE narrows the rows down, and the pattern decides. */
	private array $in_content = array();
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
		$mentions->search( 'posts', 'post_content', "post_type <> 'revision'", $mentions->in_content );
		$mentions->search( 'options', 'option_value', 'option_name = ' . Db::quote( 'theme_mods_' . get_stylesheet() ), $mentions->in_theme );
	}

	private function expect( Edit $edit ): void {
		$object = $edit->object;
		$type   = 'posts' === $edit->role() ? $edit->current['post_type'] : '';
		if ( 'attachment' === $type ) {
			$this->in_content[] = compact( 'object' ) + self::of_attachment( $edit->current );
		} elseif ( 'wp_block' === $type || 'wp_navigation' === $type ) {
			$reference          = '"ref":' . $edit->current['ID'];
			$this->in_content[] = array( 'object' => $object, 'likes' => array( $reference ), 'pattern' => "~$reference\\b~" );
		} elseif ( 'term_taxonomy' === $edit->role() && 'nav_menu' === $edit->current['taxonomy'] ) {
			$entry            = ";i:{$edit->current['term_id']};";
			$this->in_theme[] = array( 'object' => $object, 'likes' => array( $entry ), 'pattern' => '~nav_menu_locations";a:\d+:\{[^}]*' . "$entry~" );
		}
	}

	/** As an image, in a gallery, or by the address of the file or of one of its sizes. */
	private static function of_attachment( array $post ): array {
		$id       = $post['ID'];
		$likes    = array( "wp-image-$id", "ids=%$id" );
		$patterns = array( "wp-image-$id\\b", "\\[(gallery|playlist)\\b[^]]*\\bids=[\"']?[\\d, ]*\\b$id\\b" );
		if ( preg_match( '~((?:/[^/]+){3})(\.\w+)$~D', $post['guid'], $address ) ) {
			$likes[]    = $address[1];
			$patterns[] = preg_quote( $address[1], '~' ) . Files::SIZE_SUFFIXES . preg_quote( $address[2], '~' );
		}
		return array( 'likes' => $likes, 'pattern' => '~' . implode( '|', $patterns ) . '~' );
	}

	private function search( string $role, string $column, string $scope, array $mentions ): void {
		if ( ! $mentions ) {
			return;
		}
		$likes = array();
		foreach ( $mentions as $mention ) {
			foreach ( $mention['likes'] as $like ) {
				$likes[] = "$column LIKE " . Db::quote( "%$like%" );
			}
		}
		$table = Table::core( $role );
		$rows  = $table->where( "$scope AND (" . implode( ' OR ', $likes ) . ')' );
		foreach ( $mentions as $mention ) {
			$shows = static fn( ?string $text ): bool => (bool) preg_match( $mention['pattern'], (string) $text );
			$users = array_filter( $rows, static fn( array $row ): bool => $shows( $row[ $column ] ) );
			foreach ( Dependents::still_referring( $this->page, $table, $users, $column, $shows ) as $row ) {
				$user = Labels::object( Objects::owning( $table, $row ) );
				$this->page->conflict( $mention['object'], 'use', "It has been used since, in $user." );
			}
		}
	}
}
