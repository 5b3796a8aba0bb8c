<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

/**
 * A serialized list of [source, translation], which a plugin looks up by the source's exact bytes. The source may stand in a
 * theme's file and stay, or in a setting and change, as plain text or as HTML. So each keeps its pair, and gains one for each new form.
 */
final class StringTranslations {
	/** Null where the value is no such list. */
	public static function rewrite( string $stored, Replacer $replacer ): ?string {
		$pairs   = is_serialized( $stored ) ? @unserialize( $stored, array( 'allowed_classes' => false ) ) : null;
		$is_pair = static fn( $one ): bool => is_array( $one ) && array( 0, 1 ) === array_keys( array_filter( $one, 'is_string' ) ) && 2 === count( $one );
		if ( ! is_array( $pairs ) || array_filter( $pairs, $is_pair ) !== $pairs ) {
			return null;
		}
		$sources = array_fill_keys( array_column( $pairs, 0 ), true );
		// What it finds in a source is no change unless a pair is added.
		$uncounted = clone $replacer;
		$new       = $pairs;
		foreach ( $pairs as $index => list( $source, $translation ) ) {
			$new[ $index ][1] = $replacer->rewrite_words( $translation, false );
			foreach ( array( false, true ) as $is_html ) {
				$form = $uncounted->rewrite_words( $source, $is_html );
				if ( '' !== $form && ! isset( $sources[ $form ] ) ) {
					$sources[ $form ] = true;
					$new[]            = array( $replacer->rewrite_words( $source, $is_html ), $uncounted->rewrite_words( $translation, $is_html ) );
				}
			}
		}
		return $new === $pairs ? $stored : serialize( $new );
	}
}
