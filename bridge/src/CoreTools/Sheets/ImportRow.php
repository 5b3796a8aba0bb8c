<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\Posts\PostArgs;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The site's half of an import. The client has found the edited cells; this writes them, unless the site has changed the same fields. */
final class ImportRow {
	private const HINT = 'Export again and make the edit there, or let the file win with --force.';

	/** @return Tool[] */
	public static function tools(): array {
		$args   = array(
			'type'                 => Schema::text( 'A post type, a taxonomy or media.' ),
			'id'                   => Schema::integer( 'Which one. Without it, one is created.', array( 'minimum' => 1 ) + PostArgs::picker( null ) ),
			'values'               => Schema::of( 'object', 'The edited cells by field, as {"seo.title": "Socks"}. null empties one.' ),
			'versions'             => Schema::list( Schema::text(), 'What the export gave for each field, as "8a1f03c2 seo.title". Others must be empty.' ),
			'row'                  => Schema::text( 'Of a new row: what names it in its file, so that it is created once.' ),
			'digest'               => Schema::text( 'Of a new row: a digest of its values.' ),
			'file'                 => Schema::text( 'Of a new row: what names its file.' ),
			'create_missing_terms' => Schema::flag( 'Create terms that do not exist, instead of failing.' ),
		);
		$result = Schema::record( array( 'id' => Schema::integer( 'Its id.' ) ) );
		$spec   = array(
			'name'           => 'respira_import_row',
			'label'          => 'Import a sheet',
			'group'          => 'Sheets',
			'description'    => 'Writes the edited cells of one exported row, unless the site has changed the same fields since. `import` calls it.',
			'capability'     => 'edit_posts',
			'args'           => Schema::record( $args + Writes::overwrite_arg(), array( 'type', 'values' ) ),
			'result'         => Writes::outcome_schema( $result ),
			'plain'          => false,
			'writes_options' => false,
			'defers_counts'  => true,
			'plan'           => array( self::class, 'plan' ),
		);
		return array( new Tool( $spec ) );
	}

	public static function plan( array $args, StepContext $context ): Plan {
		$sheet = Sheets::get( $args['type'] );
		$write = new RowWrite( $sheet, $context, ! empty( $args['create_missing_terms'] ) );
		try {
			return isset( $args['id'] ) ? self::merge( $sheet, $write, $args ) : self::create( $sheet, $write, $args, $context );
		} catch ( Refusal $refusal ) {
			$refusal->hint = str_replace( 'Set create_missing_terms', 'Say --create-terms', $refusal->hint );
			throw $refusal;
		}
	}

	private static function merge( Sheet $sheet, RowWrite $write, array $args ): Plan {
		$id     = $args['id'];
		$values = (array) $args['values'];
		$reader = new SheetReader( $sheet, array_keys( $values ) );
		$now    = $reader->fresh( $id );
		if ( ! $now || ( 'post' === $sheet->kind && 'trash' === get_post_status( $id ) && ! isset( $values['status'] ) ) ) {
			$message = $now ? self::label( $sheet, $id ) . ' is in the trash.' : "There is no $sheet->name with the id $id that this user may edit.";
			throw new Refusal( "respira_{$sheet->kind}_not_found", $message, 404, 'Delete the row, or empty its id to create it anew.' );
		}
		if ( ! empty( $args['overwrite_newer'] ) ) {
			$sheet->check_edits( $id, $values );
			return $write->update( $id, $values );
		}
		$is_kept = static fn( $name ): bool => in_array( "{$now[0][ $name ]} $name", $args['versions'] ?? array(), true )
			|| ( ! self::was_exported( $name, $args ) && in_array( $now[1][ $name ], array( null, '', array(), 0, false ), true ) );
		$kept    = array_filter( $values, $is_kept, ARRAY_FILTER_USE_KEY );
		// The tool knows best whether two spellings are one value, as after an earlier import of this file.
		$differs = static fn( $value, $name ): bool => (bool) $write->update( $id, array( $name => $value ) )->changes();
		self::refuse_any( $sheet, $args, array_filter( array_diff_key( $values, $kept ), $differs, ARRAY_FILTER_USE_BOTH ), $now[1] );

		$sheet->check_edits( $id, $kept );
		$plan = $write->update( $id, $kept );
		// From the plan's own reading on, the write guard puts the old values into each statement. This covers the time until then.
		$later = $reader->fresh( $id ) ?? $now;
		self::refuse_any( $sheet, $args, array_diff_assoc( $later[0], $now[0] ), $later[1] );
		return $plan;
	}

	private static function create( Sheet $sheet, RowWrite $write, array $args, StepContext $context ): Plan {
		$values = (array) $args['values'];
		$marks  = Writes::pick( $args, array( 'digest', 'row', 'file' ) );
		$same   = isset( $marks['digest'] ) ? NewRows::find( $sheet, $marks['digest'] ) : null;
		$id     = $same ?? ( isset( $marks['row'] ) ? NewRows::find( $sheet, $marks['row'] ) : null );
		if ( ! $id ) {
			return $write->create( $values, $marks );
		}
		if ( 'post' === $sheet->kind && 'trash' === get_post_status( $id ) ) {
			$context->note( self::label( $sheet, $id ) . ' was made from this row, and is in the trash. It is not made again.' );
			$same = $id;
		}
		$plan = $write->update( $id, $same ? array() : $values );
		if ( $plan->changes() && empty( $args['overwrite_newer'] ) ) {
			$fields  = implode( ', ', array_column( $plan->changes()[0]->fields, 'name' ) );
			$message = 'An earlier import made ' . self::label( $sheet, $id ) . " from this row, and the two now differ in $fields.";
			throw new Refusal( 'respira_import_conflict', $message, 409, self::HINT, compact( 'id' ) );
		}
		return $plan;
	}

	/** @param string|int $name */
	private static function was_exported( $name, array $args ): bool {
		return in_array( (string) $name, preg_replace( '/^\S+ /', '', $args['versions'] ?? array() ), true );
	}

	/** @param array $cells By the names of the fields in conflict. */
	private static function refuse_any( Sheet $sheet, array $args, array $cells, array $now ): void {
		$said = array();
		foreach ( array_keys( $cells ) as $name ) {
			$text   = wp_html_excerpt( is_string( $now[ $name ] ) ? $now[ $name ] : Json::readable( $now[ $name ] ?? '' ), 60, '…' );
			$said[] = self::was_exported( $name, $args )
				? "$name was changed on the site too, to \"$text\""
				: "$name was not exported, and holds \"$text\" on the site";
		}
		if ( $said ) {
			$message = self::label( $sheet, $args['id'] ) . ': ' . implode( '; ', $said ) . '.';
			throw new Refusal( 'respira_import_conflict', $message, 409, self::HINT, array( 'id' => $args['id'], 'fields' => array_keys( $cells ) ) );
		}
	}

	private static function label( Sheet $sheet, int $id ): string {
		return Labels::object( "$sheet->kind:$id" );
	}
}
