<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Model\Integration;
use RespiraTui\Model\Integrations;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use RespiraTui\Support\Suggest;
use RespiraTui\Templates\Filters;

/** The allowlist: the only tools that a step or a direct call can name. */
final class Catalogue {
	private const FILTER     = 'respira_tui_tools';
	private const RESERVED   = '/delete|restoresnapshot|restoresession|applybuilderpatch/';
	private const RESTORING  = '/restoresnapshot|restoresession|applybuilderpatch/';
	/** Respira deletes these too. */
	private const DELETABLE  = array( 'option', 'user', 'plugin' );
	private const MANAGEMENT = '/^(respira|wordpress)?((create|list|get|update)playbooks?|(begin|end)session|(list|get|diff)snapshots?)$/D';

	/** @var array<string, Tool> */
	private array $tools = array();
	/** @var array<string|Integration> The providers whose tools are not built yet. */
	private array $waiting;
	/** @var array<string, string> Why each tool with a bad spec is refused, by its name. */
	private array $broken = array();
	/** @var array<string, Tool> The tools that delete, which only a direct call can name. */
	private array $destructive = array();

	/** Schemas name the site's post types and taxonomies, so each request has a catalogue of its own. */
	public function __construct() {
		$this->waiting = array_merge( apply_filters( 'respira_tui_core_providers', array() ), Integrations::active() );
	}

	/** @return array<string, Tool> */
	public static function all(): array {
		return self::built_until( null )->tools;
	}

	/** @return array<string, string> */
	public static function broken(): array {
		return self::built_until( null )->broken;
	}

	/** Whether a step that names this tool may replace what is there. Yes for a tool that the site no longer has. */
	public static function overwrites( string $name ): bool {
		$tool = self::built_until( $name )->tools[ $name ] ?? null;
		return ! $tool || ( $tool->writes() && $tool->overwrites );
	}

	/** For a direct call, which may also delete. */
	public static function get_direct( string $name ): Tool {
		$catalogue = self::built_until( $name );
		return $catalogue->tools[ $name ] ?? $catalogue->destructive[ $name ] ?? self::get( $name );
	}

	/** For a step. */
	public static function get( string $name ): Tool {
		$catalogue = self::built_until( $name );
		if ( isset( $catalogue->tools[ $name ] ) ) {
			return $catalogue->tools[ $name ];
		}
		if ( isset( $catalogue->broken[ $name ] ) ) {
			throw new Refusal( 'respira_tool_invalid', $catalogue->broken[ $name ], 400, 'The plugin that adds it needs a fix.' );
		}
		if ( isset( $catalogue->destructive[ $name ] ) || self::is_reserved( $name ) ) {
			$data = array( 'destructive_tools' => array( $name ) );
			throw new Refusal( 'respira_playbook_destructive_tool_refused', "$name is refused. " . self::reason( $name ), 400, '', $data );
		}
		if ( preg_match( self::MANAGEMENT, self::letters( $name ) ) ) {
			throw new Refusal( 'respira_tool_not_allowed', "$name manages playbooks or sessions, which no step may do." );
		}
		if ( false !== strpos( $name, '{{' ) ) {
			throw new Refusal( 'respira_tool_not_allowed', 'A tool\'s name is literal; it cannot be a template.' );
		}
		$short   = preg_replace( '/^(respira|wordpress)[_-]/i', '', $name );
		$known   = str_replace( 'respira_', '', array_keys( self::all() ) );
		$nearest = preg_match( '/^create_(post|page)$/D', $short ) ? 'create_custom_post' : Suggest::nearest( $short, $known );
		$nearest = null === $nearest || isset( self::all()[ $nearest ] ) ? $nearest : "respira_$nearest";
		$hint    = $nearest ? "Did you mean \"$nearest\"?" : '`respira-tui tools` lists them.';
		throw new Refusal( 'respira_tool_not_found', "There is no tool \"$name\".", 400, $hint, compact( 'nearest' ) );
	}

	public static function describe(): array {
		$direct   = self::built_until( null )->destructive;
		$deleting = array_unique( array_merge( array_keys( $direct ), preg_filter( '/^/', 'respira_delete_', self::DELETABLE ) ) );
		$refused  = array_merge( $deleting, array( 'respira_restore_snapshot', 'respira_restore_session', 'respira_apply_builder_patch' ) );
		$reasons  = array_combine( $refused, array_map( array( self::class, 'reason' ), $refused ) ) + self::broken();
		return array(
			'tools'   => array_values( array_map( static fn( Tool $tool ): array => $tool->describe(), self::all() ) ),
			'direct'  => array_values( array_map( static fn( Tool $tool ): array => $tool->describe(), $direct ) ),
			'refused' => array_map( static fn( string $name, string $reason ): array => compact( 'name', 'reason' ), array_keys( $reasons ), $reasons ),
			'filters' => Filters::describe(),
		);
	}

	/**
	 * Most runs need only the first provider's tools.
	 *
	 * @param ?string $name Null for all.
	 */
	private static function built_until( ?string $name ): self {
		$catalogue = RequestState::of( self::class );
		// The filter is given every tool, and may replace any.
		while ( $catalogue->waiting && ( null === $name || ! isset( $catalogue->tools[ $name ] ) || has_filter( self::FILTER ) ) ) {
			$catalogue->tools += $catalogue->usable( array( $catalogue->waiting[0], 'tools' )() );
			array_shift( $catalogue->waiting );
			if ( ! $catalogue->waiting ) {
				$offered                = array_values( $catalogue->tools + $catalogue->destructive );
				$catalogue->destructive = array();
				$catalogue->tools       = $catalogue->usable( (array) apply_filters( self::FILTER, $offered ) );
			}
		}
		return $catalogue;
	}

	/**
	 * A bad tool takes the one that it replaces with it: it may have been meant to narrow who can use that.
	 *
	 * @param Tool[] $tools
	 * @return array<string, Tool>
	 */
	private function usable( array $tools ): array {
		$allowed = static fn( $tool ): bool => $tool instanceof Tool && ! preg_match( self::RESTORING, self::letters( $tool->name ) );
		$named   = array_column( array_filter( $tools, $allowed ), null, 'name' );
		foreach ( $named as $name => $tool ) {
			if ( '' !== $tool->fault() ) {
				$this->broken[ $name ] = "The tool \"$name\" cannot be used. {$tool->fault()}";
				unset( $named[ $name ] );
			} elseif ( $tool->destructive || self::is_reserved( $tool->name ) ) {
				$this->destructive[ $name ] = $tool;
				unset( $named[ $name ] );
			}
		}
		return $named;
	}

	/** Whether the name is one that the Playbook format forbids, in any spelling. The word "deleted" only describes. */
	private static function is_reserved( string $name ): bool {
		$words = preg_replace( '/(?<=[a-z])(?=[A-Z])/', '_', rawurldecode( $name ) );
		return (bool) preg_match( self::RESERVED, self::letters( preg_replace( '/(?<![a-z])deleted(?![a-z])/i', '', $words ) ) );
	}

	private static function reason( string $name ): string {
		if ( preg_match( self::RESTORING, self::letters( $name ) ) ) {
			return 'It overwrites whole pages or other people\'s work, which a person must approve each time.';
		}
		return isset( self::built_until( null )->destructive[ $name ] )
			? "Playbooks run unattended, so they never delete. Call it directly (`respira-tui call $name`), or set a post's status to draft."
			: 'Playbooks run unattended, so they never delete, and this site has no tool of that name to call directly.';
	}

	private static function letters( string $name ): string {
		return preg_replace( '/[^a-z]/', '', strtolower( rawurldecode( $name ) ) );
	}
}
