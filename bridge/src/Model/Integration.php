<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/**
 * All that the bridge knows about one plugin. Add one to the list in the filter `respira_tui_integrations`.
 * Extend BaseIntegration to write only the methods that you need. For more, also implement OwnsFields, PageCache or HoldsReferences.
 */
interface Integration {
	/** A short name in lower case, such as "my-shop". */
	public function name(): string;

	public function is_active(): bool;

	/** Says what the plugin's stored data means. It is asked even while the plugin is inactive, since its data is still there. */
	public function describe( PluginData $data ): void;

	/**
	 * The object that one of the plugin's rows belongs to. They are then shown, skipped and restored together.
	 *
	 * @param string                 $table Without the site's prefix.
	 * @param array<string, ?string> $row   It may lack long columns.
	 */
	public function owner_of( string $table, array $row ): ?ObjectId;

	/** @return object[] Each a Tool. Asked only while the plugin is active. */
	public function tools(): array;

	/**
	 * Builds again what the plugin derives from these objects. While the plugin is active, it is called after raw writes:
	 * those of a restore, of find and replace, and of the `meta` argument.
	 *
	 * @param ObjectId[] $objects Some may no longer exist. A restore adds row:NAME for each plugin's table that it has written.
	 */
	public function rebuild( array $objects ): void;
}
