"""MCP's requests, answered from the toolbox."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    ResourcesListChanged,
    ToolsListChanged,
)

from respira_tui import __version__
from respira_tui.errors import RespiraError
from respira_tui.jobs.cancelling import CancellableRun
from respira_tui.jobs.heartbeat import Heartbeat
from respira_tui.mcp import controls, outcomes, replies
from respira_tui.mcp.cutting import as_text
from respira_tui.mcp.finding_tools import CALL
from respira_tui.mcp.instructions import instructions
from respira_tui.mcp.resources import Resources, protocol_error
from respira_tui.mcp.rights import Rights
from respira_tui.mcp.tool import Agent, AgentTool, Call, Outcome
from respira_tui.mcp.toolbox import Toolbox
from respira_tui.playbook.format.schema import check_value
from respira_tui.site.api import ProgressHandler, Site, new_id
from respira_tui.site.models import Progress

Context = ServerRequestContext[Any, Any]

_LONGEST_PAUSE = 600.0
# Desktop clients keep the server running all day, used or not.
_IDLE_AFTER = 600.0
_MOST_LISTENERS = 256


class PlaybookServer(Server[None]):
    def __init__(self, site: Site, rights: Rights) -> None:
        if rights.mode == "live" and site.info.user.under_review:
            rights = replace(rights, mode="propose")
        self._site = site
        self._rights = rights
        self._used_at = time.monotonic()
        self._heartbeat = Heartbeat(site.connection.kind, longest_pause=_LONGEST_PAUSE)
        self._toolbox = Toolbox(site, rights)
        self._agents: dict[str, Agent] = {}
        self._open_sessions: dict[str, bool] = {}
        # Newer clients subscribe to changes; older ones, which send `initialized`, are always notified.
        self._bus = InMemorySubscriptionBus()
        self._listeners: list[ServerSession] = []
        super().__init__(
            "respira-tui",
            version=__version__,
            instructions=instructions(site, rights),
            lifespan=lambda _: self._watching(),
            get_tool_input_schema=self._input_schema,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        Resources(site, self._toolbox, self._refresh_or_fail).serve_on(self)
        self.add_notification_handler(
            "notifications/initialized", types.NotificationParams, self._add_listener
        )

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(
            NotificationOptions(tools_changed=True, resources_changed=True)
        )

    def _input_schema(self, name: str) -> dict[str, Any] | None:
        tool = self._toolbox.find(name)
        return controls.offered_schema(tool) if tool else None

    async def _list_tools(self, context: Context, _: object) -> Any:
        await self._refresh_or_fail()
        # As plain JSON, which the SDK checks all the same. Models would be built only to be taken apart.
        empty = types.ListToolsResult(tools=[]).model_dump(by_alias=True, exclude_none=True)
        return empty | {"tools": self._toolbox.listed}

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        self._used_at = time.monotonic()
        agent, cancellable = self._agent_of(context), CancellableRun(self._site, new_id())
        agent.name = _name_of(context)
        call = Call(self._site, self._rights, params.arguments or {}, agent, cancellable, _reporter(context))
        try:
            outcome = await self._perform(await self._find(params.name), call)
        except RespiraError as error:
            outcome = self._fitted(outcomes.of_error(error), replies.MOST_BYTES)
        else:
            self._resume_watching()
        text = types.TextContent(text=as_text(outcome))
        return types.CallToolResult(content=[text], structured_content=outcome, is_error="error" in outcome)

    def _agent_of(self, context: Context) -> Agent:
        """Newer clients keep no connection over HTTP, and two of one make have the same name."""
        connection = context.request.headers.get("mcp-session-id") if context.request else "stdio"
        if not connection:
            return Agent(self._open_sessions, is_connected=False)
        return self._agents.setdefault(connection, Agent(self._open_sessions))

    async def _find(self, name: str) -> AgentTool:
        if not self._toolbox.find(name):
            await self._refresh()
        if tool := self._toolbox.find(name):
            return tool
        raise self._toolbox.not_found(name)

    async def _perform(self, tool: AgentTool, call: Call) -> Outcome:
        call = controls.prepared(tool, call)
        if tool.closed and not call.dry_run:
            raise RespiraError("respira_not_in_this_mode", f"{tool.name} is refused. {tool.closed}")
        if not tool.site_checks_args and (problems := check_value(tool.args, call.args)):
            data = {"pointer": problems[0].pointer, "problems": [outcomes.plain(one) for one in problems]}
            raise RespiraError("respira_invalid_args", problems[0].message, data=data)
        if tool.handle is None:
            return await self._forward(tool, call)
        try:
            outcome = await asyncio.to_thread(tool.handle, call)
        except asyncio.CancelledError:
            # The agent will never learn the session's id, so the run stops and undoes itself.
            call.cancellable.cancel()
            raise
        if tool.changes_tools:
            with suppress(RespiraError):
                await self._refresh()
        if tool.name == replies.READ_REPLY:
            return outcome
        return await asyncio.to_thread(self._fitted, outcome, _most_bytes(tool, outcome))

    async def _forward(self, tool: AgentTool, call: Call) -> Outcome:
        named = await self._find(call.args["name"])
        if named.writes and not tool.writes:
            # Clients let a tool that is marked as only reading run without asking.
            hint = named.closed or f"Call it with {CALL}."
            raise RespiraError("respira_tool_writes", f"{named.name} writes.", hint=hint)
        return await self._perform(named, replace(call, args=call.args.get("args", {})))

    def _fitted(self, outcome: Outcome, most: int) -> Outcome:
        return outcome if self._rights.full_replies else self._toolbox.replies.fitted(outcome, most)

    # Telling clients that the list has changed

    async def _add_listener(self, context: Context, _: object) -> None:
        self._listeners = [*self._listeners[-_MOST_LISTENERS:], context.session]

    async def _refresh(self) -> None:
        if await asyncio.to_thread(self._toolbox.refresh):
            await self._bus.publish(ToolsListChanged())
            await self._bus.publish(ResourcesListChanged())
            for listener in self._listeners:
                await listener.send_tool_list_changed()
                await listener.send_resource_list_changed()

    async def _refresh_or_fail(self) -> None:
        try:
            await self._refresh()
        except RespiraError as error:
            raise protocol_error(error) from error
        self._resume_watching()

    @asynccontextmanager
    async def _watching(self) -> AsyncIterator[None]:
        watcher = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watcher.cancel()

    async def _watch(self) -> None:
        while True:
            try:
                await self._refresh()
            except RespiraError as error:
                self._heartbeat.failed(error)  # the next call reports it
            else:
                self._heartbeat.succeeded(idle=time.monotonic() - self._used_at > _IDLE_AFTER)
            await self._heartbeat.wait()

    def _resume_watching(self) -> None:
        """A request has worked, so a login that failed earlier is worth another try."""
        if self._heartbeat.is_stopped:
            self._heartbeat.wake()


def _most_bytes(tool: AgentTool, outcome: Outcome) -> int:
    """A write's answer is short, unless it is an error, a dry run or what a playbook's author chose."""
    is_asked_for = "error" in outcome or outcome.get("status") in ("previewed", "ready")
    is_chosen = tool.is_result_chosen and "proposal_id" not in outcome
    return replies.WRITE_BYTES if tool.writes and not (is_asked_for or is_chosen) else replies.MOST_BYTES


def _name_of(context: Context) -> str:
    client = context.session.client_params
    return client.client_info.name if client else ""


def _reporter(context: Context) -> ProgressHandler | None:
    if (context.meta or {}).get("progress_token") is None:
        return None
    loop, steps = asyncio.get_running_loop(), count(1)

    def report(progress: Progress) -> None:
        message = f"{progress.step.tool} {progress.step.status}"
        asyncio.run_coroutine_threadsafe(context.session.report_progress(next(steps), None, message), loop)

    return report
