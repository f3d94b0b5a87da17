"""An MCP client: it finds the server's revision, follows pages and answers questions.

The work is split in layers. A link (`quartet_mcp.links`) moves bytes. The requester matches replies
to requests. `Client` knows MCP's methods. `probe.py` and `legacy.py` deal with older servers.
"""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Self

from quartet_mcp import __version__
from quartet_mcp.client import legacy, probe
from quartet_mcp.client.requester import OnNotification, OnWire, Requester
from quartet_mcp.links import Link
from quartet_mcp.wire import revisions
from quartet_mcp.wire.errors import HEADER_MISMATCH, INTERNAL_ERROR, METHOD_NOT_FOUND, ProtocolError
from quartet_mcp.wire.jsonrpc import Json, present

OnQuestion = Callable[[Json], Awaitable[Json]]
"""From an elicitation's params to an answer such as {"action": "accept", "content": {...}}."""
OnProgress = Callable[[Json], None]

MAX_ROUNDS = 20
MAX_PAGES = 10_000
_WAYS_TO_ASK: Json = {"form": {}, "url": {}}
_CLIENT_INFO = {"name": "quartet", "version": __version__}


class Client:
    """Use it with `async with`. Results are the wire's own dictionaries.

    Calls raise ProtocolError, TimeoutError or ConnectionError. Cancelling the task that awaits
    a call cancels its request.
    """

    def __init__(
        self,
        link: Link,
        version: str | None = None,
        *,
        on_question: OnQuestion | None = None,
        on_notification: OnNotification | None = None,
        on_wire: OnWire | None = None,
        timeout: float = 60,
        extensions: Json | None = None,
    ) -> None:
        """With no `version`, try the current revision and fall back on the handshake.

        `extensions` holds the settings of each extension that the client supports, by its name.
        """
        self.version = version
        self.server_info: Json = {}
        self.capabilities: Json = {}
        self.instructions: str | None = None
        self._requester = Requester(link, self._answer, self._notice, on_wire)
        self._on_question = on_question
        self._on_notification = on_notification
        self._timeout = timeout
        self._own_capabilities = present(
            elicitation=_WAYS_TO_ASK if on_question else None, extensions=extensions or None
        )
        self._progress_tokens = itertools.count(1)
        self._on_progress: dict[str, OnProgress] = {}
        self._acknowledgements: asyncio.Queue[Json] = asyncio.Queue()

    @property
    def closed(self) -> bool:
        return self._requester.why_closed is not None

    async def __aenter__(self) -> Self:
        await self._requester.open()
        try:
            about = await self._connect()
        except BaseException:
            await self._requester.close()
            raise
        self.version = about["protocolVersion"]
        self.server_info = about.get("serverInfo") or {}
        self.capabilities = about.get("capabilities") or {}
        self.instructions = about.get("instructions")
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._requester.close()

    async def list_tools(self) -> list[Json]:
        return await self._all_pages("tools/list", "tools")

    async def list_prompts(self) -> list[Json]:
        return await self._all_pages("prompts/list", "prompts")

    async def list_resources(self) -> list[Json]:
        return await self._all_pages("resources/list", "resources")

    async def list_resource_templates(self) -> list[Json]:
        return await self._all_pages("resources/templates/list", "resourceTemplates")

    async def call_tool(
        self, name: str, arguments: Json | None = None, on_progress: OnProgress | None = None
    ) -> Json:
        params = {"name": name, "arguments": arguments or {}}
        if on_progress is None:
            return await self._call_tool(params)
        token = str(next(self._progress_tokens))
        self._on_progress[token] = on_progress
        try:
            return await self._call_tool(params | {"_meta": {"progressToken": token}})
        finally:
            del self._on_progress[token]

    async def read_resource(self, uri: str) -> Json:
        return await self.request("resources/read", {"uri": uri})

    async def get_prompt(self, name: str, arguments: Json | None = None) -> Json:
        return await self.request("prompts/get", {"name": name, "arguments": arguments or {}})

    async def complete(self, reference: Json, argument: str, typed: str) -> list[str]:
        params = {"ref": reference, "argument": {"name": argument, "value": typed}}
        return list((await self.request("completion/complete", params))["completion"]["values"])

    async def subscribe(self, uris: Sequence[str] = (), lists: Sequence[str] = ()) -> None:
        """Have changes reported to `on_notification` until the client closes."""
        if self.version != revisions.VERSION:
            return await legacy.subscribe(self._requester, uris, self._timeout)
        wanted = {f"{name}ListChanged": True for name in lists} | {"resourceSubscriptions": uris}
        listening = self._requester.spawn(self._listen(wanted))
        accepted = self._requester.spawn(self._acknowledgements.get())
        await asyncio.wait(
            [listening, accepted], timeout=self._timeout, return_when="FIRST_COMPLETED"
        )
        if accepted.done():
            return
        accepted.cancel()
        if listening.done():
            raise listening.result()
        listening.cancel()
        raise TimeoutError("The server did not acknowledge the subscription")

    async def request(self, method: str, params: Json | None = None) -> Json:
        """Send any request, and answer the server's questions until it has a result."""
        params = params or {}
        if self.version != revisions.VERSION:
            return await self._requester.call(method, params, self._timeout)
        retry: Json = {}
        for _ in range(MAX_ROUNDS):
            result = await self._requester.call(
                method, self._with_meta(params | retry), self._timeout
            )
            kind = result.get("resultType", "complete")
            if kind == "complete":
                return result
            if kind != "input_required":
                raise ProtocolError(INTERNAL_ERROR, f"Unknown resultType: {kind}")
            answers = {
                key: await self._answer(question["method"], question.get("params", {}))
                for key, question in result.get("inputRequests", {}).items()
            }
            retry = present(inputResponses=answers or None, requestState=result.get("requestState"))
        raise ProtocolError(INTERNAL_ERROR, f"The server still asks after {MAX_ROUNDS} rounds")

    async def _connect(self) -> Json:
        """What the server says of itself, in the form of a handshake's result."""
        if self.version == revisions.VERSION:
            found = await self._requester.call(
                "server/discover", self._with_meta({}), self._timeout
            )
            return _as_handshake_result(found)
        if self.version:
            return await self._shake_hands(self.version)
        try:
            outcome = await probe.find_revision(self._requester, self._with_meta({}), self._timeout)
            if isinstance(outcome, str):
                return await self._shake_hands(outcome)
            return _as_handshake_result(outcome)
        except ConnectionError:
            if not self.closed:
                raise
        # The server has exited, perhaps because of the probe. Start it again, and send none.
        await self._requester.close()
        await self._requester.open()
        return await self._shake_hands(revisions.HANDSHAKE_VERSIONS[0])

    async def _shake_hands(self, version: str) -> Json:
        return await legacy.initialize(
            self._requester, version, self._own_capabilities, _CLIENT_INFO, self._timeout
        )

    async def _call_tool(self, params: Json) -> Json:
        try:
            return await self.request("tools/call", params)
        except ProtocolError as error:
            if error.code != HEADER_MISMATCH:
                raise
        # The tool did not run. Its schema says which arguments the link must repeat in headers.
        await self.list_tools()
        return await self.request("tools/call", params)

    async def _listen(self, wanted: Json) -> Exception:
        """Hold a subscription open, and return why it ended."""
        params = self._with_meta({"notifications": wanted})
        try:
            await self._requester.call("subscriptions/listen", params, timeout=None)
        except (ProtocolError, ConnectionError) as error:
            return error
        return ConnectionError("The server ended the subscription")

    async def _all_pages(self, method: str, key: str) -> list[Json]:
        if method.partition("/")[0] not in self.capabilities:
            return []
        entries: list[Json] = []
        cursor = None
        for _ in range(MAX_PAGES):
            try:
                page = await self.request(method, present(cursor=cursor))
            except ProtocolError as error:
                if error.code == METHOD_NOT_FOUND:  # many have resources but no templates
                    return entries
                raise
            entries += page.get(key, [])
            if (cursor := page.get("nextCursor")) is None:
                return entries
        raise ProtocolError(INTERNAL_ERROR, f"{method} has more than {MAX_PAGES} pages")

    def _with_meta(self, params: Json) -> Json:
        meta: dict[str, Any] = {
            revisions.VERSION_KEY: revisions.VERSION,
            revisions.CAPABILITIES: self._own_capabilities,
            revisions.CLIENT_INFO: _CLIENT_INFO,
        }
        return params | {"_meta": meta | params.get("_meta", {})}

    async def _answer(self, method: str, params: Json) -> Json:
        if method == "elicitation/create" and self._on_question:
            return _with_defaults(await self._on_question(params), params)
        raise ProtocolError(METHOD_NOT_FOUND, f"This client does not offer {method}")

    def _notice(self, method: str, params: Json) -> None:
        if method == "notifications/subscriptions/acknowledged":
            self._acknowledgements.put_nowait(params)
        elif method == "notifications/progress":
            if on_progress := self._on_progress.get(str(params.get("progressToken"))):
                on_progress(params)
        elif self._on_notification:
            self._on_notification(method, params)


def _as_handshake_result(discovered: Json) -> Json:
    identity = discovered.get("_meta", {}).get(revisions.SERVER_INFO)
    return discovered | {"protocolVersion": revisions.VERSION, "serverInfo": identity}


def _with_defaults(answer: Json, question: Json) -> Json:
    """In an accepted form, a field that was left out has its default."""
    fields = question.get("requestedSchema", {}).get("properties", {})
    defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
    if answer.get("action") != "accept" or not defaults:
        return answer
    return answer | {"content": present(**defaults) | answer.get("content", {})}
