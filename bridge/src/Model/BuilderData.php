<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** The meta in which a page builder stores a page, as JSON. Tools take a structure for it and encode it. */
final class BuilderData {
	/** The builder's name, for tools' descriptions. */
	public string $builder;
	public string $meta_key;
	/** @var string[] The keys that identify an element. Find and replace skips their values. */
	public array $structural_keys;
	/** @var string[] The keys whose values are addresses. The builder prints all others as HTML, so templates escape text there. */
	public array $address_keys;

	/**
	 * @param string[] $structural_keys
	 * @param string[] $address_keys
	 */
	public function __construct( string $builder, string $meta_key, array $structural_keys, array $address_keys ) {
		$this->builder         = $builder;
		$this->meta_key        = $meta_key;
		$this->structural_keys = $structural_keys;
		$this->address_keys    = $address_keys;
	}
}
