"""Which playbooks would break if one were deleted."""

from respira_tui.playbook.format.callees import called_playbooks
from respira_tui.site.api import Site


def callers_of(site: Site, playbook_id: str) -> list[str]:
    return [other.id for other in site.full_playbooks() if playbook_id in called_playbooks(other.definition)]


def callers_warning(callers: list[str]) -> str:
    return f"{', '.join(callers)} {'call' if callers[1:] else 'calls'} it, and will fail without it."
