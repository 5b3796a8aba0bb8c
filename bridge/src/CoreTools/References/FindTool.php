<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\Schema\Schema;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Tool;

/** The step with which a playbook names an object in a way that holds on every site. */
final class FindTool {
	/** @return Tool[] */
	public static function tools(): array {
		$texts  = array( 'additionalProperties' => Schema::text() ) + Schema::ADVANCED;
		$args   = array(
			'kind'    => Schema::text( 'What to find.', array( 'enum' => array( 'post', 'term', 'media', 'user' ) ) ),
			'type'    => Schema::text( 'Its post type or taxonomy.' ),
			'path'    => Schema::text( 'Its slug after its parents\', as about/team; a file\'s path in the uploads folder; or a login.' ),
			'or_path' => Schema::text( 'The path to try next, such as one that the playbook gives it.', Schema::ADVANCED ),
			'title'   => Schema::text( 'The title of a draft that has no slug.', Schema::ADVANCED ),
			'meta'    => Schema::of( 'object', 'Meta that names it in place of its path, such as a SKU.', $texts ),
			'terms'   => Schema::of( 'object', 'Slugs that tell two with one path apart, by taxonomy, such as a language.', $texts ),
			'hash'    => Schema::text( 'A file\'s SHA-1.', Schema::ADVANCED ),
			'date'    => Schema::text( 'When a file was uploaded, in UTC. With its path, it serves in place of the hash.', Schema::ADVANCED ),
			'size'    => Schema::text( 'The image size whose address to give; full unless set.', Schema::ADVANCED ),
			'has_id'  => Schema::integer( 'Fail unless it has this id, which a later step holds as a plain number.', Schema::ADVANCED ),
		);
		$result = array( 'id' => Schema::integer( 'Its id on this site.' ), 'url' => Schema::text( 'Its address.', array( 'format' => 'uri' ) ) );
		$spec   = array(
			'name'        => 'respira_find_object',
			'label'       => 'Find by path',
			'group'       => 'Flow',
			'capability'  => 'edit_posts',
			'plain'       => false,
			'description' => 'Gives the id and address of a post, term, file or user from its path, name or SKU. It fails unless exactly one matches.',
			'args'        => Schema::record( $args, array( 'kind', 'path' ) ),
			'result'      => Schema::record( $result ),
			'read'        => array( self::class, 'find' ),
		);
		return array( new Tool( $spec ) );
	}

	public static function find( array $args ): array {
		$identity = Json::to_php( $args );
		$kind     = $args['kind'];
		if ( ! isset( $args['type'] ) && in_array( $kind, array( 'post', 'term' ), true ) ) {
			throw new Refusal( 'respira_invalid_args', "To find a $kind, give its \"type\"." );
		}
		foreach ( array_diff_key( $identity['meta'] ?? array(), Rules::get()->identifying_meta[ $args['type'] ?? '' ] ?? array() ) as $key => $value ) {
			throw new Refusal( 'respira_invalid_args', "The meta \"$key\" names no object on this site.", 400, 'Its plugin may be inactive.' );
		}
		if ( 'user' === $kind ) {
			Refusal::unless_allowed( 'look for a user', 'edit_others_posts' );
		}
		$finder = new Finder();
		$later  = array( 'path' => $args['or_path'] ?? '' ) + array_diff_key( $identity, array( 'title' => true ) );
		$id     = $finder->find( $identity ) ?? ( isset( $args['or_path'] ) ? $finder->find( $later ) : null );
		if ( isset( $args['has_id'] ) && $args['has_id'] !== $id ) {
			$message = "The playbook holds the number {$args['has_id']}, which may stand for the " . Identity::describe( $identity ) . '. Here it does not.';
			$hint    = 'If it is that id, put this step\'s captured id in its place, and remove has_id. If it is not, remove this step.';
			throw new Refusal( 'respira_not_portable', $message, 409, $hint );
		}
		if ( ! $id || ( in_array( $kind, array( 'post', 'media' ), true ) && ! current_user_can( 'read_post', $id ) ) ) {
			throw new Refusal( 'respira_object_not_found', 'This site has no ' . Identity::describe( $identity ) . '.', 404 );
		}
		return array( 'id' => $id, 'url' => self::address( $kind, $id, $args['size'] ?? null ) );
	}

	public static function address( string $kind, int $id, ?string $size ): string {
		switch ( $kind ) {
			case 'media':
				return MediaFiles::url( $id, $size ?? 'full' );
			case 'term':
				return Refusal::unless_error( get_term_link( $id ) );
			default:
				return (string) ( 'user' === $kind ? get_author_posts_url( $id ) : get_permalink( $id ) );
		}
	}
}
