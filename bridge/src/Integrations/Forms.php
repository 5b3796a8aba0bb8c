<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\PluginData;

/** Contact Form 7, WPForms and Jetpack's forms, and the plugins that store what visitors send. */
final class Forms extends DataOnly {
	public function name(): string {
		return 'forms';
	}

	public function describe( PluginData $data ): void {
		$data->shortcodes( 'post', 'contact-form-7', 'wpforms' );
		$data->post_types_without_uses( 'feedback', 'flamingo_\w+' );
		$data->tables( PluginData::NO_USE, 'db7_*' );
	}
}
