<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Options;

use Closure;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Runs\Guard\StaleWrite;
use RespiraTui\Runs\Guard\WriteGuard;
use RespiraTui\Schema\Secrets;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use stdClass;

/** Which options a step may write, and their values as JSON. */
final class Options {
	/** These can lock people out, raise privileges, run code or name a folder on the server. */
	private const LOCKED = '/^(siteurl|home|active_plugins|uninstall_plugins|template|stylesheet|(template|stylesheet)_root|\w*user_roles|default_role'
		. '|users_can_register|(new_)?admin_email|adminhash|cron|(initial_)?db_version|upload_(url_)?path|recovery_keys|mailserver_\w+'
		. '|(auth|secure_auth|logged_in|nonce)_(key|salt)|secret_key|.*respira.*|_(site_)?transient_.*)$/iD';
	/** WordPress stores these escaped, and escapes whatever it is given. */
	public const ESCAPED = array( 'blogname', 'blogdescription' );
	/** A structure in one of these would break every page, so no flag allows it. */
	private const SCALAR_ONLY = '/^(blog(name|description|_public|_charset)|(date|time)_format|timezone_string|gmt_offset|WPLANG|permalink_structure'
		. '|(category|tag)_base|show_on_front|page_(on_front|for_posts)|posts_per_(page|rss))$/iD';
	/** WordPress can validate these without a write. */
	private const VALIDATED = array( 'timezone_string', 'permalink_structure', 'WPLANG' );
	/** How often a write of some keys starts again, where others keep saving the option. */
	private const ATTEMPTS = 5;

	/** The name as the site spells it. The database ignores case and accents, so only plain names are taken. */
	public static function name( string $given ): string {
		if ( ! preg_match( '/^[!-~]([ -~]{0,189}[!-~])?$/D', $given ) || in_array( strtolower( $given ), array( 'alloptions', 'notoptions' ), true ) ) {
			throw new Refusal( 'respira_invalid_args', "\"$given\" is not an option's name." );
		}
		$given = 'theme_mods' === $given ? 'theme_mods_' . get_option( 'stylesheet' ) : $given;
		return Db::value( "SELECT option_name FROM {$GLOBALS['wpdb']->options} WHERE option_name = " . Db::quote( $given ) ) ?? $given;
	}

	public static function is_locked( string $name ): bool {
		return preg_match( self::LOCKED, trim( $name ) ) || PluginData::matches( Integrations::data()->locked_options, trim( $name ) );
	}

	public static function locked( string $name ): Refusal {
		$message = "The option \"$name\" can lock people out or raise privileges, so no step may write it.";
		return new Refusal( 'respira_option_locked', $message, 400, 'Change it in wp-admin.' );
	}

	/** @return mixed Null where there is no such option. */
	public static function read( string $name ) {
		$value = get_option( $name, null );
		return is_string( $value ) && in_array( $name, self::ESCAPED, true ) ? Html::to_text( $value ) : $value;
	}

	public static function plan( array $args, StepContext $context ): Plan {
		$name = self::name( $args['option'] );
		if ( self::is_locked( $name ) ) {
			throw self::locked( $name );
		}
		if ( '' !== ( $args['path'] ?? '' ) ) {
			return ( new OptionKey( $name, $args['path'] ) )->plan( $args, $context );
		}
		Baseline::option( $name );
		Reads::option( $name );
		$old = self::read( $name );
		$new = self::given( $old, $args );
		$new = is_scalar( $new ) ? ( false === $new ? '0' : (string) $new ) : $new;
		$context->secrets()->learn( Json::from_php( array( $old, $new ) ), new stdClass(), Secrets::is_secret_name( $name ) );
		// What a read gave stays as it is stored, with any PHP objects in it.
		if ( Json::encode( Json::from_php( $old ) ) === Json::encode( $args['value'] ) ) {
			return Plan::nothing( array( 'option' => $name, 'value' => $old, 'updated' => false ) );
		}
		self::check_shape( $name, $old, $new, $args );
		$new = CoreSettings::accept( $name, $new );
		if ( in_array( $name, self::VALIDATED, true ) && $old !== $new && sanitize_option( $name, $new ) === $old ) {
			throw self::not_accepted( $name, '' );
		}
		if ( 'permalink_structure' === $name && ! $old && $new ) {
			$context->note( 'On Apache these addresses need rules in .htaccess. Saving Settings > Permalinks writes them.' );
		}

		$object = (string) ObjectId::of( 'option', $name );
		$change = Plan::change( $object, "Option $name", null === $old ? 'created' : 'updated', array( 'value' => array( $old, $new ) ) );
		$result = array( 'option' => $name, 'value' => $new, 'updated' => (bool) $change->fields );
		$apply  = static fn(): array => $result['updated'] ? array( 'value' => self::write( $name, $old, $new, $context ) ) + $result : $result;
		return new Plan( $apply, static fn(): array => $result['updated'] ? array( $change ) : array(), static fn(): array => $result );
	}

	/**
	 * Changes some keys of an option that holds many. If someone saves its other keys meanwhile, the write is made again on their version.
	 *
	 * @param array            $planned The values of those keys that the step planned from.
	 * @param Closure(): array $read    Gives their present values.
	 * @param Closure(): void  $write   Reads the option, changes them and saves it.
	 */
	public static function write_keys( string $name, array $planned, Closure $read, Closure $write ): void {
		$guard      = WriteGuard::current();
		$overwrites = $guard->overwrites;
		for ( $attempt = 1; $attempt <= self::ATTEMPTS; $attempt++ ) {
			Baseline::option( $name );
			if ( ! $overwrites && $read() !== $planned ) {
				break;
			}
			if ( $guard->writes_in_time( $write ) ) {
				return;
			}
		}
		throw StaleWrite::over( 'options', $name, 'option_value' );
	}

	/**
	 * The argument `value`. A command line or a sheet can give a structure only as JSON text.
	 *
	 * @param mixed $old
	 * @return mixed
	 */
	public static function given( $old, array $args ) {
		$decoded = is_array( $old ) && is_string( $args['value'] ) ? json_decode( $args['value'], false, Limits::ALL['nesting'] ) : null;
		return Json::to_php( Json::is_container( $decoded ) ? $decoded : $args['value'] );
	}

	/**
	 * @param mixed $old
	 * @param mixed $new
	 */
	public static function check_shape( string $name, $old, $new, array $args ): void {
		if ( ! is_scalar( $new ) && preg_match( self::SCALAR_ONLY, $name ) ) {
			throw new Refusal( 'respira_option_type_change', "WordPress needs a single value in \"$name\", not a structure." );
		}
		if ( null !== $old && '' !== $old && is_scalar( $old ) !== is_scalar( $new ) && empty( $args['allow_type_change'] ) ) {
			$message = "The option \"$name\" holds " . ( is_scalar( $old ) ? 'a single value, not a structure.' : 'a structure, not a single value.' );
			throw new Refusal( 'respira_option_type_change', $message, 400, 'Set allow_type_change if you mean it.' );
		}
		if ( ! is_scalar( $old ) && serialize( Json::to_php( Json::from_php( $old ) ) ) !== serialize( $old ) && empty( $args['allow_object_overwrite'] ) ) {
			$message = "The option \"$name\" holds PHP objects, which JSON cannot replace.";
			throw new Refusal( 'respira_option_holds_objects', $message, 400, 'Set allow_object_overwrite if you mean it.' );
		}
	}

	public static function not_accepted( string $name, string $hint ): Refusal {
		return new Refusal( 'respira_write_failed', "WordPress did not accept that value for \"$name\".", 400, $hint );
	}

	/**
	 * WordPress silently keeps the old value if it finds the new one invalid.
	 *
	 * @param mixed $old
	 * @param mixed $new
	 * @return mixed
	 */
	private static function write( string $name, $old, $new, StepContext $context ) {
		CoreSettings::require_target( $name, is_numeric( $new ) ? (int) $new : 0 );
		$updated = update_option( $name, $new );
		$stored  = self::read( $name );
		$text    = static fn( $value ): string => (string) maybe_serialize( $value );
		if ( ! $updated && $text( $stored ) !== $text( $new ) && ( ! is_numeric( $old ) || ! is_numeric( $new ) || (float) $old !== (float) $new ) ) {
			throw self::not_accepted( $name, preg_match( '/[\xf0-\xf4]/', $text( $new ) ) ? Writes::CHARSET_HINT : '' );
		}
		Writes::note_differences( $context, array( 'value' => $text( $new ) ), array( 'value' => $text( $stored ) ) );
		if ( in_array( $name, array( 'permalink_structure', 'category_base', 'tag_base' ), true ) ) {
			// The next page view rebuilds the rules.
			delete_option( 'rewrite_rules' );
			$GLOBALS['wp_rewrite']->init();
		}
		return $stored;
	}
}
