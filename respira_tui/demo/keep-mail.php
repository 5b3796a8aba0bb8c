<?php
/**
 * Plugin Name: Keep mail
 * Description: This site sends no mail. Each message becomes a line of mail.jsonl, beside the site's folder.
 */

declare( strict_types=1 );

// Only the last act is replaced, so that every mail hook fires as on a live site.
add_filter(
	'wp_mail',
	static function ( array $mail ): array {
		require_once ABSPATH . WPINC . '/PHPMailer/PHPMailer.php';
		require_once ABSPATH . WPINC . '/PHPMailer/Exception.php';

		$GLOBALS['phpmailer'] = new class( true ) extends PHPMailer\PHPMailer\PHPMailer {
			public function postSend(): bool {
				$message = array(
					'to'      => array_column( $this->getToAddresses(), 0 ),
					'subject' => $this->Subject,
					'body'    => $this->Body,
				);
				return (bool) file_put_contents( dirname( ABSPATH ) . '/mail.jsonl', wp_json_encode( $message ) . "\n", FILE_APPEND );
			}
		};
		return $mail;
	}
);

// PHPMailer refuses the default sender, whose domain is this site's bare IP address.
add_filter( 'wp_mail_from', static fn ( string $from ): string => str_replace( '@127.0.0.1', '@example.test', $from ) );
