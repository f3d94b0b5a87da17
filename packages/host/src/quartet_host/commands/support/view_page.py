"""`quartet call --open`: show a tool's view (MCP Apps) in the browser, as a desktop host would.

A web server on loopback has three addresses, all below one secret path, so that no other web
site can reach them: the host's page, the view, and one that passes the view's tool calls on to
its own server. The view runs in a sandboxed frame with no network.
"""

import asyncio
import json
import secrets
import socketserver
import threading
import webbrowser
from base64 import b64decode
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler

from quartet_host.errors import HostError
from quartet_host.servers.connection import Tool
from quartet_host.terminal.screen import note
from quartet_mcp.wire.jsonrpc import Json

_INLINE_ONLY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
_PAGE_POLICY = f"{_INLINE_ONLY}; connect-src 'self'; frame-src 'self'; img-src data:"
_VIEW_POLICY = f"{_INLINE_ONLY}; img-src data:; media-src data:; sandbox allow-scripts"
_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>quartet call</title>
<link rel="icon" href="data:,">
<body style="max-width: 760px; margin: 5vh auto">
<iframe title="View" style="width: 100%; border: 0; outline: 1px solid #8884; border-radius: 12px">
</iframe>
<script>
const call = CALL;
const frame = document.querySelector("iframe");
const darkMode = matchMedia("(prefers-color-scheme: dark)");
const context = () => ({ theme: darkMode.matches ? "dark" : "light", locale: navigator.language });
const send = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
const notify = (name, params) => send({ method: `ui/notifications/${name}`, params });

const handlers = {
  "ui/initialize": () => ({
    protocolVersion: "2026-01-26",
    hostInfo: { name: "quartet", version: "1" },
    hostCapabilities: { serverTools: {} },
    hostContext: context(),
  }),
  "ui/notifications/initialized": () => {
    notify("tool-input", { arguments: call.arguments });
    notify("tool-result", call.result);
  },
  "ui/notifications/size-changed": ({ height }) => (frame.height = height ?? frame.height),
  "tools/call": async (params) => {
    const isAllowed = call.readOnlyTools.includes(params.name) || confirm(`Run ${params.name}?`);
    if (!isAllowed) throw new Error("The user did not allow the call.");
    return (await fetch("call", { method: "POST", body: JSON.stringify(params) })).json();
  },
};

addEventListener("message", async ({ source, data: { id, method, params } }) => {
  if (source !== frame.contentWindow || !method) return;
  const reply = (fields) => id !== undefined && send({ id, ...fields });
  if (!handlers[method]) return reply({ error: { code: -32601, message: "Method not found" } });
  try {
    reply({ result: await handlers[method](params) });
  } catch (error) {
    reply({ error: { code: -32603, message: error.message } });
  }
});
darkMode.onchange = () => notify("host-context-changed", context());
frame.src = "view";
</script>
"""


async def read_view(tool: Tool) -> str:
    uri = _ui_settings(tool).get("resourceUri")
    if not uri:
        raise HostError(f"{tool.name} has no view, so --open has nothing to show.")

    contents = await tool.server.use(lambda client: client.read_resource(uri))
    match contents:
        case {"contents": [{"_meta": {"ui": {"csp": dict(domains)}}}, *_]} if any(domains.values()):
            note("This view asks for the network. It gets none here, so parts may be missing.")
    match contents:
        case {"contents": [{"text": str(html)}, *_]}:
            return html
        case {"contents": [{"blob": str(encoded)}, *_]}:
            return b64decode(encoded).decode(errors="replace")
    raise HostError(f"{uri} holds no HTML.")


async def show_view(tool: Tool, view: str, arguments: Json, result: Json) -> None:
    """Serve the view and open it in the browser. This runs until it is cancelled."""
    loop = asyncio.get_running_loop()
    read_only = [each.name for each in tool.server.tools if _is_read_only(each)]
    call = json.dumps({"arguments": arguments, "result": result, "readOnlyTools": read_only})
    page = _PAGE.replace("CALL", call.replace("<", r"\u003c"))  # "</script>" must stay text

    def call_tool(params: Json) -> Json:
        return asyncio.run_coroutine_threadsafe(_call_for_view(tool, params), loop).result()

    with _Site(page, view, call_tool) as site:
        url = f"http://127.0.0.1:{site.server_address[1]}{site.root}"
        note(f"The view is at {url}\nPress Ctrl+C to stop.", "dim")
        threading.Thread(target=site.serve_forever, daemon=True).start()
        # With some browsers, `open` returns only when the browser ends.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        try:
            await asyncio.Future()
        finally:
            site.shutdown()


async def _call_for_view(shown: Tool, params: Json) -> Json:
    """A view may call the tools of its own server, except those that are for the model only."""
    name = params.get("name")
    try:
        for tool in shown.server.tools:
            if tool.name == name and "app" in _ui_settings(tool).get("visibility", ["app"]):
                return await tool.call(params.get("arguments") or {})
        raise HostError(f"{shown.server.name} has no tool {name} that a view may call.")
    except HostError as error:
        return {"isError": True, "content": [{"type": "text", "text": str(error)}]}


def _ui_settings(tool: Tool) -> Json:
    return dict((tool.definition.get("_meta") or {}).get("ui") or {})


def _is_read_only(tool: Tool) -> bool:
    return (tool.definition.get("annotations") or {}).get("readOnlyHint") is True


class _Site(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, page: str, view: str, call_tool: Callable[[Json], Json]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"/{secrets.token_urlsafe()}/"
        self.pages = {self.root: (page, _PAGE_POLICY), f"{self.root}view": (view, _VIEW_POLICY)}
        self.call_tool = call_tool


class _Handler(BaseHTTPRequestHandler):
    server: _Site

    def do_GET(self) -> None:
        if self.path not in self.server.pages:
            return self.send_error(404)
        html, policy = self.server.pages[self.path]
        self._reply(html, "text/html; charset=utf-8", policy)

    def do_POST(self) -> None:
        if self.path != f"{self.server.root}call":
            return self.send_error(404)
        params = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._reply(json.dumps(self.server.call_tool(params)), "application/json", "sandbox")

    def _reply(self, body: str, content_type: str, policy: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Security-Policy", policy)
        self.end_headers()
        self.wfile.write(body.encode(errors="replace"))

    def log_message(self, *_: object) -> None:
        """Requests are not worth a line in the terminal."""
