<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Restore\OtherRequests;
use RespiraTui\Runs\ShutdownWrites;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Support\Json;

/** Answers requests from standard input, one after another, in a process that lives on between them. */
final class Pipe {
	private const MAX_GROWTH    = 64 * 1024 * 1024;
	private const BUSY_SECONDS  = 1;
	private const IDLE_SECONDS  = 600;
	private const FRESH_SECONDS = 2;
	/** A plugin's register_shutdown_function cannot be seen, so a process that has run something exits before long. */
	private const LINGER_SECONDS = 5;

	/** @var callable(Request): Reply */
	private $handler;
	private int $default_user;
	private string $code_at_boot;
	private int $memory_at_boot;
	private float $booted;
	private float $signalled = 0;
	/** Whether this is a child that was forked ahead of its first request. */
	private bool $is_spare = false;

	/** Of the request that is not answered yet. */
	private ?string $marker = null;
	/** @var ?array{string, string} The frame to send as the process exits. */
	private ?array $exit_frame = null;

	public static function serve(): void {
		self::serve_with( array( Router::class, 'handle' ) );
	}

	/** @param callable(Request): Reply $handler */
	public static function serve_with( callable $handler ): void {
		$pipe = new self( $handler );
		while ( $pipe->answer_next() ) {
			continue;
		}
	}

	private function __construct( callable $handler ) {
		$this->handler        = $handler;
		$this->default_user   = get_current_user_id();
		$this->code_at_boot   = Environment::fingerprint();
		$this->memory_at_boot = memory_get_usage();
		$this->booted         = microtime( true );

		// A client that goes away must not stop a write halfway.
		ignore_user_abort( true );
		add_filter( 'query', array( $this, 'send_heartbeat' ), PHP_INT_MIN );
		ShutdownWrites::last( fn() => $this->send_exit_frame() );
		OtherRequests::exempt_this_process();
	}

	/**
	 * All work that makes progress sends queries, so the client can tell work from a hang.
	 *
	 * @param mixed $query
	 * @return mixed
	 */
	public function send_heartbeat( $query ) {
		if ( null !== $this->marker && microtime( true ) - $this->signalled > self::BUSY_SECONDS ) {
			$this->send( 'busy' );
		}
		return $query;
	}

	private function answer_next(): bool {
		list( $marker, $text ) = $this->await_request() ? $this->read() : array( null, '' );
		if ( null === $marker ) {
			$this->is_spare && Fork::end_unused();
			return false;
		}
		// After reading, so that the parent's buffer keeps nothing that a child has taken.
		$goes_on = Fork::is_worthwhile() ? Fork::split() : null;
		if ( null !== $goes_on ) {
			return $goes_on && $this->fork_spares();
		}
		Fork::is_child() && Inheritance::drop_if_old();
		$this->is_spare  = false;
		$this->marker    = $marker;
		$this->signalled = microtime( true );

		$reusable = ObjectCache::forget_runtime();
		if ( ( ! $reusable && microtime( true ) - $this->booted > self::FRESH_SECONDS ) || Environment::fingerprint() !== $this->code_at_boot ) {
			$this->send( 'stale' );
			$this->marker = null;
			return false;
		}
		$reply = Frame::reply( fn() => $this->handle( $text ) );
		unset( $text );

		if ( $this->exit_frame ) {
			return false;
		}
		if ( ShutdownWrites::pending() ) {
			$this->exit_frame = array( 'reply', self::annotate( $reply, ! Fork::is_child(), $reusable ) );
			Fork::is_child() && Fork::exit_for_another();
			return false;
		}
		$last = ! $reusable || memory_get_usage() - strlen( $reply ) - $this->memory_at_boot > self::MAX_GROWTH;
		$this->send( 'reply', self::annotate( $reply, $last, $reusable ) );
		$this->marker = null;
		return ! $last;
	}

	/** Each child is forked while the reply of the one before is on its way. True in a process that is to serve. */
	private function fork_spares(): bool {
		do {
			$goes_on = Fork::is_worthwhile() ? Fork::split() : null;
		} while ( $goes_on );
		$this->is_spare = Fork::is_child();
		return null === $goes_on;
	}

	/** A client whose network has vanished never ends the input, so the wait has a limit. */
	private function await_request(): bool {
		$since   = ShutdownWrites::since_run();
		$seconds = null === $since ? self::IDLE_SECONDS : (int) ceil( self::LINGER_SECONDS - $since );
		$streams = array( STDIN );
		$none    = null;
		return $seconds > 0 && 0 !== @stream_select( $streams, $none, $none, $seconds );
	}

	/** @return array{?string, string} No marker at the end of input, or if that ends inside a request. */
	private function read(): array {
		list( $marker, $length ) = explode( ' ', trim( (string) fgets( STDIN, 128 ) ) . ' ' );
		if ( ! Frame::is_marker( $marker ) || (int) $length < 1 || (int) $length > Frame::MAX_BYTES ) {
			return array( null, '' );
		}
		$text = (string) stream_get_contents( STDIN, (int) $length );
		return array( strlen( $text ) === (int) $length ? $marker : null, $text );
	}

	private function handle( string $text ): Reply {
		$envelope = Frame::envelope( Json::decode( $text ) );
		if ( ShutdownWrites::since_run() && preg_match( '#^/sessions/[^/]+/restore$#D', $envelope->path ) ) {
			// What the run has put off must be in its session before that is restored.
			$this->exit_frame = array( 'stale', '{}' );
			return new Reply( 503, null );
		}
		$this->send( 'busy' );
		Address::confirm( $envelope->address ?? null );
		ActingUser::become( (string) ( $envelope->user ?? '' ), $this->default_user );
		$transport = 'ssh' === ( $envelope->door ?? '' ) ? 'ssh' : 'local';
		$emit      = fn( $event ) => $this->send( 'event', Json::encode( $event ) );
		return ( $this->handler )( new Request( $envelope->method, $envelope->path, $envelope->body, $transport, $emit ) );
	}

	private function send_exit_frame(): void {
		if ( $this->exit_frame ) {
			$this->send( ...$this->exit_frame );
		} elseif ( null !== $this->marker ) {
			$this->send( 'died', Frame::exit_reason() );
		}
	}

	private static function annotate( string $reply, bool $last, bool $reusable ): string {
		return substr( Json::encode( compact( 'last', 'reusable' ) ), 0, -1 ) . ',' . substr( $reply, 1 );
	}

	private function send( string $kind, string $json = '{}' ): void {
		$this->signalled = microtime( true );
		// Past any output buffer that a plugin left open. It fails once the client has gone.
		@fwrite( STDOUT, Frame::wrap( (string) $this->marker, $kind, $json ) );
	}
}
