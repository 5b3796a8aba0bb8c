<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use Closure;
use RespiraTui\Sessions\FieldChange;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Plans the element tools' writes. Results and previews hold the elements concerned, never the page. */
final class ElementEdit {
	public const LISTED = 20;

	private const LIVE = array( 'duplicate_created' => false, 'duplicate_id' => 0, 'approval_url' => '' );

	private OpenPage $open;
	private Page $page;
	private array $args;
	private StepContext $context;
	/** @var Element[] */
	private array $selected;

	/** @param string $action The name of one of this class's methods. */
	public static function planner( string $action ): Closure {
		return static function ( array $args, StepContext $context ) use ( $action ): Plan {
			$texts = array_diff_key( $args, array_flip( array( 'content', 'updates', 'url', 'alt' ) ) );
			if ( $context->is_preview() && ( $context->unknown_args() || false !== strpos( Json::readable( $texts ), Unknown::TEXT ) ) ) {
				$context->note( 'What this step changes depends on an earlier one, so it is checked only in the run.' );
				$change = Plan::change( 'step:new', ucfirst( "$action an element" ), 'updated', array() );
				return new Plan( static fn(): array => array(), static fn(): array => array( $change ) );
			}
			$edit = new self( $args, $context, 'insert' === $action && ! Selector::is_given( $args ) );
			if ( ! $edit->selected ) {
				$context->note( "{$edit->open->subject->label()} has no such element, and was passed over." );
				return $edit->nothing();
			}
			return $edit->$action();
		};
	}

	private function __construct( array $args, StepContext $context, bool $takes_page ) {
		$this->open     = new OpenPage( $args, $context );
		$this->page     = $this->open->page;
		$this->args     = $args;
		$this->context  = $context;
		$this->selected = $takes_page ? array( $this->page->root() ) : $this->open->select( $args );
	}

	private function update(): Plan {
		if ( ! (array) $this->args['updates'] ) {
			throw new Refusal( 'respira_invalid_args', '"updates" is empty.', 400, 'Give it text, url, media_id, alt or attributes.' );
		}
		$edited = $this->page->update( $this->selected, $this->updates(), $this->context );
		$pair   = fn( Element $old, Element $new ): array => array( $new, $this->page->source( $old, false ), $edited->source( $new, false ) );
		return $this->plan( $edited, fn(): array => array_map( $pair, $this->selected, $edited->touched() ) );
	}

	/** Whoever selects by a description and gives a text most likely means the description, and would lose the title. */
	private function updates(): Updates {
		$updates  = new Updates( $this->args['updates'] );
		$selector = new Selector( $this->args );
		foreach ( null === $updates->text ? array() : $this->selected as $element ) {
			if ( $selector->found_by_other_text( $element ) ) {
				$cause = "it would replace \"{$element->short_text()}\", and \"{$this->args['identifier_value']}\" is in another of its settings";
				$hint  = 'Set that one with attributes; respira_find_element shows them. Or select the element by the text to replace.';
				throw Updates::unsupported( $element, 'text', $cause, $hint );
			}
		}
		return $updates;
	}

	private function remove(): Plan {
		$removed = Element::outermost( $this->selected );
		$pair    = fn( Element $old ): array => array( $old, $this->page->source( $old ), null );
		return $this->plan( $this->page->remove( $removed ), static fn(): array => array_map( $pair, $removed ) );
	}

	private function insert(): Plan {
		$position = $this->args['position'] ?? ( $this->selected[0]->parent ? 'after' : 'end' );
		$places   = array_map( static fn( Element $one ): Place => Place::at( $one, $position ), $this->selected );
		$content  = new NewContent( $this->args, $this->context );
		Limits::enforce( 'text_bytes', strlen( $content->given ) * count( $places ), 'The new content' );
		$edited = $this->page->insert( $places, $content, $this->context );
		if ( ! empty( $this->args['unless_present'] ) && $content->is_on( $this->open->outline, $edited ) ) {
			return $this->nothing();
		}
		return $this->plan_additions( $edited );
	}

	private function duplicate(): Plan {
		$edited = $this->page->duplicate( Element::outermost( $this->selected ) );
		if ( (array) ( $this->args['updates'] ?? array() ) ) {
			$edited = $edited->update( $edited->touched(), $this->updates(), $this->context );
		}
		return $this->plan_additions( $edited );
	}

	private function move(): Plan {
		$moved = Element::outermost( $this->selected );
		$place = $this->destination( $moved );
		foreach ( array( $place->parent, ...$place->parent->ancestors() ) as $holder ) {
			if ( in_array( $holder, $moved, true ) ) {
				throw new Refusal( 'respira_invalid_place', ucfirst( $holder->name() ) . ' cannot move into itself.' );
			}
		}
		$first    = $moved[0]->index;
		$is_there = $place->index >= $first && $place->index <= $first + count( $moved );
		if ( $is_there && array_slice( $place->parent->children, $first, count( $moved ) ) === $moved ) {
			return $this->nothing();
		}
		$edited = $this->page->move( $moved, $place );
		$pair   = static fn( Element $old, Element $new ): array => array( $old, $old->name(), $new->name() );
		return $this->plan( $edited, static fn(): array => array_map( $pair, $moved, array_slice( $edited->touched(), 0, count( $moved ) ) ) );
	}

	/** @param Element[] $moved */
	private function destination( array $moved ): Place {
		$path = $this->args['target_container_path'] ?? null;
		if ( isset( $path, $this->args['target'] ) ) {
			throw new Refusal( 'respira_invalid_args', 'Give either "target" or "target_container_path".' );
		}
		$target = $this->page->root();
		if ( isset( $this->args['target'] ) || ! in_array( trim( (string) $path ), array( '', 'root', '/' ), true ) ) {
			$named  = (array) ( $this->args['target'] ?? array( 'identifier_type' => 'path', 'identifier_value' => $path ) );
			$target = $this->open->select( $named + array( 'hint' => 'Add under_heading or nth to "target".' ) )[0];
		}
		$position = (string) $this->args['position'];
		if ( in_array( $position, Place::POSITIONS, true ) ) {
			return Place::at( $target, $position );
		}
		// A number is the index that the element has afterwards, so it counts only those that stay.
		$staying = array_values( array_diff_key( Element::by_id( $target->children ), Element::by_id( $moved ) ) );
		if ( ! ctype_digit( $position ) || $position > count( $staying ) ) {
			$message = '"position" must be before, after, start, end, or a number from 0 to ' . count( $staying ) . '.';
			throw new Refusal( 'respira_invalid_args', $message );
		}
		return new Place( $target, $staying[ (int) $position ]->index ?? count( $target->children ) );
	}

	private function plan_additions( Page $edited ): Plan {
		$pair = static fn( Element $new ): array => array( $new, null, $edited->source( $new ) );
		return $this->plan( $edited, static fn(): array => array_map( $pair, $edited->touched() ) );
	}

	/** @param Closure(): array<array{Element, ?string, ?string}> $pairs What a preview shows: each element, before and after. */
	private function plan( Page $edited, Closure $pairs ): Plan {
		if ( $edited->source( $edited->root() ) === $this->page->source( $this->page->root() ) ) {
			return $this->nothing();
		}
		$field  = static fn( array $pair ): FieldChange => new FieldChange( "{$pair[0]->type} at {$pair[0]->path()}", $pair[1], $pair[2] );
		$fields = static fn(): array => array_map( $field, array_values( array_filter( $pairs(), static fn( array $pair ): bool => $pair[1] !== $pair[2] ) ) );
		$write  = $this->open->subject->plan( $edited, $fields );
		$after  = $edited->touched();
		$result = $after ? $this->outcome( true, new Outline( $edited ), $after ) : $this->outcome( true, $this->open->outline, $this->selected );
		$this->open->remember( $edited );
		return new Plan(
			static fn(): array => $write->apply() + $result + self::LIVE,
			static fn(): array => $write->changes(),
			static fn(): array => $write->known() + $result + ( empty( $write->known()['duplicate_created'] ) ? self::LIVE : array() )
		);
	}

	private function nothing(): Plan {
		$elements = array_filter( $this->selected, static fn( Element $one ): bool => (bool) $one->parent );
		return Plan::nothing( $this->open->result() + $this->outcome( false, $this->open->outline, $elements ) + self::LIVE );
	}

	/** @param Element[] $elements */
	private function outcome( bool $updated, Outline $outline, array $elements ): array {
		$listed = array_map( array( $outline, 'summary' ), array_slice( $elements, 0, self::LISTED ) );
		return array( 'format' => $this->page->format(), 'updated' => $updated, 'count' => count( $elements ), 'elements' => $listed );
	}
}
