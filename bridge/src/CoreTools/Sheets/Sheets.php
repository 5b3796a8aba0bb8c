<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\Model\Integrations;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use RespiraTui\Support\Suggest;

/** The site's sheets, by what `--type` calls them. */
final class Sheets {
	/** @var array<string, Sheet> */
	private array $all = array();

	public function __construct() {
		foreach ( array_diff( Posts::types(), array_keys( Integrations::data()->without_sheets ) ) as $type ) {
			$this->all[ $type ] = new PostSheet( $type );
		}
		$this->all['media'] ??= new MediaSheet();
		foreach ( TermSheet::taxonomies() as $taxonomy ) {
			$name               = isset( $this->all[ $taxonomy ] ) ? "taxonomy:$taxonomy" : $taxonomy;
			$this->all[ $name ] = new TermSheet( $name, $taxonomy );
		}
		foreach ( Integrations::offering( OffersSheets::class ) as $integration ) {
			$this->all = array_replace( $this->all, array_column( $integration->is_active() ? $integration->sheets() : array(), null, 'name' ) );
		}
	}

	/** @return array<string, Sheet> */
	public static function all(): array {
		return RequestState::of( self::class )->all;
	}

	public static function get( string $name ): Sheet {
		$sheet = self::all()[ $name ] ?? self::all()[ array( 'attachment' => 'media', 'tag' => 'post_tag' )[ $name ] ?? '' ] ?? null;
		if ( ! $sheet && isset( Integrations::data()->without_sheets[ $name ] ) ) {
			throw new Refusal( 'respira_invalid_args', "The type \"$name\" has no sheet.", 400, Integrations::data()->without_sheets[ $name ] );
		}
		if ( ! $sheet ) {
			$hint = Suggest::hint( $name, array_keys( self::all() ) );
			throw new Refusal( 'respira_post_type_not_found', "There is no post type or taxonomy \"$name\".", 404, $hint );
		}
		return $sheet;
	}
}
