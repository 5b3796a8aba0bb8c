<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Styles;

use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use WP_Theme_JSON;

/** Merges and flattens trees in the shape of theme.json. */
final class StyleTree {
	/** Objects are merged key by key, a list or a single value replaces what is there, and null removes it. */
	public static function merge( array $tree, array $given ): array {
		foreach ( $given as $key => $value ) {
			$old = $tree[ $key ] ?? null;
			if ( self::is_branch( $value ) ) {
				$value = self::merge( self::is_branch( $old ) ? $old : array(), $value ) ?: null;
			} elseif ( array() === $value && ( null === $old || self::is_branch( $old ) ) ) {
				continue;
			}
			$tree[ $key ] = $value;
		}
		return array_filter( $tree, static fn( $value ): bool => null !== $value );
	}

	/** @return array<string, mixed> By path, such as styles.color.text. A list counts as one value. */
	public static function leaves( array $tree, string $prefix = '' ): array {
		$leaves = array();
		foreach ( $tree as $key => $value ) {
			if ( self::is_branch( $value ) ) {
				$leaves += self::leaves( $value, "$prefix$key." );
			} elseif ( array() !== $value ) {
				$leaves[ "$prefix$key" ] = $value;
			}
		}
		return $leaves;
	}

	/**
	 * theme.json has a plain list of presets, where the Site Editor keeps the theme's and the site's own apart. Such a list is merged by slug.
	 *
	 * @param array $current The settings that apply now, with each origin's presets.
	 */
	public static function with_presets_by_origin( array $settings, array $current ): array {
		foreach ( array_column( WP_Theme_JSON::PRESETS_METADATA, 'path' ) as $path ) {
			$given = _wp_array_get( $settings, $path );
			if ( ! is_array( $given ) || ! isset( $given[0] ) ) {
				continue;
			}
			$origins = array();
			foreach ( $given as $preset ) {
				if ( ! is_scalar( $preset['slug'] ?? null ) ) {
					throw new Refusal( 'respira_invalid_styles', 'Each entry of settings.' . implode( '.', $path ) . ' needs a "slug".' );
				}
				$known  = static fn( string $origin ): array => array_column( _wp_array_get( $current, array( ...$path, $origin ), array() ), null, 'slug' );
				$origin = isset( $known( 'theme' )[ $preset['slug'] ] ) && ! isset( $known( 'custom' )[ $preset['slug'] ] ) ? 'theme' : 'custom';

				$origins[ $origin ]                  ??= $known( $origin );
				$origins[ $origin ][ $preset['slug'] ] = array_replace( $origins[ $origin ][ $preset['slug'] ] ?? array( 'name' => $preset['slug'] ), $preset );
			}
			_wp_array_set( $settings, $path, array_map( 'array_values', $origins ) );
		}
		return $settings;
	}

	/** @param mixed $value */
	private static function is_branch( $value ): bool {
		return is_array( $value ) && ! Json::is_list( $value );
	}
}
