<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** Marks an integration whose name respira_get_site_context lists in `addons` while it is active. */
interface Addon extends Integration {
}
