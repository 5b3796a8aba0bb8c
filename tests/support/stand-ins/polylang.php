<?php
/** Stands in for Polylang: languages and links between translations are terms of hidden taxonomies, on posts and on terms. */

// phpcs:disable Generic.Files.OneObjectStructurePerFile -- A must-use plugin is one file.

define( 'POLYLANG_VERSION', '3' );

final class PLL_Language {
	public string $slug;
	public string $locale;
	public string $name;

	public function __construct( string $slug ) {
		$this->slug   = $slug;
		$this->name   = $slug;
		$this->locale = $slug . '_' . strtoupper( $slug );
	}
}

/** The languages of posts, or of terms. */
final class Stand_In_Translated {
	private string $languages;
	private string $links;

	public function __construct( string $kind, string $languages ) {
		$this->languages = $languages;
		$this->links     = "{$kind}_translations";
		foreach ( array( $this->languages, $this->links ) as $taxonomy ) {
			$types = 'post' === $kind ? array( 'post', 'page' ) : 'term';
			register_taxonomy( $taxonomy, $types, array( 'label' => false, 'public' => false, 'rewrite' => false, 'query_var' => false ) );
		}
	}

	public function get_language( int $id ): PLL_Language {
		return new PLL_Language( wp_get_object_terms( $id, $this->languages )[0]->slug ?? 'en' );
	}

	public function set_language( int $id, PLL_Language $language ): bool {
		return (bool) wp_set_object_terms( $id, $language->slug, $this->languages );
	}

	public function get_translations( int $id ): array {
		$group = wp_get_object_terms( $id, $this->links )[0] ?? null;
		return $group ? unserialize( $group->description ) : array( $this->get_language( $id )->slug => $id );
	}

	public function save_translations( int $id, array $ids ): void {
		$group = wp_insert_term( "group-$id", $this->links, array( 'description' => serialize( $ids ) ) );
		array_map( fn( int $member ) => wp_set_object_terms( $member, $group['term_id'], $this->links ), $ids );
	}
}

final class Stand_In_Languages {
	public Stand_In_Translated $post;
	public Stand_In_Translated $term;

	public function __construct() {
		$this->post = new Stand_In_Translated( 'post', 'language' );
		$this->term = new Stand_In_Translated( 'term', 'term_language' );
	}

	public function get_language( string $slug ): PLL_Language {
		return new PLL_Language( $slug );
	}

	public function get_languages_list(): array {
		return array_map( array( $this, 'get_language' ), pll_languages_list() );
	}

	public function get_translated_taxonomies(): array {
		return array( 'category' );
	}

	public function clean_languages_cache(): void {}
}

function PLL(): object {
	return $GLOBALS['polylang'];
}

function pll_languages_list(): array {
	return array( 'en', 'fr' );
}

function pll_default_language(): string {
	return 'en';
}

function pll_is_translated_post_type( string $type ): bool {
	return in_array( $type, array( 'post', 'page' ), true );
}

function pll_is_translated_taxonomy( string $taxonomy ): bool {
	return 'category' === $taxonomy;
}

add_action( 'init', fn() => $GLOBALS['polylang'] = (object) array( 'model' => new Stand_In_Languages() ) );
foreach ( array( 'post' => 'wp_insert_post', 'term' => 'created_category' ) as $kind => $hook ) {
	add_action( $hook, fn( int $id ) => isset( PLL()->curlang ) && PLL()->model->$kind->set_language( $id, PLL()->curlang ) );
}
