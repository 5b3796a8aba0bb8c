<?php
/** Signs the browser in, opens the editor, and saves what the editor makes of each post's blocks. */

add_action(
	'init',
	static function (): void {
		foreach ( array( 'core', 'plugins', 'themes' ) as $checked ) {
			remove_action( 'admin_init', "_maybe_update_$checked" );
		}
		if ( isset( $_GET['open_editor'] ) ) {
			wp_set_auth_cookie( 1 );
			wp_safe_redirect( admin_url( 'post.php?action=edit&post=' . (int) $_GET['open_editor'] . '&posts=' . $_GET['open_editor'] ) );
			exit;
		}
	}
);

add_action(
	'wp_ajax_editor_report',
	static function (): void {
		file_put_contents( WP_CONTENT_DIR . '/block-editor.part', file_get_contents( 'php://input' ) );
		rename( WP_CONTENT_DIR . '/block-editor.part', WP_CONTENT_DIR . '/block-editor.json' );
	}
);

add_action(
	'admin_print_footer_scripts-post.php',
	static function (): void {
		?>
		<script>
		window.addEventListener( 'load', async () => {
			const flat = ( blocks ) => blocks.flatMap( ( { name, isValid, attributes, originalContent, innerBlocks } ) => [
				{ name, attributes, valid: isValid, html: isValid ? '' : originalContent },
				...flat( innerBlocks ),
			] );
			const shown = () => wp.data.select( 'core/block-editor' ).getBlocks();
			let report;
			try {
				await window._wpLoadBlockEditor;
				while ( ! shown().length ) {
					await new Promise( ( resolve ) => setTimeout( resolve, 50 ) );
				}
				report = [ flat( shown() ) ];
				for ( const id of <?php echo wp_json_encode( array_slice( wp_parse_id_list( $_GET['posts'] ), 1 ) ); ?> ) {
					const post = await wp.apiFetch( { path: `/wp/v2/pages/${ id }?context=edit&_fields=content.raw` } );
					report.push( flat( wp.blocks.parse( post.content.raw ) ) );
				}
			} catch ( error ) {
				report = error.stack ?? error;
			}
			fetch( `${ ajaxurl }?action=editor_report`, { method: 'POST', body: JSON.stringify( report ) } );
		} );
		</script>
		<?php
	}
);
