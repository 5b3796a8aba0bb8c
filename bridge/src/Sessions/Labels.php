<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\LabelsFields;
use RespiraTui\Model\LabelsOptions;
use RespiraTui\Model\LabelsRows;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Table;
use RespiraTui\Support\Html;
use Throwable;
use WP_Post_Type;
use WP_Taxonomy;

/** People's words for objects and columns. */
final class Labels {
	private const COLUMNS = array(
		'post_name'            => 'slug',
		'post_date_gmt'        => 'date',
		'menu_order'           => 'order',
		'comment_status'       => 'comments',
		'comment_approved'     => 'status',
		'comment_date_gmt'     => 'date',
		'comment_author_email' => 'email',
		'comment_post_ID'      => 'post',
		'user_pass'            => 'password',
		'option_value'         => 'value',
	);
	private const META    = array(
		'_thumbnail_id'            => 'featured image',
		'_wp_attachment_image_alt' => 'alt text',
		'_wp_page_template'        => 'template',
		'_wp_old_slug'             => 'earlier slug',
		'_wp_old_date'             => 'earlier date',
		'_menu_item_url'           => 'address',
		'_respira_tui_share'       => 'share link',
	);

	/**
	 * It never fails, since an undo may be waiting on it.
	 *
	 * @param RowHistory[] $histories What a session knows of the object, which may be gone from the site.
	 */
	public static function object( string $object, array $histories = array() ): string {
		$id = ObjectId::parse( $object );
		try {
			return self::describe( $id, $histories );
		} catch ( Throwable $from_a_plugin ) {
			return 'row' === $id->kind ? 'A row' : ucfirst( $id->kind ) . ' ' . $id->name();
		}
	}

	/** @param RowHistory[] $histories */
	private static function describe( ObjectId $object, array $histories ): string {
		$id    = $object->number();
		$known = self::known_values( $histories );
		switch ( $object->kind ) {
			case 'post':
				return self::post( $id, $known );
			case 'term':
				return self::term( $id, $known );
			case 'comment':
				return "Comment $id" . ( isset( $known['comment_post_ID'] ) ? " on post {$known['comment_post_ID']}" : '' );
			case 'user':
				$login = $known['user_login'] ?? get_userdata( $id )->user_login ?? '';
				return self::named( "User $id", current_user_can( 'list_users' ) ? $login : '' );
			case 'option':
				return self::option( $object->name() );
			case 'row':
				return self::row( $object->name(), $histories, $known );
			default:
				return ucfirst( $object->kind ) . ' ' . $object->name();
		}
	}

	/**
	 * Whether it is a term of a taxonomy that neither visitors nor editors see.
	 *
	 * @param RowHistory[] $histories
	 */
	public static function is_internal( string $object, array $histories ): bool {
		$id = ObjectId::parse( $object );
		if ( 'term' !== $id->kind ) {
			return false;
		}
		$taxonomy = get_taxonomy( self::known_values( $histories )['taxonomy'] ?? get_term( $id->number() )->taxonomy ?? '' );
		return $taxonomy && ! $taxonomy->public && ! $taxonomy->show_ui && 'nav_menu' !== $taxonomy->name;
	}

	public static function named( string $noun, string $html ): string {
		$name = Html::to_text( LongValues::value( $html ) );
		return '' === $name ? $noun : $noun . ' "' . ( mb_strlen( $name ) > 80 ? mb_substr( $name, 0, 79 ) . '…' : $name ) . '"';
	}

	/** @param string $column Empty for the row as a whole. */
	public static function field( ?Table $table, string $column, array $row ): string {
		if ( ! $table ) {
			return 'file ' . basename( $row['path'] );
		}
		$plugin = $table->role ? null : self::of_rows( $table->short_name );
		if ( $plugin ) {
			return trim( self::lower( $plugin->row_noun() ) . ' ' . ( $plugin->column_labels()[ $column ] ?? strtr( $column, '_', ' ' ) ) );
		}
		if ( ! $table->role ) {
			return isset( $row['post_id'] ) ? trim( "$table->name $column" ) : $column;
		}
		if ( isset( $row['meta_key'] ) ) {
			return self::meta( $row['meta_key'] );
		}
		if ( 'term_relationships' === $table->role ) {
			return self::taxonomy( $row['taxonomy'] ?? '' );
		}
		if ( 'revision' === ( $row['post_type'] ?? '' ) ) {
			return 'revisions';
		}
		return self::COLUMNS[ $column ] ?? strtr( preg_replace( '/^(post|comment|user)_/', '', $column ), '_', ' ' );
	}

	public static function meta( string $key ): string {
		return self::META[ $key ] ?? Integrations::data()->labels[ $key ] ?? self::defined( $key ) ?? "meta $key";
	}

	/** @param string $table Without the site's prefix. */
	public static function of_rows( string $table ): ?LabelsRows {
		$is_it = static fn( LabelsRows $one ): bool => $one->table() === $table && $one->is_active();
		return current( array_filter( Integrations::offering( LabelsRows::class ), $is_it ) ) ?: null;
	}

	/** Whether a meta key or an option only tells a plugin which field another one is. */
	public static function is_annotation( string $name, string $value ): bool {
		$says_so = static fn( LabelsFields $one ): bool => $one->is_active() && $one->is_annotation( $name, $value );
		return '' !== $name && array_filter( Integrations::offering( LabelsFields::class ), $says_so );
	}

	/** The label of a field that someone has defined on the site. */
	private static function defined( string $key ): ?string {
		$label = static fn( LabelsFields $one ): ?string => $one->is_active() ? $one->label_of( $key ) : null;
		return current( array_filter( array_map( $label, Integrations::offering( LabelsFields::class ) ) ) ) ?: null;
	}

	public static function taxonomy( string $name ): string {
		return 'nav_menu' === $name ? 'menus' : self::lower( self::of_kind( get_taxonomy( $name ), 'name' ) ?? 'terms' );
	}

	/**
	 * A post type's or taxonomy's word for one of its kind, as it stands in a sentence.
	 *
	 * @param WP_Post_Type|WP_Taxonomy $kind
	 */
	public static function noun( $kind ): string {
		return self::lower( (string) self::of_kind( $kind, 'singular_name' ) );
	}

	/**
	 * One of its labels. Those that plugins use only inside may have false for a label, the default of "Tags", or only a plural,
	 * and go by their name.
	 *
	 * @param WP_Post_Type|WP_Taxonomy|false|null $kind
	 */
	private static function of_kind( $kind, string $which ): ?string {
		$label      = $kind->labels->$which ?? null;
		$is_default = $kind instanceof WP_Taxonomy && ! $kind->public && $label === ( WP_Taxonomy::get_default_labels()[ $which ][0] ?? null );
		$is_plural  = $kind instanceof WP_Post_Type && ! $kind->public && 'singular_name' === $which && $label === $kind->labels->name
			&& 's' === substr( (string) $label, -1 ) && 's' !== substr( $kind->name, -1 );
		return $kind && ( ! is_string( $label ) || '' === $label || $is_default || $is_plural ) ? ucfirst( strtr( $kind->name, '_', ' ' ) ) : $label;
	}

	/** WordPress does not require mbstring. */
	public static function lower( string $label ): string {
		return function_exists( 'mb_strtolower' ) ? mb_strtolower( $label ) : strtolower( $label );
	}

	/**
	 * The object's columns as the session left them, with those that hold a secret blank.
	 *
	 * @param RowHistory[] $histories
	 */
	private static function known_values( array $histories ): array {
		$known = array();
		foreach ( $histories as $history ) {
			$is_about_another = 'revision' === ( $history->about['post_type'] ?? '' ) || isset( $history->first->key['object_id'] );
			if ( ! $is_about_another ) {
				$known += array_fill_keys( array_keys( $history->secret_columns ), '' );
				$known += array_filter( $history->after(), 'is_string' );
				$known += $history->identity();
			}
		}
		return $known;
	}

	private static function post( int $id, array $known ): string {
		$post = isset( $known['post_type'] ) ? null : get_post( $id );
		if ( $post ) {
			// A conflict can name someone else's private post.
			$may_read = current_user_can( 'manage_options' ) || ( post_type_exists( $post->post_type ) && current_user_can( 'read_post', $id ) );
			$known   += array( 'post_type' => $post->post_type, 'post_title' => $may_read ? $post->post_title : '' );
		}
		$type = $known['post_type'] ?? '';
		$noun = 'nav_menu_item' === $type ? 'Menu item' : ( self::of_kind( get_post_type_object( $type ), 'singular_name' ) ?? 'Post' );
		return self::named( "$noun $id", $known['post_title'] ?? '' );
	}

	private static function option( string $name ): string {
		$label = static fn( LabelsOptions $one ): ?string => $one->is_active() ? $one->label_of_option( $name ) : null;
		$field = current( array_filter( array_map( $label, Integrations::offering( LabelsOptions::class ) ) ) );
		return $field ? "Option \"$field\"" : "Option $name";
	}

	private static function term( int $id, array $known ): string {
		if ( ! isset( $known['taxonomy'], $known['name'] ) ) {
			$known += (array) get_term( $id );
		}
		$taxonomy = $known['taxonomy'] ?? '';
		$noun     = 'nav_menu' === $taxonomy ? 'Menu' : ( self::of_kind( get_taxonomy( $taxonomy ), 'singular_name' ) ?? 'Term' );
		return self::named( "$noun $id", $known['name'] ?? '' );
	}

	/** @param RowHistory[] $histories */
	private static function row( string $id, array $histories, array $known ): string {
		$parts     = explode( ':', $id, 2 );
		$shows_key = current_user_can( 'manage_options' ) && ! array_filter( array_column( $histories, 'secret_columns' ) );
		$table     = $histories ? reset( $histories )->first->table : $parts[0];
		$plugin    = self::of_rows( $parts[0] );
		if ( $plugin && $shows_key && $histories ) {
			$known += current( Table::find( $table )->read( array( reset( $histories )->first->key ) ) ) ?: reset( $histories )->before();
			return self::named( $plugin->row_noun(), Html::escape( $plugin->row_name( $known ) ) );
		}
		return $shows_key && isset( $parts[1] ) ? "Row $parts[1] of $table" : "Row of $table";
	}
}
