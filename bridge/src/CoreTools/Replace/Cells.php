<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use Generator;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Options\Options;
use RespiraTui\CoreTools\Posts\PostRow;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\KnowsProse;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\PluginData;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;

/** Finds the stored values that may hold a text, a few at a time. */
final class Cells {
	public const SCOPES = array( 'content', 'meta', 'terms', 'options' );

	private const BATCH_SIZE = 20;
	private const SITE_PARTS = array( 'attachment', 'nav_menu_item', 'wp_block', 'wp_template', 'wp_template_part', 'wp_navigation' );
	/** Global styles, fonts and Additional CSS. Their titles are not for visitors. */
	private const STYLES = array( 'wp_global_styles', 'wp_font_family', 'wp_font_face', 'custom_css' );
	/** Caches, WordPress's own state, and the bridge's. */
	private const MACHINERY_OPTIONS = '/^_(site_)?transient_|^(rewrite_rules|cron|recently_edited)$|respira/';

	/** @return Generator<Cell, string> */
	public static function holding( Phrase $phrase, array $args ): Generator {
		$is_narrowed = isset( $args['post_ids'] ) || isset( $args['post_types'] );
		$scopes      = $args['scope'] ?? ( $is_narrowed ? array( 'content', 'meta' ) : self::SCOPES );
		foreach ( array_intersect( self::SCOPES, $scopes ) as $scope ) {
			yield from self::$scope( $phrase, $args );
		}
		// They are term meta, but they translate settings, and are looked up by the settings' words.
		$translations = Integrations::data()->string_translations;
		if ( $translations && in_array( 'options', $scopes, true ) && ! in_array( 'terms', $scopes, true ) ) {
			yield from self::term_meta( $phrase, 'meta_key IN ' . Db::list( $translations ) );
		}
	}

	private static function content( Phrase $phrase, array $args ): Generator {
		$posts = $GLOBALS['wpdb']->posts;
		foreach ( self::rows( "$posts p", 'ID', array_keys( PostRow::HTML ), null, self::post_condition( $args ), $phrase ) as $row ) {
			// A part's title and summary follow from its parent's data.
			$is_part = in_array( $row['post_type'], Integrations::data()->part_types, true );
			foreach ( $is_part ? array() : PostRow::HTML as $column => $name ) {
				$cell                = new Cell( 'posts', $row, 'ID', $column, $name );
				$cell->is_html       = true;
				$cell->has_tags      = self::is_form( $row );
				$cell->role          = in_array( $row['post_type'], self::STYLES, true ) ? ( 'post_content' === $column ? Role::CODE : Role::SETTING ) : null;
				$cell->locked_reason = self::type_lock( $row['post_type'], $args );
				yield $cell => $row[ $column ];
			}
		}
	}

	private static function meta( Phrase $phrase, array $args ): Generator {
		global $wpdb;
		$from = "$wpdb->postmeta m JOIN $wpdb->posts p ON p.ID = m.post_id";
		foreach ( self::rows( $from, 'meta_id', array( 'meta_value' ), 'post_id, meta_key, post_type', self::post_condition( $args ), $phrase ) as $row ) {
			yield from self::of_meta( 'postmeta', $row, self::type_lock( $row['post_type'], $args ) );
		}
	}

	private static function terms( Phrase $phrase ): Generator {
		global $wpdb;
		$where = 'taxonomy IN ' . Db::list( array_merge( Terms::taxonomies(), array( 'nav_menu' ) ) );
		$from  = "$wpdb->terms t JOIN $wpdb->term_taxonomy x ON x.term_id = t.term_id";
		$cells = array( 'name' => array( 'terms', 'term_id' ), 'description' => array( 'term_taxonomy', 'term_taxonomy_id' ) );
		foreach ( self::rows( $from, 'term_taxonomy_id', array( 'name', 'description' ), 't.term_id AS term_id, taxonomy', $where, $phrase ) as $row ) {
			foreach ( $cells as $column => list( $role, $key ) ) {
				$cell          = new Cell( $role, $row, $key, $column, $column );
				$cell->is_html = true;
				$cell->role    = self::is_hidden( $row['taxonomy'] ) ? Role::SETTING : null;
				yield $cell => $row[ $column ];
			}
		}
		yield from self::term_meta( $phrase, "term_id IN (SELECT term_id FROM $wpdb->term_taxonomy WHERE $where)" );
	}

	private static function term_meta( Phrase $phrase, string $where ): Generator {
		foreach ( self::rows( $GLOBALS['wpdb']->termmeta, 'meta_id', array( 'meta_value' ), 'term_id, meta_key', $where, $phrase ) as $row ) {
			yield from self::of_meta( 'termmeta', $row, '' );
		}
	}

	private static function options( Phrase $phrase ): Generator {
		$options = $GLOBALS['wpdb']->options;
		$logs    = Integrations::data()->without_uses['options'];
		foreach ( self::rows( $options, 'option_id', array( 'option_value' ), 'option_name', "option_name NOT LIKE '%\\_transient\\_%'", $phrase ) as $row ) {
			$name = $row['option_name'];
			if ( ! preg_match( self::MACHINERY_OPTIONS, $name ) ) {
				$cell                = new Cell( 'options', $row, 'option_name', 'option_value', 'value' );
				$cell->name          = $name;
				$cell->is_html       = in_array( $name, Options::ESCAPED, true );
				$cell->role          = PluginData::matches( $logs, $name ) ? Role::SETTING : self::declared_role( $cell );
				$cell->locked_reason = Options::is_locked( $name ) ? 'no step may write that option' : '';
				yield $cell => $row['option_value'];
			}
		}
	}

	private static function of_meta( string $role, array $row, string $locked_reason ): Generator {
		$key  = (string) $row['meta_key'];
		$fits = static fn( string $pattern ): bool => PluginData::matches( array( $pattern ), $key );
		$kept = array_filter( Integrations::data()->unreplaced_meta, $fits, ARRAY_FILTER_USE_KEY );
		if ( ( $kept || ! MetaKinds::is( MetaKinds::MACHINERY, $key ) ) && ! Meta::is_refused( $key ) ) {
			$cell                = new Cell( $role, $row, 'meta_id', 'meta_value', Labels::meta( $key ) );
			$cell->name          = $key;
			$cell->role          = self::declared_role( $cell );
			$cell->has_tags      = self::is_form( $row );
			$cell->locked_reason = reset( $kept ) ?: $locked_reason;
			yield $cell => (string) $row['meta_value'];
		}
	}

	private static function is_form( array $row ): bool {
		return in_array( $row['post_type'] ?? '', Integrations::data()->form_types, true );
	}

	private static function declared_role( Cell $cell ): ?string {
		foreach ( Integrations::offering( KnowsProse::class ) as $integration ) {
			$is_prose = $integration->is_active() ? $integration->is_prose( $cell->object, $cell->name ) : null;
			// Otherwise the meta of every post that was searched would stay in memory.
			wp_cache_delete( $cell->object->number(), "{$cell->object->kind}_meta" );
			if ( null !== $is_prose ) {
				return $is_prose ? Role::PROSE : Role::SETTING;
			}
		}
		return null;
	}

	/** Plugins keep switches as terms that nobody sees, such as a product's type. */
	private static function is_hidden( string $name ): bool {
		$taxonomy = get_taxonomy( $name );
		return 'nav_menu' !== $name && ! $taxonomy->public && ! $taxonomy->show_ui;
	}

	private static function post_condition( array $args ): string {
		$known = array_diff( get_post_types(), get_post_types( array( '_builtin' => true ) ) );
		$known = array_merge( array( 'post', 'page' ), self::SITE_PARTS, self::STYLES, array_values( $known ) );
		foreach ( array_diff( $args['post_types'] ?? array(), $known ) as $type ) {
			throw new Refusal( 'respira_post_type_not_found', "There is no post type \"$type\" to work on.", 404, Suggest::hint( $type, $known ) );
		}
		$only = isset( $args['post_ids'] ) ? ' AND p.ID IN ' . Db::list( $args['post_ids'] ) : '';
		return 'post_type IN ' . Db::list( $args['post_types'] ?? $known ) . " AND post_status NOT IN ('trash', 'auto-draft')$only";
	}

	/** Orders, form entries and logs are historical records, so a type that visitors never see is changed only if the step names it. */
	private static function type_lock( string $type, array $args ): string {
		$parts    = array( ...self::SITE_PARTS, ...self::STYLES, ...Integrations::data()->part_types, ...Integrations::data()->form_types );
		$is_named = isset( $args['post_types'] ) || isset( $args['post_ids'] );
		$is_shown = in_array( $type, $parts, true ) || is_post_type_viewable( $type );
		return $is_named || $is_shown ? '' : "its type is not public; name $type in post_types";
	}

	/**
	 * @param string[] $searched
	 * @param ?string  $others   More columns to read; null for whole posts.
	 */
	private static function rows( string $from, string $key, array $searched, ?string $others, string $where, Phrase $phrase ): Generator {
		$tests = array();
		foreach ( $searched as $column ) {
			$column = $phrase->ignores_case ? "LOWER($column)" : $column;
			array_push( $tests, ...array_map( static fn( string $text ): string => Db::contains( $column, $text ), $phrase->anchors ) );
		}
		$like    = implode( ' OR ', $tests );
		$columns = null === $others ? '*' : implode( ', ', array_merge( array( $key, $others ), $searched ) );
		foreach ( array_chunk( Db::column( "SELECT $key FROM $from WHERE $where AND ($like) ORDER BY $key" ), self::BATCH_SIZE ) as $ids ) {
			$rows  = Db::rows( "SELECT $columns FROM $from WHERE $key IN " . Db::list( array_map( 'intval', $ids ) ) . " ORDER BY $key" );
			$posts = array_map( 'intval', array_merge( array_column( $rows, 'ID' ), array_column( $rows, 'post_id' ) ) );
			// Rights and labels need each post. It must not stay in memory afterwards, with its content.
			null === $others ? self::cache_posts( $rows ) : _prime_post_caches( $posts, false, false );
			yield from $rows;
			wp_cache_delete_multiple( $posts, 'posts' );
		}
	}

	private static function cache_posts( array $rows ): void {
		$posts = array_map( static fn( array $row ): object => (object) $row, $rows );
		update_post_cache( $posts );
	}
}
