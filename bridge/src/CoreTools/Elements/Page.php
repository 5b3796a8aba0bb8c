<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Tools\StepContext;
use WP_Post;

/** A page's content in one format. An edit checks all that it needs, writes nothing, and gives a new page. A clone keeps only the text. */
interface Page {
	/** Such as "blocks". */
	public function format(): string;

	public function root(): Element;

	/** @return Element[] Those that the edit which gave this page changed, made or moved. */
	public function touched(): array;

	/** The element as it is stored; for the root, the whole page. */
	public function source( Element $element, bool $with_children = true ): string;

	/** @param Element[] $elements */
	public function update( array $elements, Updates $updates, StepContext $context ): Page;

	/** @param Element[] $elements None is inside another. */
	public function remove( array $elements ): Page;

	/** @param Place[] $places */
	public function insert( array $places, NewContent $content, StepContext $context ): Page;

	/** @param Element[] $elements None is inside another, and none holds the place. */
	public function move( array $elements, Place $place ): Page;

	/** @param Element[] $elements Each copy comes right after its original. */
	public function duplicate( array $elements ): Page;

	/** Stores it as the post's content, with a revision. */
	public function save( WP_Post $post ): void;
}
