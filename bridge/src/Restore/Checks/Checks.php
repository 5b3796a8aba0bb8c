<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Journal\LongValues;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Restore\Selection;

/** What a restore checks, in order. */
final class Checks {
	/** @var class-string<Check>[] */
	private const ORDER = array(
		// First, since it makes the edits that the others look at.
		ChangedRowsCheck::class,
		ReplacedTermsCheck::class,
		SharedTermsCheck::class,
		// Before DependentsCheck adds the deletions that only forcing makes.
		UsageCheck::class,
		MenuCopyCheck::class,
		DependentsCheck::class,
		UniqueKeyCheck::class,
		DanglingReferenceCheck::class,
		SlugCheck::class,
		RedirectCheck::class,
		OpenEditorCheck::class,
	);

	/**
	 * @param string[] $objects
	 * @param bool     $resumed Whether an earlier attempt died.
	 */
	public static function run( Selection $selection, array $objects, bool $resumed ): RestoreChunk {
		LongValues::forget();
		$chunk = new RestoreChunk( $selection, $selection->histories( $objects ), $resumed );
		foreach ( self::ORDER as $check ) {
			$check::check( $chunk );
		}
		return $chunk;
	}
}
