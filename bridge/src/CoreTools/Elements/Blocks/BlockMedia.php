<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements\Blocks;

use RespiraTui\CoreTools\Elements\Updates;

/** Changes the picture or file of a block. Its id, class, address and size must agree, or the editor finds the block invalid. */
final class BlockMedia {
	private BlockUpdate $update;
	private OpenBlock $block;
	private BlockHtml $html;
	private string $tag;

	public function __construct( BlockUpdate $update ) {
		$this->update = $update;
		$this->block  = $update->block;
		$this->html   = $update->block->html;
		$this->tag    = OpenBlock::MEDIA[ $this->block->type ][1] ?? '';
	}

	public function replace( Updates $updates ): void {
		$this->require_tag( 'media_id', 'picture or file that can be replaced' );
		$this->update->refuse_if_bound( 'media_id', 'url' );
		$kind = array( 'video' => 'video', 'audio' => 'audio', 'a' => '' )[ $this->html->name( $this->tag ) ] ?? 'image';
		$id   = $updates->require_media( $kind );
		if ( 'image' === $kind ) {
			$this->replace_image( $id, $updates->link_of_new_picture( $this->update->element ) );
		} elseif ( 'file' === $this->block->type ) {
			$this->replace_file( $id );
		} else {
			$this->set_source( (string) wp_get_attachment_url( $id ) );
		}
		$this->block->put( OpenBlock::MEDIA[ $this->block->type ][0], $id );
		if ( 'media-text' === $this->block->type && isset( $this->block->attributes->mediaLink ) ) {
			$this->block->put( 'mediaLink', get_attachment_link( $id ) );
		}
	}

	public function set_alt( string $alt ): void {
		$this->require_tag( 'alt', 'picture' );
		$this->update->refuse_if_bound( 'alt', 'alt' );
		$name = $this->html->name( $this->tag );
		if ( 'img' === $name ) {
			$this->html->set( $this->tag, 'alt', $alt );
		} elseif ( 'div' === $name ) {
			$this->html->set( $this->tag, 'aria-label', '' === $alt ? null : $alt );
			$this->html->set( $this->tag, 'role', '' === $alt ? null : 'img' );
		} else {
			throw $this->update->lacks( 'alt', 'picture' );
		}
		if ( 'cover' === $this->block->type ) {
			$this->block->put( 'alt', '' === $alt ? null : $alt );
		}
		if ( '' !== $alt && ! empty( $this->block->attributes->isDecorative ) ) {
			$this->block->put( 'isDecorative', null );
			$this->html->set( $this->tag, 'role', null );
		}
	}

	public function set_link( string $url ): void {
		if ( ! $this->html->has( 'img' ) ) {
			throw $this->update->lacks( 'url', 'picture' );
		}
		if ( ! $this->is_linked() ) {
			$this->html->wrap( 'img', 'a' );
		}
		'' === $url ? $this->html->unwrap( 'a' ) : $this->html->set( 'a', 'href', $url );
		$this->block->put( 'linkDestination', '' === $url ? 'none' : 'custom' );
	}

	/** A link in the caption comes after the picture. */
	public function is_linked(): bool {
		return ( $this->html->range( 'a' )[0] ?? PHP_INT_MAX ) < ( $this->html->range( 'img' )[0] ?? 0 );
	}

	public function set_size( string $size ): void {
		$id = (int) $this->block->string( OpenBlock::MEDIA[ $this->block->type ][0] );
		if ( ! wp_attachment_is_image( $id ) || ! $this->html->has( $this->tag ) ) {
			throw $this->update->lacks( 'sizeSlug', 'picture from the media library' );
		}
		$sizes = array( 'full', ...array_keys( wp_get_attachment_metadata( $id )['sizes'] ?? array() ) );
		if ( ! in_array( $size, $sizes, true ) ) {
			throw $this->update->refusal( 'sizeSlug', "its picture has no size \"$size\"", 'Choose from: ' . implode( ', ', $sizes ) . '.' );
		}
		$this->show( $id, $size );
	}

	private function replace_image( int $id, ?string $own_link ): void {
		$size = $this->block->string( $this->size_attribute() ) ?: 'full';
		$size = isset( wp_get_attachment_metadata( $id )['sizes'][ $size ] ) ? $size : 'full';
		$this->html->change_classes( $this->tag, array( 'wp-image-' . $this->update->element->facts()['media_id'] ), array( "wp-image-$id" ) );
		$this->show( $id, $size );
		// The old words describe the old picture.
		$alt = empty( $this->block->attributes->isDecorative ) ? (string) get_post_meta( $id, '_wp_attachment_image_alt', true ) : '';
		$this->set_alt( $alt );
		$links = array( 'media' => 'wp_get_attachment_url', 'attachment' => 'get_attachment_link' );
		$link  = $links[ $this->block->string( 'linkDestination' ) ] ?? null;
		if ( ( $link || $own_link ) && $this->is_linked() ) {
			$this->html->set( 'a', 'href', $link ? (string) $link( $id ) : $own_link );
		}
	}

	private function show( int $id, string $size ): void {
		list( $url, $width, $height ) = wp_get_attachment_image_src( $id, $size ) ?: array( wp_get_attachment_url( $id ), 0, 0 );

		$this->set_source( (string) $url );
		$old = $this->block->string( $this->size_attribute() );
		if ( 'media-text' === $this->block->type || $size !== ( $old ?: 'full' ) ) {
			$this->html->change_classes( 'image' === $this->block->type ? 'figure' : $this->tag, array( 'size-' . ( $old ?: 'full' ) ), array( "size-$size" ) );
			$this->block->put( $this->size_attribute(), '' === $old && 'full' === $size ? null : $size );
		}
		if ( $width && $height ) {
			$this->keep_proportions( $height / $width );
		}
	}

	/** A fixed width and height that suited the old picture would stretch the new one. */
	private function keep_proportions( float $ratio ): void {
		$in_pixels = fn( string $name ): int => preg_match( '/^[\d.]+(px)?$/D', $this->block->string( $name ) ) ? (int) $this->block->string( $name ) : 0;
		if ( ! $in_pixels( 'width' ) || ! $in_pixels( 'height' ) || isset( $this->block->attributes->scale ) ) {
			return;
		}
		$height = max( 1, (int) round( $in_pixels( 'width' ) * $ratio ) );
		$this->block->put( 'height', is_string( $this->block->attributes->height ) ? "{$height}px" : $height );
		if ( null !== $this->html->get( 'img', 'height' ) ) {
			$this->html->set( 'img', 'height', (string) $height );
		}
		if ( preg_match( '/(^|;)\s*height:/', (string) $this->html->get( 'img', 'style' ) ) ) {
			$this->html->set_style( 'img', 'height', "{$height}px" );
		}
	}

	private function set_source( string $url ): void {
		$old = $this->update->element->facts()['src'];
		if ( 'div' !== $this->html->name( $this->tag ) ) {
			$this->html->set( $this->tag, 'src', $url );
		}
		$this->html->set( $this->tag, 'srcset', null );
		// A fixed background, and older "media and text" blocks, show the picture through CSS.
		foreach ( array( $this->tag, 'figure' ) as $tag ) {
			$style = $this->html->get( $tag, 'style' );
			if ( $style ) {
				$this->html->set( $tag, 'style', str_replace( "url($old)", "url($url)", $style ) );
			}
		}
		if ( 'cover' === $this->block->type ) {
			$this->block->put( 'url', $url );
		}
	}

	private function replace_file( int $id ): void {
		$old = $this->block->string( 'href' );
		$url = (string) wp_get_attachment_url( $id );
		if ( $this->html->has( 'object' ) && 'application/pdf' !== get_post_mime_type( $id ) ) {
			throw $this->update->refusal( 'media_id', "it shows a PDF, and $id is not one" );
		}
		if ( $this->html->get( 'a', 'href' ) !== $old ) {
			$this->html->set( 'a', 'href', get_attachment_link( $id ) );
		}
		$this->html->swap( 'href', $old, $url );
		$this->html->swap( 'data', $old, $url );
		$this->block->put( 'href', $url );
	}

	private function size_attribute(): string {
		return 'media-text' === $this->block->type ? 'mediaSizeSlug' : 'sizeSlug';
	}

	private function require_tag( string $field, string $what ): void {
		if ( ! empty( $this->block->attributes->useFeaturedImage ) ) {
			throw $this->update->refusal( $field, 'it shows the featured image', 'Change the post\'s featured_media.' );
		}
		if ( '' === $this->tag || ! $this->html->has( $this->tag ) ) {
			throw $this->update->lacks( $field, $what );
		}
	}
}
