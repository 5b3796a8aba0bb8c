<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** Marks the integration of a page builder. respira_get_site_context gives the name of the first active one as `page_builder`. */
interface PageBuilder extends Integration {
}
