<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use RespiraTui\Tools\StepContext;
use stdClass;

/** What a step changes in an element. Null is what it leaves alone. */
final class Updates {
	/** HTML. */
	public ?string $text;
	public ?string $url;
	public ?int $media_id;
	public ?string $alt;
	/** @var array<string, mixed> Null removes one. */
	public array $attributes;

	public function __construct( stdClass $given ) {
		$this->text       = $given->text ?? null;
		$this->url        = $given->url ?? null;
		$this->media_id   = $given->media_id ?? null;
		$this->alt        = $given->alt ?? null;
		$this->attributes = (array) ( $given->attributes ?? array() );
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
		$own->text     = null === $own->text ? null : self::permitted( $own->text );
		$own->url      = null === $own->url || $own->url === $facts['url'] ? null : self::address( $own->url );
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

	public static function note_lost_links( Element $element, string $new_html, StepContext $context ): void {
		foreach ( array_diff( InlineHtml::links( $element->facts()['html'] ), InlineHtml::links( $new_html ) ) as $url ) {
			$context->note( "The old text linked to $url, and the new one does not." );
		}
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
