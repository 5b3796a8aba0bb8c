<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Storage\Db;

/** A column of one of WordPress's tables that holds the id of a row. */
final class Relation {
	/** The roles of the table that has the column, and of the one that it points at. */
	public string $table;
	public string $target;
	public string $column;
	/** Whether the row means nothing without its target, as meta without its post. */
	public bool $needs;
	/** Whether it is a field that names another object, such as a parent, which must still be there when the field goes back. */
	public bool $is_link;
	/** @var string[] It holds only for meta or options of these names. */
	public array $names;
	/** It holds only for rows that meet this condition. */
	public ?string $where;
	/** It holds only for a relationship in a taxonomy for this kind of object. */
	public ?string $of;
	/** It holds only for a menu item of this type. The item goes with its target. */
	public ?string $menu;
	/** People's words for what the target has gained by it; null for the row's own name. */
	public ?string $field;
	/** What the column becomes when its target is deleted; null where the row goes too. */
	public ?string $reset;

	public function __construct( string $target, array $spec ) {
		list( $this->table, $this->column ) = $spec;

		$this->target  = $target;
		$this->needs   = $spec['needs'] ?? false;
		$this->is_link = $spec['link'] ?? false;
		$this->names   = $spec['names'] ?? array();
		$this->where   = $spec['where'] ?? null;
		$this->of      = $spec['of'] ?? null;
		$this->menu    = $spec['menu'] ?? null;
		$this->field   = $spec['field'] ?? null;
		$this->reset   = $spec['reset'] ?? null;
	}

	/** The kind of object that it points at. */
	public function kind(): string {
		return CoreTables::owner( $this->target )['kind'];
	}

	public function fits_name( array $row ): bool {
		return ! $this->names || in_array( $row[ $this->name_column() ], $this->names, true );
	}

	/** @param int[] $ids */
	public function condition( array $ids ): string {
		$conditions = array(
			"$this->column IN " . Db::list( array_map( 'strval', $ids ) ),
			$this->where,
			$this->names ? $this->name_column() . ' IN ' . Db::list( $this->names ) : null,
		);
		return implode( ' AND ', array_filter( $conditions ) );
	}

	private function name_column(): string {
		return 'options' === $this->table ? 'option_name' : 'meta_key';
	}
}
