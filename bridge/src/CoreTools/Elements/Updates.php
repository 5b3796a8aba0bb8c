<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use stdClass;
use WP_Http;

/** What a step changes in an element. Null is what it leaves alone. */
final class Updates {
	/** HTML. */
	public ?string $text;
	public ?string $url;
	public ?int $media_id;
	public ?string $alt;
	/** @var array<string, mixed> Null removes one. */
	public array $attributes;

	private bool $drops_links;

	public function __construct( stdClass $given ) {
		$this->text       = $given->text ?? null;
		$this->url        = $given->url ?? null;
		$this->media_id   = $given->media_id ?? null;
		$this->alt        = $given->alt ?? null;
		$this->attributes = (array) ( $given->attributes ?? array() );

		$this->drops_links = ! empty( $given->drop_links );
		if ( false !== strpos( Json::encode( $given ), '\u0000' ) ) {
			throw new Refusal( 'respira_invalid_args', 'A page cannot hold a NUL character.' );
		}
	}

	/** Those that differ from what the element has, checked. So what a read gave can be written back. */
	public function for_element( Element $element ): self {
		$facts = $element->facts();
		$own   = clone $this;
		if ( in_array( $own->text, array( $facts['html'], ...self::spellings( $element->text() ), ...self::spellings( $element->short_text() ) ), true ) ) {
			$own->text = null;
		}
		$own->text = null === $own->text ? null : self::permitted( $own->text );
		// A link that stands in the old text has to be put into the new one again.
		$is_in_text = null !== $own->text && in_array( $facts['url'], InlineHtml::links( $facts['html'] ), true );
		if ( $own->url !== $facts['url'] || ! $is_in_text ) {
			$own->url = null === $own->url || $own->url === $facts['url'] ? null : self::address( $own->url );
		}
		if ( null !== $own->text && ! $own->drops_links ) {
			$own->text = InlineHtml::with_links_of( $facts['html'], $own->text );
		}
		$own->media_id = $own->media_id === $facts['media_id'] ? null : $own->media_id;
		$own->alt      = $own->alt === $facts['alt'] && null === $own->media_id ? null : $own->alt;
		foreach ( $own->attributes as $name => $value ) {
			$old   = $facts['attributes']->$name ?? null;
			$value = self::merged( $old, $value );

			$own->attributes[ $name ] = $value;
			if ( null !== $old && Json::same( $old, $value ) ) {
				unset( $own->attributes[ $name ] );
			}
		}
		return $own;
	}

	/** @param string $kind The start of the MIME type that is wanted; empty for any. */
	public function require_media( string $kind ): int {
		$id   = (int) $this->media_id;
		$post = $id > 0 ? get_post( $id ) : null;
		$fits = $post && 'attachment' === $post->post_type && 'trash' !== $post->post_status && preg_match( "/^$kind/", $post->post_mime_type );
		if ( ! $fits || ! current_user_can( 'read_post', $id ) ) {
			throw new Refusal( 'respira_media_not_found', 'There is no ' . ( $kind ?: 'file' ) . " with the id $id.", 404 );
		}
		return $id;
	}

	/** People take `url` for a picture's source, and would get the old picture with a link. */
	public function refuse_picture_as_link( Element $element, string $hint ): void {
		if ( null === $this->media_id && preg_match( '/\.(jpe?g|png|gif|webp|avif|svg)(\?|$)/iD', (string) $this->url ) ) {
			throw self::unsupported( $element, 'url', "it sets where a picture links to, and $this->url is a picture", $hint );
		}
	}

	public static function address( string $url ): string {
		$url = trim( $url );
		if ( '' === $url || false !== strpos( $url, Unknown::TEXT ) ) {
			return $url;
		}
		if ( ! preg_match( '~^(?:[/#?]|\.\.?/|([a-z][a-z0-9+-]*):)[^\x00-\x1f]*$~iD', $url, $found ) ) {
			$hint = 'Begin it with https:// for another site, or with / for this one.';
			throw new Refusal( 'respira_invalid_args', "\"$url\" is not a whole address.", 400, $hint );
		}
		if ( isset( $found[1] ) && ! in_array( strtolower( $found[1] ), wp_allowed_protocols(), true ) ) {
			throw new Refusal( 'respira_unsafe_url', "An address cannot begin with \"$found[1]:\"." );
		}
		return strtr( $url, array( ' ' => '%20', '"' => '%22', '<' => '%3C', '>' => '%3E' ) );
	}

	/** The page is saved past WordPress's filters, which would strip other people's embeds. So all new HTML goes through them here. */
	public static function permitted( string $html ): string {
		if ( current_user_can( 'unfiltered_html' ) ) {
			return $html;
		}
		$filtered = wp_unslash( sanitize_post_field( 'post_content', wp_slash( $html ), 0, 'db' ) );
		$plain    = static fn( string $one ): string => Html::normalize( str_replace( '\u0026amp;', '\u0026', serialize_blocks( parse_blocks( $one ) ) ) );
		if ( $plain( $filtered ) !== $plain( $html ) ) {
			throw Refusal::forbidden( 'save this HTML (that needs unfiltered_html)' );
		}
		return $filtered;
	}

	/** The outline shows an element's words without their links, so whoever rewrites them may not know of any. */
	public function require_links_kept( Element $element, string $new_html ): void {
		$old = null === $this->text || '' === $this->text || $this->drops_links ? array() : InlineHtml::links( $element->facts()['html'] );
		$old = '' === $this->url ? array_diff( $old, array( $element->facts()['url'] ) ) : $old;
		$new = InlineHtml::links( $new_html );
		// As many links as before is a change of address, which was meant.
		if ( count( $new ) < count( $old ) && array_diff( $old, $new ) ) {
			$hint = 'Keep the linked words, or write the link into the text as HTML. To let it go, add "drop_links": true to the updates.';
			throw self::unsupported( $element, 'text', 'it would lose its link to ' . implode( ', ', array_unique( array_diff( $old, $new ) ) ), $hint );
		}
	}

	/** Where a picture that links to its own file, in any size, or to its own page must link once it is replaced. Null for any other link. */
	public function link_of_new_picture( Element $element ): ?string {
		$facts = $element->facts();
		$id    = $facts['media_id'];
		$place = static fn( $url ): string => preg_replace( '~^https?:~', '', WP_Http::make_absolute_url( (string) $url, home_url( '/' ) ) );
		$file  = static fn( $url ): string => preg_replace( '~(-\d+x\d+|-scaled)?(\.\w+)(\?.*)?$~D', '$2', $place( $url ) );
		if ( '' === $facts['url'] || null !== $this->url ) {
			return null;
		}
		if ( in_array( $file( $facts['url'] ), array_map( $file, array_filter( array( $facts['src'], $id ? wp_get_attachment_url( $id ) : '' ) ) ), true ) ) {
			return (string) wp_get_attachment_url( $this->media_id );
		}
		return $id && get_post( $id ) && $place( get_attachment_link( $id ) ) === $place( $facts['url'] ) ? get_attachment_link( $this->media_id ) : null;
	}

	public static function unsupported( Element $element, string $field, string $cause, string $hint = '' ): Refusal {
		$data = array( 'field' => $field, 'path' => $element->path() );
		return new Refusal( 'respira_update_unsupported', "\"$field\" cannot be set on {$element->name()}: $cause.", 400, $hint, $data );
	}

	/** @return string[] As it is read, and as a template escapes it. */
	private static function spellings( string $text ): array {
		return array( $text, Html::escape( $text ) );
	}

	/**
	 * Objects merge, and null removes a key.
	 *
	 * @param mixed $old
	 * @param mixed $new
	 * @return mixed
	 */
	private static function merged( $old, $new ) {
		if ( ! $old instanceof stdClass || ! $new instanceof stdClass || Json::same( $old, $new ) ) {
			return $new;
		}
		$merged = clone $old;
		foreach ( $new as $key => $value ) {
			$merged->$key = self::merged( $old->$key ?? null, $value );
			if ( null === $value ) {
				unset( $merged->$key );
			}
		}
		return $merged;
	}
}
