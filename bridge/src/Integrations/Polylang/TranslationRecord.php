<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Polylang;

use RespiraTui\CoreTools\References\RecordType;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Which posts, or which terms, translate each other. A group's hidden term has a random slug, so the group goes by its oldest member. */
final class TranslationRecord implements RecordType {
	private string $kind;

	public function __construct( string $kind ) {
		$this->kind = $kind;
	}

	public function describe( array $row ): ?array {
		$members = array_filter( Serialized::read_array( $row['description'] ?? null ) ?? array(), 'is_int' );
		$values  = $this->values( $members );
		if ( ! $values ) {
			return null;
		}
		$name = 'post' === $this->kind ? get_post( min( $members ) )->post_title ?? '' : get_term( min( $members ) )->name ?? '';
		return array( 'label' => "Translations of \"$name\"", 'key' => array( "{$this->kind}_id" => min( $members ) ), 'values' => $values );
	}

	public function find( array $key ): ?array {
		return $this->values( Languages::translations( $this->kind, current( $key ) ) );
	}

	public function plan( array $key, array $values, StepContext $context ): Plan {
		$members = array_map( 'current', $values );
		foreach ( $members as $language => $id ) {
			Languages::named( $language );
			Refusal::unless_allowed( "edit $this->kind $id", "edit_$this->kind", $id );
			if ( array_diff( Languages::translations( $this->kind, $id ), $members, array( $id ) ) ) {
				throw new Refusal( 'respira_not_portable', "On the target, $this->kind $id has other translations." );
			}
		}
		$link = function () use ( $members ): array {
			PLL()->model->{$this->kind}->save_translations( current( $members ), $members );
			if ( array_diff_assoc( $members, Languages::translations( $this->kind, current( $members ) ) ) ) {
				throw new Refusal( 'respira_write_failed', 'Polylang did not link the translations: one has another language on this site.' );
			}
			return array();
		};
		return new Plan( $link, static fn(): array => array(), static fn(): array => array() );
	}

	/** @param array<string, int> $members By language. One alone has no translations. */
	private function values( array $members ): ?array {
		ksort( $members );
		return count( $members ) > 1 ? array_map( fn( int $id ): array => array( "{$this->kind}_id" => $id ), $members ) : null;
	}
}
