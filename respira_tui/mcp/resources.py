"""Playbooks and cut replies as resources, and empty answers to what some clients ask before they start."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from respira_tui.errors import RespiraError
from respira_tui.mcp import replies
from respira_tui.mcp.cutting import as_text
from respira_tui.mcp.toolbox import Toolbox
from respira_tui.playbook.format.pointers import to_path
from respira_tui.playbook.format.typed_secrets import input_schema, masked_at
from respira_tui.site.api import Site

URI = "respira://playbooks/"
_JSON = "application/json"
_MOST_COMPLETIONS = 100


class Resources:
    def __init__(self, site: Site, toolbox: Toolbox, refresh: Callable[[], Awaitable[None]]) -> None:
        self._site = site
        self._toolbox = toolbox
        self._refresh = refresh

    def serve_on(self, server: Server[None]) -> None:
        paged = types.PaginatedRequestParams
        server.add_request_handler("resources/list", paged, self._list)
        server.add_request_handler("resources/templates/list", paged, _templates)
        server.add_request_handler("resources/read", types.ReadResourceRequestParams, self._read)
        server.add_request_handler("completion/complete", types.CompleteRequestParams, self._complete)
        server.add_request_handler("prompts/list", paged, _no_prompts)
        server.add_request_handler("logging/setLevel", types.SetLevelRequestParams, _nothing)

    async def _list(self, *_: Any) -> types.ListResourcesResult:
        await self._refresh()
        listed = [
            types.Resource(
                uri=URI + name, name=name, title=one.title, description=one.description, mime_type=_JSON
            )
            for name, one in self._toolbox.playbooks.items()
        ]
        return types.ListResourcesResult(resources=listed)

    async def _read(self, _: Any, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        uri = str(params.uri)
        try:
            text = as_text(await asyncio.to_thread(self._content, uri))
        except RespiraError as error:
            raise protocol_error(error) from error
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=uri, text=text, mime_type=_JSON)]
        )

    def _content(self, uri: str) -> Any:
        if uri.startswith(replies.URI):
            return self._toolbox.replies.whole(uri.removeprefix(replies.URI))
        if not uri.startswith(URI):
            raise RespiraError("respira_resource_not_found", f"There is no resource {uri}.")
        playbook = self._site.playbook(uri.removeprefix(URI), brief=True)
        if self._toolbox.rights.only_playbooks:
            about = playbook.model_dump(include={"id", "label", "description"})
            return about | {"input_schema": input_schema(playbook)}
        # Clients may attach a resource to a conversation unasked.
        definition = playbook.definition
        return masked_at(definition, [to_path(pointer, definition) for pointer in playbook.secret_values])

    async def _complete(self, _: Any, params: types.CompleteRequestParams) -> types.CompleteResult:
        names = self._toolbox.playbooks if getattr(params.ref, "uri", "").startswith(URI) else {}
        found = [name for name in names if name.startswith(params.argument.value)]
        return types.CompleteResult(
            completion=types.Completion(values=found[:_MOST_COMPLETIONS], total=len(found))
        )


def protocol_error(error: RespiraError) -> MCPError:
    code = types.INVALID_PARAMS if error.code.endswith("_not_found") else types.INTERNAL_ERROR
    return MCPError(code, f"{error.message} {error.hint}".strip(), error.as_json())


async def _templates(*_: Any) -> types.ListResourceTemplatesResult:
    templates = [
        types.ResourceTemplate(uri_template=URI + "{id}", name="playbook", mime_type=_JSON),
        types.ResourceTemplate(uri_template=replies.URI + "{reply_id}", name="reply", mime_type=_JSON),
    ]
    return types.ListResourceTemplatesResult(resource_templates=templates)


async def _no_prompts(*_: Any) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=[])


async def _nothing(*_: Any) -> types.EmptyResult:
    return types.EmptyResult()
