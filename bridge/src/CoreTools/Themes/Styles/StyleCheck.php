<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Styles;

use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use WP_Theme_JSON;

/** Refuses the styles that WordPress or a browser would ignore without a word. */
final class StyleCheck {
	/** WordPress takes these, and turns them into other keys. */
	private const REWRITTEN = '/^(styles\.variations|settings\.viewport)\.|\.(appearanceTools|spacingScale)(\.|$)/';
	/** WordPress keeps whatever is under these keys, and then prints "Array". */
	private const SINGLE = '/^styles\.(.+\.)?(color\.(text|background|gradient)|typography\.\w+|css)(\.(?!ref$).+)?$/D';
	private const LENGTH = '/\.(fontSize|letterSpacing|blockGap|width|minHeight|contentSize|wideSize|(padding|margin|radius)(\.\w+)?)$/D';

	/**
	 * @param array         $old   The saved `settings` and `styles`. What stays as it is there is not checked.
	 * @param WP_Theme_JSON $theme WordPress's and the theme's own.
	 */
	public static function require_valid( array $old, array $new, WP_Theme_JSON $theme ): void {
		self::check_presets( $new['settings'] ?? array(), $old['settings'] );
		$own      = new WP_Theme_JSON( array( 'version' => WP_Theme_JSON::LATEST_SCHEMA ) + $new, 'custom' );
		$accepted = StyleTree::leaves( $own->get_raw_data() );
		$merged   = clone $theme;
		$merged->merge( $own );
		$before = StyleTree::leaves( $old );
		foreach ( StyleTree::leaves( $new ) as $path => $value ) {
			if ( ( $before[ $path ] ?? null ) === $value ) {
				continue;
			}
			if ( ! isset( $accepted[ $path ] ) && ! isset( $accepted[ "$path.custom" ] ) && ! preg_match( self::REWRITTEN, $path ) ) {
				$known = array_keys( StyleTree::leaves( $merged->get_raw_data() ) );
				throw new Refusal( 'respira_invalid_styles', "WordPress has no $path, and would ignore it.", 400, Suggest::hint( $path, $known ) );
			}
			self::check_shape( $path, $value );
			$values = array( substr( strrchr( ".$path", '.' ), 1 ) => $value );
			array_walk_recursive( $values, static fn( $one, $key ) => self::check_value( $path, (string) $key, $one, $merged->get_settings() ) );
		}
	}

	/** One brace too few or too many would switch off the rules that follow. */
	public static function require_css( string $css ): void {
		Refusal::unless_allowed( 'write CSS', 'edit_css' );
		if ( preg_match( '~</style|^\s*<style~i', $css ) ) {
			throw new Refusal( 'respira_invalid_styles', 'Give the CSS alone, without <style> tags.' );
		}
		$bare  = preg_replace( '~/\*.*?\*/|"(?:[^"\\\\\n]++|\\\\.)*+"|\'(?:[^\'\\\\\n]++|\\\\.)*+\'|\\\\.~s', '', $css );
		$depth = 0;
		for ( $at = strcspn( $bare, '{}' ); $at < strlen( $bare ) && $depth >= 0; $at += 1 + strcspn( $bare, '{}', $at + 1 ) ) {
			$depth += '{' === $bare[ $at ] ? 1 : -1;
		}
		if ( $depth || false !== strpos( $bare, '/*' ) ) {
			$fault = $depth < 0 ? 'a } that closes nothing' : ( $depth ? 'a { that is never closed' : 'a comment that is never closed' );
			throw new Refusal( 'respira_invalid_styles', "The CSS has $fault." );
		}
	}

	private static function check_presets( array $settings, array $old ): void {
		foreach ( WP_Theme_JSON::PRESETS_METADATA as $kind ) {
			$origins = _wp_array_get( $settings, $kind['path'], array() );
			$needed  = $kind['value_key'] ?? array( 'fontSizes' => 'size', 'duotone' => 'colors' )[ end( $kind['path'] ) ] ?? 'slug';
			$is_full = static fn( $preset ): bool => isset( $preset['slug'], $preset[ $needed ] );
			foreach ( _wp_array_get( $old, $kind['path'] ) === $origins ? array() : (array) $origins as $origin => $presets ) {
				if ( ! in_array( $origin, WP_Theme_JSON::VALID_ORIGINS, true ) || ! is_array( $presets ) || array_filter( $presets, $is_full ) !== $presets ) {
					$path = implode( '.', $kind['path'] );
					throw new Refusal( 'respira_invalid_styles', "settings.$path takes a list, in which each entry has a \"slug\" and a \"$needed\"." );
				}
			}
		}
	}

	/** @param mixed $value */
	private static function check_shape( string $path, $value ): void {
		if ( preg_match( self::SINGLE, $path, $found ) && ( isset( $found[4] ) || is_array( $value ) || is_bool( $value ) ) ) {
			throw new Refusal( 'respira_invalid_styles', "styles.$found[1]$found[2] takes one text." );
		}
		if ( is_numeric( $value ) && (float) $value && preg_match( self::LENGTH, $path ) && 0 !== strpos( $path, 'settings.custom.' ) ) {
			throw new Refusal( 'respira_invalid_styles', "$path needs a unit, as in {$value}px." );
		}
	}

	/** @param mixed $value */
	private static function check_value( string $path, string $key, $value, array $settings ): void {
		$value = (string) $value;
		if ( in_array( $key, array( 'name', 'slug', 'ref', 'title' ), true ) ) {
			return;
		}
		if ( 'css' === $key ) {
			self::require_css( $value );
			return;
		}
		if ( preg_match( '/[{}<]|;(?!base64|$)/', $value ) ) {
			throw new Refusal( 'respira_invalid_styles', "$path takes one CSS value, with no ; { } or < in it." );
		}
		if ( preg_match( '/^var:preset\|([\w-]+)\|(.+)$|^var\(--wp--preset--([\w-]+?)--([\w-]+)\)$/D', $value, $found ) ) {
			$slugs = self::slugs( $found[3] ?? $found[1], $settings );
			$slug  = $found[4] ?? $found[2];
			if ( 'duotone' !== ( $found[3] ?? $found[1] ) && ! in_array( _wp_to_kebab_case( $slug ), array_map( '_wp_to_kebab_case', $slugs ), true ) ) {
				throw new Refusal( 'respira_invalid_styles', "$path names the preset \"$slug\", which the site lacks.", 400, Suggest::hint( $slug, $slugs ) );
			}
		}
		if ( preg_match( '/^styles\..*color(\.text|\.background)?$/D', $path ) || ( 'color' === $key && strpos( $path, '.palette' ) ) ) {
			if ( ! CssColour::is_valid( $value ) ) {
				$is_preset = in_array( $value, self::slugs( 'color', $settings ), true );
				$hint      = $is_preset ? "For the palette's colour, write var:preset|color|$value." : 'Write it as in CSS, such as #fff8e7.';
				throw new Refusal( 'respira_invalid_styles', "$path needs a colour, not \"$value\".", 400, $hint );
			}
		}
	}

	/** @return string[] Those of one kind of preset, such as font-size. */
	private static function slugs( string $kind, array $settings ): array {
		$slugs = array();
		foreach ( wp_list_filter( WP_Theme_JSON::PRESETS_METADATA, array( 'css_vars' => "--wp--preset--$kind--\$slug" ) ) as $preset ) {
			foreach ( array( $settings, ...array_values( $settings['blocks'] ?? array() ) ) as $node ) {
				foreach ( _wp_array_get( $node, $preset['path'], array() ) as $presets ) {
					array_push( $slugs, ...array_map( 'strval', array_column( $presets, 'slug' ) ) );
				}
			}
		}
		return array_values( array_unique( $slugs ) );
	}
}
