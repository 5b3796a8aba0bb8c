<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\CoreTools\Meta;
use RespiraTui\Model\BaseIntegration;

/** An SEO plugin that stores a term's fields in term meta. */
abstract class MetaSeoPlugin extends BaseIntegration implements SeoPlugin {
	public function read_term( string $taxonomy, int $id, string $key ): string {
		return (string) get_term_meta( $id, $key, true );
	}

	public function write_term( string $taxonomy, int $id, array $values ): void {
		foreach ( $values as $key => $value ) {
			Meta::store( 'term', $id, $key, $value );
		}
	}
}
