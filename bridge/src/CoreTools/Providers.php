<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\CoreTools\Abilities\InvokeTool;
use RespiraTui\CoreTools\Comments\CommentTools;
use RespiraTui\CoreTools\Copies\CopyTools;
use RespiraTui\CoreTools\Deleting\DeleteTools;
use RespiraTui\CoreTools\Elements\ElementTools;
use RespiraTui\CoreTools\Flow\FlowTools;
use RespiraTui\CoreTools\Media\MediaTools;
use RespiraTui\CoreTools\Menus\MenuItemTools;
use RespiraTui\CoreTools\Menus\MenuTools;
use RespiraTui\CoreTools\Options\OptionTools;
use RespiraTui\CoreTools\Posts\PostTools;
use RespiraTui\CoreTools\Replace\FindReplace;
use RespiraTui\CoreTools\Sharing\ShareTools;
use RespiraTui\CoreTools\Sheets\ImportRow;
use RespiraTui\CoreTools\Site\SiteTools;
use RespiraTui\CoreTools\Site\Software;
use RespiraTui\CoreTools\Site\Structure;
use RespiraTui\CoreTools\Site\Users;
use RespiraTui\CoreTools\Terms\TermTools;
use RespiraTui\CoreTools\Themes\Navigation\NavigationTools;
use RespiraTui\CoreTools\Themes\Styles\StyleTools;
use RespiraTui\CoreTools\Themes\TemplateTools;
use RespiraTui\CoreTools\Users\UserWriteTools;

/** The classes whose tools() give the bridge's own tools, in the catalogue's order. */
final class Providers {
	public const ALL = array(
		PostTools::class,
		ElementTools::class,
		TermTools::class,
		MediaTools::class,
		MenuTools::class,
		MenuItemTools::class,
		TemplateTools::class,
		NavigationTools::class,
		StyleTools::class,
		CommentTools::class,
		OptionTools::class,
		Users::class,
		UserWriteTools::class,
		SiteTools::class,
		Structure::class,
		Software::class,
		FindReplace::class,
		CopyTools::class,
		ShareTools::class,
		ImportRow::class,
		FlowTools::class,
		InvokeTool::class,
		DeleteTools::class,
	);
}
