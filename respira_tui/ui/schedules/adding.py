"""The questions that add a schedule: when, with which inputs, and a last look at what it would do."""

from functools import partial
from typing import Any

from textual.content import Content

from respira_tui import formats
from respira_tui.errors import RespiraError
from respira_tui.jobs.schedules import add_for_playbook, outlook
from respira_tui.playbook.format.models import Playbook, Schema
from respira_tui.playbook.format.pointers import get_list, get_object
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.site import schedules
from respira_tui.site.api import Args
from respira_tui.site.schedules import Event, Schedule
from respira_tui.ui.dialogs import Option, choose, pick
from respira_tui.ui.forms.dialog import fill_in
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.sessions.wording import change_row
from respira_tui.ui.text import MUTED, block, line

_CHANGES_SHOWN = 8
_TIMES = {
    "at": {"title": "At", "description": "Such as 2030-01-31 09:00, or +2 hours."},
    "cron": {"title": "Cron line", "description": "Minute, hour, day, month, weekday: 0 9 * * 1 is Mondays."},
}


async def add_schedule(screen: BaseScreen[Any], playbook_id: str) -> Schedule | None:
    link = screen.link
    playbook, events = await link.call(
        lambda site: (site.playbook(playbook_id, brief=True), schedules.events(site))
    )
    title = f"Schedule {playbook.label}"
    trigger = await pick(screen, title, _triggers(events))
    if not trigger:
        return None
    event = trigger if isinstance(trigger, Event) else None
    inputs = _without(input_schema(playbook), event.fields if event else [])
    settings: dict[str, Any] | None = {}
    args: Args | None = {}
    about = f"Times are the site's ({link.site.info.timezone})."
    while True:
        settings = await fill_in(screen, title, about, _settings_schema(trigger), settings or {})
        if settings is not None and inputs["properties"]:
            args = await fill_in(screen, title, "The inputs of each run.", inputs, args or {})
        if settings is None or args is None:
            return None
        given = {name: value for name, value in settings.items() if value}
        add = partial(add_for_playbook, playbook_id=playbook.id, args=args, on=event and event.name, **given)
        try:
            planned = await link.call(partial(add, dry_run=True))
        except RespiraError as error:
            if error.code not in ("respira_invalid_schedule", "respira_invalid_input"):
                raise
            about = f"✗ {error.message} {error.hint}"
            continue
        verb = "Schedule on production" if link.is_production else "Schedule"
        message = await _forecast(screen, playbook, planned, args)
        match await choose(screen, f"{title}?", message, {"add": verb, "change": "Change"}):
            case "add":
                added = await link.call(partial(add, dry_run=False))
                screen.notify(outlook(added, link.site.info), title=f"Scheduled {added.label}")
                return added
            case None:
                return None


def _triggers(events: list[Event]) -> list[Option[str | Event]]:
    options: list[Option[str | Event]] = [
        Option("at", "Once, at a time"),
        Option("cron", "Again and again, by a cron line"),
    ]
    for event in events:
        options.append(
            Option(event, f"When: {event.label}", event.name, f"Its inputs: {', '.join(event.fields)}.")
        )
    return options


def _settings_schema(trigger: str | Event) -> Schema:
    time = {trigger: _TIMES[trigger]} if isinstance(trigger, str) else {}
    until = "A time, or a span such as +2 days." if trigger == "at" else "After each run, such as +2 days."
    fields = time | {
        "until": {"title": "Restore", "description": f"{until} Empty keeps the changes."},
        "notify": {"title": "Mail to", "description": "Who gets each run's report."},
        "failures_only": {"title": "Mail only failures", "type": "boolean"},
    }
    properties = {name: {"type": "string"} | field for name, field in fields.items()}
    return {"type": "object", "properties": properties, "required": list(time)}


def _without(schema: Schema, names: list[str]) -> Schema:
    return schema | {
        "properties": {key: one for key, one in get_object(schema, "properties").items() if key not in names},
        "required": [name for name in get_list(schema, "required") if name not in names],
    }


async def _forecast(screen: BaseScreen[Any], playbook: Playbook, planned: Schedule, args: Args) -> Content:
    lines = [block(outlook(planned, screen.link.site.info))]
    if not planned.on:
        preview = await screen.link.call(lambda site: site.preview(playbook.id, args))
        if preview.error:
            lines.append(block(f"\n⚠ A run would fail now: {preview.error.message}", "$warning"))
        else:
            lines.append(block(f"\nA run now would change {formats.count(len(preview.changes), 'object')}."))
            lines += map(change_row, preview.changes[:_CHANGES_SHOWN])
            lines += [line("…", MUTED)] * (len(preview.changes) > _CHANGES_SHOWN)
    return Content("\n").join(lines)
