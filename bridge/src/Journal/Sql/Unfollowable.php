<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Sql;

use Exception;

/** The journal cannot tell which rows a statement changes. The message says why. */
final class Unfollowable extends Exception {
}
