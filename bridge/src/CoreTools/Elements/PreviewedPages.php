<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Tools\StepContext;

/** The pages that one preview's steps have edited, so that a later step finds what an earlier one inserts. */
final class PreviewedPages {
	private ?StepContext $preview = null;
	/** @var array<string, Page> Without their elements, which take far more memory than their text. */
	private array $pages = array();

	public function get( StepContext $context, string $key ): ?Page {
		return $context === $this->preview && isset( $this->pages[ $key ] ) ? clone $this->pages[ $key ] : null;
	}

	public function set( StepContext $preview, string $key, Page $page ): void {
		if ( $preview !== $this->preview ) {
			$this->pages = array();
		}
		$this->preview       = $preview;
		$this->pages[ $key ] = clone $page;
	}
}
