<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PageCaches;
use RespiraTui\Model\PluginCaches;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** `respira_find_replace`: finds every place first, and writes only if they are within the cap. */
final class FindReplace {
	private const DEFAULT_CAP = 100;

	private Replacer $replacer;
	/** @var array<string, Cell[]> The values that would change, by object. */
	private array $cells = array();
	/** @var array<string, string> Those objects' labels. */
	private array $labels = array();
	private Leftovers $left;

	/** @return Tool[] */
	public static function tools(): array {
		$cap    = array( 'minimum' => 1, 'maximum' => Limits::ALL['loop_items'] );
		$scopes = Schema::text( '', array( 'enum' => Cells::SCOPES ) );
		$types  = Schema::text( '', array( 'examples' => Posts::types() ) );
		$length = array( 'minLength' => 1, 'maxLength' => 2000 );
		$args   = array(
			'find'              => Schema::text( 'The text, in its exact case. Any kind of quote, dash or space fits.', $length ),
			'replace'           => Schema::text( 'What takes its place; it may be empty.' ),
			'scope'             => Schema::list( $scopes, 'Where to look. Unless set: everywhere, or only in the posts that are named.' ),
			'whole_words'       => Schema::flag( 'Not inside a longer word or number.' ),
			'only_once'         => Schema::flag( 'Not where it already reads as the replacement, as Acme does in Acme Ltd.' ),
			'max_objects'       => Schema::integer( 'Refuse if more posts, terms and options would change; ' . self::DEFAULT_CAP . ' unless set.', $cap ),
			'phone_number'      => Schema::flag( 'Both are phone numbers: find any usual spelling, and links that dial it.' ),
			'include_addresses' => Schema::flag( 'Also inside addresses and file names. No file is renamed.', Schema::ADVANCED ),
			'include_code'      => Schema::flag( 'Also in classes, styles, scripts and the settings of blocks.', Schema::ADVANCED ),
			'post_types'        => Schema::list( $types, 'Only posts of these types.', Schema::ADVANCED ),
			'post_ids'          => Schema::list( Schema::integer( '', Schema::picker( 'post' ) ), 'Only these posts.', Schema::ADVANCED ),
			'raw'               => Schema::flag( 'Put the replacement into HTML as it is, not as text.', Schema::ADVANCED ),
		);
		$object = array( 'object' => Schema::text( 'Such as post:12.' ), 'label' => Schema::text( 'Its name, for people.' ) );
		$result = array(
			'replacements'  => Schema::integer( 'How many places have changed.' ),
			'total'         => Schema::integer( 'How many objects have changed.' ),
			'changed'       => Schema::list( Schema::record( $object + array( 'replacements' => Schema::integer() ) ) ),
			'skipped'       => Schema::list( Schema::record( $object + array( 'reason' => Schema::text() ) ), 'What still holds the text, and why.' ),
			'skipped_total' => Schema::integer( 'How many objects still hold it; the first ' . Leftovers::LISTED . ' are listed.' ),
		);

		$builders = Integrations::data()->builder_names();
		$spec     = array(
			'name'           => 'respira_find_replace',
			'label'          => 'Find and replace',
			'group'          => 'Site',
			'description'    => "Replaces prose in content, $builders's JSON, meta, terms and options. An address or a colour is replaced everywhere.",
			'args'           => Schema::record( $args + Writes::overwrite_arg(), array( 'find', 'replace' ) ),
			'result'         => Schema::record( $result ),
			'capability'     => 'manage_options',
			'plain'          => false,
			'writes_options' => true,
			'plan'           => array( self::class, 'plan' ),
		);
		return array( new Tool( $spec ) );
	}

	public static function plan( array $args, StepContext $context ): Plan {
		$job    = new self( $args );
		$result = $job->result();
		if ( $result['skipped'] ) {
			$first = $result['skipped'][0];
			$more  = $result['skipped_total'] > 1 ? ' So do ' . ( $result['skipped_total'] - 1 ) . ' more: see "skipped".' : '';
			$context->note( "{$first['label']} holds the text where it is left alone: {$first['reason']}.$more" );
		} elseif ( ! $result['total'] && $args['find'] !== $args['replace'] ) {
			$as = empty( $args['whole_words'] ) ? '' : ' as whole words';
			$context->note( "No match: \"{$args['find']}\" was not found$as, so nothing is replaced. Upper and lower case count." );
		}
		// A preview joins steps' changes to one field, which would hide all replacements but the last.
		$tag  = $context->is_direct() ? '' : ', ' . Labels::named( 'replacing', Html::escape( $args['find'] ) );
		$plan = new Plan( static fn(): array => $job->apply( $result ), static fn(): array => $job->changes( $tag ), static fn(): array => $result );
		return $plan->editing( array_keys( $job->cells ) );
	}

	private function __construct( array $args ) {
		$this->replacer = new Replacer( new Phrase( $args ) );
		$this->left     = new Leftovers();
		if ( $args['find'] === $args['replace'] && empty( $args['phone_number'] ) ) {
			return;
		}
		$cap = $args['max_objects'] ?? self::DEFAULT_CAP;
		foreach ( Cells::holding( $this->replacer->phrase, $args ) as $cell => $text ) {
			$this->consider( $cell, $text );
			if ( count( $this->cells ) > $cap ) {
				$message = "That would change more objects than the cap of $cap.";
				throw new Refusal( 'respira_too_many_matches', $message, 400, 'Narrow the search, or raise max_objects.' );
			}
		}
	}

	private function consider( Cell $cell, string $text ): void {
		$this->replacer->rewrite( $text, $cell );
		$cell->count = $this->replacer->count;
		$reason      = $cell->count ? $cell->skip_reason() : '';
		$object      = (string) $cell->object;
		$this->left->add( $object, array_filter( array( $reason, ...array_values( $this->replacer->skip_reasons ) ) ) );
		if ( $cell->count && ! $reason ) {
			$this->cells[ $object ][] = $cell;
			$this->labels[ $object ] ??= Labels::object( $object );
		}
	}

	private function result(): array {
		$changed = array();
		foreach ( $this->cells as $object => $cells ) {
			$changed[] = $this->named( $object ) + array( 'replacements' => array_sum( array_column( $cells, 'count' ) ) );
		}
		$skipped = array();
		foreach ( $this->left->listed() as $object => $reason ) {
			$skipped[] = $this->named( $object ) + compact( 'reason' );
		}
		return array(
			'replacements'  => array_sum( array_column( $changed, 'replacements' ) ),
			'total'         => count( $changed ),
			'changed'       => $changed,
			'skipped'       => $skipped,
			'skipped_total' => $this->left->count(),
		);
	}

	/** Passages, not whole values: a hundred pages of a page builder's JSON would be too large for a reply. */
	private function changes( string $tag ): array {
		$changes = array();
		foreach ( $this->cells as $object => $cells ) {
			$fields = array();
			foreach ( $cells as $cell ) {
				$this->replacer->rewrite( $cell->read(), $cell );
				$fields[ $cell->field . $tag ] = $this->replacer->passages();
			}
			$changes[] = Plan::change( $object, $this->labels[ $object ], 'updated', $fields );
		}
		return $changes;
	}

	/** Each value is read again, so that an edit made since the search is kept. */
	private function apply( array $result ): array {
		$change = function ( string $old, Cell $cell ): string {
			$new = $this->replacer->rewrite( $old, $cell );
			// No save hook tells plugins of it.
			PluginCaches::outdate( $cell->object, $old, $new );
			return $new;
		};
		CellWriter::rewrite( array_merge( array(), ...array_values( $this->cells ) ), $change );
		if ( $this->cells ) {
			Integrations::rebuild( array_map( array( ObjectId::class, 'parse' ), array_keys( $this->cells ) ) );
			PageCaches::purge_site();
		}
		return $result;
	}

	private function named( string $object ): array {
		$label = $this->labels[ $object ] ?? Labels::object( $object );
		// Otherwise every labelled post would stay in memory with its content.
		wp_cache_delete( ObjectId::parse( $object )->number(), 'posts' );
		return compact( 'object', 'label' );
	}
}
