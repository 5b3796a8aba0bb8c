<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Journal\Journal;
use RespiraTui\Model\Event;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\RaisesEvents;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use WP_Post;

/** The events that a schedule can wait for. Hearing one only queues a task, so the person's save goes on at once. */
final class Events {
	/** The block editor saves a post's other fields in a second request. */
	private const DELAY_SECONDS = 10;
	private const USER_FIELDS   = array( 'id', 'user_id', 'login', 'email', 'name', 'role' );

	/** Set for the life of a process that has run a schedule, since plugins put off some of that run's writes until it exits. */
	public static bool $has_run_a_schedule = false;

	/** @return array<string, Event> */
	public static function all(): array {
		$events = array();
		foreach ( array_diff_key( get_post_types( array( 'show_ui' => true ), 'objects' ), array( 'attachment' => 1 ) ) as $name => $type ) {
			$noun   = $type->labels->singular_name ?: $name;
			$events += array(
				"$name.published" => self::of_posts( "$noun is published", $name, false ),
				"$name.updated"   => self::of_posts( "$noun is saved again while published", $name, true ),
			);
		}
		$events['user.registered'] = self::of_users();
		foreach ( Integrations::offering( RaisesEvents::class ) as $integration ) {
			$events += $integration->is_active() ? $integration->events() : array();
		}
		return $events;
	}

	public static function get( string $name ): Event {
		$events = self::all();
		if ( ! isset( $events[ $name ] ) ) {
			$hint = Suggest::hint( $name, array_keys( $events ) ) ?: '`respira-tui schedule events` lists them.';
			throw new Refusal( 'respira_invalid_schedule', "This site has no event \"$name\".", 400, $hint, array( 'pointer' => '/on' ) );
		}
		return $events[ $name ];
	}

	public static function hear( string $hook, array $arguments ): void {
		// What a scheduled run writes starts no other, so there can be no loop.
		if ( self::$has_run_a_schedule && Journal::active() ) {
			return;
		}
		$due = time() + self::DELAY_SECONDS;
		foreach ( self::all() as $name => $event ) {
			$id = $event->hook === $hook ? ( $event->object_of )( ...$arguments ) : 0;
			foreach ( $id ? ScheduleStore::listening_to( $name ) : array() as $schedule ) {
				TaskQueue::add_run( $schedule, SessionStore::new_id(), $due, (string) $id );
				WakeUp::no_later_than( $due );
			}
		}
	}

	private static function of_posts( string $label, string $type, bool $was_published ): Event {
		$object_of = static function ( $id, $post = null, $is_update = false, $before = null ) use ( $type, $was_published ): int {
			$is_published = $post instanceof WP_Post && $type === $post->post_type && 'publish' === $post->post_status;
			return $is_published && ( 'publish' === ( $before->post_status ?? '' ) ) === $was_published ? (int) $id : 0;
		};
		$read      = static function ( int $id ): ?array {
			$post = get_post( $id );
			if ( ! $post || 'publish' !== $post->post_status ) {
				return null;
			}
			Refusal::unless_allowed( "read post $id", 'read_post', $id );
			return array( $id, $id, $post->post_type, Html::to_text( $post->post_title ), $post->post_name, get_permalink( $post ), (int) $post->post_author );
		};
		return new Event( $label, 'wp_after_insert_post', $object_of, array( 'id', 'post_id', 'type', 'title', 'slug', 'link', 'author' ), $read );
	}

	private static function of_users(): Event {
		$read = static function ( int $id ): ?array {
			$user = get_userdata( $id );
			Refusal::unless_allowed( 'read users', 'list_users' );
			if ( ! $user ) {
				return null;
			}
			return array( $id, $id, $user->user_login, $user->user_email, Html::to_text( $user->display_name ), (string) current( $user->roles ) );
		};
		return new Event( 'A user registers', 'user_register', static fn( $id ): int => (int) $id, self::USER_FIELDS, $read );
	}
}
