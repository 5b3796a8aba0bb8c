<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Change;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The tool that makes another site's session on this one: all of it, or nothing. */
final class Promotion {
	/** In the order of writing: what is referred to comes before what refers to it. */
	private const WRITES = array( 'term' => TermWrite::class, 'post' => PostWrite::class, 'option' => OptionWrite::class, 'record' => RecordWrite::class );

	private Resolver $resolver;
	private MediaCopies $media;
	/** @var Write[] Those that have something to write. */
	private array $writes = array();
	/** @var Change[] */
	private array $changes = array();
	/** @var array[] */
	private array $refused = array();
	/** @var string[] The names of the numbers that the user must explain. */
	private array $unclear = array();

	/** @return Tool[] */
	public static function tools(): array {
		$sent   = array( 'reference' => Schema::integer(), 'file' => Schema::text( '', array( 'format' => 'file' ) ) );
		$lists  = array_fill_keys( array( 'objects', 'references', 'addresses' ), Schema::list( Schema::of( 'object' ) ) );
		$head   = array( 'format' => Schema::integer() ) + array_fill_keys( array( 'session', 'label', 'from' ), Schema::text() );
		$head  += array( 'plugins' => Schema::list( Schema::text() ) );
		$args   = array(
			'promotion' => Schema::record( $head + $lists, array_keys( $head + $lists ), 'As the other site exported it.' ),
			'files'     => Schema::list( Schema::record( $sent, array_keys( $sent ) ), 'The files that a preview asked for.' ),
		);
		$result = array(
			'changed' => Schema::integer( 'How many objects it has changed or made.' ),
			'files'   => Schema::list( Schema::integer(), 'The references whose files this site lacked.' ),
		);
		$spec   = array(
			'name'           => 'respira_apply_promotion',
			'label'          => 'Promote a session',
			'group'          => 'Review',
			'capability'     => 'edit_posts',
			'plain'          => false,
			'description'    => 'Makes the changes of another site\'s session here. `respira-tui promote` prepares its arguments.',
			'args'           => Schema::record( $args, array( 'promotion' ) ),
			'result'         => Schema::record( $result ),
			// It repeats a move to the trash, which no step may.
			'destructive'    => true,
			'writes_options' => false,
			'defers_counts'  => true,
			'plan'           => array( self::class, 'plan' ),
		);
		return array( new Tool( $spec ) );
	}

	public static function plan( array $args, StepContext $context ): Plan {
		$given = Json::to_php( $args['promotion'] );
		if ( Export::FORMAT < $given['format'] ) {
			throw new Refusal( 'respira_protocol_mismatch', 'The two sites\' bridges differ.', 400, 'Update both with `respira-tui install`.' );
		}
		if ( untrailingslashit( $given['from'] ) === untrailingslashit( get_option( 'home' ) ) ) {
			throw new Refusal( 'respira_same_site', "The session was made on this site, {$given['from']}.", 400, 'Name another site as the target.' );
		}
		$promotion = new self( $given, array_column( Json::to_php( $args['files'] ?? array() ), 'file', 'reference' ), $context );
		$result    = array( 'changed' => count( $promotion->changes ), 'files' => array_keys( $promotion->media->changes ) );
		$apply     = static function () use ( $promotion, $result ): array {
			$promotion->apply();
			return $result;
		};
		$lacking = $promotion->changes && current_user_can( 'activate_plugins' ) ? array_diff( $given['plugins'], Export::plugins() ) : array();
		if ( $lacking ) {
			$context->note( 'Active on the source but not on the target, where their blocks and widgets will not show: ' . implode( ', ', $lacking ) . '.' );
		}
		$context->note( "From the session {$given['session']} of {$given['from']}." );
		return new Plan( $apply, static fn(): array => $promotion->changes, static fn(): array => $result );
	}

	private function __construct( array $given, array $files, StepContext $context ) {
		$this->resolver = new Resolver( $given['references'], $given['addresses'] );
		$this->media    = new MediaCopies( $this->resolver, $files, $context );
		$writes         = array();
		$lists          = array();
		foreach ( $given['objects'] as $part ) {
			$class = self::WRITES[ $part['kind'] ?? '' ] ?? null;
			if ( ! $class || ! isset( $part['object'], $part['label'] ) ) {
				throw new Refusal( 'respira_invalid_args', 'The promotion is not as a site exports it.' );
			}
			if ( OptionWrite::class === $class ) {
				$lists       += $part['rows'] ?? array();
				$part['rows'] = $lists;
			}
			$writes[] = new $class( $part, $this->resolver, $this->media, $context );
		}
		$writes = array_filter( $writes, fn( Write $write ): bool => $this->passes( $write, 'locate' ) );
		$writes = array_filter( $writes, fn( Write $write ): bool => $this->passes( $write, 'check' ) );
		array_map( array( $this, 'check_numbers' ), $writes );
		$this->refuse( array_merge( array(), ...array_column( $writes, 'conflicts' ) ) );
		foreach ( self::WRITES as $class ) {
			foreach ( array_filter( $writes, static fn( Write $write ): bool => $write instanceof $class ) as $write ) {
				$change          = $write->change();
				$this->changes[] = $change;
				$this->writes[]  = $change || ( $write instanceof PostWrite && $write->is_upload() ) ? $write : null;
			}
		}
		$this->writes  = array_filter( $this->writes );
		$this->changes = array_merge( array_values( $this->media->changes ), self::without_annotations( array_filter( $this->changes ) ) );
		foreach ( array_merge( array(), ...array_column( $this->changes, 'fields' ) ) as $field ) {
			$field->after = $this->resolver->named( $field->after );
		}
	}

	/**
	 * Where they are all that differs, they are shown, since the promotion has something to do.
	 *
	 * @param Change[] $changes
	 * @return Change[]
	 */
	private static function without_annotations( array $changes ): array {
		return array_filter( $changes, static fn( Change $change ): bool => ! $change->is_internal ) ?: $changes;
	}

	/** Every object is looked at, so that one answer names all that stands in the way. */
	private function passes( Write $write, string $stage ): bool {
		try {
			$write->require_needs();
			$write->$stage();
			return true;
		} catch ( Refusal $refusal ) {
			$this->refused[] = Writes::pick( $write->part, array( 'object', 'label' ) ) + array( 'field' => '', 'message' => $refusal->getMessage() );
			return false;
		}
	}

	private function check_numbers( Write $write ): void {
		$numbers = empty( $write->part['numbers'] ) || ! $write->change() ? array() : UnclearNumbers::differing( $write->part['numbers'] );
		foreach ( $numbers as list( 'name' => $name, 'message' => $message ) ) {
			$this->unclear[] = $name;
			$this->refused[] = Writes::pick( $write->part, array( 'object', 'label' ) ) + array( 'field' => '', 'message' => $message );
		}
	}

	private function refuse( array $conflicts ): void {
		$all = array_merge( $this->refused, $conflicts );
		if ( $all ) {
			$more    = count( $all ) > 1 ? ' (and ' . ( count( $all ) - 1 ) . ' more)' : '';
			$message = trim( "{$all[0]['label']}, {$all[0]['field']}", ', ' ) . ": {$all[0]['message']}$more";
			$code    = $conflicts ? 'respira_promotion_conflict' : 'respira_not_portable';
			$data    = array( 'conflicts' => $conflicts, 'refused' => $this->refused, 'unclear' => array_values( array_unique( $this->unclear ) ) );
			throw new Refusal( $code, $message, 409, '', $data );
		}
	}

	private function apply(): void {
		foreach ( $this->media->changes ? $this->writes : array() as $write ) {
			if ( $write instanceof PostWrite ) {
				$write->reserve_slug();
			}
		}
		foreach ( $this->writes as $write ) {
			$write->write();
		}
		// A link was written before the page behind it had its final address.
		foreach ( $this->resolver->has_moved() ? $this->writes : array() as $write ) {
			if ( $this->resolver->addresses_in( array( Json::readable( $write->part ) ) ) ) {
				$write->write();
			}
		}
		Integrations::rebuild( $this->written_objects() );
		foreach ( $this->writes as $write ) {
			if ( $write instanceof PostWrite ) {
				$write->announce();
			}
		}
	}

	/** @return ObjectId[] With the terms that options name, whose SEO fields some plugins keep there. */
	private function written_objects(): array {
		$objects = array();
		foreach ( $this->writes as $write ) {
			if ( $write instanceof ObjectWrite ) {
				$objects[] = ObjectId::of( $write->part['kind'], $write->id );
			} elseif ( $write instanceof OptionWrite ) {
				$objects[] = ObjectId::of( 'option', $write->part['name'] );
				foreach ( $this->resolver->references_in( array_merge( ...$write->part['values'] ) ) as $position ) {
					$is_term   = 'term' === $this->resolver->references[ $position ]['identity']['kind'] && $this->resolver->found( $position );
					$objects[] = $is_term ? ObjectId::of( 'term', $this->resolver->found( $position ) ) : null;
				}
			}
		}
		return array_values( array_filter( $objects ) );
	}
}
