<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\AddedArguments;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\MetaRows;
use RespiraTui\CoreTools\MetaType;
use RespiraTui\Model\ReadableArgument;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use stdClass;

/** One type of object as rows and columns. It reads for itself, since results hold far more than a few columns, and it writes through tools. */
abstract class Sheet {
	/** What `--type` calls it. */
	public string $name;
	public string $label;
	/** post or term. */
	public string $kind = 'post';
	/** The post type or the taxonomy. */
	public string $subtype;
	/** The column that a new row must fill. */
	public string $title = 'title';
	/** Whether it has the columns meta.KEY, and those that integrations add. */
	public bool $has_custom = true;

	/** @var array<string, Column>|null */
	private ?array $columns = null;

	/** @return string[] The columns of an export that names none. */
	abstract public function defaults(): array;

	/** @return array{string, array} The tool whose arguments filter an export, and those of them that are fixed. */
	abstract public function list_call(): array;

	/**
	 * @param int[]    $ids
	 * @param string[] $needs As Column has them.
	 * @return array<int, object> Those that exist and that the user may edit.
	 */
	abstract public function load( array $ids, array $needs ): array;

	/** Drops what is cached of an object. */
	abstract public function forget( int $id ): void;

	/**
	 * @param ?int $id Null to create one.
	 * @return array<string, array> The arguments by tool, in order. Where the first creates the object, the others are asked for again with its id.
	 */
	abstract public function calls( ?int $id, array $args ): array;

	/** @return array<string, Column> */
	abstract protected function own_columns(): array;

	/** @return int[] */
	abstract protected function listed( Tool $tool, array $args, StepContext $context ): array;

	/** Refuses edits of a row that its tools would accept, and then not make. */
	public function check_edits( int $id, array $values ): void {
	}

	/** @return int[] */
	public function ids( stdClass $filters, StepContext $context ): array {
		list( $name, $fixed ) = $this->list_call();

		$tool = Catalogue::get( $name );
		foreach ( array_intersect_key( (array) $filters, $this->not_filters() ) as $filter => $value ) {
			throw new Refusal( 'respira_invalid_args', "\"$filter\" is no filter of an export." );
		}
		return $this->listed( $tool, $tool->accept( (object) ( $fixed + (array) $filters ) ), $context );
	}

	public function describe(): array {
		$filters = array_diff_key( (array) Catalogue::get( $this->list_call()[0] )->args->properties, $this->not_filters() );
		return array(
			'type'     => $this->name,
			'label'    => $this->label,
			'title'    => $this->title,
			'defaults' => $this->defaults(),
			'has_meta' => $this->has_custom,
			'fields'   => array_map( static fn( Column $column ): stdClass => $column->describe(), $this->columns() ),
			'filters'  => Schema::record( $filters ),
		);
	}

	public function column( string $name ): Column {
		$column = $this->columns()[ $name ] ?? ( $this->has_custom && preg_match( '/^meta\.(.+)$/Ds', $name, $key ) ? $this->meta( $key[1] ) : null );
		if ( ! $column ) {
			$names = array_merge( array_keys( $this->columns() ), $this->has_custom ? array( 'meta.KEY' ) : array() );
			$near  = Suggest::nearest( $name, $names );
			$hint  = $near ? "Did you mean \"$near\"?" : 'It has ' . implode( ', ', $names ) . '.';
			throw new Refusal( 'respira_invalid_args', "The type \"$this->name\" has no field \"$name\".", 400, $hint );
		}
		return $column;
	}

	/** @param object $object As load() gives it. */
	abstract protected function id_of( object $object ): int;

	private function not_filters(): array {
		return $this->list_call()[1] + array_flip( array( 'all', 'page', 'per_page', 'brief', 'include' ) );
	}

	/** @return array<string, Column> */
	private function columns(): array {
		return $this->columns ??= array( 'id' => new Column( Schema::integer(), fn( object $object ): int => $this->id_of( $object ) ) )
			+ $this->own_columns() + ( $this->has_custom ? $this->added() : array() );
	}

	private function meta( string $key ): Column {
		if ( 0 === stripos( $key, '_respira_tui_' ) || ! Meta::may_write( $this->kind, null, $key ) ) {
			throw Refusal::forbidden( "use the meta \"$key\"" );
		}
		$type     = new MetaType( $this->kind, $this->subtype, $key );
		$sees_all = current_user_can( 'manage_options' );
		$read     = function ( object $object ) use ( $key, $type, $sees_all ) {
			$id   = $this->id_of( $object );
			$rows = MetaRows::of( $this->kind, $id, $key );
			if ( $rows && ! $sees_all ) {
				Refusal::unless_allowed( "read the meta \"$key\" of $id", "edit_{$this->kind}_meta", $id, $key );
			}
			return $rows && MetaRows::read_as_list( $type, $rows ) ? $rows : $rows[0] ?? null;
		};
		return ( new Column( new stdClass(), $read, 'meta', $key ) )->custom();
	}

	/** @return array<string, Column> Such as seo.title, fields.price and language. */
	private function added(): array {
		$columns = array();
		foreach ( AddedArguments::all( $this->kind ) as $name => $argument ) {
			if ( ! $argument instanceof ReadableArgument || ! $argument->result_schema() ) {
				continue;
			}
			// One reading serves all of a row's columns.
			$last   = array( null, null );
			$read   = function ( object $object ) use ( $argument, &$last ) {
				$last = $last[0] === $object ? $last : array( $object, $argument->read( $this->subtype, $this->id_of( $object ) ) );
				return $last[1];
			};
			$schema = $argument->schema();
			if ( ! in_array( 'object', Schema::types( $schema ), true ) ) {
				$columns[ $name ] = ( new Column( $schema, $read, $name ) )->custom()->emptied_as();
			}
			foreach ( $schema->properties ?? array() as $key => $rule ) {
				$column = new Column( $rule, static fn( object $object ) => $read( $object )->$key ?? null, $name, (string) $key );

				$columns[ "$name.$key" ] = in_array( 'null', Schema::types( $rule ), true ) ? $column->custom()->emptied_as( null ) : $column->custom();
			}
			unset( $last );
		}
		return $columns;
	}
}
