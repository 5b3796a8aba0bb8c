<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\Model\Addon;

/** Rank Math. */
final class RankMath extends MetaSeoPlugin implements Addon {
	public function name(): string {
		return 'rank-math';
	}

	public function label(): string {
		return 'Rank Math';
	}

	public function is_active(): bool {
		return defined( 'RANK_MATH_VERSION' );
	}

	public function term_keys(): array {
		return array( 'rank_math_title', 'rank_math_description', 'rank_math_focus_keyword', 'rank_math_canonical_url' );
	}
}
