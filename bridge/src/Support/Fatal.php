<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** The error that is ending PHP. */
final class Fatal {
	private const LEVELS = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

	/** @return array{message: string, file: string, line: int}|null With the message's first line only. Null where PHP exits for another reason. */
	public static function error(): ?array {
		$error = error_get_last();
		return $error && $error['type'] & self::LEVELS ? array( 'message' => (string) strtok( $error['message'], "\n" ) ) + $error : null;
	}
}
