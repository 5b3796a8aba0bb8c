"""What the server tells an agent at the start. Each sentence holds only where it is said."""

from respira_tui.mcp.finding_tools import SEARCH
from respira_tui.mcp.proposal_tools import GET_PROPOSAL
from respira_tui.mcp.rights import Rights
from respira_tui.site.api import Site


def instructions(site: Site, rights: Rights) -> str:
    info, has_all_kinds = site.info, not rights.only_playbooks
    sentences = [
        f"These tools are for the WordPress site {info.url} ({info.environment}), as {info.user.login}.",
        "Tools named playbook_* each do a whole job in one call.",
        *_about_writes(site, rights),
        rights.mode != "read-only"
        and site.can("preview")
        and "With dry_run, a write only shows its changes.",
        has_all_kinds and not rights.all_tools and f"Not every tool is listed: {SEARCH} finds the others.",
        not rights.full_replies and "A reply with `cut` is incomplete, and says how to get the rest.",
    ]
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str))


def _about_writes(site: Site, rights: Rights) -> list[str | bool]:
    may_save = not rights.only_playbooks and site.info.user.can_manage
    if rights.mode == "read-only":
        return ["This server only reads. Nothing that you call changes the site."]
    if rights.mode == "propose":
        return [
            "A write changes nothing: it answers with the status `proposed` and a proposal_id, and waits "
            "for a person to approve it. Give a reason with each, and never report a proposal as done.",
            f"{GET_PROPOSAL} says what became of one. You can neither approve nor restore.",
            may_save
            and "A new playbook is saved at once. For writes that depend on each other, propose its run.",
        ]
    who = "a person can restore it" if rights.only_playbooks else "respira_restore_session takes it back"
    later = (
        "unless someone has edited the same things since" if site.can("changes") else "over any later work"
    )
    return [
        f"Writes to content take effect at once. Where one answers with a session_id, {who}, "
        f"{later}. What it lists as `irreversible` stays.",
        may_save and "Saving or deleting a playbook has no session.",
    ]
