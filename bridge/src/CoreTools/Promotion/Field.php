<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\RawMeta;
use RespiraTui\Support\Serialized;

/** One field in three states: as the session found it, as the session left it, and as this site has it. Each is a list of texts. */
final class Field {
	public const BY_KEY      = 'keys';
	public const BY_JSON_KEY = 'json';
	public const AS_SET      = 'set';
	/** What marks a post as a theme's styles. */
	public const STYLES_HEAD = array( 'version' => 3, 'isGlobalStylesUserThemeJSON' => true );

	public string $label;
	/** @var string[] */
	public array $before;
	/** @var string[] */
	public array $after;
	/** @var string[] */
	public array $current;

	private Resolver $resolver;
	private string $merge;

	/**
	 * @param array{string[], string[]} $sides Before and after, with marks.
	 * @param string[]                  $current
	 * @param string                    $merge One of the constants where the sides hold only the part that changed.
	 */
	public function __construct( Resolver $resolver, string $label, array $sides, array $current, string $merge = '' ) {
		list( $this->before, $this->after ) = $sides;

		$this->resolver = $resolver;
		$this->label    = $label;
		$this->current  = $current;
		$this->merge    = $merge;
	}

	/** @return string[]|null What it would become, as far as can be told. Null for a conflict. */
	public function foreseen(): ?array {
		return $this->merged( array_map( array( $this->resolver, 'foresee' ), $this->after ) );
	}

	/** @return string[]|null What to write. */
	public function filled(): ?array {
		return $this->merged( array_map( array( $this->resolver, 'fill' ), $this->after ) );
	}

	/** Whether it must be written. One that names an object which is yet to be made cannot have its value already. */
	public function differs(): bool {
		return $this->foreseen() !== $this->current || array_filter( $this->new_references(), fn( int $at ): bool => ! $this->resolver->found( $at ) );
	}

	/** @return int[] Those that the session brought into it. */
	public function new_references(): array {
		return array_diff( $this->resolver->references_in( $this->after ), $this->resolver->references_in( $this->before ) );
	}

	/** @return array{mixed, mixed} For a diff: this site's value, and the new one. */
	public function pair(): array {
		$marked = array_map( array( $this->resolver, 'with_new_marked' ), $this->after );
		return array( RawMeta::shown( $this->current ), RawMeta::shown( $this->merged( $marked ) ?? array() ) );
	}

	/** @return array{mixed, mixed} For a conflict: the value that the session found, and this site's. */
	public function difference(): array {
		return array( RawMeta::shown( array_map( array( $this->resolver, 'foresee' ), $this->before ) ), RawMeta::shown( $this->current ) );
	}

	/** @param string[] $after */
	private function merged( array $after ): ?array {
		// An address may have been brought here by a search and replace, which keeps its path.
		foreach ( array( false, true ) as $by_path ) {
			$before = array_map( fn( string $text ): string => $this->resolver->foresee( $text, $by_path ), $this->before );
			$merged = $this->merge ? $this->merged_in_part( $before[0], $after[0] ) : null;
			if ( $merged || ( ! $this->merge && ( self::same( $before, $this->current ) || self::same( $after, $this->current ) ) ) ) {
				return $merged ?? $after;
			}
		}
		return null;
	}

	/** Plugins treat an empty value and none alike, and store either. */
	private static function same( array $left, array $right ): bool {
		return $left === $right || '' === implode( '', array_merge( $left, $right ) );
	}

	private function merged_in_part( string $before, string $after ): ?array {
		$is_json = self::BY_JSON_KEY === $this->merge;
		$read    = static fn( string $text ) => $is_json ? json_decode( $text ?: '{}', true ) : ( '' === $text ? array() : Serialized::read_array( $text ) );
		$sides   = array_map( $read, array( $this->current[0] ?? '', $before, $after ) );
		if ( count( array_filter( $sides, 'is_array' ) ) < 3 ) {
			return null;
		}
		$merged = self::AS_SET === $this->merge
			? array_values( array_unique( array_merge( array_diff( $sides[0], $sides[1] ), $sides[2] ) ) )
			: Delta::apply( ...$sides );
		if ( null === $merged || ( $merged === $sides[0] && $this->current ) ) {
			return null === $merged ? null : $this->current;
		}
		$head = array( 'version' => \WP_Theme_JSON::LATEST_SCHEMA ) + self::STYLES_HEAD;
		return array( $is_json ? wp_json_encode( $merged + $head, JSON_UNESCAPED_SLASHES | JSON_HEX_TAG | JSON_HEX_AMP ) : serialize( $merged ) );
	}
}
