<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Options;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\Secrets;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use stdClass;

/** The tools for a site's settings. */
final class OptionTools {
	/** @return Tool[] */
	public static function tools(): array {
		$common = array( 'blogname', 'blogdescription', 'timezone_string', 'date_format', 'blog_public', 'show_on_front', 'page_on_front' );
		$option = array( 'option' => Schema::text( 'The option\'s name.', array( 'examples' => $common ) ) );
		$path   = array( 'path' => Schema::text( 'Only this key of an array, such as colors.accent. For the theme\'s, the option is theme_mods.' ) );
		$pair   = array( 'option' => Schema::text( 'Its name.' ), 'value' => Schema::of( null, 'Its value.' ) );
		$value  = Schema::of( array( 'string', 'number', 'boolean', 'array', 'object' ), 'The new value.' );
		$allow  = array(
			'allow_type_change'      => Schema::flag( 'Let a single value replace a structure, or the reverse.', Schema::ADVANCED ),
			'allow_object_overwrite' => Schema::flag( 'Replace a value that holds PHP objects.', Schema::ADVANCED ),
		);
		$specs  = array(
			array(
				'name'        => 'respira_list_options',
				'label'       => 'List options',
				'description' => 'Finds options by part of their name. Secrets are masked.',
				'args'        => Schema::record( Paging::args() ),
				'result'      => Paging::schema( 'options', Schema::record( $pair ) ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_option',
				'label'       => 'Read an option',
				'description' => 'Gives one option\'s value.',
				'args'        => Schema::record( $option + $path, array( 'option' ) ),
				'result'      => Schema::record( $pair ),
				'read'        => array( self::class, 'get' ),
			),
			array(
				'name'           => 'respira_update_option',
				'label'          => 'Set an option',
				'description'    => 'Sets one option, or one key of it. Those that can lock people out or raise privileges are refused.',
				'args'           => Schema::record( $option + compact( 'value' ) + $path + $allow + Writes::overwrite_arg(), array( 'option', 'value' ) ),
				'result'         => Schema::record( $pair + array( 'updated' => Schema::flag( 'Whether it had another value.' ) ) ),
				'writes_options' => true,
				'subject'        => array( 'option', 'path' ),
				'plan'           => array( Options::class, 'plan' ),
				'check'          => array( self::class, 'check' ),
			),
		);
		$aliases = array_fill_keys( array( 'name', 'option_name', 'key' ), 'option' ) + array( 'option_value' => 'value' );
		return Tool::several( array( 'group' => 'Options', 'capability' => 'manage_options', 'aliases' => $aliases ), $specs );
	}

	public static function list( array $args ): array {
		global $wpdb;
		$paging = new Paging( $args );
		$from   = "FROM $wpdb->options WHERE option_name LIKE " . Db::quote( '%' . $wpdb->esc_like( $args['search'] ?? '' ) . '%' )
			. " AND option_name NOT LIKE '%transient%'";
		$entry  = static fn( string $name ): array => array(
			'option' => $name,
			'value'  => Secrets::is_secret_name( $name ) ? Secrets::MASK : ( new Secrets() )->scrub( Json::from_php( Options::read( $name ) ) ),
		);
		$names  = Db::column( "SELECT option_name $from ORDER BY option_name LIMIT $paging->size OFFSET $paging->offset" );
		array_map( array( Reads::class, 'option' ), $names );
		return $paging->result( 'options', array_map( $entry, $names ), (int) Db::value( "SELECT COUNT(*) $from" ) );
	}

	public static function get( array $args, StepContext $context ): array {
		$name = Options::name( $args['option'] );
		Reads::option( $name );
		$value = Json::from_php( Options::read( $name ) );
		if ( null === $value ) {
			throw new Refusal( 'respira_option_not_found', "There is no option \"$name\".", 404, Suggest::hint( $name, array_keys( wp_load_alloptions() ) ) );
		}
		$key   = '' === ( $args['path'] ?? '' ) ? null : new OptionKey( $name, $args['path'] );
		$value = $key ? Json::from_php( $key->read() ) : $value;
		if ( null === $value ) {
			throw new Refusal( 'respira_option_not_found', "The option \"$name\" has no {$args['path']}.", 404, $key->hint() );
		}
		$context->secrets()->learn( $value, new stdClass(), $key ? $key->is_secret() : Secrets::is_secret_name( $name ) );
		return array( 'option' => $name, 'value' => $value );
	}

	public static function check( array $args, Problems $problems, string $pointer ): void {
		if ( is_string( $args['option'] ?? null ) && Options::is_locked( $args['option'] ) ) {
			$refusal = Options::locked( $args['option'] );
			$problems->add( 'option_locked', "$pointer/option", $refusal->getMessage(), $refusal->hint );
		}
	}
}
