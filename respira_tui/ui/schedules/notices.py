"""Tells the user, on any screen, of a schedule's run or restore that went wrong."""

from contextlib import suppress

from respira_tui import formats
from respira_tui.errors import RespiraError
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.link import News


class ScheduleNotices:
    def __init__(self, app: BaseApp) -> None:
        self._app = app
        self._told: set[str] = set()

    def site_changed(self, news: News) -> None:
        if news == "schedules":
            self._app.run_worker(self._check, group="schedules", exclusive=True)  # type: ignore[arg-type]

    async def _check(self) -> None:
        from respira_tui.site.schedules import listed

        # The header shows an outage.
        with suppress(RespiraError):
            found = await self._app.link.call(listed)
            faults = [(one, one.fault) for one in found.schedules if one.fault]
            if fresh := [(one, fault) for one, fault in faults if fault.id not in self._told]:
                self._told |= {fault.id for _, fault in fresh}
                one, fault = fresh[-1]
                more = f" And {formats.count(len(fresh) - 1, 'more schedule')}." if len(fresh) > 1 else ""
                where = f"Press {self._app.key_for('playbooks.schedules')} in the list for the schedules."
                text = f"{fault.summary}{more}\n{where}"
                self._app.notify(text, title=f"Scheduled: {one.label}", severity="error", timeout=20)
