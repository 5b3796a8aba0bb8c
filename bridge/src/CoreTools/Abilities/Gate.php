<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Abilities;

use RespiraTui\Playbooks\AbilityName;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use WP_Ability;

/** Other plugins' Abilities run only after an administrator has opted them in. */
final class Gate {
	private const OPTION = 'respira_tui_abilities';

	/** @return string[] */
	public static function opted_in(): array {
		return (array) get_option( self::OPTION, array() );
	}

	/** @return array<string, WP_Ability> All but our playbooks, which need no opt-in. */
	public static function registered(): array {
		$others = array();
		foreach ( function_exists( 'wp_get_abilities' ) ? wp_get_abilities() : array() as $ability ) {
			if ( null === AbilityName::playbook_id( $ability->get_name() ) ) {
				$others[ $ability->get_name() ] = $ability;
			}
		}
		return $others;
	}

	/** @param string[] $names All of them change, or none. */
	public static function set( array $names, bool $enabled ): void {
		Refusal::unless_allowed( 'opt Abilities in or out', 'manage_options' );
		$before = self::opted_in();
		// One whose plugin has gone can still be opted out.
		foreach ( $enabled ? $names : array_diff( $names, $before ) as $name ) {
			self::find( $name );
		}
		$after = $enabled ? array_unique( array_merge( $before, $names ) ) : array_diff( $before, $names );
		update_option( self::OPTION, array_values( $after ), false );
	}

	/** @param bool $as_step Steps run unattended, so they get only Abilities that are marked harmless. */
	public static function pass( string $name, bool $as_step ): WP_Ability {
		$ability = self::find( $name );
		if ( ! in_array( $name, self::opted_in(), true ) ) {
			$hint = "An administrator can opt it in with `respira-tui abilities enable $name`.";
			throw new Refusal( 'respira_ability_not_opted_in', "The Ability $name is not opted in.", 403, $hint );
		}
		if ( $as_step && ! self::may_be_step( $ability ) ) {
			$message = "The Ability $name is marked neither readonly: true nor destructive: false, so it cannot be a step.";
			$data    = array( 'destructive_tools' => array( $name ) );
			throw new Refusal( 'respira_playbook_destructive_tool_refused', $message, 400, 'Invoke it directly.', $data );
		}
		return $ability;
	}

	public static function may_be_step( WP_Ability $ability ): bool {
		return true === self::mark( $ability, 'readonly' ) || false === self::mark( $ability, 'destructive' );
	}

	/** Null where the Ability's author has not said. */
	public static function mark( WP_Ability $ability, string $annotation ): ?bool {
		$value = $ability->get_meta()['annotations'][ $annotation ] ?? null;
		return is_bool( $value ) ? $value : null;
	}

	private static function find( string $name ): WP_Ability {
		if ( null !== AbilityName::playbook_id( $name ) ) {
			throw new Refusal( 'respira_ability_is_playbook', "$name is a playbook, and playbooks need no opt-in." );
		}
		$registered = self::registered();
		if ( isset( $registered[ $name ] ) ) {
			return $registered[ $name ];
		}
		$names = array_keys( $registered );
		$hint  = function_exists( 'wp_get_abilities' ) ? Suggest::hint( $name, $names ) : 'This WordPress has no Abilities, which came with 6.9.';
		$hint  = trim( "$hint A playbook is named " . AbilityName::PREFIX . '<id>.' );
		$data  = array( 'registered_abilities_sample' => array_slice( $names, 0, 20 ) );
		throw new Refusal( 'respira_ability_not_found', "There is no Ability \"$name\".", 404, $hint, $data );
	}
}
