<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\PageBuilder;

/** A page builder that the bridge only detects, by a constant that it defines. */
final class DetectedBuilder extends BaseIntegration implements PageBuilder {
	private string $name;
	private string $constant;

	public function __construct( string $name, string $constant ) {
		$this->name     = $name;
		$this->constant = $constant;
	}

	public function name(): string {
		return $this->name;
	}

	public function is_active(): bool {
		return defined( $this->constant );
	}
}
