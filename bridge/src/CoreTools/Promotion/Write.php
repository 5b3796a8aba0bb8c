<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use Closure;
use RespiraTui\CoreTools\References\FieldRows;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\FieldChange;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;

/** One promoted object on the target. All are located, then all are checked, and only then is the first written. */
abstract class Write {
	/** As the export describes it. */
	public array $part;
	/** @var array[] Where this site differs from what the session found. */
	public array $conflicts = array();

	protected Resolver $resolver;
	protected MediaCopies $media;
	protected StepContext $context;

	public function __construct( array $part, Resolver $resolver, MediaCopies $media, StepContext $context ) {
		$this->part     = $part;
		$this->resolver = $resolver;
		$this->media    = $media;
		$this->context  = $context;
	}

	/** Without its theme, its plugin or its field, a value would be stored and never shown. */
	public function require_needs(): void {
		$theme = $this->part['theme'] ?? get_stylesheet();
		if ( get_stylesheet() !== $theme ) {
			throw Export::refusal( "It belongs to the theme $theme, and the target's is " . get_stylesheet() . '.' );
		}
		foreach ( $this->part['needs'] ?? array() as $need ) {
			if ( 'plugin' === $need[0] && ! in_array( $need[1], Rules::get()->owners, true ) ) {
				throw Export::refusal( "It needs $need[1], which is not active on the target." );
			}
			if ( ContentNeeds::is_lacking( $need[0], $need[1] ) ) {
				throw Export::refusal( "The target cannot show its $need[0] \"$need[1]\". Activate the plugin or theme that has it there." );
			}
			if ( 'field' === $need[0] && ! Rules::get()->defines_field( $need[1] ) ) {
				throw Export::refusal( "The target does not define its field \"$need[2]\" ($need[1])." );
			}
		}
	}

	/** Finds it on this site, or tells the resolver that it will be made. */
	public function locate(): void {
	}

	/** Notes conflicts, and throws where it cannot be carried. */
	abstract public function check(): void;

	/** Null where this site has it all already. */
	abstract public function change(): ?Change;

	/** Writes what differs. It is called again if an address that it wrote has changed meanwhile. */
	abstract public function write(): void;

	/** @return bool Whether it must be written. */
	protected function check_field( Field $field ): bool {
		if ( null === $field->foreseen() ) {
			$this->conflict( $field->label, 'It differs on the target from what the session found.', $field->difference() );
			return false;
		}
		foreach ( $field->new_references() as $position ) {
			$this->require_reference( $position, $field->label );
		}
		$old_files = array_column( $this->resolver->addresses_in( $field->before ), 'file' );
		foreach ( array_diff( array_column( $this->resolver->addresses_in( $field->after ), 'file' ), $old_files ) as $path ) {
			if ( validate_file( $path ) || ! is_file( wp_get_upload_dir()['basedir'] . "/$path" ) ) {
				throw Export::refusal( "Its $field->label links to the file $path, which the target lacks. Only files of the media library are carried." );
			}
		}
		return $field->differs();
	}

	/**
	 * A cell would otherwise land in whichever row has taken its row's place.
	 *
	 * @param array<string, Field>   $fields  Those that must be written, by the names that they are stored under.
	 * @param Closure(string): array $digests A list's rows on this site.
	 */
	protected function check_rows( array $fields, Closure $digests ): void {
		// Plugins for custom fields store the empty cells of every row that they save.
		$edited = array_filter( $fields, static fn( Field $field ): bool => '' !== implode( '', array_merge( $field->current, $field->after ) ) );
		foreach ( $this->part['rows'] ?? array() as $list => $found ) {
			$here = null;
			foreach ( array_keys( $edited ) as $key ) {
				$is_cell = preg_match( '/^' . preg_quote( (string) $list, '/' ) . '_(\d+)_/', (string) $key, $row );
				if ( $is_cell && FieldRows::has_moved( (int) $row[1], $found, $here ??= $digests( (string) $list ) ) ) {
					$label = 'option' === $this->part['kind'] ? 'value' : Labels::meta( (string) $list );
					$this->conflict( $label, 'Its row ' . ( $row[1] + 1 ) . ' has been moved or removed on the target.' );
					break;
				}
			}
		}
	}

	protected function require_reference( int $position, string $field ): void {
		if ( $this->resolver->is_available( $position ) ) {
			return;
		}
		if ( 'media' !== $this->resolver->references[ $position ]['identity']['kind'] ) {
			throw Export::refusal( "{$this->resolver->missing( $position )->getMessage()} Its field \"$field\" refers to that." );
		}
		$this->media->expect( $position );
	}

	/** @param ?array{mixed, mixed} $difference */
	protected function conflict( string $field, string $message, ?array $difference = null ): void {
		$later             = $difference ? ( new FieldChange( $field, ...$difference ) )->to_wire() : null;
		$this->conflicts[] = array( 'object' => $this->part['object'], 'label' => $this->part['label'] ) + compact( 'field', 'message', 'later' );
	}

	protected function stale(): Refusal {
		return new Refusal( 'respira_promotion_stale', "{$this->part['label']} changed on the target while the promotion ran.", 409 );
	}
}
