"""MCP's requests, answered from the toolbox."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from difflib import get_close_matches
from itertools import count
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.shared.exceptions import MCPError

from respira_tui import __version__
from respira_tui.errors import RespiraError
from respira_tui.jobs.cancelling import CancellableRun
from respira_tui.jobs.heartbeat import Heartbeat
from respira_tui.mcp import outcomes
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
        self._site = site
        self._used_at = time.monotonic()
        self._heartbeat = Heartbeat(site.connection.kind, longest_pause=_LONGEST_PAUSE)
        self._toolbox = Toolbox(site, rights)
        self._agents: defaultdict[str, Agent] = defaultdict(Agent)
        # Newer clients subscribe to changes; older ones, which send `initialized`, are always notified.
        self._bus = InMemorySubscriptionBus()
        self._listeners: list[ServerSession] = []
        super().__init__(
            "respira-tui",
            version=__version__,
            instructions=f"These tools act on the live WordPress site {site.info.url}. Tools named "
            "playbook_* each do a whole job in one call. Every write answers with a session_id, by which "
            "it can be undone.",
            lifespan=lambda _: self._watching(),
            get_tool_input_schema=self._input_schema,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        self.add_notification_handler(
            "notifications/initialized", types.NotificationParams, self._add_listener
        )

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(tools_changed=True))

    def _input_schema(self, name: str) -> dict[str, Any] | None:
        tool = self._toolbox.tools.get(name)
        return tool.args if tool else None

    async def _list_tools(self, context: Context, _: object) -> Any:
        try:
            await self._refresh()
        except RespiraError as error:
            message = f"{error.message} {error.hint}".strip()
            raise MCPError(types.INTERNAL_ERROR, message, error.as_json()) from error
        self._resume_watching()
        # As plain JSON, which the SDK checks all the same. Models would be built only to be taken apart.
        empty = types.ListToolsResult(tools=[]).model_dump(by_alias=True, exclude_none=True)
        return empty | {"tools": [_describe(tool) for tool in self._toolbox.listed()]}

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        self._used_at = time.monotonic()
        agent, cancellable = self._agents[_client_of(context)], CancellableRun(self._site, new_id())
        call = Call(self._site, params.arguments or {}, agent, cancellable, _reporter(context))
        try:
            outcome = await self._perform(await self._find(params.name), call)
        except RespiraError as error:
            outcome = outcomes.of_error(error)
        else:
            self._resume_watching()
        text = types.TextContent(text=json.dumps(outcome, ensure_ascii=False, separators=(",", ":")))
        return types.CallToolResult(content=[text], structured_content=outcome, is_error="error" in outcome)

    async def _find(self, name: str) -> AgentTool:
        if name not in self._toolbox.tools:
            await self._refresh()
        if tool := self._toolbox.tools.get(name):
            return tool
        hint = "".join(f"Did you mean {near}?" for near in get_close_matches(name, self._toolbox.tools, 1))
        raise RespiraError("respira_tool_not_found", f"This server has no tool {name}.", hint=hint)

    async def _perform(self, tool: AgentTool, call: Call) -> Outcome:
        if not tool.site_checks_args and (problems := check_value(tool.args, call.args)):
            data = {"pointer": problems[0].pointer, "problems": [outcomes.plain(one) for one in problems]}
            raise RespiraError("respira_invalid_args", problems[0].message, data=data)
        try:
            outcome = await asyncio.to_thread(tool.handle, call)
        except asyncio.CancelledError:
            # The agent will never learn the session's id, so the run stops and undoes itself.
            call.cancellable.cancel()
            raise
        if tool.changes_tools:
            with suppress(RespiraError):
                await self._refresh()
        return outcome

    # Telling clients that the list has changed

    async def _add_listener(self, context: Context, _: object) -> None:
        self._listeners = [*self._listeners[-_MOST_LISTENERS:], context.session]

    async def _refresh(self) -> None:
        if await asyncio.to_thread(self._toolbox.refresh):
            await self._bus.publish(ToolsListChanged())
            for listener in self._listeners:
                await listener.send_tool_list_changed()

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


def _describe(tool: AgentTool) -> dict[str, Any]:
    annotations = {
        "title": tool.title,
        "readOnlyHint": not tool.writes,
        "destructiveHint": tool.overwrites,
        "idempotentHint": not tool.writes,
        "openWorldHint": tool.is_external,
    }
    words = {"name": tool.name, "title": tool.title, "description": tool.description}
    return words | {"inputSchema": tool.args, "outputSchema": tool.output, "annotations": annotations}


def _client_of(context: Context) -> str:
    """Newer clients keep no connection over HTTP, so only their name tells them apart."""
    connection = context.request and context.request.headers.get("mcp-session-id")
    client = context.session.client_params
    return connection or (client.client_info.name if client and context.request else "")


def _reporter(context: Context) -> ProgressHandler | None:
    if (context.meta or {}).get("progress_token") is None:
        return None
    loop, steps = asyncio.get_running_loop(), count(1)

    def report(progress: Progress) -> None:
        message = f"{progress.step.tool} {progress.step.status}"
        asyncio.run_coroutine_threadsafe(context.session.report_progress(next(steps), None, message), loop)

    return report
