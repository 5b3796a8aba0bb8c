"""Reading a session of any size, as far as it is on show."""

from respira_tui.site.api import Site
from respira_tui.site.models import Changes, Session, SessionDetail

RUNS_PER_PAGE = 20
CHANGES_PER_PAGE = 100

_SUMMARY = set(Session.model_fields)


def reread(
    site: Site, session_id: str, known: SessionDetail | None, changes: int, full: bool = False
) -> tuple[SessionDetail, Changes] | None:
    """At least as many runs as `known` has, and `changes` changes. None if the session is as it was."""
    if known and known.status != "running":
        # Every run on the site leads here, and this session's own can hold whole pages.
        summary = site.session(session_id, limit=0).model_dump(include=_SUMMARY)
        if summary == known.model_dump(include=_SUMMARY):
            return None
    session = site.session(session_id, limit=RUNS_PER_PAGE)
    while known and (offset := len(session.runs)) < len(known.runs):
        if not (runs := site.session(session.id, offset=offset, limit=RUNS_PER_PAGE * 5).runs):
            break
        session.runs = [*session.runs, *runs]
    if not site.can("changes"):
        return session, Changes(changes=[], total=0)
    return session, first_changes(site, session.id, changes, full=full)


def first_changes(site: Site, session_id: str, changes: int, *, full: bool) -> Changes:
    """At least that many, if there are. `full` lists their derived rows."""
    page = site.changes(session_id, limit=CHANGES_PER_PAGE, full=full)
    while (offset := len(page.changes)) < changes:
        more = site.changes(session_id, offset=offset, limit=CHANGES_PER_PAGE * 5, full=full).changes
        if not more:
            break
        page.changes += more
    return page
