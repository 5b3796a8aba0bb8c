<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\PluginData;

/** Form plugins, and those that store what visitors send. */
final class Forms extends DataOnly {
	public function name(): string {
		return 'forms';
	}

	public function describe( PluginData $data ): void {
		$data->shortcodes( 'post', 'contact-form-7', 'wpforms' );
		$data->form_types( 'wpcf7_contact_form' );
		$data->row_markup( '(gravity|ninja[_-]|fluent)forms?(/form)?', 'formidable(/simple-form)?', 'ws_form' );
		$data->unreplaced_meta( '_additional_settings', 'it is in a form\'s additional settings' );
		$data->post_types_without_uses( 'feedback', 'flamingo_\w+' );
		$data->tables( PluginData::NO_USE, 'db7_*' );
	}
}
